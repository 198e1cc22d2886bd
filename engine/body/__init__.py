"""Channels to poses on a rig."""
