"""Moves as text and JSON: reading, checking, editing and printing them."""
