"""The five forms that props are made of, each as a stack of rings with exact normals."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...cast.solids import unit
from .model import Part

_COARSER = 3.0  # for a detail
_LEAST_ROUNDING = 0.003  # an outline would thin out at a sharp corner
_POINT = 0.0003  # the radius of a ring that stands for a tip
_SLAB_EDGE = 0.012
_MOST_SIDES = 40


@dataclass(frozen=True, eq=False)
class Rings:
    points: Floats  # (rings, sides, 3)
    normals: Floats

    @property
    def has_ends(self) -> bool:
        """Whether the first and the last are each closed by a face, and not by each other."""
        return not np.allclose(self.points[0], self.points[-1])


def rings_of(part: Part, stray: float) -> Rings:
    """`stray` is how far a straight edge may be from its curve."""
    make = {"box": _box, "ball": _ball, "lathe": _lathe, "tube": _tube, "slab": _slab}
    is_detail = part.ink < 1 and part.form != "lathe"  # a lathe's circle is plain to see
    return make[part.form](part, np.array(part.numbers), stray * (_COARSER if is_detail else 1))


def _steps(radius: float, angle: float, stray: float) -> int:
    return max(1, math.ceil(angle * math.sqrt(radius / (8 * stray))))


def _box(part: Part, size: Floats, stray: float) -> Rings:
    half = size[0] / 2
    radius = min(max(part.rounding, _LEAST_ROUNDING), 0.98 * half.min())
    quarter = np.linspace(0, np.pi / 2, min(_steps(radius, np.pi / 2, stray), 4) + 1)
    up = np.concatenate([quarter - np.pi / 2, quarter]).clip(-1.52, 1.52)[:, None]
    round_z = (np.arange(4)[:, None] * np.pi / 2 + quarter).ravel()
    parts = np.cos(up) * np.cos(round_z), np.cos(up) * np.sin(round_z), np.sin(up)
    normals = np.stack(np.broadcast_arrays(*parts), axis=-1)
    corners = np.array([[(1, 1, z), (-1, 1, z), (-1, -1, z), (1, -1, z)] for z in (-1, 1)])
    signs = corners.repeat(len(quarter), axis=0).repeat(len(quarter), axis=1)
    return Rings(signs * (half - radius) + normals * radius, normals)


def _ball(part: Part, radii: Floats, stray: float) -> Rings:
    across, deep, tall = radii[0]
    angles = np.linspace(
        0, np.pi, int(np.clip(_steps(max(across, tall), np.pi, stray) // 2 * 2, 2, 16)) + 3
    )
    profile = np.stack([across * np.sin(angles), -tall * np.cos(angles)], axis=-1)
    tangents = np.stack([across * np.cos(angles), tall * np.sin(angles)], axis=-1)
    rings, squash = _revolved(part, profile, unit(tangents), stray), np.array([1, deep / across, 1])
    return Rings(rings.points * squash, unit(rings.normals / squash))


def _lathe(part: Part, profile: Floats, stray: float) -> Rings:
    return _revolved(part, *_rounded(profile, part.rounding, stray), stray)


def _revolved(part: Part, profile: Floats, tangents: Floats, stray: float) -> Rings:
    rows = np.hstack([profile, tangents])
    for height in (each for band in part.bands for each in band[:2]):
        above = rows[:, 1] - height
        (cut,) = np.nonzero(above[:-1] * above[1:] < -1e-10)
        share = (above[cut] / (above[cut] - above[cut + 1]))[:, None]
        rows = np.insert(rows, cut + 1, rows[cut] + share * (rows[cut + 1] - rows[cut]), axis=0)
    radius, height, outward, upward = rows.T[..., None]
    sides = int(
        np.clip(
            _steps(float(radius.max()), 2 * np.pi, stray),
            12 if part.form == "lathe" else 8,
            _MOST_SIDES,
        )
    )
    multiple = math.lcm(4, len(part.colours))
    angles = np.linspace(0, 2 * np.pi, multiple * round(sides / multiple + 0.25), endpoint=False)
    round_z, z = np.stack([np.cos(angles), np.sin(angles), 0 * angles], axis=-1), np.eye(3)[2]
    points = np.maximum(radius, _POINT)[..., None] * round_z + height[..., None] * z
    return Rings(points, unit(upward[..., None] * round_z - outward[..., None] * z))


def _tube(part: Part, path: Floats, stray: float) -> Rings:
    middles, tangents = _rounded(path, part.rounding, stray)
    along = np.append(0.0, np.cumsum(np.linalg.norm(np.diff(middles, axis=0), axis=1)))
    radii = np.interp(along, np.linspace(0, along[-1], len(part.thick)), part.thick) / 2
    slopes = np.gradient(radii, along)
    sideways = [np.eye(3)[np.abs(tangents).max(axis=0).argmin()]]
    for tangent in tangents:  # carried along, so that the tube does not twist
        sideways.append(unit(sideways[-1] - tangent * (sideways[-1] @ tangent)))
    first = np.array(sideways[1:])
    sides = int(np.clip(_steps(float(radii.max()), 2 * np.pi, stray), 6, 16))
    angles = np.linspace(0, 2 * np.pi, sides, endpoint=False)[:, None]
    out = first[:, None] * np.cos(angles) + np.cross(tangents, first)[:, None] * np.sin(angles)
    normals = unit(out - (slopes[:, None] * tangents)[:, None])
    dome = np.linspace(0, 1.45, min(_steps(float(radii.max()), np.pi / 2, stray), 3) + 1)[
        1:, None, None
    ]
    start = out[0] * np.cos(dome[::-1]) - tangents[0] * np.sin(dome[::-1])
    end = out[-1] * np.cos(dome) + tangents[-1] * np.sin(dome)
    body = middles[:, None] + out * radii[:, None, None]
    points = [middles[0] + start * radii[0], body, middles[-1] + end * radii[-1]]
    return Rings(np.concatenate(points), np.concatenate([start, normals, end]))


def _slab(part: Part, outline: Floats, stray: float) -> Rings:
    x, z = outline.T
    clockwise = x @ np.roll(z, -1) < z @ np.roll(x, -1)
    flat, tangents = _rounded(
        outline[::-1] if clockwise else outline, part.rounding, stray, closed=True
    )
    points = np.insert(flat, 1, 0.0, axis=1)
    out = np.insert(tangents[:, ::-1] * (1, -1), 1, 0.0, axis=1)
    half = part.thick[0] / 2
    edge = min(0.9 * half, _SLAB_EDGE, 0.4 * max(part.rounding, _LEAST_ROUNDING))
    quarter = np.linspace(0, np.pi / 2, min(_steps(edge, np.pi / 2, stray), 2) + 1)
    angles = np.concatenate([quarter - np.pi / 2, quarter])[:, None, None]
    sides, y = np.repeat([-1, 1], len(quarter))[:, None, None], np.eye(3)[1]
    normals = out * np.cos(angles) + y * np.sin(angles)
    inset = min(edge, 0.5 * _sharpest(flat, tangents))  # or a tip would cross
    depth = sides * y * (half - edge) + y * edge * np.sin(angles)
    return Rings(points - out * inset * (1 - np.cos(angles)) + depth, normals)


def _sharpest(outline: Floats, tangents: Floats) -> float:
    """The radius of the sharpest tip of an anticlockwise outline."""
    x, z = tangents.T
    turns = x * np.roll(z, -1) - z * np.roll(x, -1)
    lengths = np.linalg.norm(np.roll(outline, -1, axis=0) - outline, axis=1)
    radii = lengths / np.maximum(np.arctan2(turns, x * np.roll(x, -1) + z * np.roll(z, -1)), 1e-9)
    return float(radii.min())


def _rounded(
    corners: Floats, rounding: float, stray: float, closed: bool = False
) -> tuple[Floats, Floats]:
    """Points and tangents along a line whose corners are cut back by `rounding`, or to mid-edge."""
    edges = np.roll(corners, -1, axis=0) - corners
    ways, reaches = unit(edges), 0.495 * np.linalg.norm(edges, axis=1)
    if not closed and len(corners) > 3:
        reaches[[0, -2]] *= 2  # an end has no corner to share its edge with
    reaches = np.minimum(reaches, max(rounding, _LEAST_ROUNDING))
    points, tangents = [], []
    for index, corner in enumerate(corners):
        if not closed and index in (0, len(corners) - 1):
            points.append(corner[None])
            tangents.append(ways[max(index - 1, 0)][None])
            continue
        before, after = (ways[each] * reaches[each] for each in (index - 1, index))
        angle = math.acos(np.clip(ways[index - 1] @ ways[index], -1, 1))
        radius = (reaches[index - 1] + reaches[index]) / max(angle, 1e-3)
        u = np.linspace(0, 1, min(_steps(radius, angle, stray), 8) + 1)[:, None]
        points.append(corner - before * (1 - u) ** 2 + after * u**2)
        tangents.append(unit(before * (1 - u) + after * u))
    return np.concatenate(points), np.concatenate(tangents)
