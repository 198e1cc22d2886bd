"""Mouth shapes and word times for a line that Piper spoke, from the times of its phonemes."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..playback.voice import Voice
from .diction import Diction
from .phones import IPA_PAUSES, Phone, is_vowel, read_ipa
from .pronouncing import pronounce
from .shapes import shapes_of
from .stress import words_of
from .words import word_spans

Timed = tuple[str, float, float]

# Piper counts the pad after a symbol as part of it, but by then the next sound has begun. So a
# phone starts this many symbols before its own, or before its stress mark.
_EARLY, _EARLY_STRESSED, _EARLY_WORD = 0.85, 0.35, 1.3
_SPILL = 0.04  # seconds of a pause that the phones beside it take


def diction_of_phones(
    phones: Sequence[Timed], text: str, levels: Voice, language: str = "en"
) -> Diction:
    """`phones` is each of espeak's symbols with its start and end, marks and spaces included."""
    seconds = max(len(levels.levels) - 1, 0) / levels.rate
    sounds, opens = timed_phones(phones)
    spans = word_spans(text)
    expected = [[name for name, _ in pronounce(text[a:b], language)] for a, b in spans]
    if spans and sounds:
        owners = _owners([each.name for each in sounds], opens, expected)
        sounds = [each._replace(word=word) for each, word in zip(sounds, owners, strict=True)]
    words = words_of(sounds, text, spans, levels, language)
    return Diction("spoken", *shapes_of(sounds, seconds), words)


def timed_phones(symbols: Sequence[Timed]) -> tuple[list[Phone], list[bool]]:
    """Where each phone is heard, and whether it opens one of espeak's words."""
    phones: list[Phone] = []
    opens: list[bool] = []
    edges = np.array([*(start for _, start, _ in symbols), symbols[-1][2] if symbols else 0.0])
    places, last = np.arange(len(edges), dtype=float), 0
    for each in read_ipa([symbol for symbol, _, _ in symbols]):
        between = [symbol for symbol, _, _ in symbols[last : each.first]]
        if phones and IPA_PAUSES.isdisjoint(between):
            early = _EARLY_WORD if between else _EARLY_STRESSED if each.accent else _EARLY
            start = max(float(np.interp(each.first - early, places, edges)), phones[-1].start)
            phones[-1] = phones[-1]._replace(end=start)
        else:
            start = max(symbols[each.first][1] - _SPILL, phones[-1].end if phones else 0.0)
        end = min(symbols[each.last - 1][2] + _SPILL, symbols[-1][2])
        phones.append(Phone(each.name, start, max(start, end), accent=each.accent))
        opens.append(bool(between) or not last)
        last = each.last
    return phones, opens


def _owners(names: Sequence[str], opens: Sequence[bool], words: Sequence[list[str]]) -> list[int]:
    """The word of each phone, by the fewest edits from the words as they are said one by one.

    Counting espeak's words would not do: it joins "of the", and makes several of "125".
    """
    wanted = np.array([name for word in words for name in word])
    owner = np.array([index for index, word in enumerate(words) for _ in word])
    first = np.diff(owner, prepend=-1) > 0
    vowel = np.array([is_vowel(name) for name in wanted])
    steps = np.arange(len(wanted) + 1, dtype=np.float32)
    costs = steps
    moves = np.zeros((len(names), len(steps)), np.int8)  # 0 an extra phone, 1 a pair, 2 one unsaid
    for row, (name, opening) in enumerate(zip(names, opens, strict=True)):
        unlike = (wanted != name) * 0.75 + (vowel != is_vowel(name)) * 0.75
        paired = np.append(np.inf, costs[:-1] + unlike + (first != opening) * 0.5)
        best = np.minimum(paired, costs + 1)
        costs = np.minimum.accumulate(best - steps) + steps
        moves[row] = np.where(costs < best, 2, paired == best)
    found, column = [], len(wanted)
    for row in reversed(range(len(names))):
        while moves[row, column] == 2:
            column -= 1
        found.append(int(owner[max(column - 1, 0)]))
        column -= int(moves[row, column])
    return found[::-1]
