"""From the words of a direction to blocks."""
