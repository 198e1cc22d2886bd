"""The blob: solids melted together, and meshed as seen from inside."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from .curves import STRAY
from .mesh import Mesh, fitted, make_mesh
from .solids import Ball, Field, Rod, cast_rays, gradient, onto, union
from .sphere import directions, geodesic

_EVENING_PASSES = 6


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
    def centre(self) -> Floats:
        return np.asarray(self.solids[0].bounds().mean(axis=0))

    @property
    def size(self) -> Floats:
        half: Floats = np.ptp(np.concatenate([each.bounds() for each in self.solids]), axis=0) / 2
        return half

    def normals(self, points: Floats) -> Floats:
        # A long step blurs the fillets, which would put kinks in the edge of the shade.
        return gradient(self.field, points, 0.2 * self.size.min())

    def surface(self, spots: Floats) -> tuple[Floats, Floats]:
        """The points and normals at (degrees round, degrees up) from its centre."""
        points = cast_rays(self.field, self.centre, directions(spots))
        return points, self.normals(points)

    def mesh(self, paint: str) -> Mesh:
        first, size = self.solids[0], self.size
        rays, triangles = geodesic(max(2, round(0.41 * self.detail * (size.mean() / STRAY) ** 0.5)))
        if len(self.solids) == 1 and isinstance(first, Ball):
            points = first.at + (rays * first.size) @ first.axes.T
            mesh = make_mesh(points, triangles, paint)
        else:
            points = _evened(cast_rays(self.field, self.centre, rays * size), triangles, self.field)
            mesh = fitted(make_mesh(points, triangles, paint), self.field, 2.2 * STRAY)
        points = np.maximum(mesh.points, (-np.inf, -np.inf, 0.0))  # the floor flattens soles
        return Mesh(points, self.normals(points), mesh.triangles, mesh.paints)


def _evened(points: Floats, triangles: Ints, field: Field) -> Floats:
    """Slides the points over the surface toward large triangles, so a snout gets its share."""
    for _ in range(_EVENING_PASSES):
        a, b, c = points[triangles].transpose(1, 0, 2)
        areas = np.linalg.norm(np.cross(b - a, c - a), axis=1)
        pulls = [*((a + b + c) / 3 * areas[:, None]).T, areas]
        sums = np.stack([np.bincount(triangles.ravel(), np.repeat(pull, 3)) for pull in pulls], 1)
        points = onto(field, sums[:, :3] / sums[:, 3:])
    return points
