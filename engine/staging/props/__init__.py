"""Things to hold and furniture, from data: their measures, and their meshes."""
