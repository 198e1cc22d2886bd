"""What stands around the characters: places, seats, cameras, captions and sounds."""
