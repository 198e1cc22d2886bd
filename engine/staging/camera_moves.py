"""The keys of a camera that follows someone, or shakes."""

from __future__ import annotations

import math

import numpy as np

from ..arrays import Floats
from ..timeline.scene import Shake
from .outlines import Outline

_KEYS_A_SECOND = 4
_SMOOTHING = 0.3  # seconds
_STILL = 0.01  # of the walker's height
_JOLTS_A_SECOND = 12
_JOLT = 0.03  # of the picture's shorter side
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


def track_of(walker: Outline, start: float, end: float) -> tuple[Floats, Floats]:
    """Times, and how far along the stage a camera is that keeps up smoothly and rests with them."""
    times = np.linspace(start, end, max(math.ceil((end - start) * _KEYS_A_SECOND), 1) + 1)
    across = walker.body[..., 0].mean(axis=1)
    stops = np.cumsum(~walker.standing)  # a gesture between two walks moves no camera
    for stop in np.unique(stops[walker.standing]):
        rows = walker.standing & (stops == stop)
        across[rows] = np.median(across[rows])
    offsets = np.linspace(-2, 2, 17)
    near = np.interp(np.minimum(times[:, None] + _SMOOTHING * offsets, end), walker.times, across)
    step = _STILL * walker.height
    return times, step * np.round(
        np.average(near, axis=1, weights=np.exp(-(offsets**2) / 2)) / step
    )


def without_rests(times: Floats, values: Floats) -> list[tuple[float, float]]:
    """Leaves out each key that is like both its neighbours."""
    changes = np.diff(values) != 0
    needed = np.append(changes, False) | np.append(False, changes)
    return list(zip(times[needed].tolist(), values[needed].tolist(), strict=True))


def jolts_of(shake: Shake, size: float) -> list[tuple[float, float, float]]:
    """Times, and offsets across and up a picture whose shorter side is `size`. They die away."""
    count = max(round(shake.seconds * _JOLTS_A_SECOND), 3)
    jolts = [(shake.start, 0.0, 0.0)]
    for number in range(1, count + 1):
        reach = _JOLT * size * math.sqrt(1 - number / count)
        time, angle = shake.start + shake.seconds * number / count, number * _GOLDEN_ANGLE
        jolts.append((time, reach * math.cos(angle), reach * math.sin(angle)))
    return jolts
