"""A clip: curves that are ready to be written as keyframes."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal

from ..arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Spline:
    """The rows of a curve that are kept as Bezier keys, with handles at the thirds of each span."""

    keys: Ints
    leaving: Floats  # for each span, its first handle's height above its first key
    arriving: Floats  # and its second handle's above its last key


@dataclass(frozen=True, eq=False)
class Curve:
    """One property over time. `values` is (keys, components), with one row if it never changes.

    `owner` says what `name` names, and `prop` is a property of that thing:
    "bone" and "object" have location, scale and the rotations; "switch" is a custom property of
    bone `name`; "constraint" is the influence of constraint `prop` on bone `name`; and "shape"
    is shape key `prop` of mesh object `name`.
    """

    owner: Literal["bone", "object", "switch", "constraint", "shape"]
    name: str
    prop: str
    values: Floats
    spline: Spline | None = None  # with none, every row is a key


@dataclass(frozen=True, eq=False)
class Clip:
    times: Floats  # seconds from the clip's start
    holds: Bools  # true at a key that holds until the next one, which is a snap
    curves: tuple[Curve, ...]
    loops: bool = False

    @property
    def seconds(self) -> float:
        return float(self.times[-1])

    def between(self, first: float, last: float) -> Clip:
        """The keys from one time to another, starting at 0. It is for a clip with no splines."""
        rows = slice(*self.times.searchsorted([first - 1e-9, last + 1e-9]))
        curves = (
            replace(curve, values=curve.values[rows]) if len(curve.values) > 1 else curve
            for curve in self.curves
        )
        return Clip(self.times[rows] - first, self.holds[rows], tuple(curves))
