"""The two shapes that every character is made of: blobs and tubes."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from ..arrays import Floats, Ints
from .mesh import Mesh, grid_triangles, make_mesh
from .solids import Ball, Field, Rod, cast_rays, gradient, union, unit

_EVENING_PASSES = 8
_RING_SPACING = 0.04
_STRAIGHT = 0.0012  # a ring this near to the line between its neighbours adds nothing


@dataclass(frozen=True, eq=False)
class Blob:
    """Solids melted together. All of it must be in sight of the first solid's centre."""

    solids: tuple[Ball | Rod, ...]
    melt: float = 0.0
    detail: float = 1.0

    @property
    def field(self) -> Field:
        return union(self.solids, self.melt)

    @property
    def size(self) -> Floats:
        half: Floats = np.ptp(np.concatenate([each.bounds() for each in self.solids]), axis=0) / 2
        return half

    def normals(self, points: Floats) -> Floats:
        # A long step blurs the fillets, which would put kinks in the edge of the shade.
        return gradient(self.field, points, 0.2 * self.size.min())

    def mesh(self, paint: str) -> Mesh:
        first, size = self.solids[0], self.size
        rays, triangles = _cube_sphere(max(3, round(19 * self.detail * size.mean() ** 0.5)))
        if len(self.solids) == 1 and isinstance(first, Ball):
            points = first.at + (rays * first.size) @ first.axes.T
        else:
            points = cast_rays(self.field, first.bounds().mean(axis=0), rays * size)
            points = _evened(points, triangles, self.field)
        points[:, 2] = np.maximum(points[:, 2], 0.0)  # the floor flattens soles
        return make_mesh(points, triangles, paint, self.normals(points))


@dataclass(frozen=True, eq=False)
class Tube:
    """A smooth, round-ended tube through points that each have a radius."""

    path: Floats  # (N, 4)
    thin: Floats  # the direction in which it is flattened
    flat: float = 1.0  # its thickness that way, as a share of its width
    detail: float = 1.0

    def mesh(self, paint: str) -> Mesh:
        widest = float(self.path[:, 3].max())
        sides = 2 * max(3, round(27 * self.detail * widest**0.5))
        path = _spline(self.path, spacing=_RING_SPACING)
        path = _thinned(path, self.path)
        tangents = unit(np.gradient(path[:, :3], axis=0))
        path, tangents = _with_round_ends(path, tangents)
        thin = unit(self.thin - (tangents @ self.thin)[:, None] * tangents)
        angles = np.linspace(0.0, 2 * np.pi, sides, endpoint=False)[:, None, None]
        around = np.cos(angles) * thin * self.flat + np.sin(angles) * np.cross(tangents, thin)
        rings = (path[:, :3] + around * path[:, 3:]).transpose(1, 0, 2)
        mesh = make_mesh(
            *_welded(rings.reshape(-1, 3), grid_triangles(len(path), sides, True)), paint
        )
        return replace(mesh, points=np.maximum(mesh.points, (-np.inf, -np.inf, 0.0)))

    def along(self, points: Floats) -> Floats:
        """How far down the tube each point is."""
        starts, steps = self.path[:-1, :3], np.diff(self.path[:, :3], axis=0)
        lengths = np.linalg.norm(steps, axis=1)
        offsets = points[:, None] - starts
        shares = np.clip((offsets * steps).sum(axis=2) / lengths**2, 0.0, 1.0)
        nearest = np.linalg.norm(offsets - shares[..., None] * steps, axis=2).argmin(axis=1)
        distances: Floats = np.cumsum(lengths) - (1.0 - shares) * lengths
        return np.take_along_axis(distances, nearest[:, None], axis=1)[:, 0]


@cache
def _cube_sphere(cells: int) -> tuple[Floats, Ints]:
    """A unit sphere of even triangles with no poles."""
    steps = np.tan(np.linspace(-np.pi / 4, np.pi / 4, cells + 1))
    x, y = np.meshgrid(steps, steps)
    top = np.stack([x, y, np.ones_like(x)], axis=-1).reshape(-1, 3)
    sides = [np.roll(top * flip, turn, axis=1) for flip in (1, (1, -1, -1)) for turn in range(3)]
    grid = grid_triangles(cells + 1, cells + 1)
    triangles = np.concatenate([grid + side * len(top) for side in range(6)])
    return _welded(unit(np.concatenate(sides)), triangles)


def _welded(points: Floats, triangles: Ints) -> tuple[Floats, Ints]:
    spots = np.round(points * 1e6 + 0.123).astype(np.int64)  # off-centre, to keep clear of ties
    _, first, index = np.unique(spots, axis=0, return_index=True, return_inverse=True)
    triangles = index.reshape(-1)[triangles]
    return points[first], triangles[(triangles != np.roll(triangles, 1, axis=1)).all(axis=1)]


def _evened(points: Floats, triangles: Ints, field: Field) -> Floats:
    """Slides the points over the surface toward large triangles, so a snout gets its share."""
    for _ in range(_EVENING_PASSES):
        a, b, c = points[triangles].transpose(1, 0, 2)
        areas = np.linalg.norm(np.cross(b - a, c - a), axis=1)
        pulls = [*((a + b + c) / 3 * areas[:, None]).T, areas]
        sums = np.stack([np.bincount(triangles.ravel(), np.repeat(pull, 3)) for pull in pulls], 1)
        points = sums[:, :3] / sums[:, 3:]
        normals = gradient(field, points)
        for _ in range(2):
            points = points - normals * field(points)[:, None]
    return points


def _spline(path: Floats, spacing: float) -> Floats:
    """A Catmull-Rom curve through the rows, with a sample on each and about `spacing` between."""
    lengths = np.linalg.norm(np.diff(path[:, :3], axis=0), axis=1)
    slopes = np.gradient(path, np.concatenate([[0.0], np.cumsum(lengths)]), axis=0)
    rows = []
    for i, length in enumerate(lengths):
        u = np.linspace(0.0, 1.0, int(np.ceil(length / spacing)), endpoint=False)[:, None]
        bow = length * u * (1 - u) * ((1 - u) * slopes[i] - u * slopes[i + 1])
        rows.append(path[i] + (path[i + 1] - path[i]) * u * u * (3 - 2 * u) + bow)
    return np.concatenate([*rows, path[-1:]])


def _thinned(path: Floats, given: Floats) -> Floats:
    """Drops rings from straight runs, but not beside the given points, where joints bend."""
    bends = np.linalg.norm(path[2:] + path[:-2] - 2 * path[1:-1], axis=1) / 2
    inner = given[1:-1, None, :3]
    gaps = np.linalg.norm(path[1:-1, :3] - inner, axis=2).min(axis=0, initial=np.inf)
    needed = (bends > _STRAIGHT) | (gaps < 1.2 * _RING_SPACING) | (np.arange(len(bends)) % 3 == 2)
    return np.compress(np.pad(needed, 1, constant_values=True), path, axis=0)


def _with_round_ends(path: Floats, tangents: Floats) -> tuple[Floats, Floats]:
    def cap(row: Floats, outward: Floats) -> Floats:
        rings = max(1, round(13 * float(row[3]) ** 0.5))
        angles = np.linspace(0.0, np.pi / 2, rings + 1)[1:, None]
        return np.hstack([row[:3] + outward * row[3] * np.sin(angles), row[3] * np.cos(angles)])

    start, end = cap(path[0], -tangents[0])[::-1], cap(path[-1], tangents[-1])
    tangents = np.pad(tangents, ((len(start), len(end)), (0, 0)), mode="edge")
    return np.concatenate([start, path, end]), tangents
