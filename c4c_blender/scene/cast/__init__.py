"""Characters in a scene: our own cast, and other people's in our style."""
