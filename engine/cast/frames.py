"""Frames: the measures of one body, in which a garment's numbers mean the same on every body."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from ..arrays import Floats
from .solids import Ball, Field, cast_rays, rotation, unit
from .sphere import directions

_PALM_TURN = -40.0  # degrees, so that a hanging hand shows its back from the front
_NECK_INSIDE_HEAD = 0.06


class Frame(Protocol):
    @property
    def axes(self) -> Floats: ...

    def place(self, points: Floats) -> Floats:
        """(N, 3), in metres."""

    def units(self, points: Floats) -> Floats:
        """(N, 3): how many metres a size of 1 is at each point, along each axis."""


@dataclass(frozen=True, eq=False)
class Stack:
    """A point is x and y in half widths and half depths, and then a level."""

    levels: Floats  # rising
    rings: Floats  # (N, 5): each level's centre, half width and half depth
    axes: Floats = field(default_factory=lambda: np.eye(3))

    def place(self, points: Floats) -> Floats:
        rings, _ = self._at(points[:, 2])
        return np.asarray(rings[:, :3] + (points[:, :2] * rings[:, 3:]) @ self.axes[:, :2].T)

    def units(self, points: Floats) -> Floats:
        rings, slopes = self._at(points[:, 2])
        return np.column_stack([rings[:, 3:], np.linalg.norm(slopes[:, :3], axis=1)])

    def _at(self, levels: Floats) -> tuple[Floats, Floats]:
        below = np.clip(np.searchsorted(self.levels, levels) - 1, 0, len(self.levels) - 2)
        slopes = (np.diff(self.rings, axis=0) / np.diff(self.levels)[:, None])[below]
        rings = self.rings[below] + slopes * (levels - self.levels[below])[:, None]
        rings[:, 3:] = np.clip(rings[:, 3:], self.rings[:, 3:].min(0), self.rings[:, 3:].max(0))
        return rings, slopes


@dataclass(frozen=True, eq=False)
class Wrap:
    """A point is x and z across the face, and y into it from the skin. Sizes are in head radii."""

    skin: Field
    centre: Floats
    radius: float
    across: Mapping[float, float]  # degrees round, at some values of x
    up: tuple[float, float]  # degrees at z = 0, and for each unit of z
    axes: Floats = field(default_factory=lambda: np.eye(3))

    def place(self, points: Floats) -> Floats:
        x, y, z = points.T
        out = np.interp(x, list(self.across), list(self.across.values()))
        rays = directions(np.column_stack([out, self.up[0] + z * self.up[1]]))
        on_skin = cast_rays(self.skin, self.centre, rays, 4 * self.radius)
        return np.asarray(on_skin - rays * y[:, None] * self.radius)

    def units(self, points: Floats) -> Floats:
        return np.full(points.shape, self.radius)


def even(origin: Floats, size: float = 1.0, axes: Floats | None = None) -> Stack:
    """Moved, scaled and turned, and otherwise as it is."""
    axes = np.eye(3) if axes is None else axes
    rings = [(*(origin + level * size * axes[:, 2]), size, size) for level in (0.0, 1.0)]
    return Stack(np.array([0.0, 1.0]), np.array(rings), axes)


METRES = even(np.zeros(3))


def eye_frame(centre: Floats, radius: float, toward: Floats, size: Floats) -> Wrap:
    """The left eye spans -1 to 1. The nose is at x = -2, and the ear at 3."""
    wide, tall = np.degrees(size / radius)
    inner = max(toward[0] - wide, 1.0)
    across = {-3.0: -inner, -1.0: inner, 1.0: toward[0] + wide, 1.5: toward[0] + 1.5 * wide, 3: 95}
    across |= {-2.0: 0.0, -1.3: max(inner - 0.3 * wide, 0.5)}
    ball = Ball(centre, np.full(3, radius), np.eye(3))
    axes = rotation((-toward[1], 0.0, toward[0]))
    return Wrap(ball, centre, radius, dict(sorted(across.items())), (toward[1], tall), axes)


def mouth_frame(skin: Field, centre: Floats, radius: float, up: float, size: Floats) -> Wrap:
    """The mouth spans -1 to 1, and opens by about 1."""
    middle = cast_rays(skin, centre, directions(np.array([[0.0, up]])), 4 * radius)
    wide, tall = np.degrees(size / np.linalg.norm(middle - centre))
    return Wrap(skin, centre, radius, {-3.0: -3 * wide, 3.0: 3 * wide}, (up, tall))


def hand_frame(joints: Mapping[str, Floats], length: float) -> Stack:
    """From the wrist down to -1 at the fingertips, with its back at +x and its thumb at -y."""
    up = unit(joints["forearm"][0] - joints["hand"][0])
    lean = np.degrees(np.arctan2(up[0], up[2]))
    return even(joints["hand"][0], length, rotation((0, lean, 0)) @ rotation((0, 0, _PALM_TURN)))


def figure_frames(
    joints: Mapping[str, Floats], trunk: Floats, arm: Floats, leg: Floats, foot: Floats
) -> dict[str, Stack]:
    """`trunk` has z, half width, half depth and y from the seat up to the neck."""

    def limb(names: tuple[str, ...], radii: Floats) -> list[tuple[float, ...]]:
        return [(*joints[name][0], it, it) for name, it in zip(names, radii, strict=True)][::-1]

    def stack(first: int, rings: list[tuple[float, ...]]) -> Stack:
        return Stack(first + np.arange(len(rings), dtype=float), np.array(rings))

    body = [(0.0, y, z, wide, deep) for z, wide, deep, y in trunk]
    _, hips, waist, _, shoulders, neck = body
    in_head = (*joints["head"][0] + (0.0, 0.0, _NECK_INSIDE_HEAD), *neck[3:])
    socket = (0.4 * shoulders[3], shoulders[1], shoulders[2] + 0.4 * arm[0], arm[0], arm[0])
    round_legs = max(hips[3], joints["leg"][0, 0] + leg[0]), max(hips[4], leg[0])
    hanging = [(0.0, hips[1], joints[it][0, 2], *round_legs) for it in ("foot", "shin", "leg")]
    ankle = joints["foot"][0]
    return {
        "trunk": stack(-1, [*body, in_head]),
        "skirt": stack(-2, [*hanging, waist]),
        "arm": stack(-2, [*limb(("arm", "forearm", "hand"), arm), socket]),
        "leg": stack(-2, limb(("leg", "shin", "foot"), leg)),
        "foot": stack(0, [(*ankle[:2], z, *foot) for z in (0.0, ankle[2])]),
    }
