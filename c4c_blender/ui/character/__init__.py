"""The Character and Rig panels."""
