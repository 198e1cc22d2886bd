"""Where the cast stands in a scene, which way each one faces, and their walks from mark to mark."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ...language.formula import body_kind
from ...language.program import Move
from ...playback.mix import Cue
from ...problems import Where
from ...timeline.course import SMALLEST_TURN, Way, way_along
from ...timeline.gaits import measure_gait
from ...timeline.recipes import ExitRecipe, MarkRecipe, Point, TurnRecipe, WalkRecipe
from ...timeline.role import Role
from ..model import GROUND, Spot
from .floor import Disc, free_spot, route
from .presence import Visit, side_by_side_for

# Facing someone is cheated toward the camera, so that both eyes show.
THREE_QUARTER = {0: 24.0, 2: 34.0, 4: 54.0}
WALKING_ROOM = 1.3  # how far apart two start, if one is going to walk to the other
WIDEST = 16 / 9  # every narrower picture has the same wings, and so the same timing
WIDE_HEIGHT = 1.9  # of the tallest character: the most that a wide shot needs
_FORESEEN_VISITS = 2
_ELBOW_ROOM = 0.5
_PASSING_ROOM = 0.06
_DEPTH = (-0.6, 1.5, 4.0)  # nearest, furthest, and metres for the whole height of the stage
_NARROWEST_STAGE = 5.5
_FURTHEST = 7.0
_SHORTEST_WALK = 0.25
_SETTLE = 0.2
_SEAT_RADIUS = 0.35


@dataclass(frozen=True)
class Foresight:
    """What a first pass through a scene found out, which the second needs from its start."""

    left: float = 0.0
    right: float = 0.0
    tallest: float = 1.8
    seats: tuple[Point, ...] = ()
    middle: float = 0.0  # where to stand the opening row so that the whole scene is centred


class Blocking:
    def __init__(self, roles: Mapping[str, Role], foresight: Foresight, aspect: float) -> None:
        self.roles = roles
        self.seats: list[Point] = []
        self._foresight = foresight
        self.aspect = aspect
        self._width = _NARROWEST_STAGE
        self._edges: list[float] = []
        self._tallest = 0.0
        self._marks: dict[str, MarkRecipe] = {}  # each one's latest
        self._anchored = False  # the cartoon has named a spot on the stage

    @property
    def here(self) -> list[str]:
        """Who is on stage, and not on the way out."""
        return [key for key, role in self.roles.items() if role.here]

    def hindsight(self) -> Foresight:
        edges = self._edges or [0.0]
        left, right = min(edges), max(edges)
        middle = self._foresight.middle
        if self._foresight == Foresight() and not self._anchored:
            middle = -(left + right) / 2
        return Foresight(left, right, self._tallest or 1.8, tuple(self.seats), middle)

    def x(self, who: str) -> float:
        return self.roles[who].course.mark[0]

    def open(
        self, time: float, cast: list[str], marks: Mapping[str, Spot], visits: list[Visit]
    ) -> None:
        """Stands the cast in a row, with room for the first walks from one to another."""
        row = [key for key in cast if key not in marks]
        visits = [visit for visit in visits if set(visit) <= set(row)][:_FORESEEN_VISITS]
        row = side_by_side_for(visits, row)
        gaps = [
            self._spacing(a, b) + WALKING_ROOM * ((a, b) in visits or (b, a) in visits)
            for a, b in pairwise(row)
        ]
        self._width = max(self._width, sum(2 * self._spacing(key, key) for key in cast) / 1.6)
        for key, spot in sorted(marks.items(), key=lambda item: item[1].beside is not None):
            self.put(key, time, self.point_for(key, spot))
        first = self._foresight.middle - sum(gaps) / 2
        for key, x in zip(row, first + np.cumsum([0.0, *gaps]), strict=False):
            self.put(key, time, free_spot((float(x), 0.0), self._taken(key), 0.0))
        for key in cast:  # again, now that each can see the others
            self.roles[key].added.remove((time, self._marks[key]))
            self.put(key, time, self.roles[key].course.mark)

    def close(self, time: float) -> None:
        for key in self.here:
            self.leave(key, time)

    def put(self, who: str, time: float, point: Point, from_side: int = 0) -> None:
        """With `from_side`, the point is in the wings, and the actor faces the stage."""
        heading = -from_side * 90.0 or self.resting_heading(who, point)
        self._marks[who] = MarkRecipe(at=point, heading=heading, appears=True)
        self.roles[who].add(time, self._marks[who])
        if not from_side:
            self._note(who, point)

    def leave(self, who: str, time: float) -> None:
        self.roles[who].add(time, ExitRecipe())

    def point_for(self, who: str, spot: Spot, side: int = 0, stride: float = WALKING_ROOM) -> Point:
        """Where a spot is. `side` is the way that the character comes from, if from off stage."""
        others = [key for key in self.here if key != who]
        x, y = self.roles[who].course.mark if who in self.here else (side * 99.0, 0.0)
        middle = float(np.mean([self.x(key) for key in others])) if others else 0.0
        wanted = (x, y)
        if spot.x is not None or spot.y != GROUND:
            self._edges += [-0.4 * self._width, 0.4 * self._width]
            self._anchored = True
            across = float(np.clip(x, -1, 1)) if spot.x is None else (spot.x - 0.5) * self._width
            wanted = (across, float(np.clip((GROUND - spot.y) * _DEPTH[2], *_DEPTH[:2])))
        elif spot.beside is not None and spot.beside in others:
            there = self.roles[spot.beside].course.mark
            way = 1 if x > there[0] else -1
            wanted = (x + way * WALKING_ROOM, y) if spot.away else self._by(who, spot.beside, way)
            x = x if spot.away else there[0]
        elif who not in self.here:
            ends = [side * self.x(key) for key in others] or [side * self._foresight.middle]
            wanted = (side * max(ends), 0.0)
        else:
            way = (1 if x > middle else -1) * (1 if abs(x - middle) < 2 else -1)
            wanted = (x + way * stride, y)
        limit = max(_FURTHEST, self._width / 2)
        wanted = (float(np.clip(wanted[0], -limit, limit)), wanted[1])
        return free_spot(wanted, self._taken(who), x)

    def _by(self, who: str, other: str, way: int) -> Point:
        """On this side of someone, or on their far side where only that is free."""
        x, y = self.roles[other].course.mark
        sides = [(x + side * self._spacing(who, other), y) for side in (way, -way)]
        free = (
            each for each in sides if math.dist(each, free_spot(each, self._taken(who), x)) < 0.1
        )
        return next(free, sides[0])

    def wing(self, who: str, side: int, time: float) -> Point:
        """A point just outside the wide shot, behind anyone who is already waiting there."""
        seen = self._foresight
        across = WIDE_HEIGHT * seen.tallest * max(self.aspect, WIDEST)
        half = max((seen.right - seen.left) / 1.6, across / 2)
        x = (seen.left + seen.right) / 2 + side * (half + self.roles[who].build.radius + 0.2)
        for other in self._on_stage(time, but=who):
            there = float(self.roles[other].course.at(np.array([time]))[0, 0])
            x = side * max(side * x, side * there + self._spacing(who, other))
        return x, 0.0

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

    def walk(
        self, who: str, time: float, to: Point, cue: Cue, heading: float | None, where: Where
    ) -> float:
        """Plays the gait `cue` to a point. With no `heading` to end in, that is off stage."""
        role, course = self.roles[who], self.roles[who].course
        time = max(time, course.end)
        if math.dist(course.mark, to) < _SHORTEST_WALK:
            return time if heading is None else self.turn(who, time, heading)
        if heading is not None:
            self._note(who, to)
        start, way = self._clear_way(who, time, to, cue, where)
        for _ in range(2):  # by the end of a turn, the clear way may be another
            if (turned := self.turn(who, time, course.heading_to_set_off(way))) > time:
                time = turned
                start, way = self._clear_way(who, time, to, cue, where)
        via = tuple((x, y) for x, y in way.corners[1:-1].tolist())
        end = role.add(start, WalkRecipe((cue,), to=to, via=via, heading=heading))
        return end if heading is None else end + _SETTLE

    def pace_of(self, who: str, gait: Move) -> float | None:
        """Metres a second, or None for a move that does not travel."""
        build = self.roles[who].build
        measured = measure_gait(gait, build.legs)
        return measured.speed * build.leg_length * build.cadence if measured else None

    def _clear_way(
        self, who: str, time: float, to: Point, cue: Cue, where: Where
    ) -> tuple[float, Way]:
        """Goes round those who stand, and round or after those who are walking too."""
        role, others = self.roles[who], self._on_stage(time, but=who)
        walkers = [key for key in others if self.roles[key].course.end > time]
        sitters = [each for key in others for each in self.roles[key].sittings[-1:]]
        behind = [*self._foresight.seats, *(each.seat for each in sitters if each.end > time)]
        seats = [Disc(seat, role.build.radius + _SEAT_RADIUS) for seat in behind]
        standing = seats + [self._disc(who, key) for key in others if key not in walkers]

        def way_round(discs: list[Disc]) -> Way:
            return way_along(route(role.course.mark, to, discs), cue, role.build, where)

        done = max((self.roles[key].course.end for key in walkers), default=time)
        for start in (time + wait for wait in (0, 0.4, 0.8, 1.4, 2.2) if time + wait < done):
            discs = list(standing)
            for _ in range(3):
                way = way_round(discs)
                if (bump := self._bump(who, start, way, walkers)) is None:
                    return start, way
                discs.append(bump)
        return done, way_round(standing + [self._disc(who, k) for k in walkers if k in self.here])

    def _bump(self, who: str, start: float, way: Way, walkers: Sequence[str]) -> Disc | None:
        """Where this way comes too close to another walker, also after it has ended."""
        times = start + way.times
        for key in walkers:
            other = self.roles[key]
            until = min(max(other.course.end, times[-1]), other.stays[-1].end)
            moments = np.linspace(start, max(until, start), 120)
            theirs = other.course.at(moments)[:, :2]
            ours = np.stack([np.interp(moments, times, axis) for axis in way.points.T], axis=1)
            apart = np.hypot(*(theirs - ours).T)
            room = self._disc(who, key).radius
            if until > start and apart.min() < min(room - _PASSING_ROOM, 0.98 * apart[0]):
                x, y = theirs[apart.argmin()]
                return Disc((float(x), float(y)), 1.1 * room)
        return None

    def _on_stage(self, time: float, but: str) -> list[str]:
        roles = self.roles.items()
        return [k for k, role in roles if k != but and role.stays and role.stays[-1].end > time]

    def _spacing(self, one: str, other: str) -> float:
        return self.roles[one].build.radius + self.roles[other].build.radius + _ELBOW_ROOM

    def _disc(self, who: str, other: str) -> Disc:
        radius = self._spacing(who, other) - _ELBOW_ROOM + _PASSING_ROOM
        return Disc(self.roles[other].course.mark, radius)

    def _taken(self, who: str) -> list[Disc]:
        others = [key for key in self.here if key != who]
        discs = [Disc(self.roles[key].course.mark, self._spacing(who, key)) for key in others]
        radius = self.roles[who].build.radius + _SEAT_RADIUS
        return discs + [Disc(seat, radius) for seat in self.seats]

    def _note(self, who: str, point: Point) -> None:
        build = self.roles[who].build
        self._edges += [point[0] - build.radius, point[0] + build.radius]
        self._tallest = max(self._tallest, build.height)
