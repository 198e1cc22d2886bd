"""One spelling for the many ways that keyboards and word processors write the same text."""

from __future__ import annotations

import re
import unicodedata

import numpy as np

from ..files.typography import DASHES, INVISIBLE, SPACES

NUMBER = r"(?:[0-9]++(?:\.[0-9]*+)?+|\.[0-9]++)(?:e[-+]?[0-9]++)?+"
NAME = r"[^\W\d]\w*+"

VISIBLE_ONLY = dict.fromkeys(map(ord, INVISIBLE))
LINE_BREAK = re.compile("[\n\v\x85\u2028\u2029]")  # word processors use them all
_FULL_WIDTH = {code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
_PLAIN: dict[int, str | None] = {
    **_FULL_WIDTH,
    **dict.fromkeys(map(ord, SPACES + "\t\n\r\v\f\x1c\x1d\x1e\x1f\x85\u2028\u2029"), " "),
    **VISIBLE_ONLY,
    **dict.fromkeys(map(ord, DASHES), "-"),
    **dict.fromkeys(map(ord, "•∙⋅・"), "·"),
    ord("×"): "*",
    ord("÷"): "/",
}


def fold(text: str) -> str:
    """Lower case with plain spaces and dashes. Every visible character keeps its column."""
    if text.isascii() and text.isprintable():
        return text.lower()
    return unicodedata.normalize("NFC", text).translate(_PLAIN).lower()


def number_text(value: float) -> str:
    """The shortest text that reads back as exactly this number."""
    if value == 0:
        return "0"
    if 1e-7 <= abs(value) < 1e16:
        return np.format_float_positional(value, trim="-")
    return repr(float(value))


def to_number(text: str) -> float | None:
    """The number that folded text spells, or None. It is infinite if it is too large."""
    return float(text) if re.fullmatch(rf"[-+]?{NUMBER}", text) else None


def words_of(name: str) -> str:
    """A name as it is compared: "Flinch (hurt)" gives "flinch_hurt"."""
    letters = unicodedata.normalize("NFD", fold(name))
    unaccented = unicodedata.normalize("NFC", re.sub("[\u0300-\u036f'’]", "", letters))
    return "_".join(re.findall(r"[^\W_]+", unaccented))


def slug_of(name: str) -> str:
    """A name fit for a clip or a file: "Flinch (hurt)" gives "flinch"."""
    words = words_of(name.partition("(")[0]) or words_of(name) or "move"
    return words[:56].strip("_")
