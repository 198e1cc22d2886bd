"""From the lines of a plain script to scenes. Screenplays use its parts too."""
