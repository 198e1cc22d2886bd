"""Plays a recording: cuts it by its settings, and gives its channels at any moment."""
