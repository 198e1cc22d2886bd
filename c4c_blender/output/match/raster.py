"""Fills triangles into pixels, with no GPU and no render engine."""

from __future__ import annotations

import numpy as np

from ...engine.arrays import Floats, Ints

_PIXELS_AT_ONCE = 2_000_000


def nearest_triangles(corners: Floats, nearness: Floats, side: int) -> Ints:
    """For each pixel of a square, the number of the nearest triangle over it, or -1.

    `corners` is (n, 3, 2) in pixels, and `nearness` (n, 3) runs from 0 to 1.
    """
    nearest = np.full(side * side, -1, np.int64)
    points = np.concatenate([corners - 0.5, nearness[..., None]], axis=2)
    points = np.take_along_axis(points, points[..., 1].argsort(axis=1)[..., None], axis=1)
    boxes = (np.minimum(np.ptp(corners, axis=1), side) + 1).prod(axis=1)
    cuts = np.flatnonzero(np.diff(np.cumsum(boxes) // _PIXELS_AT_ONCE)) + 1
    for numbers in np.split(np.arange(len(points)), cuts):
        which, y = _whole_numbers(points[numbers, 0, 1], points[numbers, 2, 1], side)
        numbers = numbers[which]
        low, middle, high = points[numbers].transpose(1, 0, 2)
        under = (y < middle[:, 1])[:, None]
        long = _crossing(low, high, y)
        short = _crossing(np.where(under, low, middle), np.where(under, middle, high), y)
        left, right = np.minimum(long[:, 0], short[:, 0]), np.maximum(long[:, 0], short[:, 0])
        row, x = _whole_numbers(left, right, side)
        share = np.abs(x - long[row, 0]) / np.maximum(right - left, 1e-9)[row]
        near = long[row, 2] + share * (short[:, 2] - long[:, 2])[row]
        ranks = (near.clip(0, 1) * 2**30).astype(np.int64) << 32 | numbers[row]
        np.maximum.at(nearest, y[row] * side + x, ranks)
    return np.where(nearest < 0, -1, nearest & 0xFFFFFFFF).reshape(side, side)


def _whole_numbers(low: Floats, high: Floats, limit: int) -> tuple[Ints, Ints]:
    """Each whole number in each range, with the number of its range first."""
    first, stop = (np.ceil(each).clip(0, limit).astype(np.int64) for each in (low, high))
    counts = stop - first
    which = np.repeat(np.arange(len(counts)), counts)
    return which, np.arange(len(which)) + (first + counts - np.cumsum(counts))[which]


def _crossing(start: Floats, end: Floats, y: Ints) -> Floats:
    share = (y - start[:, 1]) / np.maximum(end[:, 1] - start[:, 1], 1e-9)
    return np.asarray(start + share[:, None] * (end - start))
