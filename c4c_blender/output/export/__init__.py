"""Game files. Blender exports the still model, and the clips are added to its file here."""
