"""Solids as distance fields: negative inside, and about the distance to the surface near it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from ..arrays import Floats

Field = Callable[[Floats], Floats]


def unit(vectors: Floats) -> Floats:
    lengths: Floats = np.linalg.norm(vectors, axis=-1, keepdims=True)
    units: Floats = vectors / np.maximum(lengths, 1e-12)
    return units


def rotation(degrees: Sequence[float] | Floats) -> Floats:
    """The matrix that turns about X, then Y, then Z."""
    matrix = np.eye(3)
    for axis, angle in enumerate(np.radians(degrees)):
        i, j = (axis + 1) % 3, (axis + 2) % 3
        turn = np.eye(3)
        turn[i, i] = turn[j, j] = np.cos(angle)
        turn[j, i], turn[i, j] = np.sin(angle), -np.sin(angle)
        matrix = turn @ matrix
    return matrix


@dataclass(frozen=True, eq=False)
class Ball:
    """An ellipsoid."""

    at: Floats
    size: Floats  # its three radii
    axes: Floats  # 3x3, a column for each radius

    def __call__(self, points: Floats) -> Floats:
        scaled = (points - self.at) @ (self.axes / self.size)
        squares = scaled * scaled + 1e-12
        reach = np.sqrt(squares @ np.ones(3))  # several times faster than sum() on so short an axis
        distance: Floats = reach * (reach - 1.0) / np.sqrt(squares @ self.size**-2.0)
        return distance

    def bounds(self) -> Floats:
        reach = np.linalg.norm(self.axes * self.size, axis=1)
        return np.array([self.at - reach, self.at + reach])


@dataclass(frozen=True, eq=False)
class Rod:
    """A round-ended rod, which may taper."""

    ends: Floats  # (2, 3)
    size: Floats  # the radius at each end

    def __call__(self, points: Floats) -> Floats:
        along, offset = self.ends[1] - self.ends[0], points - self.ends[0]
        share = np.clip(offset @ along / (along @ along), 0.0, 1.0)
        distance: Floats = np.linalg.norm(offset - share[..., None] * along, axis=-1)
        return distance - np.interp(share, (0.0, 1.0), self.size)

    def bounds(self) -> Floats:
        reach = self.size[:, None]
        return np.array([(self.ends - reach).min(axis=0), (self.ends + reach).max(axis=0)])


@dataclass(frozen=True, eq=False)
class Beyond:
    """Everything on the side of a plane that `toward` points to."""

    at: Floats
    toward: Floats

    def __call__(self, points: Floats) -> Floats:
        return (self.at - points) @ unit(self.toward)


def union(fields: Sequence[Field], melt: float = 0.0) -> Field:
    """The fields as one, with a fillet wherever two are within `melt` of each other."""

    def join(first: Floats, second: Floats) -> Floats:
        nearer: Floats = np.minimum(first, second)
        if not melt:
            return nearer
        overlap: Floats = np.maximum(melt - np.abs(first - second), 0.0)
        return nearer - overlap**2 / (4.0 * melt)

    return lambda points: reduce(join, (field(points) for field in fields))


def gradient(field: Field, points: Floats, step: float = 1e-4) -> Floats:
    steps = step * np.eye(3)[:, None]
    return unit((field(points + steps) - field(points - steps)).T)


def onto(field: Field, points: Floats) -> Floats:
    """Points that are near the surface, moved onto it."""
    normals = gradient(field, points)
    for _ in range(2):
        points = points - normals * field(points)[:, None]
    return points


def crossing(field: Field, starts: Floats, ends: Floats, halvings: int = 6) -> Floats:
    """How far along each line, from 0 to 1, the field changes its sign."""
    low, high = np.zeros(len(ends)), np.ones(len(ends))
    at_low, at_high = field(starts), field(ends)
    inside = at_low < 0.0

    def between() -> Floats:
        return np.asarray(np.clip(at_low / (at_low - at_high + 1e-30), 0.0, 1.0))

    for step in range(halvings + 1):
        share = low + (high - low) * (0.5 if step < halvings else between())
        value = field(starts + share[:, None] * (ends - starts))
        same = (value < 0.0) == inside
        low, at_low = np.where(same, share, low), np.where(same, value, at_low)
        high, at_high = np.where(same, high, share), np.where(same, at_high, value)
    return np.asarray(low + (high - low) * between())


def cast_rays(field: Field, origin: Floats, directions: Floats, reach: float = 2.0) -> Floats:
    """Where rays from a point inside the solid leave it."""
    rays = reach * unit(directions)
    return origin + rays * crossing(field, origin[None], origin + rays)[:, None]
