"""From a Fountain screenplay to scenes."""
