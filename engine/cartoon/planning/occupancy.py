"""Where everyone and everything in a scene is, and where that leaves room."""

from __future__ import annotations

import math
from collections.abc import Mapping

from ...staging.overlays import insert_side
from ...timeline.recipes import Point, Point3
from ...timeline.role import Role
from ..model import DOWN, PICTURE, UP, Spot
from .floor import NEXT_TO, Disc, free_spot
from .furniture import Piece
from .things import Things

# Facing someone is cheated toward the camera, so that both eyes show.
ELBOW_ROOM = (0.45, 0.45, 0.45, 0.25, 0.1)  # between neighbours, by how many there are
_BRUSHING = 0.07
UPSTAGE, DOWNSTAGE = 0.4, -0.45
SEAT_RADIUS = 0.35


class Occupancy:
    def __init__(self, roles: Mapping[str, Role], things: Things, aspect: float) -> None:
        self.roles, self.things, self.aspect = roles, things, aspect
        self.seats: list[Point] = []  # that are made to measure
        self._elbow_room = ELBOW_ROOM[0]

    @property
    def here(self) -> list[str]:
        """Who is on stage, and not on the way out."""
        return [key for key, role in self.roles.items() if role.here]

    def x(self, who: str) -> float:
        return self.roles[who].course.mark[0]

    def locate(self, key: str, viewer: str) -> Point3 | None:
        """The middle of a character or a thing, or the way up or down, if it is to be seen."""
        x, y = self.roles[viewer].course.mark
        eyes = 0.7 * self.roles[viewer].build.height
        if key in (UP, DOWN) or (key == PICTURE and insert_side(self.aspect) == "above"):
            return (x, y - 0.6, 0.0) if key == DOWN else (x, y - 0.5, eyes + 5.0)
        if key == PICTURE:
            return x + 4.0, y - 0.5, eyes + 0.5
        if self.things.is_furniture(key):
            piece = self.things.piece(key, (x, y))
            return *piece.at, 0.6 * piece.prop.size[2]
        if (item := self.things.items.get(key)) and item.at:
            return *item.at[:2], item.at[2] + item.prop.size[2] / 2
        role = self.roles.get(item.holder if item else key)
        if role is None or not role.here:
            return None
        return *role.course.mark, role.course.height + 0.5 * role.build.height

    def _free_in_depth(self, who: str, wanted: Point, toward: float) -> Point:
        """It may hide another, and only does not touch them."""
        others = (key for key in self.here if key != who)
        discs = [Disc(self.roles[it].course.mark, self._spacing(who, it)) for it in others]
        return free_spot(wanted, [*discs, *self._in_the_way(who)], toward)

    def _by(self, who: str, spot: Spot, there: Point, way: int) -> Point:
        """Close on this side of it, else on its far side, else a little in front or behind."""
        key, radius = str(spot.beside), self.roles[who].build.radius
        piece = self.things.piece(key, there) if self.things.is_furniture(key) else None
        item = self.things.items.get(key)
        host = self.roles.get(item.holder if item else key)
        half = (
            host.build.radius if host else item.radius if item else piece.half_width if piece else 0
        )
        apart, (x, y) = radius + half + NEXT_TO, there
        turns = {"beside": (0, -35, 35, -60, 60), "behind": (62, 45), "before": (-62, -45)}[
            spot.way
        ]
        spots = [
            (x + side * apart * math.cos(turn), y + apart * math.sin(turn))
            for turn in map(math.radians, turns)
            for side in (way, -way)
        ]
        if piece and spot.way != "beside":
            deep = (piece.prop.size[1] / 2 + 0.45) * (1 if spot.way == "behind" else -1)
            spots.insert(0, (x, y + deep))
        free = [each for each in spots if self.has_room(who, each)]
        if spot.way == "beside":
            free.sort(key=lambda each: self.hides_anyone(who, each, [*{*self.here} - {key}]))
        return next(iter(free), None) or self._free(who, (x + way * apart, min(y, UPSTAGE)), x)

    def has_room(
        self,
        who: str,
        point: Point,
        but: str = "",
        on: Piece | None = None,
        among: list[str] | None = None,
    ) -> bool:
        """Whether it could stand there, leaving out one character and one piece of furniture."""
        others = (key for key in (self.here if among is None else among) if key not in (who, but))
        clear = all(
            math.dist(point, self.roles[it].course.mark) > self._spacing(who, it, _BRUSHING)
            for it in others
        )
        radius = self.roles[who].build.radius + SEAT_RADIUS
        mine = (each.seat for key in (who, but) if key for each in self.roles[key].sittings[-1:])
        seats = set(self.seats) - set(mine)
        clear = clear and all(math.dist(point, seat) > radius for seat in seats)
        return clear and self.things.furniture.is_clear(point, [on] if on else [])

    def hides_anyone(self, who: str, point: Point, among: list[str]) -> bool:
        others = (key for key in among if key != who)
        return any(abs(point[0] - self.x(it)) < 0.75 * self._spacing(who, it, 0.0) for it in others)

    def floor_at(self, key: str, wanted: Point) -> Point3:
        """Where a prop can lie at about this spot."""
        radius = max(self.things.prop(key).size) / 2
        discs = [
            Disc(self.roles[it].course.mark, self.roles[it].build.radius + radius)
            for it in self.here
        ]
        discs += (
            Disc(it.at[:2], it.radius + radius + 0.1) for it in self.things.items.values() if it.at
        )
        return *free_spot(wanted, [*discs, *self.things.furniture.discs()], wanted[0]), 0.0

    def _spacing(self, one: str, other: str, room: float | None = None) -> float:
        room = self._elbow_room if room is None else room
        return self.roles[one].build.radius + self.roles[other].build.radius + room

    def _free(self, who: str, wanted: Point, toward: float, room: float | None = None) -> Point:
        """The nearest spot at that depth which neither hides nor is hidden by anyone."""
        return free_spot(wanted, self._in_sight(who, wanted[1], room), toward)

    def clear_spot(self, who: str, wanted: Point) -> Point:
        return self._free(who, wanted, wanted[0])

    def clear_of(self, who: str, middle: float, half: float) -> Point:
        """The nearest free spot that leaves this much of the picture to others."""
        x, y = self.roles[who].course.mark
        y, radius = min(y, UPSTAGE), self.roles[who].build.radius
        needed = Disc((middle, y), half + radius + NEXT_TO)
        return free_spot((x, y), [needed, *self._in_sight(who, y, NEXT_TO)], x)

    def _in_sight(self, who: str, y: float, room: float | None) -> list[Disc]:
        """What keeps a spot at this depth from being free."""
        radius, others = self.roles[who].build.radius, (key for key in self.here if key != who)
        discs = [Disc((self.x(key), y), self._spacing(who, key, room)) for key in others]
        discs += (Disc((x, y), radius + half) for x, half in self._in_view())
        return [*discs, *self._in_the_way(who)]

    def _in_the_way(self, who: str) -> list[Disc]:
        radius = self.roles[who].build.radius + SEAT_RADIUS
        return [*(Disc(seat, radius) for seat in self.seats), *self.things.furniture.discs()]

    def _in_view(self) -> list[tuple[float, float]]:
        """The middle and the half width of each prop that is not to be stood in front of."""
        return [(it.at[0], it.radius) for it in self.things.items.values() if it.at]
