"""Reads the motion of one skeleton into a recording, which any other can play."""
