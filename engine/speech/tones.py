"""A guess at the phones from loudness and tone, for where nothing can recognise them."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..arrays import Bools, Floats, Ints
from .acoustics import FRAMES, Sound, runs, smooth
from .phones import NO_WORD, Phone, is_vowel, table
from .pronouncing import pronounce
from .words import Span, stops_in

_SILENCE, _VOWEL, _HUM, _HISS, _STOP, _GLIDE = range(6)
_KINDS = {"hum": _HUM, "hiss": _HISS, "stop": _STOP, "breath": _STOP}
_RELEASE = 2  # frames; a mouth opens faster than it shuts
_STEP = 2  # frames that are judged as one; a phone has at least two steps
_MOST_WORK = 50_000_000  # steps times states, a byte each: two or three minutes of speech
_PACE = (0.035, 0.3)  # seconds of sound for each phone, outside which the text cannot be right


def guess_phones(sound: Sound) -> list[Phone]:
    """Vowels by how open and how dark they sound, and shut lips where only a hum is left."""
    kinds = _likeness(sound).argmax(axis=1)
    power = np.stack([smooth(band, 5) for band in sound.bands.T], axis=1) + 1e-3
    loud = sound.bands[sound.level > -10] + 1e-3
    if (
        np.ptp(np.percentile(loud / loud.sum(axis=1)[:, None], (15, 85), axis=0), axis=0).max()
        < 0.1
    ):
        return follow_loudness(sound)  # its tone hardly changes
    opened = _ranks(power[:, 2] / power[:, 0], kinds == _VOWEL)
    bright = _ranks(power[:, 3:5].sum(axis=1) / power[:, :3].sum(axis=1), kinds == _VOWEL)
    vowels = np.select(
        [(bright < 0.2) & (opened < 0.5), bright < 0.12, opened > 0.75, opened > 0.35],
        ["UW", "AO", "AA", "EH"],
        "IY",
    )
    names = np.where(kinds == _VOWEL, vowels, np.where(kinds == _HUM, "M", "S"))
    names[~sound.voiced] = ""
    for first, last in runs(names == "M"):
        # An n sounds the same, and so does the murmur before a d: keep those that open on a vowel.
        opens = last - first > 3 and (kinds[last : last + 4] == _VOWEL).any()
        names[first : max(first, last - 5) if opens else last] = "N"
    return _phones_of(names)


def follow_loudness(sound: Sound) -> list[Phone]:
    """For what is not speech, such as a bark: the louder, the wider."""
    heard = np.pad(np.where(sound.voiced, sound.level, -np.inf), (_RELEASE, 0), "edge")
    level = np.lib.stride_tricks.sliding_window_view(heard, _RELEASE + 1).max(axis=1)
    return _phones_of(np.select([level > -6, level > -14, level > -np.inf], ["AA", "EH", "IY"], ""))


def _phones_of(names: NDArray[np.str_]) -> list[Phone]:
    """From a name for each frame."""
    phones = (
        Phone(name, first / FRAMES, last / FRAMES)
        for name in sorted(set(names.tolist()) - {""})
        for first, last in runs(names == name)
        if last - first > 1
    )
    return sorted(phones, key=lambda phone: phone.start)


def fit_words(sound: Sound, text: str, spans: Sequence[Span], language: str) -> list[Phone]:
    """Lays the words' vowels on the peaks and their consonants on the dips. It checks little."""
    if not spans or len(text) * len(sound.level) > _MOST_WORK:
        return []
    stops = {0, *stops_in(text, spans)}
    states: list[tuple[str, int]] = []  # two for a phone, and one for a pause that may be left out
    for index, (first, last) in enumerate(spans):
        states.append(("", NO_WORD))
        states += [(name, index) for name, _ in pronounce(text[first:last], language) for _ in "12"]
    states.append(("", NO_WORD))
    pace = sound.voiced.sum() / FRAMES / ((len(states) - len(spans) - 1) / 2)
    if not _PACE[0] <= pace <= _PACE[1]:
        return []
    pauses = np.flatnonzero([not name for name, _ in states])
    tolls = np.zeros(len(states))
    tolls[pauses[:-1]] = [0.0 if index in stops else 3.0 for index in range(len(spans))]
    kinds = np.array([_kind(name) for name, _ in states])
    likeness = _likeness(sound)
    steps = likeness[: len(likeness) // _STEP * _STEP].reshape(-1, _STEP, _GLIDE + 1).mean(axis=1)
    path = _best_path(steps, kinds, tolls)
    if path is None:
        return []
    times = np.searchsorted(path, np.arange(len(states) + 1)) * _STEP / FRAMES
    opening = np.flatnonzero(kinds != _SILENCE)[::2].tolist()
    return [
        Phone(states[i][0], float(times[i]), float(times[i + 2]), states[i][1]) for i in opening
    ]


def _kind(name: str) -> int:
    if not name or is_vowel(name):
        return _VOWEL if name else _SILENCE
    group = next(group for group, names in table("alike").items() if name in names.split())
    return _KINDS.get(group, _GLIDE)


def _ranks(values: Floats, among: Bools) -> Floats:
    """From 0 to 1 within this recording, as microphones and voices differ."""
    known = np.sort(values[among])
    return np.asarray(np.searchsorted(known, values) / max(len(known), 1))


def _likeness(sound: Sound) -> Floats:
    """(frames, kinds): how like each kind of sound a frame is, as a rough log of the odds."""
    power = sound.bands + 1e-3
    middle = 10 * np.log10(power[:, 1:4].sum(axis=1))
    middle -= np.percentile(middle[sound.level > -20], 85)
    peaks = np.lib.stride_tricks.sliding_window_view(np.pad(middle, 12, "edge"), 25).max(axis=1)
    low, high = (10 * np.log10(power[:, band] / power.sum(axis=1)) for band in (0, 5))
    high -= np.median(high[sound.level > -10])

    def soft(values: Floats) -> Floats:
        return np.asarray(1 / (1 + np.exp(-np.clip(values, -20, 20))))

    voiced = smooth(sound.voiced.astype(float), 3)
    hiss = soft((high - 16) / 3) * voiced
    peak = soft((middle - peaks + 6) / 2) * soft((middle + 20) / 3) * voiced * (1 - hiss)
    dip = voiced * (1 - peak) * (1 - hiss)
    hum = soft((low + 1.5) / 0.5) * soft((sound.level + 16) / 3)
    odds = np.zeros((len(middle), _GLIDE + 1))
    odds[:, _SILENCE] = 1 - voiced + 0.05 * dip
    odds[:, _VOWEL] = peak + 0.15 * dip
    odds[:, _HUM] = dip * (0.3 + hum) + 0.1 * peak
    odds[:, _HISS] = hiss + 0.2 * dip
    odds[:, _STOP] = dip * (1 - 0.5 * hum) + 0.4 * hiss + 0.3 * (1 - voiced)
    odds[:, _GLIDE] = 0.45 * (peak + dip)
    return np.asarray(np.log(odds + 0.02))


def _best_path(steps: Floats, kinds: Ints, tolls: Floats) -> Ints | None:
    """The state at each step, by Viterbi's method. Pauses may be jumped over, at no toll."""
    jumps = np.where(kinds[1:-1] == _SILENCE, 0.0, -np.inf)
    stay = np.where(kinds == _SILENCE, 0.0, np.where(kinds == _VOWEL, -0.3, -0.6))
    scores, ways = np.full(len(kinds), -np.inf), np.full((3, len(kinds)), -np.inf)
    scores[:2] = 0.0
    moves = np.zeros((len(steps), len(kinds)), np.int8)
    for step, likeness in enumerate(steps):
        ways[0], ways[1, 1:], ways[2, 2:] = (
            scores + stay,
            scores[:-1] - tolls[1:],
            scores[:-2] + jumps,
        )
        moves[step] = ways.argmax(axis=0)
        scores = ways.max(axis=0) + likeness[kinds]
    state = len(kinds) - 2 + int(scores[-2:].argmax())
    if not np.isfinite(scores[state]):
        return None
    path = np.zeros(len(steps), int)
    for step in reversed(range(len(steps))):
        path[step] = state
        state -= int(moves[step, state])
    return path
