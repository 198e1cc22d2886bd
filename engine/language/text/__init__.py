"""A move as text: its listing, and the page around it."""
