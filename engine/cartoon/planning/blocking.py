"""Where the cast stands in a scene, which way each one faces, and their walks from mark to mark."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import count, pairwise

import numpy as np

from ...language.formula import body_kind
from ...language.program import Move
from ...staging.cameras import wide_half_width
from ...timeline.course import SMALLEST_TURN, Build, Way
from ...timeline.gaits import measure_gait
from ...timeline.recipes import ExitRecipe, MarkRecipe, Point, Point3, TurnRecipe, WalkRecipe
from ...timeline.role import Role
from ..model import GROUND, Spot
from .floor import WALKING_ROOM, Disc, free_spot, loose_row
from .furniture import Piece
from .occupancy import DOWNSTAGE, ELBOW_ROOM, SEAT_RADIUS, UPSTAGE, Occupancy
from .presence import Visit, side_by_side_for
from .routes import Errand, clear_way
from .seating import Berth
from .things import Item, Things

# Facing someone is cheated toward the camera, so that both eyes show.
THREE_QUARTER = {0: 24.0, 2: 34.0, 4: 54.0}
WIDEST = 16 / 9
_FORESEEN_VISITS = 2
_PAST_A_PROP = 0.2
_UNSEEN = 0.1
_ROOM_FOR_A_VISIT = 1.1
_DEPTH = (-0.6, 1.5, 4.0)  # nearest, furthest, and metres for the whole height of the stage
_NARROWEST_STAGE = 5.5
_FURTHEST = 7.0
_LONG_LEG = 0.72  # metres
_DAWDLE = 0.5  # of a gait's speed; a walk this slow is slowed no further
_SHORTEST_WALK = 0.25
_SETTLE = 0.2


@dataclass(frozen=True)
class Foresight:
    """What a first pass through a scene found out, which the second needs from its start."""

    left: float = 0.0
    right: float = 0.0
    tallest: float = 1.8
    seats: tuple[Point, ...] = ()
    middle: float = 0.0  # where to stand the opening row so that the whole scene is centred


class Blocking(Occupancy):
    def __init__(
        self, roles: Mapping[str, Role], things: Things, foresight: Foresight, aspect: float
    ) -> None:
        super().__init__(roles, things, aspect)
        self._foresight = foresight
        self._width = _NARROWEST_STAGE
        self._edges: list[float] = []
        self._tallest = 0.0
        self._marks: dict[str, MarkRecipe] = {}  # each one's latest
        self._hosts: set[str] = set()  # who will be walked up to
        self._anchored = False  # the cartoon has named a spot on the stage

    def hindsight(self) -> Foresight:
        edges = self._edges or [0.0]
        left, right = min(edges), max(edges)
        middle = self._foresight.middle
        if self._foresight == Foresight() and not self._anchored:
            middle = -(left + right) / 2
        return Foresight(left, right, self._tallest or 1.8, tuple(self.seats), middle)

    def open(
        self,
        time: float,
        cast: list[str],
        marks: Mapping[str, Spot | Berth],
        visits: list[Visit],
        meetings: list[Visit],
    ) -> None:
        """Stands the cast in a loose row, with room for the first walks from one to another."""
        crowd = len(cast) + (self.aspect <= 1)
        self._elbow_room = ELBOW_ROOM[min(crowd, len(ELBOW_ROOM) - 1)]
        self._hosts = {host for _, host in (*visits, *meetings)}
        self._width = max(self._width, sum(2 * self._spacing(key, key, 0.5) for key in cast) / 1.6)
        by_others = {k: v for k, v in marks.items() if isinstance(v, Spot) and v.beside in cast}
        for key, mark in marks.items():
            if isinstance(mark, Berth):
                self.put(key, time, mark.at)
            elif key not in by_others:
                self.put(key, time, self.point_for(key, mark))
        row = [key for key in cast if key not in marks]
        visits = [visit for visit in visits if set(visit) <= set(row)][:_FORESEEN_VISITS]
        row = side_by_side_for([*visits, *(it for it in meetings if set(it) <= set(row))], row)
        builds = [self.roles[key].build for key in row]
        walks = [(a, b) in visits or (b, a) in visits for a, b in pairwise(row)]
        taken = [*self._in_view(), *((self.x(k), self.roles[k].build.radius) for k in self.here)]
        spots = loose_row(builds, walks, self._elbow_room, self._foresight.middle, taken)
        for key, spot in zip(row, spots, strict=True):
            self.put(key, time, self._free(key, spot, spot[0], room=ELBOW_ROOM[-1]))
        for key, beside in by_others.items():
            self.put(key, time, self.point_for(key, beside))
        for key in cast:  # again, now that each can see the others
            added = self.roles[key].added
            del added[
                next(i for i in reversed(range(len(added))) if added[i][1] is self._marks[key])
            ]
            self.put(key, time, self.roles[key].course.mark)

    def close(self, time: float) -> None:
        for key in self.here:
            self.leave(key, time)

    def put(
        self, who: str, time: float, point: Point, from_side: int = 0, heading: float | None = None
    ) -> None:
        """With `from_side`, the point is in the wings, and the actor faces the stage."""
        if heading is None:
            heading = -from_side * 90.0 or self.resting_heading(who, point)
        self._marks[who] = MarkRecipe(at=point, heading=heading, appears=True)
        self.roles[who].add(time, self._marks[who])
        if not from_side:
            self.note(who, point)

    def leave(self, who: str, time: float) -> None:
        self.roles[who].add(time, ExitRecipe())

    def point_for(self, who: str, spot: Spot, side: int = 0, stride: float = WALKING_ROOM) -> Point:
        """Where a spot is. `side` is the way that the character comes from, if from off stage."""
        others = [key for key in self.here if key != who]
        x, y = self.roles[who].course.mark if who in self.here else (side * 99.0, 0.0)
        y, middle = min(y, UPSTAGE), float(np.mean([self.x(key) for key in others] or [0.0]))
        there = self.locate(spot.beside, who) if spot.beside and spot.beside != who else None
        limit = max(_FURTHEST, self._width / 2)
        if spot.x is not None or spot.y != GROUND:
            self._edges += [-0.4 * self._width, 0.4 * self._width]
            self._anchored = True
            across = float(np.clip(x, -1, 1)) if spot.x is None else (spot.x - 0.5) * self._width
            wanted = (across, float(np.clip((GROUND - spot.y) * _DEPTH[2], *_DEPTH[:2])))
            return self._free_in_depth(who, wanted, x)
        if there and spot.beside and not spot.away:
            return self._by(who, spot, there[:2], 1 if x > there[0] else -1)
        if there or (spot.away and others):
            way = 1 if x > (there[0] if there else middle) else -1
            wanted = (float(np.clip(x + way * WALKING_ROOM, -limit, limit)), y)
            return self._free_in_depth(who, wanted, wanted[0])
        if who not in self.here:
            last = max(others, key=lambda key: side * self.x(key), default=None)
            x, depth = self.roles[last].course.mark if last else (self._foresight.middle, -1.0)
            wanted = (
                x,
                DOWNSTAGE if depth > 0 else 0.1 * (depth < -0.1) - 0.25 * (abs(depth) < 0.1),
            )
            return (
                self._free(who, wanted, side * 99.0)
                if last is None
                else self._beyond(who, wanted, side)
            )
        way = (1 if x > middle else -1) * (1 if abs(x - middle) < 2 else -1)
        spots = (
            self._free(who, (float(np.clip(x + it * stride, -limit, limit)), y), x)
            for it in (way, -way)
        )
        return next((it for it in spots if abs(it[0] - x) > _SHORTEST_WALK), (x, y))

    def _beyond(self, who: str, wanted: Point, side: int) -> Point:
        """The first free spot on this side of it."""
        spots = ((wanted[0] + side * 0.3 * step, wanted[1]) for step in count(1))
        room = _ROOM_FOR_A_VISIT if who in self._hosts else None
        free = (self._free(who, spot, side * 99.0, room) for spot in spots)
        return next(spot for spot in free if side * (spot[0] - wanted[0]) > 0)

    def floor_near(self, key: str, who: str | None) -> Point3:
        if who is None:
            hidden = [
                Disc((self.x(it), DOWNSTAGE), self.roles[it].build.radius + 0.3) for it in self.here
            ]
            return self.floor_at(key, free_spot((self._foresight.middle, DOWNSTAGE), hidden, -1.0))
        (x, y), way = self.roles[who].course.mark, math.copysign(1, self.roles[who].course.heading)
        return self.floor_at(
            key, (x + way * (self.roles[who].build.radius + 0.4), min(y, 0) - 0.55)
        )

    def floor_for(self, key: str, spot: Spot) -> Point3:
        if spot.x is not None:
            return self.floor_at(key, ((spot.x - 0.5) * self._width, DOWNSTAGE))
        if spot.beside and self.things.is_furniture(spot.beside):
            piece = self.things.piece(spot.beside)
            return self.floor_at(key, (piece.at[0], piece.at[1] - piece.prop.size[1] / 2 - 0.35))
        if (item := self.things.items.get(spot.beside or "")) and item.at:
            return self.floor_at(key, item.at[:2])
        return self.floor_near(key, spot.beside if spot.beside in self.here else None)

    def wing(self, who: str, side: int, time: float, depth: float, gait: Move) -> Point:
        """A point just outside the wide shot, behind anyone who is already waiting there."""
        seen, box = self._foresight, self.roles[who].build.figure.shape(gait).box
        half = wide_half_width(seen.left, seen.right, seen.tallest, self.aspect)
        x = (seen.left + seen.right) / 2 + side * (half + float(np.abs(box[:, 1]).max()) + _UNSEEN)
        for other in self._on_stage(time, but=who):
            there = float(self.roles[other].course.at(np.array([time]))[0, 0])
            x = side * max(side * x, side * there + self._spacing(who, other, 0.3))
        return x, depth

    def side_of(self, x: float) -> int:
        """The side of the cast on which this is."""
        return 1 if x > np.mean([self.x(key) for key in self.here] or [0.0]) else -1

    def roomier_side(self, who: str) -> int:
        """The side to come from or leave by: the one with fewer people in the way."""
        # Measured from the opening row, so that centring the scene does not change the answer.
        middle = self._foresight.middle
        x = self.x(who) if who in self.here else middle
        lean = sum(np.sign(round(self.x(key) - x, 3)) for key in self.here if key != who)
        return -1 if lean > 0 or (lean == 0 and x < middle - 1e-3) else 1

    def heading_toward(self, who: str, offset: float) -> float:
        return math.copysign(THREE_QUARTER[body_kind(self.roles[who].build.legs)], offset)

    def resting_heading(self, who: str, point: Point) -> float:
        """Toward the others, or more toward the camera when alone or in the middle."""
        offsets = [self.x(key) - point[0] for key in self.here if key != who]
        heading = self.heading_toward(who, sum(np.sign(offsets)) or -point[0] or 1)
        if offsets and not min(offsets) < 0 < max(offsets):
            return heading
        return heading * (0.4 if offsets and self.roles[who].build.legs < 4 else 0.7)

    def turn(self, who: str, time: float, heading: float) -> float:
        """Gives the time at which the turn is done."""
        role = self.roles[who]
        time = max(time, role.course.end)
        if abs(heading - role.course.heading) < SMALLEST_TURN:
            return time
        return role.add(time, TurnRecipe(heading=heading))

    def walk(self, who: str, time: float, errand: Errand, heading: float | None) -> float:
        """With no `heading` to end in, the errand leads off stage."""
        role, course, to = self.roles[who], self.roles[who].course, errand.to
        time = max(time, course.end)
        if math.dist(course.mark, to) < _SHORTEST_WALK:
            return time if heading is None else self.turn(who, time, heading)
        if heading is not None:
            self.note(who, to)
        speed = max(errand.gait.speed * _leisure(role.build), min(errand.gait.speed, _DAWDLE))
        errand = replace(errand, gait=replace(errand.gait, speed=speed))
        start, way = self._clear_way(who, time, errand)
        for _ in range(2):  # by the end of a turn, the clear way may be another
            if (turned := self.turn(who, time, course.heading_to_set_off(way))) > time:
                time = turned
                start, way = self._clear_way(who, time, errand)
        via = tuple((x, y) for x, y in way.corners[1:-1].tolist())
        end = role.add(start, WalkRecipe((errand.gait,), to=to, via=via, heading=heading))
        return end if heading is None else end + _SETTLE

    def pace_of(self, who: str, gait: Move) -> float | None:
        """Metres a second, or None for a move that does not travel."""
        build = self.roles[who].build
        measured = measure_gait(gait, build.legs)
        stride = build.leg_length * build.cadence * _leisure(build)
        return measured.speed * stride if measured else None

    def _clear_way(self, who: str, time: float, errand: Errand) -> tuple[float, Way]:
        role, others = self.roles[who], [self.roles[key] for key in self._on_stage(time, but=who)]
        sitters = (each for other in others for each in other.sittings[-1:] if not each.furnished)
        behind = [*self._foresight.seats, *(each.seat for each in sitters if each.end > time)]
        seats = [Disc(seat, role.build.radius + SEAT_RADIUS) for seat in behind]
        items = self.things.items.values()
        props = [Disc(it.at[:2], it.radius + _PAST_A_PROP) for it in items if it.at and not it.on]
        furniture = self.things.furniture
        fixed = [*seats, *props, *furniture.discs()]
        return clear_way(role, others, time, errand, fixed, furniture.place.back)

    def _on_stage(self, time: float, but: str) -> list[str]:
        roles = self.roles.items()
        return [k for k, role in roles if k != but and role.stays and role.stays[-1].end > time]

    def note(self, who: str, point: Point) -> None:
        """The wide shot is to hold this character there."""
        build = self.roles[who].build
        self._edges += [point[0] - build.radius, point[0] + build.radius]
        self._tallest = max(self._tallest, build.height)

    def show(self, thing: Piece | Item) -> None:
        """The wide shot is to hold this too."""
        if thing.at:
            half = thing.half_width if isinstance(thing, Piece) else thing.radius
            self._edges += [thing.at[0] - half, thing.at[0] + half]
            self._anchored |= isinstance(thing, Piece)


def _leisure(build: Build) -> float:
    """A long leg swings slowly, as a pendulum does, or its owner would race across the stage."""
    return min(math.sqrt(_LONG_LEG / build.leg_length), 1.0)
