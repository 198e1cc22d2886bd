"""Leaves out the keys of slow, smooth motion that a Bezier curve passes through anyway.

Unlike `reduce.py` it does not search for the fewest, and so costs less than writing the keys would.
"""

from __future__ import annotations

from dataclasses import replace
from functools import cache

import numpy as np

from ..arrays import Bools, Floats
from .clip import Clip, Curve, Spline

_TOLERANCE = 1e-5  # of any value: a hundredth of a millimetre, or a thousandth of a degree
_STRIDES = (256, 64, 32, 16, 8, 4)  # frames from one key to the next; each divides the one before


def thin_keys(clip: Clip) -> Clip:
    moving = [curve for curve in clip.curves if len(curve.values) > 1]
    if not moving:
        return clip
    values = np.concatenate([curve.values for curve in moving], axis=1)
    firsts = np.cumsum([0, *(curve.values.shape[1] for curve in moving)])
    spare = np.zeros((len(values), len(moving)), bool)
    # Each span's handles, at the row of its first key. Those of one frame make it straight.
    leaving = np.diff(values, axis=0) / 3
    arriving = -leaving
    for stride in reversed(_STRIDES):
        rows = np.arange(0, len(values) - stride, stride)[:, None] + np.arange(stride + 1)
        handles, errors = _fitted(values[rows])
        fits = np.maximum.reduceat(errors, firsts[:-1], axis=1) <= _TOLERANCE
        fits &= _are_even(clip, rows)[:, None]
        spare[rows[:, 1:-1]] |= fits[:, None]
        starts, columns = rows[:, 0], np.repeat(fits, np.diff(firsts), axis=1)
        leaving[starts] = np.where(columns, handles[:, 0], leaving[starts])
        arriving[starts] = np.where(columns, handles[:, 1], arriving[starts])
    splines: dict[Curve, Spline] = {}
    for number, curve in enumerate(moving):
        keys, own = np.flatnonzero(~spare[:, number]), slice(*firsts[number : number + 2])
        if len(keys) < len(values):
            splines[curve] = Spline(keys, leaving[keys[:-1], own], arriving[keys[:-1], own])
    curves = (replace(it, spline=splines[it]) if it in splines else it for it in clip.curves)
    return replace(clip, curves=tuple(curves))


def _are_even(clip: Clip, rows: np.typing.NDArray[np.intp]) -> Bools:
    """Whether each span's samples are equally far apart, with no snap among them."""
    steps = np.diff(clip.times[rows], axis=1)
    return np.asarray((np.ptp(steps, axis=1) < 1e-9) & ~clip.holds[rows[:, :-1]].any(axis=1))


def _fitted(spans: Floats) -> tuple[Floats, Floats]:
    """Of (spans, samples, values): both handles' heights above their keys, and the worst error."""
    shares, shapes, solver = _basis(spans.shape[1])
    rises = spans[:, -1:] - spans[:, :1]
    off_line = spans - spans[:, :1] - shares * rises
    bulges = solver @ off_line
    errors = np.abs(off_line - shapes @ bulges).max(axis=1)
    return bulges + rises * [[1 / 3], [-1 / 3]], errors


@cache
def _basis(samples: int) -> tuple[Floats, Floats, Floats]:
    u = np.linspace(0.0, 1.0, samples)[:, None]
    shapes = np.hstack([3 * u * (1 - u) ** 2, 3 * u * u * (1 - u)])
    return u, shapes, np.linalg.pinv(shapes)
