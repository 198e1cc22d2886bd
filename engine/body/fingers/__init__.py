"""Hands: their fingers, which way their palms face, and their poses."""
