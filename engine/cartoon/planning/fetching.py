"""Where an actor stands and faces to take a prop up or set it down."""

from __future__ import annotations

import math
from collections.abc import Mapping

import numpy as np

from ...arrays import Floats
from ...body.grasps import MOUTH
from ...timeline.figure import turned_by
from ...timeline.recipes import Point, Point3
from .actors import Actor
from .blocking import Blocking
from .bystanders import make_way
from .furniture import Piece
from .occupancy import UPSTAGE
from .things import Item

_FROM_A_SEAT = 2.3  # arm's reaches
_STOOPING_TURN, _TABLE_TURN = 60.0, 118.0
_HANDY = 1.55  # of an easy reach: no step is needed


class Fetching:
    def __init__(self, actors: Mapping[str, Actor], blocking: Blocking) -> None:
        self._actors, self._blocking, self._things = actors, blocking, blocking.things

    def turn_back(self, actor: Actor, time: float) -> float:
        """To the others, as it straightens up."""
        actor.watch(time, None)
        blocking, mark = self._blocking, actor.role.course.mark
        if actor.is_up and blocking.hides_anyone(actor.key, mark, blocking.here):
            point = blocking.clear_spot(actor.key, (mark[0], min(mark[1], UPSTAGE)))
            return actor.approach(time, point, blocking.resting_heading(actor.key, point))
        if not actor.is_up or abs(actor.role.course.heading) < _STOOPING_TURN - 1:
            return time
        heading = self._blocking.resting_heading(actor.key, actor.role.course.mark)
        return max(self._blocking.turn(actor.key, time - 0.1, heading), time)

    def go_to(self, actor: Actor, item: Item, at: Point3, on: Piece | None, time: float) -> float:
        """To where the hand or the mouth comes down on it."""
        figure, (x, y) = actor.role.build.figure, actor.role.course.mark
        part, reach = figure.part(item.hand), figure.reach(figure.part(item.hand))
        actor.watch_place(time, item.thing.name, at)
        if actor.role.seated and part != MOUTH and math.dist((x, y), at[:2]) < _FROM_A_SEAT * reach:
            return time
        time, way = actor.stand(time), 1 if at[0] > actor.role.course.mark[0] else -1
        offset, grip = self._reached_at(actor, item, on is not None), np.add(at, item.grip.at_rest)
        way = 1 if item.prop.lies and item.radius > 0.2 else way  # at its handle's end
        (x, y), easy = actor.role.course.mark, float(np.hypot(*offset[:2]))
        bearing = math.degrees(
            math.atan2(grip[0] - x, y - grip[1]) - math.atan2(offset[0], -offset[1])
        )
        if (
            on
            and part != MOUTH
            and 0.6 < math.dist((x, y), grip[:2]) / easy < _HANDY
            and abs(bearing) < 155
        ):
            return self._blocking.turn(
                actor.key, time, min(max(bearing, -_TABLE_TURN), _TABLE_TURN)
            )
        options: list[tuple[Point, float]] = []
        for side in (way, -way):
            heading = side * (_TABLE_TURN if on else _STOOPING_TURN)
            across, back, _ = (grip - turned_by(offset, heading)).tolist()
            while on and on.distance((across, back)) < 0.27:
                back -= 0.03
            options.append(((across, back), heading))
        rooted = [key for key in self._blocking.here if not self._actors[key].can_make_way]
        options.sort(key=lambda each: self._blocking.hides_anyone(actor.key, each[0], rooted))
        free = (each for each in options if self._blocking.has_room(actor.key, each[0], on=on))
        point, heading = next(free, options[0])
        span = min(point[0], at[0]) - 0.3, max(point[0], at[0]) + 0.3
        make_way(self._actors, self._blocking, span, [actor.key], time)
        end = actor.approach(time, point, heading)
        actor.watch_place(max(time, end - 0.6), item.thing.name, at)
        return end

    def _reached_at(self, actor: Actor, item: Item, raised: bool) -> Floats:
        """In the body's own space: where on the floor, or over it, a reach is easy."""
        figure = actor.role.build.figure
        part, shape = figure.part(item.hand), figure.shape(actor.posture)
        x, y, _ = shape.roots[part].tolist()
        if part == MOUTH:
            return np.array([0.0, y * (1.0 if raised else 0.95) - 0.3 * item.prop.size[1], 0.0])
        front = float(shape.trunk[0, 1]) - item.prop.size[1] / 2 - 0.08
        if item.grip.carry == "both":
            return np.array([0.0, min(front, y - 0.9 * figure.reach(part)), 0.0])
        return np.array([x, y - figure.reach(part), 0.0])

    def ahead(self, actor: Actor, item: Item) -> Point3:
        course = actor.role.course
        ways = (course.heading + turn for turn in (0, -30, 30, -60, 60))
        offset = self._reached_at(actor, item, raised=False)
        spots = [turned_by(offset, way) + np.append(course.mark, 0.0) for way in ways]
        points = [(float(x), float(y), 0.0) for x, y, _ in spots]
        free = (it for it in points if self._things.has_room(it, item.thing.key, item.radius))
        return next(free, points[0])
