"""The move engine. It needs numpy and never imports bpy."""
