"""Smooth curves through given points, and the fewest samples that still look smooth."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..arrays import Bools, Floats
from .solids import unit

# How far a straight edge may stray from its curve, in metres: a third of a pixel in a close-up.
STRAY = 0.00045
_SAMPLES_A_SPAN = 10


@dataclass(frozen=True, eq=False)
class Trace:
    """A curve on a surface: degrees round from its front, and then degrees up or a level."""

    points: Floats  # (N, 2)
    corners: Bools
    closed: bool = False

    def mirrored(self) -> Trace:
        return Trace(self.points[::-1] * (-1.0, 1.0), self.corners[::-1], self.closed)

    def runs(self) -> list[Floats]:
        """Close samples of each stretch from one corner to the next."""
        points, corners = self.points, self.corners
        if self.closed:
            # It may come back to its start a whole turn further round.
            turn = np.array([360.0 * round((points[-1, 0] - points[0, 0]) / 360), 0.0])
            laps = np.concatenate([points - turn, points, points + turn])
            first = len(points) + int(corners.argmax())
            if not corners.any():
                return [self._smooth(laps[first - 1 : first + len(points) + 2], trim=True)]
            points = laps[first : first + len(points) + 1]
            corners = np.tile(corners, 3)[first : first + len(points)]
        ends = [0, *(1 + np.flatnonzero(corners[1:-1])), len(points) - 1]
        return [self._smooth(points[start : end + 1]) for start, end in pairwise(ends)]

    def _smooth(self, points: Floats, trim: bool = False) -> Floats:
        spread = np.ptp(self.points, axis=0) + 1e-9  # its two numbers may be in different units
        samples = spline(points, np.linalg.norm(np.diff(points / spread, axis=0), axis=1) ** 0.5)
        return samples[_SAMPLES_A_SPAN:-_SAMPLES_A_SPAN] if trim else samples


def spline(rows: Floats, lengths: Floats) -> Floats:
    """A Catmull-Rom curve through the rows, which are these lengths apart."""
    lengths = np.maximum(lengths, 1e-6)
    slopes = np.gradient(rows, np.append(0.0, np.cumsum(lengths)), axis=0)
    u = np.linspace(0.0, 1.0, _SAMPLES_A_SPAN, endpoint=False)[:, None]
    bow = lengths[:, None, None] * u * (1 - u)
    bow = bow * ((1 - u) * slopes[:-1, None] - u * slopes[1:, None])
    spans = rows[:-1, None] + np.diff(rows, axis=0)[:, None] * u * u * (3 - 2 * u) + bow
    return np.concatenate([spans.reshape(-1, rows.shape[1]), rows[-1:]])


def stations(points: Floats, stray: float, longest: Floats | float) -> Floats:
    """Where to sample a dense curve, as fractional row numbers: closest where it bends most."""
    steps = np.diff(points, axis=0)
    lengths = np.linalg.norm(steps, axis=1)
    turns = np.pad(np.linalg.norm(np.diff(unit(steps), axis=0), axis=1), 1, mode="edge")
    bending = np.sqrt((turns[:-1] + turns[1:]) / 2 * lengths / (8 * stray))
    needed = np.append(0.0, np.cumsum(np.maximum(bending, lengths / longest) + 1e-9))
    even = np.linspace(0.0, needed[-1], int(np.ceil(needed[-1])) + 1)
    return np.asarray(np.interp(even, needed, np.arange(len(points))))


def rows_at(rows: Floats, places: Floats) -> Floats:
    """The rows at fractional row numbers."""
    before = np.clip(np.floor(places).astype(int), 0, len(rows) - 2)
    share = np.reshape(places - before, places.shape + (1,) * (rows.ndim - 1))
    return np.asarray(rows[before] + share * (rows[before + 1] - rows[before]))
