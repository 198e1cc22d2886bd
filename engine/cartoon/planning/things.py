"""Where each prop of a scene is, as the plan goes: on the floor, on furniture or in a hand."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ...staging.carrying import grip_of, prop_for
from ...staging.places import find_place
from ...staging.props.library import find_prop
from ...staging.props.model import Prop
from ...timeline.recipes import Grip, Hand, Point, Point3
from ...timeline.scene import PropPlaced, Staged
from ..model import Thing
from .furniture import Furniture, Piece

_FROM_THE_EDGE = 0.02
_BETWEEN = 0.05


@dataclass(eq=False)
class Item:
    thing: Thing
    prop: Prop
    since: float
    first_at: Point3 | None  # none for one that is first seen in a hand
    at: Point3 | None = None
    on: Piece | None = None
    holder: str = ""
    hand: Hand = "R"
    until: float = math.inf

    @property
    def grip(self) -> Grip:
        return grip_of(self.prop)

    @property
    def radius(self) -> float:
        width, depth, height = self.prop.size
        return max(width, depth, height * self.prop.lies) / 2


class Things:
    def __init__(self, things: Mapping[str, Thing], sizes: Mapping[str, Point3]) -> None:
        """`sizes` has the measures of the user's own models, as far as they are known."""
        self.named, self._sizes = things, sizes
        self.furniture = Furniture(find_place("transparent"))
        self.items: dict[str, Item] = {}
        self.since = 0.0
        self._all: list[Item] = []
        self._pieces: dict[str, list[Piece]] = {}

    def change_place(self, name: str, time: float) -> None:
        """What is in a hand comes along."""
        for item in self._all:
            item.until = item.until if item.holder else min(item.until, time)
        self.items = {key: item for key, item in self.items.items() if item.holder}
        self.furniture, self.since, self._pieces = Furniture(find_place(name)), time, {}

    def prop(self, key: str) -> Prop:
        thing = self.named[key]
        return prop_for(thing.model, bool(thing.file), thing.size, self._sizes.get(key))

    def is_furniture(self, key: str | None) -> bool:
        return key in self.named and key not in self.items and not self.prop(str(key)).carry

    def pieces(self, key: str) -> list[Piece]:
        """Those that it may mean. If the place has none, one is brought in."""
        if key not in self._pieces:
            self._pieces[key] = self.own_pieces(key) or [self._brought_in(key)]
        return self._pieces[key]

    def own_pieces(self, key: str) -> list[Piece]:
        thing = self.named[key]
        is_special = thing.file or thing.size or thing.colour
        return [] if is_special else self.furniture.like(self.prop(key))

    def piece(self, key: str, near: Point = (0.0, 0.0)) -> Piece:
        return min(self.pieces(key), key=lambda each: each.distance(near))

    def add_chair(self, table: Piece, side: int) -> Piece:
        chair, key = find_prop("chair"), f"{table.name} chair {side}"
        assert chair is not None
        piece = self.furniture.add_chair(key, chair, table, side)
        self._show(Thing(key, chair.name, chair.name), piece)
        return piece

    def introduce(
        self, key: str, at: Point3 | None, on: Piece | None = None, time: float | None = None
    ) -> Item:
        """It has been there all along, unless it was seen elsewhere before this `time`."""
        since = self.since
        if key in self.items and time is not None:
            since = self.items[key].until = time
        self.items[key] = Item(self.named[key], self.prop(key), since, at, at, on)
        self._all.append(self.items[key])
        return self.items[key]

    def held_by(self, who: str) -> list[Item]:
        return [item for item in self.items.values() if item.holder == who]

    def spot_on(self, piece: Piece, key: str, near: Point | None = None) -> Point3:
        """The free part of its surface that is nearest; by default the middle of its front."""
        width, depth, height = piece.prop.size
        x0, y0, x1, y1, z = piece.surface or (-width / 2, -depth / 2, width / 2, depth / 2, height)
        radius = max(self.prop(key).size[:2]) / 2

        def inside(low: float, high: float, count: int) -> list[float]:
            inset = min(radius + _FROM_THE_EDGE, (high - low) / 2)
            return list(map(float, np.linspace(low + inset, high - inset, count)))

        spots = [piece.on_stage(x, y, z) for x in inside(x0, x1, 15) for y in inside(y0, y1, 3)]
        near = near or piece.on_stage((x0 + x1) / 2, y0)[:2]
        spots.sort(key=lambda spot: math.dist(spot[:2], near))
        return next((it for it in spots if self.has_room(it, key, radius)), spots[0])

    def has_room(self, spot: Point3, key: str, radius: float) -> bool:
        others = (it for name, it in self.items.items() if name != key)
        return all(
            it.at is None or math.dist(it.at, spot) > it.radius + radius + _BETWEEN for it in others
        )

    def entries(self, end: float) -> list[Staged]:
        return [
            PropPlaced(
                item.since,
                min(item.until, end),
                item.thing.key,
                item.thing.name,
                item.thing.model,
                str(item.thing.file or ""),
                item.thing.colour,
                item.thing.size,
                item.first_at,
                item.on.heading if item.on and not item.prop.carry else 0.0,
            )
            for item in self._all
        ]

    def _brought_in(self, key: str) -> Piece:
        piece = self.furniture.bring_in(key, self.prop(key))
        self._show(self.named[key], piece)
        return piece

    def _show(self, thing: Thing, piece: Piece) -> None:
        self._all.append(Item(thing, piece.prop, self.since, (*piece.at, 0.0), on=piece))
