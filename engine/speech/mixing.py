"""Volumes for a scene's sounds: music gives way to speech, and together they never clip."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..arrays import Floats

SPEECH_LEVEL = 0.11  # the root mean square of a line while it sounds, about -19 dB
PEAKS_PER_SECOND = 50
_CEILING = 0.88  # a video's encoder overshoots a little
_DUCKED, _UNDER_SPEECH = 0.35, 0.2  # music keeps at most these of its volume, and of speech's
_DUCK_IN, _DUCK_OUT, _HELD = 0.2, 0.5, 1.0  # seconds; it stays down through a shorter gap
_MOST_GAIN = 10.0
Keys = tuple[tuple[float, float], ...]  # seconds and volume


@dataclass(frozen=True, eq=False)
class Measured:
    peaks: Floats  # the highest sample in each moment
    level: float
    seconds: float


@dataclass(frozen=True)
class Track:
    sound: Measured
    start: float
    volume: float
    is_speech: bool = False
    until: float | None = None  # music repeats until then


def level_of(samples: Floats, rate: float) -> float:
    """The root mean square, without its pauses."""
    power = np.square(_moments(samples, rate)).mean(axis=1)
    sounding = power[power > 0.01 * np.percentile(power, 95)]
    return math.sqrt(sounding.mean()) if len(sounding) else 0.0


def measure(samples: Floats, rate: float) -> Measured:
    peaks = np.abs(_moments(samples, rate)).max(axis=1)
    return Measured(peaks, level_of(samples, rate), len(samples) / rate)


def levelling(sound: Measured) -> float:
    """The volume at which a recording is as loud as a voice."""
    return round(min(SPEECH_LEVEL / (sound.level or 1.0), _MOST_GAIN), 3)


def _moments(samples: Floats, rate: float) -> Floats:
    size = max(round(rate / PEAKS_PER_SECOND), 1) * math.prod(samples.shape[1:])
    return np.pad(samples.ravel(), (0, -samples.size % size)).reshape(-1, size)


def mix(tracks: Sequence[Track]) -> list[Keys]:
    """For each track. One key is a steady volume, and only music has more."""
    if not tracks:
        return []
    origin = min(track.start for track in tracks)
    placed = [_placed(track, origin) for track in tracks]
    talk = _talk(tracks)
    keys = [_ducked(it, talk) if it.until is not None else ((0.0, it.volume),) for it in tracks]
    times = origin + np.arange(max(span.stop for span, _ in placed)) / PEAKS_PER_SECOND
    total, sounding = np.zeros(len(times)), np.zeros(len(times))
    for track, (span, peaks), volumes in zip(tracks, placed, keys, strict=True):
        total[span] += peaks * np.interp(times[span], *np.transpose(volumes))
        sounding[span] += 1 + (track.is_speech or track.volume > 1)
    # One sound alone is played as it is. Any others that are too loud together all give way.
    room = np.where(sounding > 1, _CEILING / np.maximum(total, _CEILING), 1.0)
    return [
        _within(volumes, times[span], room[span], track.until is not None)
        for track, (span, _), volumes in zip(tracks, placed, keys, strict=True)
    ]


def _placed(track: Track, origin: float) -> tuple[slice, Floats]:
    """Each peak is spread to its neighbours, as a strip starts on the nearest frame."""
    peaks = sliding_window_view(np.pad(track.sound.peaks, 2), 5).max(axis=1)
    if track.until is not None:  # its repeats drift, so any moment may have its highest peak
        count = max(math.ceil((track.until - track.start) * PEAKS_PER_SECOND), 1)
        peaks = np.full(count, peaks.max())
    first = round((track.start - origin) * PEAKS_PER_SECOND)
    return slice(first, first + len(peaks)), peaks


def _talk(tracks: Sequence[Track]) -> list[tuple[float, float]]:
    spans: list[tuple[float, float]] = []
    for track in sorted((it for it in tracks if it.is_speech), key=lambda it: it.start):
        start, end = track.start, track.start + track.sound.seconds
        if spans and start < spans[-1][1] + _HELD:
            start, end = spans[-1][0], max(spans.pop()[1], end)
        spans.append((start, end))
    return spans


def _ducked(music: Track, talk: Sequence[tuple[float, float]]) -> Keys:
    full = music.volume
    low = min(_DUCKED * full, _UNDER_SPEECH * SPEECH_LEVEL / (music.sound.level or 1.0))
    keys = (
        key
        for start, end in talk
        if start - _DUCK_IN < (music.until or 0) and end + _DUCK_OUT > music.start
        for key in ((start - _DUCK_IN, full), (start, low), (end, low), (end + _DUCK_OUT, full))
    )
    return tuple(keys) or ((0.0, full),)


def _within(keys: Keys, times: Floats, room: Floats, is_music: bool) -> Keys:
    if not is_music or room.min() == room.max():
        return tuple((time, volume * float(room.min())) for time, volume in keys)
    # Music dips for the second or so in which something is too loud, and not for all its length.
    step = PEAKS_PER_SECOND // 2
    halves = np.pad(room, (step, 2 * step - len(room) % step), mode="edge").reshape(-1, step)
    least = np.minimum(halves[:-1].min(axis=1), halves[1:].min(axis=1))
    marks = times[0] + np.arange(len(least)) * step / PEAKS_PER_SECOND
    padded = np.pad(least, 1, mode="edge")
    at = np.union1d(marks[(least != padded[:-2]) | (least != padded[2:])], [it[0] for it in keys])
    volumes = np.interp(at, *np.transpose(keys)) * np.interp(at, marks, least)
    return tuple(zip(at.tolist(), volumes.tolist(), strict=True))
