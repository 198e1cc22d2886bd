"""Sprite sheets: the views of a character, its cell, the packed picture and the atlas."""
