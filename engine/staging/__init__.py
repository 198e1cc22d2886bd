"""Places, seats, framing and captions, for one move or a whole cartoon."""
