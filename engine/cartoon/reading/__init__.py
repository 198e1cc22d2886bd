"""From a script or a cartoon's JSON to its cast and scenes."""
