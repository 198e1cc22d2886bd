"""The Blocks panel: the selected move's program."""
