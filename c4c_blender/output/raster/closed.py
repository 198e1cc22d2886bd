"""Which triangles belong to a closed shape, whose backs cannot be seen from outside it."""

from __future__ import annotations

import numpy as np

from ...engine.arrays import Bools, Floats, Ints


def on_closed_shapes(triangles: Ints, places: Floats, solid: Bools) -> Bools:
    """A shape counts if it has no hole, all of it is `solid`, and its faces point outward."""
    count = len(places)
    starts = triangles.ravel().astype(np.int64)
    ends = np.roll(triangles, -1, axis=1).ravel().astype(np.int64)
    edges, ways = np.unique(
        np.minimum(starts, ends) * count + np.maximum(starts, ends), return_inverse=True
    )
    unmatched = edges[np.bincount(ways, np.sign(ends - starts)) != 0]
    shapes = _shapes(*np.divmod(edges, count), count)
    own = shapes[triangles[:, 0]]
    a, b, c = places[triangles.T].astype(float) - places[own]
    closed = np.bincount(own, (np.cross(a, b) * c).sum(axis=1), count) > 0
    closed[shapes[unmatched // count]] = closed[own[~solid]] = False
    return np.asarray(closed[own])


def _shapes(one: Ints, other: Ints, count: int) -> Ints:
    """For each vertex, the lowest that edges join it to."""
    lowest = np.arange(count)
    while len(one):
        lowest[np.maximum(one, other)] = np.minimum(one, other)
        while ((higher := lowest[lowest]) != lowest).any():
            lowest = higher
        one, other = lowest[one], lowest[other]
        one, other = one[one != other], other[one != other]
    return lowest
