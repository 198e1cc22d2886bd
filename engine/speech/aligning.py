"""Finds a text's words in a recording, and keeps only those that are really there."""

from __future__ import annotations

import re
from collections.abc import Sequence

from . import sphinx
from .acoustics import FRAMES, Sound
from .phones import Phone
from .pronouncing import pronounce
from .words import Span, language_of, plain

_FASTEST = 7  # words a second


def align_text(sound: Sound, text: str, spans: Sequence[Span], language: str) -> list[Phone]:
    words = [_entry(text[first:last], language) for first, last in spans]
    stops = [
        i for i in range(1, len(spans)) if re.search(r"[^ \-]", text[spans[i - 1][1] : spans[i][0]])
    ]
    phones: list[Phone] = []
    done = 0
    for piece in sound.pieces():
        ahead = words[done : done + 20 + _FASTEST * (piece[1] - piece[0]) // FRAMES]
        near = [stop - done for stop in stops if done < stop < done + len(ahead)]
        found = (
            sphinx.align(sound, piece, ahead, near, piece[1] == len(sound.level)) if ahead else []
        )
        phones += [each._replace(word=each.word + done) for each in found]
        done = phones[-1].word + 1 if phones else 0
    return phones


def _entry(word: str, language: str) -> str:
    if language_of(language) == "en" and sphinx.is_listed(plain(word)):
        return plain(word)
    return sphinx.entry_for([name for name, _ in pronounce(word, language)])
