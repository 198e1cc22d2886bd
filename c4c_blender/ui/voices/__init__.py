"""Speech: the voices and their downloads, a line's voice, and lip sync to a strip."""
