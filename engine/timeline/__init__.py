"""A character's entries in time, and what they play."""
