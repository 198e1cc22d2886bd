"""Where a camera must be to see something. Every camera is orthographic and looks the same way."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats

TILT = math.radians(10.0)  # down from the horizontal, looking along +Y
UP = np.array([0.0, math.sin(TILT), math.cos(TILT)])
AHEAD = np.array([0.0, math.cos(TILT), -math.sin(TILT)])

SIZES = {"wide": (1280, 720), "vertical": (720, 1280), "square": (1080, 1080)}
NARROW = 1.2  # a picture of a lesser aspect has no room for two things side by side

_SPARE_BELOW = 0.34  # of any spare height: a picture has more sky than ground
_SMALLEST = 1e-4


@dataclass(frozen=True)
class Framing:
    """The rectangle that a camera sees, in world units."""

    centre: tuple[float, float, float]
    width: float
    height: float

    @property
    def left(self) -> float:
        return self.centre[0] - self.width / 2

    @property
    def right(self) -> float:
        return self.centre[0] + self.width / 2

    @property
    def bottom(self) -> float:
        return float(UP @ self.centre) - self.height / 2

    @property
    def top(self) -> float:
        return self.bottom + self.height

    def shifted(self, right: float, up: float = 0.0) -> Framing:
        x, y, z = self.centre
        return replace(self, centre=(x + float(right), y, z + float(up / UP[2])))

    def scaled(self, factor: float) -> Framing:
        return Framing(self.centre, self.width * factor, self.height * factor)


@dataclass(frozen=True)
class Room:
    """The shares of the picture that captions, words and an insert take from its edges."""

    below: float = 0.0
    above: float = 0.0
    right: float = 0.0


def to_picture(points: ArrayLike) -> Floats:
    """World points (..., 3) as distances (..., 2) across and up the picture."""
    world = np.asarray(points, dtype=float)
    return np.stack([world[..., 0], world @ UP], axis=-1)


def frame_bounds(
    bounds: ArrayLike,
    aspect: float,
    margin: float = 0.1,
    below: float = 0.0,
    above: float = 0.0,
    beside: float = 0.0,
) -> Framing:
    """The tightest picture of this width-to-height ratio that holds every box in (..., 2, 3).

    `margin` is the share of the picture left clear on each side. The bottom, the top and the
    right are left clear by `below`, `above` and `beside` if those are more.
    """
    corners = np.asarray(bounds, dtype=float).reshape(-1, 3)
    # A box's lowest and highest corners are also its extremes in the picture, as UP is positive.
    seen = to_picture(corners)
    (left, bottom), (right, top) = seen.min(axis=0), seen.max(axis=0)
    floor, side = max(margin, below), max(margin, beside)
    usable = 1.0 - max(margin, above) - floor
    height = max(
        (top - bottom) / usable, (right - left) / (1.0 - margin - side) / aspect, _SMALLEST
    )
    spare = height * usable - (top - bottom)
    middle = bottom - floor * height - _SPARE_BELOW * spare + height / 2
    depth = (corners[:, 1].min() + corners[:, 1].max()) / 2
    x = (left + right + (side - margin) * height * aspect) / 2
    centre = (float(x), float(depth), float((middle - depth * UP[1]) / UP[2]))
    return Framing(centre, float(height * aspect), float(height))


def side_by_side(spans: Sequence[tuple[float, float]], gap: float) -> list[float]:
    """How far to move each span along X for a row with `gap` between them, centred on zero."""
    lows, highs = np.asarray(spans, dtype=float).T
    ends = np.cumsum(highs - lows + gap) - gap
    return [float(shift) for shift in ends - highs - ends[-1] / 2]


def joined_bounds(boxes: Iterable[ArrayLike]) -> Floats:
    """One box (2, 3) round any number of arrays of boxes or points."""
    corners = np.concatenate([np.reshape(each, (-1, 3)) for each in boxes])
    return np.array([corners.min(axis=0), corners.max(axis=0)])


def moved_bounds(bounds: ArrayLike, matrix: Floats) -> Floats:
    """The boxes (..., 2, 3) that hold these boxes after a 4x4 transform."""
    boxes = np.asarray(bounds, dtype=float)
    centre = boxes.mean(axis=-2) @ matrix[:3, :3].T + matrix[:3, 3]
    half = (boxes[..., 1, :] - boxes[..., 0, :]) / 2 @ np.abs(matrix[:3, :3]).T
    return np.stack([centre - half, centre + half], axis=-2)
