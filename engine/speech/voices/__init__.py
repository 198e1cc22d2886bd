"""Speaks lines with Piper: the voices, who gets which, and the utterances that are kept."""
