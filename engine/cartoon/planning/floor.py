"""Geometry on the floor: where there is room to stand, and a way round whoever is in the way."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...timeline.course import Build
from ...timeline.recipes import Point

WALKING_ROOM = 1.3  # how far apart two start, if one is going to walk to the other
NEXT_TO = 0.15  # the room between two who stand together
_TWO_DEPTHS = (0.35, -0.5)
_CLEAR_OF = 0.1
_GRAZE, _STEP_OUT = 0.03, 1.2  # metres
_NEVER = 100.0  # metres of detour that one through a disc is worth
_AROUND = np.linspace(0, 2 * np.pi, 48, endpoint=False)
_RING = np.stack([np.cos(_AROUND), np.sin(_AROUND)], axis=1)


@dataclass(frozen=True)
class Disc:
    """Floor that a character's centre must stay out of."""

    centre: Point
    radius: float


def free_spot(wanted: Point, taken: Sequence[Disc], toward: float) -> Point:
    """The nearest place at the same depth that is in no disc. A tie goes to the x `toward`."""
    x, y = wanted
    spans = [
        (disc.centre[0], math.sqrt(disc.radius**2 - (disc.centre[1] - y) ** 2))
        for disc in taken
        if abs(disc.centre[1] - y) < disc.radius
    ]
    edges = [middle + side * half for middle, half in spans for side in (-1, 1)]
    free = [e for e in (x, *edges) if all(abs(e - mid) > half - 1e-9 for mid, half in spans)]
    return min(free, key=lambda each: abs(each - x) + 0.01 * abs(each - toward)), y


def loose_row(
    builds: Sequence[Build],
    walks: Sequence[bool],
    room: float,
    middle: float,
    taken: Sequence[tuple[float, float]],
) -> list[Point]:
    """Spots from left to right, at two depths, with the taller half further back.

    `walks` is true between two who need room to walk. The row parts round whatever is `taken`:
    middles and half widths across the picture.
    """
    if not builds:
        return []
    radii, heights = np.array([(each.radius, each.height) for each in builds]).T
    gaps = radii[:-1] + radii[1:] + np.where(walks, NEXT_TO + WALKING_ROOM, room)
    xs = np.append(0.0, np.cumsum(gaps)) + middle - gaps.sum() / 2
    back = np.arange(len(builds)) % 2 == 0
    if len(builds) > 1 and heights[back].mean() < heights[~back].mean():
        back = ~back
    ys = np.where(back, *_TWO_DEPTHS) * min((len(builds) - 1) / 2, 1.0)
    inside = [
        (x, half) for x, half in taken if xs[0] - radii[0] - half < x < xs[-1] + radii[-1] + half
    ]
    if inside:
        low, high = min(x - half for x, half in inside), max(x + half for x, half in inside)
        left = xs < (low + high) / 2
        if left.any():
            xs[left] += min(low - _CLEAR_OF - (xs + radii)[left][-1], 0.0)
        if not left.all():
            xs[~left] += max(high + _CLEAR_OF - (xs - radii)[~left][0], 0.0)
    return list(zip(xs.tolist(), ys.tolist(), strict=True))


def route(start: Point, end: Point, taken: Sequence[Disc], back: float = math.inf) -> Floats:
    """Corners (N, 2) of a taut way past the discs, in front of `back` if there is one."""
    if math.dist(start, end) < 1e-6:
        return np.array([start])
    # A disc that an end lies in shrinks to let it out.
    radii = (
        min(it.radius, *(0.97 * math.dist(p, it.centre) for p in (start, end))) for it in taken
    )
    discs = _Discs(np.reshape([it.centre for it in taken], (-1, 2)), np.fromiter(radii, float))

    def cost(corners: Floats, side: int) -> float:
        cut = discs.cuts(corners).max(initial=0.0)
        beyond = corners[1:-1, 1].max(initial=-math.inf) - max(back, start[1], end[1])
        # It would rather go behind, so as to hide nobody.
        return length_of(corners) - 0.075 * side + _NEVER * max(cut - _GRAZE, beyond, 0.0)

    def best(first: Point, last: Point) -> tuple[float, Floats]:
        ends = [start] * (first != start), [end] * (last != end)
        ways = (
            (np.array([*ends[0], *_taut(first, last, discs, it), *ends[1]]), it) for it in (1, -1)
        )
        return min(((cost(*each), each[0]) for each in ways), key=lambda each: each[0])

    tried = [best(start, end)]
    if tried[0][0] > length_of(tried[0][1]) + 0.1:  # hemmed in, so it first steps out of the row
        firsts, lasts = ([point, *_ways_out(point, discs)] for point in (start, end))
        tried += (best(a, b) for a in firsts for b in lasts if math.dist(a, b) > 1e-6)
    return min(tried, key=lambda each: each[0])[1]


@dataclass(frozen=True, eq=False)
class _Discs:
    centres: Floats
    radii: Floats

    def cuts(self, corners: Floats) -> Floats:
        """How far a way goes into each one."""
        starts, legs = corners[:-1], corners[1:] - corners[:-1]
        points = self.centres[:, None]
        shares = ((points - starts) * legs).sum(axis=2) / np.maximum((legs**2).sum(axis=1), 1e-12)
        apart = starts + shares.clip(0, 1)[..., None] * legs - points
        return np.asarray(self.radii - np.hypot(apart[..., 0], apart[..., 1]).min(axis=1))


def _ways_out(point: Point, discs: _Discs) -> list[Point]:
    """Open spots that it can walk straight to: the furthest forward, and the furthest back."""
    spots = (point + _STEP_OUT * _RING[::3]).tolist()
    free = [(x, y) for x, y in spots if (discs.cuts(np.array([point, (x, y)])) < _GRAZE).all()]
    return [*dict.fromkeys(pick(free, key=lambda it: it[1]) for pick in (min, max) if free)]


def _taut(start: Point, end: Point, discs: _Discs, side: int) -> Floats:
    origin, span = np.array(start), np.subtract(end, start)
    length = float(np.hypot(*span))
    along = span / length
    across = np.array([-along[1], along[0]]) * side * (1 if along[0] >= 0 else -1)
    corners, hull = np.array([start, end]), np.zeros((2, 2))
    passed = np.zeros(len(discs.radii), bool)
    while (hit := (discs.cuts(corners) > 0) & ~passed).any():
        passed |= hit
        rims = discs.centres[hit, None] + discs.radii[hit, None, None] * _RING
        rims = (rims - origin).reshape(-1, 2) @ np.stack([along, across], axis=1)
        # What is under the way so far stays under it.
        rims = rims[(rims[:, 0] > 0) & (rims[:, 0] < length)]
        rims = rims[rims[:, 1] > np.interp(rims[:, 0], *hull.T) - 1e-9]
        inside = sorted([*hull[1:-1].tolist(), *rims.tolist()])
        hull = _upper_hull([[0.0, 0.0], *inside, [length, 0.0]])
        corners = origin + hull @ np.stack([along, across])
    return corners


def _upper_hull(points: list[list[float]]) -> Floats:
    hull: list[tuple[float, ...]] = []
    for x, y in points:
        while len(hull) > 1:
            (ax, ay), (bx, by) = hull[-2:]
            if (bx - ax) * (y - ay) < (by - ay) * (x - ax):
                break
            hull.pop()
        hull.append((x, y))
    return np.array(hull)


def length_of(corners: Floats) -> float:
    return float(np.hypot(*np.diff(corners, axis=0).T).sum())
