"""The fast path to a picture: the scene's meshes, drawn with Blender's `gpu` module."""
