"""Mouth shapes for a line that has no sound, from its letters."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterator, Sequence

import numpy as np

from ..playback.voice import Voice
from .diction import Diction
from .phones import Phone, is_vowel
from .pronouncing import spell
from .shapes import shapes_of
from .stress import words_of
from .words import is_wide, word_spans

Pulses = tuple[int, str, Sequence[float]]  # a word's offset, its letters, its syllables' edges

_CONSONANT = 0.22  # of a syllable, at each end


def diction_of_spelling(
    text: str, pulses: Sequence[Pulses], voice: Voice, seconds: float
) -> Diction:
    spans = word_spans(text)
    firsts = [first for first, _ in spans]
    phones: list[Phone] = []
    for whole in pulses:
        for offset, letters, edges in _characters(*whole):
            phones += _spread(spell(letters), edges, bisect(firsts, offset) - 1)
    words = words_of(phones, text, spans, voice, "en")
    return Diction("spelling", *shapes_of(phones, seconds), words)


def _characters(offset: int, letters: str, edges: Sequence[float]) -> Iterator[Pulses]:
    """Where each character is a word, each has its share of the pulses."""
    if letters.isascii() or not any(map(is_wide, letters)):
        yield offset, letters, edges
        return
    spans = word_spans(letters)
    times = np.interp(np.linspace(0, len(edges) - 1, len(spans) + 1), range(len(edges)), edges)
    for index, (first, last) in enumerate(spans):
        yield offset + first, letters[first:last], times[index : index + 2].tolist()


def _spread(names: Sequence[str], edges: Sequence[float], word: int) -> Iterator[Phone]:
    """Vowels get the middles of the pulses, and consonants the dips between them."""
    vowels = [index for index, name in enumerate(names) if is_vowel(name)]
    known = {0: 0.0, len(names): float(len(vowels))}
    for count, index in enumerate(vowels):
        known.setdefault(index, count + (0 if index - 1 in vowels else _CONSONANT))
        known.setdefault(index + 1, count + 1 - (0 if index + 1 in vowels else _CONSONANT))
    order = sorted(known)
    places = np.interp(range(len(names) + 1), order, [known[each] for each in order])
    times = np.interp(places * (len(edges) - 1) / len(vowels), range(len(edges)), edges).tolist()
    for index, name in enumerate(names):
        yield Phone(name, times[index], times[index + 1], word, float(index == vowels[0]))
