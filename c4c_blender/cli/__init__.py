"""The c4c command."""
