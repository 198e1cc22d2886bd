"""The Library panel, and the other ways to put a move on a character."""
