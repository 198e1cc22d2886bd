"""The picture of a match: a rig's chains in colour over its character."""
