"""The Moves panel: a character's timeline, and the selected entry's settings."""
