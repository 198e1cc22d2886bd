"""Blender data: armatures, meshes, materials, actions, the stage and cameras."""
