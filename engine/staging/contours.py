"""The outlines, each (points, 2), of the shapes that places are painted with."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats

_PER_CURVE = 10


def oval(x: float, y: float, across: float, up: float, most: int = 128) -> Floats:
    sides = int(np.clip(120 * np.sqrt(max(abs(across), abs(up))), 16, most))
    angles = np.linspace(0, 2 * np.pi, sides, endpoint=False)
    return np.stack([x + across * np.cos(angles), y + up * np.sin(angles)], axis=-1)


def box(left: float, bottom: float, right: float, top: float, radius: float = 0.0) -> Floats:
    corners = np.array([[right, top], [left, top], [left, bottom], [right, bottom]], dtype=float)
    radius = min(radius, 0.499 * (right - left), 0.499 * (top - bottom))
    if radius <= 0:
        return corners
    centres = corners - radius * np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]])
    angles = (np.arange(4)[:, None] + np.linspace(0, 1, 8)) * np.pi / 2
    arcs = centres[:, None] + radius * np.stack([np.cos(angles), np.sin(angles)], axis=-1)
    return np.asarray(arcs.reshape(-1, 2))


def blob(points: Floats) -> Floats:
    """A smooth closed curve through the points."""
    return _spline(np.concatenate([points[-1:], points, points[:2]]))


def stroke(points: Floats, widths: Floats) -> Floats:
    """A smooth line through the points, with widths spread evenly along it."""
    padded = np.concatenate([[2 * points[0] - points[1]], points, [2 * points[-1] - points[-2]]])
    middle = np.concatenate([_spline(padded), points[-1:]])
    along = np.gradient(middle, axis=0)
    along /= np.maximum(np.linalg.norm(along, axis=1, keepdims=True), 1e-12)
    half = np.interp(np.linspace(0, 1, len(middle)), np.linspace(0, 1, len(widths)), widths) / 2
    sideways = along[:, ::-1] * [-1, 1] * np.maximum(half, 1e-4)[:, None]
    return np.concatenate([middle + sideways, (middle - sideways)[::-1]])


def turned(points: Floats, degrees: float) -> Floats:
    """Turned anticlockwise about their middle."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    middle = points.mean(axis=0)
    return np.asarray((points - middle) @ np.array([[cos, sin], [-sin, cos]]) + middle)


def _spline(padded: Floats) -> Floats:
    """Catmull-Rom through all but the first and last points, without its end point."""
    u = np.linspace(0, 1, _PER_CURVE, endpoint=False)[:, None]
    a, b, c, d = (padded[i : len(padded) - 3 + i, None] for i in range(4))
    bend = (2 * a - 5 * b + 4 * c - d) + (3 * (b - c) + d - a) * u
    return np.asarray((b + 0.5 * u * ((c - a) + u * bend)).reshape(-1, 2))
