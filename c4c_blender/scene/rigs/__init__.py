"""Any armature, read as a rig."""
