"""Files that leave Blender: game clips, pictures and video."""
