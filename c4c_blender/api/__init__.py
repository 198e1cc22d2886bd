"""Baking, staging, exporting and rendering, once each, for the panels, the command and Python."""
