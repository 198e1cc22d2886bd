"""From a cartoon's JSON to scenes."""
