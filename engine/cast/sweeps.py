"""Shapes that are a run of oval rings: a tube along a curve, and a loft up an axis."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints
from .curves import STRAY, rows_at, spline, stations
from .mesh import LINE, Mesh, welded
from .solids import unit

_LONGEST = 0.2  # metres between rings
_WIRE = 0.006  # a radius so small that its shape does not show
_RINGS_A_BEND = 1.7  # on each side of a joint
_END_SAMPLES = 8
_SLOPE = 0.35


@dataclass(frozen=True)
class Band:
    """All that lies below a level has this paint, and this share of its width."""

    below: float
    paint: str
    grow: float = 1.0
    line: bool = False


@dataclass(frozen=True, eq=False, kw_only=True)
class Sweep(ABC):
    levels: Floats  # of each given row, as bands and lines name them
    bands: tuple[Band, ...] = ()
    square: float = 0.0  # from 0 for oval rings to 1 for nearly square ones
    detail: float = 1.0

    @abstractmethod
    def _dense(self) -> tuple[Floats, Floats]:
        """Close rings, as (N, 3, 3): a centre, its left radius and its front one. And levels."""

    @cached_property
    def _rings(self) -> tuple[Floats, Floats]:
        return self._dense()

    def mesh(self, paint: str, joints: Sequence[Floats] = (), soft: float = 1.0) -> Mesh:
        """Its rings are closer within `soft` of these joints, where it will bend."""
        places, grows, paints = self._banded(self._places(joints, soft), paint)
        radii = np.linalg.norm(rows_at(self._rings[0], places)[:, 1:], axis=2).max(axis=1)
        sides = np.pi * self.detail * (1 + self.square / 2) * np.sqrt(radii / (2 * STRAY))
        sides = np.maximum(4 * np.round(sides / 4), 4 if radii.max() < _WIRE else 8).astype(int)
        turns = np.concatenate([np.arange(count) / count for count in sides])
        points, normals = self._at(places.repeat(sides), 2 * np.pi * turns, grows.repeat(sides))
        triangles = _stitched(sides)[:, :: int(self._handedness)]
        painted = np.array(paints[:-1], dtype=object).repeat(sides[:-1] + sides[1:])
        points = np.maximum(points, (-np.inf, -np.inf, 0.0))  # the floor flattens soles
        return welded(Mesh(points, normals, triangles, painted))

    def surface(self, spots: Floats) -> tuple[Floats, Floats]:
        """The points and normals at (degrees round, level)."""
        grows = np.array([self.band_at(level).grow for level in spots[:, 1]])
        return self._at(self._place_of(spots[:, 1]), np.radians(spots[:, 0]), grows)

    def band_at(self, level: float, paint: str = "") -> Band:
        """`paint` is what it has above its bands."""
        return [Band(np.inf, paint), *(band for band in self.bands if level < band.below)][-1]

    def _places(self, joints: Sequence[Floats], soft: float) -> Floats:
        rings, _ = self._rings
        longest = np.full(len(rings) - 1, _LONGEST)
        for joint in joints:
            gaps = np.linalg.norm(rings[1:, 0] - joint, axis=1)
            longest[gaps < gaps.min() + soft] = soft / _RINGS_A_BEND
        radii = np.linalg.norm(rings[:, 1:], axis=2).max(axis=1)
        return stations(
            np.column_stack([rings[:, 0], radii]), 1.4 * STRAY / self.detail**2, longest
        )

    def _place_of(self, levels: Floats) -> Floats:
        """Where the rings first come down to each level."""
        falling = np.minimum.accumulate(self._rings[1])
        return np.asarray(np.interp(-levels, -falling, np.arange(len(falling))))

    def _banded(self, places: Floats, paint: str) -> tuple[Floats, Floats, list[str]]:
        """Adds rings at each band's edge. Each ring has its share of the width, and its paint."""
        rings, _ = self._rings
        steps = np.linalg.norm(np.diff(rings[:, 0] + rings[:, 2], axis=0), axis=1)
        down = np.append(0.0, np.cumsum(steps + 1e-9))
        waiting = np.interp(places, np.arange(len(down)), down)
        rows: list[tuple[float, float, str]] = []
        grow = 1.0
        for band in self.bands:
            place = self._place_of(np.array([band.below]))
            edge = float(rows_at(down, place)[0])
            radius = float(np.linalg.norm(rows_at(rings, place)[0, 2]))
            # A step slopes, since the outline of a level one would show as a loose hairline.
            half = min(band.line * LINE + _SLOPE * abs(band.grow - grow) * radius, 2.4 * LINE) / 2
            rows += [(at, grow, paint) for at in waiting[waiting < edge - half - LINE / 2]]
            waiting = waiting[waiting > edge + half + LINE / 2]
            rows.append((edge - half, grow, "ink" if band.line else paint))
            grow, paint = band.grow, band.paint
            rows.append((edge + half, grow, paint))
        rows += [(at, grow, paint) for at in waiting]
        distances, grows, paints = zip(*rows, strict=True)
        return np.interp(distances, down, np.arange(len(down))), np.array(grows), list(paints)

    def _at(self, places: Floats, angles: Floats, grows: Floats) -> tuple[Floats, Floats]:
        # The normals are those of the shape with no steps in it, and just short of its closed ends.
        inner = np.clip(places, 0.3, len(self._rings[0]) - 1.3)
        round_it = self._point(inner, angles + 0.01) - self._point(inner, angles - 0.01)
        down_it = self._point(inner + 0.3, angles) - self._point(inner - 0.3, angles)
        normals = unit(np.cross(unit(round_it), unit(down_it))) * self._handedness
        return self._point(places, angles, grows), normals

    def _point(self, places: Floats, angles: Floats, grows: Floats | float = 1.0) -> Floats:
        rings, power = rows_at(self._rings[0], places), 2 + 4 * self.square
        left, front = np.sin(angles), np.cos(angles)
        reach = grows * (np.abs(left) ** power + np.abs(front) ** power) ** (-1 / power)
        out = rings[..., 1, :] * left[..., None] + rings[..., 2, :] * front[..., None]
        return np.asarray(rings[..., 0, :] + out * reach[..., None])

    @cached_property
    def _handedness(self) -> float:
        """The sign of its volume, by the order in which its rings were given."""
        centres, left, front = self._rings[0].transpose(1, 0, 2)
        return 1.0 if (np.cross(front, left) * np.gradient(centres, axis=0)).sum() > 0 else -1.0


@dataclass(frozen=True, eq=False)
class Tube(Sweep):
    """A smooth, round-ended tube through points that each have a radius."""

    path: Floats  # (N, 4)
    thin: Floats  # the direction in which it is flattened
    flat: float = 1.0  # its thickness that way, as a share of its width
    buried: tuple[str, ...] = ()  # "start" and "end" are left open, inside another part

    def _dense(self) -> tuple[Floats, Floats]:
        lengths = np.linalg.norm(np.diff(self.path[:, :3], axis=0), axis=1)
        rows = spline(np.column_stack([self.path, self.levels]), lengths)
        tangents = unit(np.gradient(rows[:, :3], axis=0))
        start, end = _round_end(rows[0], -tangents[0])[::-1], _round_end(rows[-1], tangents[-1])
        start, end = (
            it[:0] if name in self.buried else it for name, it in (("start", start), ("end", end))
        )
        rows = np.concatenate([start, rows, end])
        tangents = np.pad(tangents, ((len(start), len(end)), (0, 0)), mode="edge")
        thin = unit(self.thin - (tangents @ self.thin)[:, None] * tangents)
        radii = rows[:, 3:4]
        rings = rows[:, :3], thin * self.flat * radii, np.cross(tangents, thin) * radii
        return np.stack(rings, axis=1), rows[:, 4]

    def along(self, points: Floats) -> Floats:
        """How far down the tube each point is."""
        starts, steps = self.path[:-1, :3], np.diff(self.path[:, :3], axis=0)
        lengths = np.linalg.norm(steps, axis=1)
        offsets = points[:, None] - starts
        shares = np.clip((offsets * steps).sum(axis=2) / lengths**2, 0.0, 1.0)
        nearest = np.linalg.norm(offsets - shares[..., None] * steps, axis=2).argmin(axis=1)
        distances: Floats = np.cumsum(lengths) - (1.0 - shares) * lengths
        return np.take_along_axis(distances, nearest[:, None], axis=1)[:, 0]


@dataclass(frozen=True, eq=False)
class Loft(Sweep):
    """Level rings, each with a centre, a half width and a half depth. Radii of 0 close it."""

    rows: Floats  # (N, 5)
    axes: Floats = field(default_factory=lambda: np.eye(3))

    def _dense(self) -> tuple[Floats, Floats]:
        lengths = np.linalg.norm(np.diff(self.rows, axis=0), axis=1)
        rows = spline(np.column_stack([self.rows, self.levels]), lengths)
        wide, deep = np.maximum(rows[:, 3:5], 0.0).T[..., None]
        rings = rows[:, :3], wide * self.axes[:, 0], -deep * self.axes[:, 1]
        return np.stack(rings, axis=1), rows[:, 5]


def _round_end(row: Floats, outward: Floats) -> Floats:
    angles = np.linspace(0.0, np.pi / 2, _END_SAMPLES + 1)[1:, None]
    centres = row[:3] + outward * row[3] * np.sin(angles)
    return np.hstack([centres, row[3] * np.cos(angles), np.full_like(angles, row[4])])


def _stitched(sides: Ints) -> Ints:
    """Triangles between each ring and the next, which have these numbers of points."""
    strips = []
    for first, upper, lower in zip(np.cumsum(sides) - sides, sides, sides[1:], strict=False):
        middles = np.append((np.arange(upper) + 0.5) / upper, (np.arange(lower) + 0.5) / lower)
        on_upper = np.argsort(middles, kind="stable") < upper
        a, b = np.cumsum(on_upper) - on_upper, np.cumsum(~on_upper) - ~on_upper
        onward = np.where(on_upper, (a + 1) % upper, upper + (b + 1) % lower)
        strips.append(first + np.stack([a % upper, onward, upper + b % lower], axis=1))
    return np.concatenate(strips)
