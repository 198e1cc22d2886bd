"""How long a line takes, and how loud it is from moment to moment."""

from __future__ import annotations

import base64
import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ..arrays import Floats, Ints
from ..playback.voice import Voice
from .diction import Diction
from .spelling import Pulses, diction_of_spelling
from .words import is_wide

SHORTEST_LINE = 1.2
LEVELS_PER_SECOND = 120
_SYLLABLE = 0.22
_BREATH = 0.1  # silence at each end of a line
_PAUSES = {**dict.fromkeys(",;:—–、，", 0.18), **dict.fromkeys(".!?…。！？", 0.32)}
_OPENNESS = {"a": 1.0, "o": 0.85, "e": 0.7, "i": 0.55, "u": 0.5, "y": 0.55}
_OTHER_VOWELS = "аеёиоуыэюяіїєαεηιουωøæœı"
_VOWEL_RUN = re.compile(f"[aeiouy{_OTHER_VOWELS}]+")
_TOKEN = re.compile(r"[^\W_]+(?:['’][^\W_]+)*|[" + "".join(_PAUSES) + "]")
_READ_PER_SECOND = 15
_BLOCK = 1 << 20


@dataclass(frozen=True, eq=False)
class Speech:
    seconds: float
    voice: Voice
    diction: Diction | None = None  # without one, the loudness alone opens the mouth


class _Mimed(Speech):
    """Its diction is worked out when it is first wanted, as planning needs only the length."""

    def __init__(self, seconds: float, voice: Voice, text: str, pulses: list[Pulses]) -> None:
        vars(self).update(seconds=seconds, voice=voice)
        self._text, self._pulses = text, pulses

    @cached_property
    def diction(self) -> Diction:
        return diction_of_spelling(self._text, self._pulses, self.voice, self.seconds)


def syllables(word: str) -> list[float]:
    """How far the mouth opens, from 0 to 1, for each syllable of a word."""
    wide = [(0.9, 0.6, 0.75)[ord(letter) % 3] for letter in word if is_wide(letter)]
    narrow = unicodedata.normalize("NFD", "".join(c for c in word.lower() if not is_wide(c)))
    letters = "".join(c for c in narrow if not unicodedata.combining(c))
    runs = _VOWEL_RUN.findall(letters)
    if len(runs) > 1 and re.search(r"[^aeiouyl]e$|[^aeiouytd]ed$", word.lower()):
        runs.pop()  # the silent e of "wave" and "waved"
    opened = [_OPENNESS.get(run[0], 0.75) for run in runs]
    opened += [0.7] * sum(letter.isdigit() for letter in letters)
    if letters and not opened:
        # A script whose vowels are unwritten or unknown here: about one for two letters.
        opened = [0.75] * (1 if letters.isascii() else max(1, len(letters) // 2))
    return wide + opened


@lru_cache(maxsize=4096)
def speech_from_text(text: str, seconds: float | None = None) -> Speech:
    """A line with no recording: a pulse for each syllable, and a rest at each stop."""
    beats: list[tuple[float, float]] = []  # length and openness; a rest has none
    words: list[tuple[re.Match[str], slice]] = []  # and the edges of their beats
    for match in _TOKEN.finditer(text):
        if (token := match[0]) not in _PAUSES:
            opened = syllables(token)
            if opened:
                words.append((match, slice(len(beats) + 1, len(beats) + len(opened) + 2)))
            beats += [(_SYLLABLE * (0.7 + 0.4 * each), each) for each in opened]
        elif beats and beats[-1][1]:
            beats.append((_PAUSES[token], 0.0))
    if beats and not beats[-1][1]:
        beats.pop()
    lengths, openness = np.array([(_BREATH, 0.0), *beats, (2 * _BREATH, 0.0)]).T
    natural = float(lengths.sum())
    seconds = seconds or max(natural, SHORTEST_LINE, len(text) / (1.5 * _READ_PER_SECOND))
    # A short line leaves silence after it, rather than being drawled to fill its time.
    edges = np.concatenate([[0.0], np.cumsum(lengths)]) * min(seconds / natural, 1.3)
    times = np.arange(int(seconds * LEVELS_PER_SECOND) + 1) / LEVELS_PER_SECOND
    position = np.interp(times, edges, np.arange(len(edges)))
    beat = np.minimum(position.astype(int), len(openness) - 1)
    levels = openness[beat] * np.abs(np.sin(np.pi * position)) ** 1.3
    pulses: list[Pulses] = [(word.start(), word[0], edges[at].tolist()) for word, at in words]
    return _Mimed(seconds, Voice(levels, LEVELS_PER_SECOND), text, pulses)


def speech_from_samples(samples: Floats, rate: float) -> Speech:
    """A recording, given as (samples, channels). Its loud passages count as 1, at any gain."""
    seconds = len(samples) / rate
    centres = np.arange(int(seconds * LEVELS_PER_SECOND) + 1) / LEVELS_PER_SECOND
    first, last = (
        np.clip(((centres + offset) * rate).astype(int), 0, len(samples))
        for offset in (-0.02, 0.02)
    )
    energy = _energy_before(samples, last) - _energy_before(samples, first)
    loudness = np.sqrt(np.maximum(energy, 0) / np.maximum(last - first, 1))
    audible = loudness[loudness > max(0.05 * float(loudness.max()), 1e-4)]
    if not len(audible):
        return Speech(seconds, Voice(np.zeros_like(loudness), LEVELS_PER_SECOND))
    hiss = 0.08
    levels = np.clip((loudness / np.percentile(audible, 90) - hiss) / (1 - hiss), 0.0, 1.0)
    return Speech(seconds, Voice(levels, LEVELS_PER_SECOND))


def _energy_before(samples: Floats, ends: Ints) -> Floats:
    """A block at a time, as a running sum of an hour's samples would take gigabytes."""
    found, total = np.zeros(len(ends)), 0.0
    for start in range(0, len(samples), _BLOCK):
        squares = np.square(samples[start : start + _BLOCK])
        sums = total + np.cumsum(sum(squares.T) / samples.shape[1], dtype=float)
        inside = slice(*np.searchsorted(ends, (start, start + _BLOCK), side="right"))
        found[inside], total = sums[ends[inside] - start - 1], float(sums[-1])
    return found


def levels_text(speech: Speech) -> str:
    """The loudness as text that a .blend can keep."""
    return base64.b64encode(np.rint(255 * speech.voice.levels).astype(np.uint8).tobytes()).decode()


@lru_cache(maxsize=4096)
def speech_from_levels(text: str, seconds: float, diction: Diction | None = None) -> Speech:
    levels = np.frombuffer(base64.b64decode(text), np.uint8) / 255
    return Speech(seconds, Voice(levels, LEVELS_PER_SECOND), diction)


def reading_seconds(text: str) -> float:
    """How long a caption that nobody speaks stays up."""
    width = sum(3 if is_wide(letter) else 1 for letter in text)
    return max(SHORTEST_LINE, 0.8 + width / _READ_PER_SECOND)
