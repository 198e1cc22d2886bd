"""Finds the words of a line, in any script."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence

Span = tuple[int, int]

_CHUNK = re.compile(r"[^\s\-‐‑‒–—―…/_]+")
_SPOKEN_SIGNS = "&%@+=$€£¥"
_INSIDE = "'’.,:"  # as in "don't", "U.S" and "1,250"


def is_wide(letter: str) -> bool:
    return unicodedata.east_asian_width(letter) in "WF"


def word_spans(text: str) -> list[Span]:
    """Each word without its punctuation. In a script with no spaces, each character is one."""
    return [
        (chunk.start() + first, chunk.start() + last)
        for chunk in _CHUNK.finditer(text)
        for first, last in _spans_in(chunk[0])
    ]


def _spans_in(chunk: str) -> list[Span]:
    if chunk.isascii() and chunk.isalnum():
        return [(0, len(chunk))]
    spans: list[Span] = []
    for at, letter in enumerate(chunk):
        first, last = spans[-1] if spans else (0, -2)
        if unicodedata.category(letter)[0] == "M" and last == at:
            spans[-1] = (first, at + 1)
        elif letter.isalnum() or letter in _SPOKEN_SIGNS:
            joined = last == at or (last == at - 1 and chunk[last] in _INSIDE)
            if joined and not is_wide(letter) and not is_wide(chunk[first]):
                spans[-1] = (first, at + 1)
            else:
                spans.append((at, at + 1))
    return spans


def stops_in(text: str, spans: Sequence[Span]) -> list[int]:
    """The index of each word that follows punctuation or starts a line."""
    return [i for i in range(1, len(spans)) if text[spans[i - 1][1] : spans[i][0]].strip(" -")]


def plain(word: str) -> str:
    """As a dictionary lists it."""
    return word.lower().replace("’", "'")


def language_of(code: str) -> str:
    """Without its region: pt for pt_BR."""
    return re.split("[-_]", code.strip().lower())[0] or "en"
