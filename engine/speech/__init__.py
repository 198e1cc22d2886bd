"""Spoken lines: how long they take, and how they move a mouth."""
