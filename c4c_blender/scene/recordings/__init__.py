"""Reads recorded motion, from a file or an action, and leaves the open file as it was."""
