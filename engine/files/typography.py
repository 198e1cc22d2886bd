"""What word processors and web pages write in place of a space, a minus or nothing."""

SPACES = "\xa0\u1680\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
INVISIBLE = "\xad\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u2060\ufeff"
DASHES = "‐‑‒–—―−"
