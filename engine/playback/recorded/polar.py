"""Two angles for a direction that changes over time, which stay calm as it passes their pole."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from .tracks import smoothed

_BEARINGS = np.radians(np.arange(-180.0, 180.0, 10.0))
_RATE = 30.0  # of the search
_CALM = 0.025  # seconds: a turn of the bearing costs as much as missing by its speed times this
_UNUSUAL = 0.03  # the cost of an angle outside its usual range, against that of a miss
_NEAR_POLE = 0.3


class Usual(NamedTuple):
    """A range of angles, in degrees."""

    middle: float
    reach: float

    def strain(self, radians: Floats) -> Floats:
        off = np.abs(self.nearest(radians) - np.radians(self.middle))
        return np.asarray(np.square(np.maximum(off - np.radians(self.reach), 0)) + 0.01 * off)

    def nearest(self, radians: Floats) -> Floats:
        middle = np.radians(self.middle)
        return np.asarray((radians - middle + np.pi) % (2 * np.pi) - np.pi + middle)

    def unwound(self, radians: Floats) -> Floats:
        radians = np.unwrap(radians)
        middle = np.median(radians, keepdims=True)
        return np.asarray(radians + self.nearest(middle) - middle)


def polar(
    points: Floats, bearing: Usual, rise: Usual, rate: float, loops: bool
) -> tuple[Floats, Floats]:
    """Radians `a` and `b`, for (frames, 3) near (cos a cos b, sin a cos b, sin b).

    Each direction has two such pairs, and at the pole any `a` will do. Exact angles would spin
    there, so this takes the path that costs least in misses, speed and unusual angles together.
    """
    count = len(points)
    rows = np.concatenate([points[:-1], points[:-1], points]) if loops else points
    across, along = rows[:, 0] + 1j * rows[:, 1], rows[:, 2]
    every = max(round(rate / _RATE), 1)
    path = np.unwrap(_cheapest(across[::every], along[::every], bearing, rise, every / rate))
    angles = np.interp(np.arange(len(rows)), np.arange(len(path)) * every, path)
    angles = calm = smoothed(angles[:, None], rate / _RATE)[:, 0]
    hold = np.square(_NEAR_POLE * along)
    for _ in range(4):  # onto the exact bearing, wherever that is well defined
        seen = across * np.exp(-1j * angles)
        pull = seen.real * seen.imag - hold * (angles - calm)
        angles = angles + pull / (np.abs(seen) ** 2 + hold + 1e-9)
    rises = np.arctan2(along, (across * np.exp(-1j * angles)).real)
    own = slice(count - 1, 2 * count - 1) if loops else slice(None)
    return bearing.unwound(angles[own]), rise.unwound(rises[own])


def _cheapest(across: Floats, along: Floats, bearing: Usual, rise: Usual, step: float) -> Floats:
    seen = across[:, None] * np.exp(-1j * _BEARINGS)
    rises = np.arctan2(along[:, None], seen.real)
    costs = np.square(seen.imag) + _UNUSUAL * (bearing.strain(_BEARINGS) + rise.strain(rises))
    ways = np.stack([np.cos(rises), np.sin(rises)], axis=2)
    price = 2 * (_CALM / step) ** 2
    turning = np.square(Usual(0, 0).nearest(_BEARINGS[:, None] - _BEARINGS)) / 2
    total, came_from = costs[0], []
    for frame in range(1, len(costs)):
        options = total + price * (turning + 1 - ways[frame] @ ways[frame - 1].T)
        came_from.append(options.argmin(axis=1))
        total = options.min(axis=1) + costs[frame]
    path = [int(total.argmin())]
    for before in reversed(came_from):
        path.append(int(before[path[-1]]))
    return np.asarray(_BEARINGS[path[::-1]])
