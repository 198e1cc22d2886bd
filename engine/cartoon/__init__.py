"""Cartoon files and scripts, and the timed plan made from them."""
