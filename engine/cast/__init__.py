"""Characters as data, and the meshes built from them."""
