"""Finds which bones of a skeleton play which parts, from its structure, geometry and names."""
