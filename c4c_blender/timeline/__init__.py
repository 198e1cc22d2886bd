"""A timeline in a .blend: storing it, keying it, and keeping its strips in step."""
