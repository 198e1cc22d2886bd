"""Speaks lines with Piper: the voices, who gets which, and the takes that are kept."""
