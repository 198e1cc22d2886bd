"""From a scene to pictures."""
