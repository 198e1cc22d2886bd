"""When each word is said, and the few on which a gesture should land."""

from __future__ import annotations

import json
import re
from bisect import bisect, insort
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby

import numpy as np

from ..arrays import Floats
from ..packs_folder import PACKS
from ..playback.voice import Voice
from .diction import Word
from .phones import NO_WORD, Phone, is_vowel
from .words import Span, language_of, plain

Pitch = Callable[[float, float], float]  # in Hz between two times, or 0 for none

_APART = 0.9  # seconds between two stresses
_WEAKEST = 0.55  # of the score of a line's strong words
_FUNCTION_WORD = 0.35
_CLOSING = re.compile(r"[\"'”’»)*_\s]*([!?！？.,;:。，]?)")
_AT_A_STOP = {"": 0.0, "!": 0.5, "！": 0.5, "?": 0.3, "？": 0.3}


def words_of(
    phones: Sequence[Phone],
    text: str,
    spans: Sequence[Span],
    voice: Voice,
    language: str,
    pitch: Pitch | None = None,
) -> tuple[Word, ...]:
    """The words that the phones belong to. Phones in no word are grouped by their syllables."""
    groups = list(_groups(phones))
    if not groups:
        return ()
    nuclei = [_nucleus(group, voice) for group in groups]
    words = [
        Word(
            round(group[0].start, 3),
            round(group[-1].end, 3),
            *(spans[group[0].word] if group[0].word != NO_WORD else (0, 0)),
            beat=round(nucleus.start, 3),
        )
        for group, nucleus in zip(groups, nuclei, strict=True)
    ]
    loud = np.array([_loudness(each, voice) for each in nuclei])
    long = np.array(
        [(n.end - n.start, w.end - w.start) for n, w in zip(nuclei, words, strict=True)]
    )
    scores = 0.2 + loud + np.minimum(long / (0.2, 0.5), 1.0) @ (0.5, 0.4)
    if pitch is not None:
        scores += 0.5 * _raised(np.array([pitch(each.start, each.end) for each in nuclei]))
    weak, shouted = _function_words(language_of(language)), text.isupper()
    scores *= [_weight(text, word, weak, shouted) for word in words]
    return tuple(_stressed(words, scores))


def _groups(phones: Sequence[Phone]) -> Iterator[list[Phone]]:
    for word, each in groupby(phones, lambda phone: phone.word):
        group: list[Phone] = []
        for phone in each:
            if word == NO_WORD and group:
                closed = is_vowel(group[-1].name) and not is_vowel(phone.name)
                if phone.start - group[-1].end > 0.05 or closed:
                    yield group
                    group = []
            group.append(phone)
        yield group


def _loudness(phone: Phone, voice: Voice) -> float:
    first, last = (round(time * voice.rate) for time in (phone.start, phone.end))
    return float(voice.levels[first : last + 1].max(initial=0.0))


def _nucleus(word: Sequence[Phone], voice: Voice) -> Phone:
    vowels = [each for each in word if is_vowel(each.name)] or list(word)
    if len(vowels) == 1:
        return vowels[0]
    return max(vowels, key=lambda v: (v.accent, (v.end - v.start) * _loudness(v, voice)))


def _raised(hertz: Floats) -> Floats:
    """From 0 to 1, for up to half an octave over the voice's usual pitch."""
    if not hertz.any():
        return hertz
    ratio = np.maximum(hertz / np.median(hertz[hertz > 0]), 1.0)
    return np.asarray(np.minimum(2 * np.log2(ratio), 1.0))


@cache
def _function_words(language: str) -> frozenset[str]:
    lists = json.loads((PACKS / "speech" / "function_words.json").read_bytes())
    return frozenset(lists.get(language, "").split())


def _weight(text: str, word: Word, weak: frozenset[str], shouted: bool) -> float:
    """What the writer tells of it."""
    written = text[word.first : word.last]
    if not written:
        return 1.0
    starred = text[word.first - 1 : word.first] == text[word.last : word.last + 1] == "*"
    if starred or (len(written) > 1 and written.isupper() and not shouted):
        return 2.5
    stop = found[1] if (found := _CLOSING.match(text, word.last)) else ""
    return (_FUNCTION_WORD if plain(written) in weak else 1.0) * (1 + _AT_A_STOP.get(stop, 0.15))


def _stressed(words: list[Word], scores: Floats) -> list[Word]:
    strong = float(np.percentile(scores, 90, method="higher"))
    usual = min(strong, 2.0)  # one shouted word does not silence the others
    beats: list[float] = []
    for index in np.argsort(-scores, kind="stable").tolist():
        if beats and scores[index] < _WEAKEST * usual:
            break
        beat = words[index].beat
        at = bisect(beats, beat)
        if all(abs(beat - other) >= _APART for other in beats[max(at - 1, 0) : at + 1]):
            insort(beats, beat)
            stress = min(max(float(scores[index]) / strong, 0.4), 1.0)
            words[index] = replace(words[index], stress=round(stress, 2))
    return words
