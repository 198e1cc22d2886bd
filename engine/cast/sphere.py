"""Triangles on the unit sphere: an even mesh of it, and one through any points."""

from __future__ import annotations

from functools import cache
from itertools import combinations, product

import numpy as np

from ..arrays import Floats, Ints
from .mesh import make_mesh, welded
from .solids import unit

_GOLDEN = (1 + 5**0.5) / 2


def directions(spots: Floats) -> Floats:
    """For each (degrees round from the front toward the left, degrees up)."""
    out, up = np.radians(spots).T
    return np.stack([np.sin(out) * np.cos(up), -np.cos(out) * np.cos(up), np.sin(up)], axis=-1)


@cache
def geodesic(cells: int) -> tuple[Floats, Ints]:
    """An icosahedron with each edge cut into so many."""
    rectangle = [(0.0, a, b * _GOLDEN) for a, b in product((-1.0, 1.0), repeat=2)]
    tips = np.concatenate([np.roll(rectangle, turn, axis=1) for turn in range(3)])
    faces = tips[list(combinations(range(12), 3)),]
    faces = faces[np.linalg.norm(faces - np.roll(faces, 1, axis=1), axis=2).max(axis=1) < 2.1]
    faces = np.where(np.linalg.det(faces)[:, None, None] > 0, faces, faces[:, ::-1])
    spots = [(i, j) for i in range(cells + 1) for j in range(cells + 1 - i)]
    index = {spot: number for number, spot in enumerate(spots)}
    small = [
        [index[each] for each in corners]
        for i, j in spots
        for corners in (((i, j), (i + 1, j), (i, j + 1)), ((i + 1, j), (i + 1, j + 1), (i, j + 1)))
        if all(each in index for each in corners)
    ]
    # The sines even out the triangles, which would be largest in the middle of each face.
    shares = np.sin(np.array([(cells - i - j, i, j) for i, j in spots]) * 1.107 / cells)
    points = unit(shares @ faces).reshape(-1, 3)
    triangles = np.concatenate([np.add(small, side * len(spots)) for side in range(len(faces))])
    mesh = welded(make_mesh(points, triangles, "", points))
    return mesh.points, mesh.triangles


class Triangulation:
    """The Delaunay triangles of points on the sphere, which are the faces of their convex hull."""

    def __init__(self, first: Floats) -> None:
        """Four points that are round the centre."""
        self.points = first
        faces = np.array(list(combinations(range(4), 3)))
        self.triangles: Ints = np.where(
            np.linalg.det(first[faces])[:, None] > 0, faces, faces[:, ::-1]
        )

    def add(self, added: Floats) -> None:
        start, self.points = len(self.points), np.concatenate([self.points, added])
        xyz, faces = self.points.tolist(), self.triangles.tolist()
        planes = np.zeros((len(faces) + 2 * len(added), 4))
        planes[: len(faces)] = [_plane(*(xyz[it] for it in face)) for face in faces]
        lifted = np.column_stack([self.points, np.ones(len(xyz))])
        for number in range(start, len(xyz)):
            seen = np.flatnonzero(planes[: len(faces)] @ lifted[number] > 1e-13).tolist()
            sides = {(faces[it][k - 1], faces[it][k]) for it in seen for k in range(3)}
            horizon = [side for side in sides if side[::-1] not in sides]
            if len(horizon) == len(seen) + 2:  # or it is on top of another point
                seen += [len(faces), len(faces) + 1]
                faces += [[], []]
                for slot, (a, b) in zip(seen, horizon, strict=True):
                    faces[slot], planes[slot] = [a, b, number], _plane(xyz[a], xyz[b], xyz[number])
        self.triangles = np.array(faces)


def _plane(a: list[float], b: list[float], c: list[float]) -> tuple[float, float, float, float]:
    """In plain Python, which is several times faster than numpy for one triangle."""
    ux, uy, uz = b[0] - a[0], b[1] - a[1], b[2] - a[2]
    vx, vy, vz = c[0] - a[0], c[1] - a[1], c[2] - a[2]
    x, y, z = uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx
    return x, y, z, -(x * a[0] + y * a[1] + z * a[2])
