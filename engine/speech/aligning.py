"""Finds a text's words in a recording, and keeps only those that are really there.

pocketsphinx will lay any words on any sound. So a doubtful phrase is checked against the phones
that it hears when it is given no words, and those take over wherever the text does not fit.
"""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from ..arrays import Bools, Ints
from . import sphinx
from .acoustics import FRAMES, Sound, runs
from .phones import NO_WORD, Phone, is_vowel, table
from .pronouncing import pronounce
from .sphinx import Piece
from .words import Span, language_of, plain, stops_in

_FASTEST = 6  # words a second
_SLOWEST = 1.5  # vowels in a second of loud sound
_LONGEST_WORD = 60  # characters
# The share of its time in which a right text agrees with the ear, by the background's level in dB.
# A wrong text gets 0.3 to 0.45, and a right one in a quiet room 0.6 to 0.85.
_AGREEMENT = ((-28.0, -16.0), (0.56, 0.38))
_LUCK = 0.45  # off that, over the root of the number of phones
_FEW = 20  # phones, which can agree by chance
_MANY = 25  # words, which cannot
_LOUD = -14.0  # dB from the loud passages
_UNWRITTEN = 30  # loud frames between two words, which are speech that the text lacks


def listen(sound: Sound, text: str, spans: Sequence[Span], language: str) -> list[Phone]:
    """Every phone of the recording. Those that belong to a word of the text have its index."""
    stops = stops_in(text, spans)
    phones: list[Phone] = []
    done = 0
    for piece in sound.pieces():
        if not sound.voiced[slice(*piece)].any():
            continue
        ahead = spans[done : done + 20 + _FASTEST * (piece[1] - piece[0]) // FRAMES]
        near = stops[bisect_right(stops, done) : bisect_left(stops, done + len(ahead))]
        near = [stop - done for stop in near]
        found: list[Phone] = []
        if ahead:
            words = [_entry(text[first:last][:_LONGEST_WORD], language) for first, last in ahead]
            found = sphinx.align(sound, piece, words, near, language_of(language) == "en")
        if not _is_beyond_doubt(found, sound, piece):
            heard = [each for each in sphinx.recognise(sound, piece) if _is_audible(each, sound)]
            found = _confirmed(found, heard, near, sound, piece)
            found = _with_the_rest(found, heard, sound, piece) if found else heard
        phones += [p if p.word == NO_WORD else p._replace(word=p.word + done) for p in found]
        done += max((each.word for each in found), default=NO_WORD) + 1
    return phones


def is_speech(phones: Sequence[Phone], sound: Sound) -> bool:
    """In a bark, a beep or a held note it hears few phones, and the mouth would hardly move."""
    vowels = sum(is_vowel(each.name) for each in phones)
    return bool(vowels >= _SLOWEST * (sound.level > _LOUD).sum() / FRAMES)


def _entry(word: str, language: str) -> str:
    if language_of(language) == "en" and sphinx.is_listed(plain(word)):
        return plain(word)
    return sphinx.entry_for([name for name, _ in pronounce(word, language)])


def _frames(phone: Phone, origin: int = 0) -> slice:
    return slice(round(phone.start * FRAMES) - origin, round(phone.end * FRAMES) - origin)


def _is_audible(phone: Phone, sound: Sound) -> bool:
    """With no words to go by, it hears phones in breaths and in the room's noise."""
    frames = _frames(phone)
    return bool(sound.voiced[max(frames.start - 2, 0) : frames.stop + 2].any())


@cache
def _kinds() -> dict[str, int]:
    groups = enumerate(table("alike").values(), 1)
    return {name: kind for kind, names in groups for name in names.split()}


def _track(phones: Sequence[Phone], piece: Piece) -> Ints:
    """The kind of sound on each frame, and 0 for none."""
    kinds = np.zeros(piece[1] - piece[0], int)
    for phone in phones:
        kinds[_frames(phone, piece[0])] = _kinds()[phone.name]
    return kinds


def _loud(sound: Sound, piece: Piece) -> Bools:
    return sound.level[slice(*piece)] > max(_LOUD, sound.floor + 10)


def _is_beyond_doubt(found: list[Phone], sound: Sound, piece: Piece) -> bool:
    """The aligner is free to skip words and sounds. If it skips none of so many, they are right."""
    words = {each.word for each in found}
    if len(words) < _MANY or max(words) - len(words) > len(words) // _MANY:
        return False
    left = _loud(sound, piece) & (_track(found, piece) == 0)
    return bool(left.sum() < _UNWRITTEN and all(b - a < _UNWRITTEN // 3 for a, b in runs(left)))


def _confirmed(
    found: list[Phone], heard: list[Phone], stops: Sequence[int], sound: Sound, piece: Piece
) -> list[Phone]:
    ear, usual = _track(heard, piece), float(np.interp(sound.floor, *_AGREEMENT))

    def agrees(phones: list[Phone], doubt: float) -> bool:
        said = _track(phones, piece)
        both = (said > 0) & (ear > 0)
        least = usual - doubt * _LUCK / math.sqrt(len(phones))
        return bool(both.any() and (said == ear)[both].mean() >= least)

    # Among words that fit, a phrase gets the benefit of more doubt.
    doubt = 2 if found and agrees(found, 1) else -1
    kept = [each for phrase in _phrases(found, stops) if agrees(phrase, doubt) for each in phrase]
    if doubt < 0 and len(kept) < _FEW:
        return []
    # A few of many words can be made to fit any long recording.
    loud = sound.level[slice(*piece)] > _LOUD
    covered = (_track(kept, piece)[loud] > 0).sum() >= 0.5 * (ear[loud] > 0).sum()
    return kept if covered or (len(kept) >= _FEW and agrees(kept, -1)) else []


def _phrases(phones: list[Phone], stops: Sequence[int]) -> Iterator[list[Phone]]:
    first = 0
    for index, phone in enumerate(phones):
        before = phones[index - 1]
        if (
            index
            and phone.word != before.word
            and (phone.word in stops or phone.start > before.end)
        ):
            yield phones[first:index]
            first = index
    if phones:
        yield phones[first:]


def _with_the_rest(
    found: list[Phone], heard: list[Phone], sound: Sound, piece: Piece
) -> list[Phone]:
    """Adds what was heard between the words, so that the mouth is never shut on a loud sound."""
    phones = list(found)
    loud = _loud(sound, piece)
    vowels = loud & (_track([p for p in heard if is_vowel(p.name)], piece) > 0)
    for first, last in runs(_track(found, piece) == 0):
        start, end = (piece[0] + first) / FRAMES, (piece[0] + last) / FRAMES
        inside = [
            each._replace(start=max(each.start, start), end=min(each.end, end))
            for each in heard
            if min(each.end, end) - max(each.start, start) > 0.025
        ]
        if vowels[first:last].sum() >= _UNWRITTEN:
            phones += inside
            continue
        for each in (each for each in inside if loud[_frames(each, piece[0])].mean() > 0.5):
            nearest = min(found, key=lambda it: max(it.start - each.end, each.start - it.end))
            phones.append(each._replace(word=nearest.word))
    return sorted(phones, key=lambda each: each.start)
