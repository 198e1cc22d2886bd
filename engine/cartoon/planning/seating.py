"""Where on a piece of furniture a body sits or lies, and where it stands to get on and off."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...language.program import Move
from ...timeline.course import Build
from ...timeline.figure import turned_by
from ...timeline.recipes import PerchRecipe, Point
from .furniture import Furniture, Piece

_DEEPEST_HIPS = 0.3  # metres behind a seat's front edge
_CUSHION = 0.015  # how far a body sinks in
_SEAT_DEPTH = 0.42
_SIDEWAYS = 58.0


@dataclass(frozen=True)
class Berth:
    """One place on a piece."""

    piece: Piece
    numbers: frozenset[int]  # of the seats that it takes up
    at: Point
    height: float
    heading: float
    beside: Point  # on the floor
    facing: float  # there

    def on(self, seconds: float) -> PerchRecipe:
        name, height = self.piece.prop.name, round(self.height, 4)
        return PerchRecipe(
            on=name, to=self.at, height=height, heading=self.heading, seconds=seconds
        )

    def off(self, seconds: float) -> PerchRecipe:
        return PerchRecipe(to=self.beside, heading=self.facing, seconds=seconds)

    def meets(self, other: Berth) -> bool:
        return self.piece is other.piece and bool(self.numbers & other.numbers)


def seats_on(piece: Piece, build: Build, pose: Move, furniture: Furniture) -> Iterator[Berth]:
    """`pose` is the move in which it stays seated. An animal gets onto the seat whole."""
    figure, prop = build.figure, piece.prop
    shape, edges = figure.shape(pose), list(prop.seats)
    if not edges:  # the edge of a bed, a table or a crate
        x0, y0, x1, _, z = piece.surface or (0.0, -prop.size[1] / 2, 0.0, 0.0, prop.size[2])
        edges = [(x, y0, z) for x in {(x0 + x1) / 2 + it * (x1 - x0) for it in (-0.2, 0.2)}]
    for number, (x, y, z) in enumerate(sorted(edges)):
        heading = piece.heading
        if figure.rig.is_humanlike:
            hips = float(shape.trunk[:, 1].mean())
            at = piece.on_stage(x, y + min(0.62 * hips, _DEEPEST_HIPS) - hips)[:2]
            height = z - shape.rump - _CUSHION
        else:
            heading = heading or -math.copysign(_SIDEWAYS, piece.at[0] + x) * (build.legs >= 4)
            middle = turned_by(shape.trunk.mean(axis=0), heading)
            across, back, _ = piece.on_stage(x, y + 0.35 * _SEAT_DEPTH)
            at, height = (across - float(middle[0]), back - float(middle[1])), z - _CUSHION
        beside = _floor_by(piece, x, y, build, furniture)
        yield Berth(piece, frozenset([number]), at, height, heading, beside, heading)


def bed_on(piece: Piece, build: Build, pose: Move, furniture: Furniture) -> Berth:
    """Its head goes to the pillow's end."""
    width, depth, height = piece.prop.size
    x0, y0, x1, y1, z = piece.surface or (-width / 2, -depth / 2, width / 2, depth / 2, height)
    shape = build.figure.shape(pose)
    on_its_back = shape.head[:, 1].mean() > shape.trunk[:, 1].mean()
    heading = 90.0 if on_its_back else -_SIDEWAYS * (build.legs >= 4)
    low, high = np.sort(turned_by(shape.box, heading), axis=0)
    x = x0 + 0.03 - low[0] if on_its_back else (x0 + x1 - low[0] - high[0]) / 2
    at = piece.on_stage(float(x), float(y0 + y1 - low[1] - high[1]) / 2)[:2]
    beside = _floor_by(piece, float(np.clip(x, x0, x1)), y0, build, furniture)
    has_a_foot = y1 - y0 > 2 * _SEAT_DEPTH  # on which someone can still sit
    seats = frozenset(range(max(len(piece.prop.seats) - has_a_foot, 1)))
    heading += piece.heading
    return Berth(piece, seats, at, z - _CUSHION, heading, beside, math.copysign(50.0, heading))


def _floor_by(piece: Piece, x: float, y: float, build: Build, furniture: Furniture) -> Point:
    """In front of a point of its edge, or toward the camera where a table is in the way."""
    room = float(build.figure.shape().trunk[1, 1]) + 0.04
    if not build.figure.rig.is_humanlike:
        room = 0.6 * build.radius + 0.1
    across, back, _ = piece.on_stage(x, y - room)
    spots = ((across, back - 0.05 * step) for step in range(30))
    return next((it for it in spots if furniture.is_clear(it, but=[piece])), (across, back))
