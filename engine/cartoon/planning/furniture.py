"""The furniture of one scene: the place's own, and whatever the script names that it lacks."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from ...staging.places import Place
from ...staging.props.library import find_prop
from ...staging.props.model import Area, Prop
from ...timeline.figure import turned_by
from ...timeline.recipes import Point, Point3
from .floor import Disc

_BACK_ROW, _FRONT_ROW = 0.9, -0.3  # where the front edge of a piece that is brought in stands
_NEAR_ENOUGH = 3.2  # metres from the middle, for the back row
_BETWEEN = 0.25
_SKIRT = 0.3  # how near to a piece a walker's middle comes
_AT_A_TABLE = 0.75  # metres from its edge


@dataclass(frozen=True, eq=False)
class Piece:
    name: str  # a furnishing's, or the key of the thing that was brought in
    prop: Prop
    at: Point
    heading: float = 0.0

    def on_stage(self, x: float, y: float, z: float = 0.0) -> Point3:
        across, back, up = turned_by(np.array([x, y, z]), self.heading).tolist()
        return self.at[0] + across, self.at[1] + back, up

    def own(self, point: Point | Point3) -> Point:
        offset = np.array([point[0] - self.at[0], point[1] - self.at[1], 0.0])
        x, y, _ = turned_by(offset, -self.heading).tolist()
        return x, y

    def distance(self, point: Point | Point3) -> float:
        """From the floor that it covers."""
        beyond = np.abs(self.own(point)) - np.array(self.prop.size[:2]) / 2
        return float(np.hypot(*np.maximum(beyond, 0.0)))

    @property
    def half_width(self) -> float:
        """Across the picture."""
        width, depth, _ = self.prop.size
        turn = math.radians(self.heading)
        return (abs(width * math.cos(turn)) + abs(depth * math.sin(turn))) / 2

    @property
    def surface(self) -> Area | None:
        """Where a thing can be put: its top, or else its mattress or its seat."""
        prop = self.prop
        seats = ((x - 0.2, y, x + 0.2, y + 0.35, z) for x, y, z in prop.seats)
        return prop.top or prop.bed or next(seats, None)

    def discs(self) -> Iterator[Disc]:
        width, depth, _ = self.prop.size
        half = max(width - depth, 0.0) / 2
        for x in np.linspace(-half, half, 1 + math.ceil(2 * half / max(depth, 0.4))):
            yield Disc(self.on_stage(x, 0.0)[:2], depth / 2 + _SKIRT)


class Furniture:
    def __init__(self, place: Place) -> None:
        self.place = place
        props = ((each, find_prop(each.prop)) for each in place.furniture)
        self.pieces = [Piece(it.name, prop, it.at, it.heading) for it, prop in props if prop]

    def like(self, prop: Prop) -> list[Piece]:
        """The pieces that would be called that: a coffee table is a table, and so is a desk."""
        tests = (
            lambda own: own.name == prop.name,
            lambda own: own.name.endswith(f" {prop.name}"),
            lambda own: prop.name == "table" and own.name.endswith("desk"),
            lambda own: prop.name == "chair" and own.name == "armchair",
        )
        found = ([each for each in self.pieces if test(each.prop)] for test in tests)  # type: ignore[no-untyped-call]
        return next(filter(None, found), [])

    def bring_in(self, name: str, prop: Prop) -> Piece:
        """Along the back where there is room, and otherwise further forward."""
        width, depth, _ = prop.size
        xs = sorted(np.arange(-12, 12.1, 0.2).tolist(), key=lambda x: abs(x - 0.01))
        back = min(_BACK_ROW + depth / 2 + 0.8 * prop.is_door, self.place.back)
        spots = [(x, back) for x in xs if abs(x) + width / 2 < _NEAR_ENOUGH]
        spots += [(x, _FRONT_ROW + depth / 2) for x in xs if abs(x) > 1 + width / 2]
        pieces = (Piece(name, prop, (round(x, 2), y)) for x, y in spots)
        piece = next(filter(self._has_room, pieces), Piece(name, prop, spots[-1]))
        self.pieces.append(piece)
        return piece

    def add_chair(self, name: str, chair: Prop, table: Piece, side: int) -> Piece:
        x, y, _ = table.on_stage(side * (table.prop.size[0] / 2 + 0.45), -0.1)
        self.pieces.append(Piece(name, chair, (x, y), -side * 55.0))
        return self.pieces[-1]

    def seats_at(self, table: Piece) -> list[Piece]:
        return [it for it in self.pieces if it.prop.seats and table.distance(it.at) < _AT_A_TABLE]

    def is_clear(self, point: Point, but: Iterable[Piece] = ()) -> bool:
        """Whether someone can stand there."""
        others = (each for each in self.pieces if each not in but)
        return point[1] <= self.place.back and all(it.distance(point) > _SKIRT for it in others)

    def discs(self) -> list[Disc]:
        return [disc for piece in self.pieces for disc in piece.discs()]

    def _has_room(self, piece: Piece) -> bool:
        """Also, it neither hides a door nor stands right in front of another piece."""

        def clear_of(other: Piece) -> bool:
            across = abs(piece.at[0] - other.at[0]) - piece.half_width - other.half_width
            deep = abs(piece.at[1] - other.at[1]) - (piece.prop.size[1] + other.prop.size[1]) / 2
            return across > _BETWEEN or (deep > 0.4 and not other.prop.is_door)

        return all(map(clear_of, self.pieces))
