"""What the lips do in a line, and when each of its words is said. Times are from its start."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

# Rhubarb Lip Sync's: shut (M), teeth (S), open (EH), wide (AH), round (AW), puckered (OO),
# lip under the teeth (F), tongue up (L), and at rest.
SHAPES = "ABCDEFGHX"
# Where the times came from: the voice itself, the words aligned to the sound, the sounds that were
# recognised in it, its loudness and tone, or the spelling of a line that has no sound.
Method = Literal["spoken", "aligned", "recognised", "loudness", "spelling"]


@dataclass(frozen=True)
class Word:
    start: float
    end: float
    first: int  # the line's text[first:last]; both are 0 for a word that was only heard
    last: int
    stress: float = 0.0  # from 0 to 1; few words of a line have any
    beat: float = 0.0  # when its stressed vowel starts


@dataclass(frozen=True)
class Diction:
    method: Method
    shapes: str  # one of SHAPES for each of `starts`; the last is X
    starts: tuple[float, ...]  # rising from 0
    words: tuple[Word, ...] = ()


WordTimes = tuple[tuple[int, float], ...]  # each word's place in the text, and when it starts


def word_times(diction: Diction | None) -> WordTimes:
    return tuple((it.first, it.start) for it in diction.words if it.last) if diction else ()
