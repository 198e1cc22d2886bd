"""The cap: one smooth shell over a part of the head, such as hair or a beard.

Separate locks would each get an outline, which breaks into hairlines where they meet.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..language.curves import smoothstep
from .curves import STRAY, Trace, rows_at, stations
from .mesh import LINE, Mesh, edges_of, keep_triangles, open_edges, ribbon
from .shapes import Blob
from .solids import Ball, Field, Rod, cast_rays, gradient, union, unit
from .sphere import Triangulation, directions, geodesic

# In radians, as seen from the head's centre.
_EDGE_STEP, _ROLL, _SHORTEST = 0.1, 0.11, 0.045
_REFINING_PASSES, _MOST_ADDED = 3, 260
_DEEPEST_ROLL = 0.02  # metres
_INK_LIFT = 0.014  # of the head's radius, which clears the eyelids
_TETRAHEDRON = unit(np.array([(0.0, 0.01, 1), (0, 3, -1), (2.6, -1.5, -1), (-2.6, -1.5, -1)]))


@dataclass(frozen=True, eq=False)
class Cap:
    head: Blob
    edge: Trace  # closed, in degrees from the head's centre
    inside: Floats  # a direction that it covers, with all the way from there to its edge in sight
    thick: float  # over the head; the solids add to that
    solids: tuple[Ball | Rod, ...] = ()
    melt: float = 0.0
    hat: Field | None = None  # the solids are pressed flat in here
    detail: float = 1.0

    @property
    def field(self) -> Field:
        head = self.head.field

        def shell(points: Floats) -> Floats:
            return head(points) - self.thick

        full, hat = union([shell, *self.solids], self.melt), self.hat
        if hat is None or not self.solids:
            return full

        def pressed(points: Floats) -> Floats:
            share = smoothstep(0.9 - hat(points) / (0.5 * self._radius))
            return np.asarray(share * shell(points) + (1 - share) * full(points))

        return pressed

    def surface(self, spots: Floats) -> tuple[Floats, Floats]:
        points = self._outside(directions(spots))
        return points, self._normals(points)

    def hides(self, points: Floats) -> Bools:
        rays = unit(points - self.head.centre)
        return self._covers(rays) & (self._from_edge(rays) > _ROLL / 2)

    def mesh(self, paint: str) -> Mesh:
        rays, points, triangles = self._triangulated()
        normals, rim = self._normals(points), open_edges(triangles)
        a, b, below = rim[:, 0], rim[:, 1], len(points)
        wall = np.stack([b, a, a + below, b, a + below, b + below], axis=1).reshape(-1, 3)
        roots = self._scalp(rays) - 0.01 * self._radius * rays
        # A deep wall is the inside of long hair, which is in the shade.
        deep = smoothstep(np.linalg.norm(points - roots, axis=1) / self._radius / 0.15 - 0.7)
        under = unit(normals + deep[:, None] * np.array([0.0, 2.0, -3.0]))
        triangles = np.concatenate([triangles, wall])
        paints = np.full(len(triangles), paint, dtype=object)
        whole = Mesh(np.vstack([points, roots]), np.vstack([normals, under]), triangles, paints)
        return keep_triangles(whole, np.ones(len(triangles), dtype=bool))

    def hairline(self) -> Mesh:
        """Ink on the skin along its edge, where the outline would not show from above."""
        rays = np.concatenate([self._edge, self._edge[:1]])
        points = self._scalp(rays) + _INK_LIFT * self._radius * rays
        return ribbon(points, rays, np.full(len(rays), 2.2 * LINE), "ink")

    @cached_property
    def _radius(self) -> float:
        return float(np.ptp(self.head.solids[0].bounds(), axis=0).mean() / 2)

    @cached_property
    def _edge(self) -> Floats:
        runs = map(directions, self.edge.runs())
        stray = 1.2 * STRAY / self._radius
        return unit(
            np.concatenate([rows_at(it, stations(it, stray, _EDGE_STEP))[:-1] for it in runs])
        )

    def _normals(self, points: Floats) -> Floats:
        return gradient(self.field, points, 0.35 * self._radius)

    def _scalp(self, rays: Floats) -> Floats:
        return cast_rays(self.head.field, self.head.centre, rays, 2 * self._radius)

    def _outside(self, rays: Floats) -> Floats:
        """It rolls down toward the skin at its edge."""
        points = cast_rays(self.field, self.head.centre, rays, 4 * self._radius)
        roll = np.clip(0.5 * self.head.field(points), 0.0, _DEEPEST_ROLL)
        drop = roll * np.maximum(1 - self._from_edge(rays) / _ROLL, 0.0) ** 2
        return np.asarray(points - drop[:, None] * rays)

    def _from_edge(self, rays: Floats) -> Floats:
        starts, steps = self._edge, np.roll(self._edge, -1, axis=0) - self._edge
        squares = (steps * steps).sum(axis=1)
        along = rays @ steps.T - (starts * steps).sum(axis=1)
        share = np.clip(along / squares, 0.0, 1.0)
        gaps = 2 - 2 * rays @ starts.T + share * (share * squares - 2 * along)
        return np.asarray(np.sqrt(np.maximum(gaps.min(axis=1), 0.0)))

    def _covers(self, rays: Floats) -> Bools:
        """By counting crossings, on a map that has `inside` in its middle."""
        across = unit(np.cross(self.inside, (1.0, 0.013, 0.007)))
        plane = np.stack([across, np.cross(self.inside, across)], axis=1)
        spots, starts = (
            it @ plane / (1.001 + it @ self.inside)[:, None] for it in (rays, self._edge)
        )
        (x, y), ends = spots.T[..., None], np.roll(starts, -1, axis=0)
        spans = (starts[:, 1] > y) != (ends[:, 1] > y)
        slopes = (ends[:, 0] - starts[:, 0]) / (ends[:, 1] - starts[:, 1] + 1e-15)
        crossings = spans & (x < starts[:, 0] + (y - starts[:, 1]) * slopes)
        return np.asarray(crossings.sum(axis=1) % 2 == 1)

    def _triangulated(self) -> tuple[Floats, Floats, Ints]:
        """Each point's direction and place, and the triangles."""
        net, edge = Triangulation(_TETRAHEDRON), self._edge
        net.add(edge)
        steps = np.roll(edge, -1, axis=0) - edge
        aside = 0.45 * _ROLL * unit(np.cross(edge, steps))
        beside = unit(np.concatenate([edge + steps / 2 + way * aside for way in (1, -1)]))
        beside = _apart(beside[self._from_edge(beside) > 0.4 * _ROLL], 0.65 * _EDGE_STEP)
        even, _ = geodesic(round(0.43 * self.detail * (self._radius / STRAY) ** 0.5))
        inner = np.concatenate([beside, even[self._from_edge(even) > 0.85 * _ROLL]])
        net.add(inner[self._covers(inner)])
        points = self._outside(net.points)
        for _ in range(_REFINING_PASSES if self.solids else 0):
            added = self._missed(net.points, points, self._kept(net))
            net.add(added)
            points = np.concatenate([points, self._outside(added)])
        return net.points, points, self._kept(net)

    def _kept(self, net: Triangulation) -> Ints:
        return net.triangles[self._covers(unit(net.points[net.triangles].sum(axis=1)))]

    def _missed(self, rays: Floats, points: Floats, triangles: Ints) -> Floats:
        """The middles of the edges that stray furthest from the surface."""
        edges = edges_of(triangles)
        edges = edges[np.linalg.norm(rays[edges[:, 0]] - rays[edges[:, 1]], axis=1) > _SHORTEST / 2]
        ends, gaps = points[edges], self.field(points)[edges].mean(axis=1)
        misses = np.abs(self.field(ends.mean(axis=1)) - gaps) / (2.4 * STRAY / self.detail**2)
        worst = np.argsort(-misses)[: min(np.count_nonzero(misses > 1), 2 * _MOST_ADDED)]
        middles = unit(ends[worst].mean(axis=1) - self.head.centre)
        middles = middles[self._from_edge(middles) > 0.3 * _ROLL]
        return _apart(middles, _SHORTEST / 2)[: round(_MOST_ADDED * self.detail)]


def _apart(rays: Floats, least: float) -> Floats:
    """Each one that is not too near to an earlier one that was kept."""
    near, kept = rays @ rays.T > np.cos(least), np.ones(len(rays), dtype=bool)
    for number in range(len(rays)):
        if kept[number]:
            kept[number + 1 :] &= ~near[number, number + 1 :]
    return np.asarray(rays[kept])
