"""Turns a recording into a short program of blocks, and measures how close that comes."""
