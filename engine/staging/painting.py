"""A place is a flat painting without edges. This cuts out the part that the cameras see."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..cast.colours import Colour
from ..problems import refuse

MAX_POLYGONS = 400_000
_MAX_BAND_STEPS = 6000

Fill = tuple[Colour, Colour]  # at a shape's bottom and at its top
Area = tuple[float, float, float, float]  # left, bottom, right, top


@dataclass(frozen=True, eq=False)
class Patch:
    """One outline and its colour."""

    points: Floats
    fill: Fill


@dataclass(frozen=True)
class Motif:
    """Patches painted in order, and how they repeat."""

    patches: tuple[Patch, ...]
    every: float = 0.0  # repeats this far apart across the picture
    rows: tuple[float, float] | None = None  # each further row: this far across, this far up


@dataclass(frozen=True)
class Band:
    """Paint across the whole picture between two heights. None is the picture's edge."""

    low: float | None
    high: float | None
    fill: Fill
    waves: tuple[tuple[float, ...], ...] = ()  # of both edges: height, length, x of a crest


@dataclass(frozen=True, eq=False)
class Coat:
    """Polygons (copies, corners, 2) that do not overlap, and how far up its fill each corner is."""

    polygons: Floats
    blend: Floats
    fill: Fill


def paint(pieces: Sequence[Motif | Band], area: Area) -> list[Coat]:
    """The coats that cover the area, the undermost first."""
    coats: list[Coat] = []
    budget = MAX_POLYGONS
    for piece in pieces:
        for coat in _band(piece, area) if isinstance(piece, Band) else _motif(piece, area):
            budget -= len(coat.polygons)
            _check_count(MAX_POLYGONS - budget)
            coats.append(coat)
    return coats


def _motif(motif: Motif, area: Area) -> Iterator[Coat]:
    shifts = _repeats(motif, area)
    for patch in motif.patches if len(shifts) else ():
        heights = patch.points[:, 1]
        blend = (heights - heights.min()) / max(float(np.ptp(heights)), 1e-9)
        polygons = patch.points + shifts[:, None]
        yield Coat(polygons, np.broadcast_to(blend, polygons.shape[:2]), patch.fill)


def _repeats(motif: Motif, area: Area) -> Floats:
    """The shift of each copy that touches the area."""
    points = np.concatenate([patch.points for patch in motif.patches])
    least, most = area[:2] - points.max(axis=0), area[2:] - points.min(axis=0)
    across, up = motif.rows or (0.0, 0.0)
    rows = max(math.floor((most[1] if up > 0 else least[1]) / up) + 1, 0) if up else 1
    columns = math.floor((most[0] - least[0]) / motif.every) + 1 if motif.every else 1
    _check_count(rows * columns)
    x, y = np.arange(rows)[:, None] * across, np.arange(rows)[:, None] * up
    if motif.every:
        x = least[0] + (x - least[0]) % motif.every + np.arange(columns) * motif.every
    shifts = np.stack(np.broadcast_arrays(x, y), axis=-1).reshape(-1, 2)
    return np.asarray(shifts[((shifts >= least) & (shifts <= most)).all(axis=1)])


def _band(band: Band, area: Area) -> Iterator[Coat]:
    left, bottom, right, top = area
    step = min((wave[1] / 40 for wave in band.waves), default=right - left)
    step = max(step, (right - left) / _MAX_BAND_STEPS)
    # Steps count from x = 0, so a wider area has the same corners where the two meet.
    x = np.arange(math.floor(left / step), math.ceil(right / step) + 1) * step
    ripple = np.zeros_like(x)
    for height, length, crest in band.waves:
        ripple += height * np.cos(2 * np.pi * (x - crest) / length)
    low = np.full_like(x, bottom) if band.low is None else band.low + ripple
    high = np.full_like(x, top) if band.high is None else band.high + ripple
    if (high > low).any():
        under, over = np.stack([x, low], -1), np.stack([x, np.maximum(high, low)], -1)
        quads = np.stack([under[:-1], under[1:], over[1:], over[:-1]], axis=1)
        yield Coat(quads, np.broadcast_to([0.0, 0.0, 1.0, 1.0], quads.shape[:2]), band.fill)


def _check_count(polygons: int) -> None:
    if polygons > MAX_POLYGONS:
        says = f"the place needs more than {MAX_POLYGONS:,} shapes to fill this picture"
        raise refuse("place-size", says, "repeat its shapes less often, or frame a smaller area")
