"""Cartoon moves for Blender."""
