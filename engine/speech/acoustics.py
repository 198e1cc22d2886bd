"""A recording as the listening needs it: one channel at 16 kHz, and its loudness in bands."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ..arrays import Bools, Floats

RATE = 16_000
FRAMES = 100  # a second
HOP = RATE // FRAMES
BANDS = (100, 400, 800, 1400, 2400, 3800, 7600)  # their edges, in Hz

Pcm = NDArray[np.int16]

_WINDOW = 400
_BLOCK = 8  # seconds that are worked on at once
_PIECE = (20 * FRAMES, 40 * FRAMES)  # the shortest and the longest that is cut off


@dataclass(frozen=True, eq=False)
class Sound:
    pcm: Pcm
    bands: Floats  # (frames, bands) of power
    level: Floats  # for each frame, in dB from the loud passages
    floor: float  # the level of the background
    voiced: Bools  # the frames that stand out from the background

    def pitch(self, start: float, end: float) -> float:
        """In Hz, halfway between two times. 0 where it has none."""
        middle = int((start + end) / 2 * RATE)
        wave = self.pcm[max(middle - 400, 0) : middle + 400].astype(float)
        echo = np.fft.irfft(np.abs(np.fft.rfft(wave, 2048)) ** 2)
        lag = RATE // 500 + int(echo[RATE // 500 : RATE // 70].argmax())
        return RATE / lag if echo[lag] > 0.4 * echo[0] else 0.0

    def pieces(self) -> Iterator[tuple[int, int]]:
        """Ranges of frames, cut at the quietest moments, so that each is little work."""
        start, (shortest, longest) = 0, _PIECE
        while len(self.level) - start > longest:
            reach = self.level[start + shortest : min(start + longest, len(self.level) - FRAMES)]
            cut = start + shortest + int(smooth(reach, 31).argmin())
            yield start, cut
            start = cut
        yield start, len(self.level)


def analyse(samples: Floats, rate: float) -> Sound:
    pcm = _resampled(samples, round(rate))
    bands = _bands(pcm)
    level = 10 * np.log10(bands.sum(axis=1) + 1e-3)
    audible = level[level > level.max() - 35]
    level = np.maximum(level - np.percentile(audible, 90), -70.0)
    floor = float(np.percentile(smooth(level, 9), 5))
    return Sound(pcm, bands, level, floor, smooth(level, 3) > min(max(floor + 6, -35.0), -8.0))


def smooth(values: Floats, width: int) -> Floats:
    """The mean of each value and its neighbours. The width is odd."""
    padded = np.pad(values, width // 2, mode="edge")
    return np.convolve(padded, np.full(width, 1 / width), "valid")


def runs(flags: Bools) -> list[tuple[int, int]]:
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def _resampled(samples: Floats, rate: int) -> Pcm:
    """At full scale, however quiet it was."""
    some = samples[:: max(len(samples) // 100_000, 1)].astype(float)
    mix = np.full(samples.shape[1], 1 / samples.shape[1])
    if np.square(some @ mix).sum() < 0.1 * np.square(some).mean(axis=1).sum():
        mix = np.eye(len(mix))[np.square(some).sum(axis=0).argmax()]  # the channels cancel
    gain = 24_000 / max(float(samples.max()), -float(samples.min()), 1e-9)
    pcm = np.zeros(max(len(samples) * RATE // rate, HOP), np.int16)
    for second in range(0, -(-len(samples) // rate), _BLOCK):
        lead = min(second, 1)  # a second more at each end takes the ringing
        block = samples[(second - lead) * rate : (second + _BLOCK + 1) * rate] @ mix
        seconds = len(block) // rate + 1
        spectrum = np.fft.rfft(block, seconds * rate)[: seconds * RATE // 2]
        wave = np.fft.irfft(spectrum, seconds * RATE)[lead * RATE :] * (gain * RATE / rate)
        into = pcm[second * RATE : (second + _BLOCK) * RATE]
        # The faintest hiss, as pocketsphinx goes wrong on samples that are all 0.
        hiss = np.random.default_rng(second).integers(-2, 3, len(into))
        into[:] = np.clip(wave[: len(into)] + hiss, -32767, 32767)
    return pcm


def _bands(pcm: Pcm) -> Floats:
    frames = sliding_window_view(np.pad(pcm, _WINDOW // 2), _WINDOW)[HOP // 2 :: HOP]
    edges, taper = np.array(BANDS) * _WINDOW // RATE, np.hanning(_WINDOW)
    blocks = (frames[at : at + _BLOCK * FRAMES] for at in range(0, len(frames), _BLOCK * FRAMES))
    powers = (np.abs(np.fft.rfft(block * taper)) ** 2 for block in blocks)
    bands = np.concatenate([np.add.reduceat(each, edges, axis=1)[:, :-1] for each in powers])
    return np.asarray(bands[: len(pcm) // HOP])
