"""Brings two actors together, to touch or to pass something from one to the other."""

from __future__ import annotations

import math
from collections.abc import Mapping

from ...timeline.business.contact import SECONDS, Side, room_between, spacing
from ...timeline.figure import turned_by
from ...timeline.recipes import Gesture, Grip, MoodRecipe, Point, TouchRecipe
from ..model import CAMERA, Touch
from .actors import Actor
from .blocking import Blocking

_PASSING_TURN, _PASSING_GAP, _PASSING_REACH = 55.0, 0.14, 0.65
_NEIGHBOURS = 1.0  # metres apart, at which two who sit can reach each other
_SWERVES = (0, 20, 40, 60)  # degrees toward the camera, to get past furniture
_CLEARING = -1.1  # the depth to which a pair steps out of a crowd
_GLAD = ("hug", "high_five", "pat")
_GLOOMY = ("sad", "crying")


class Contacts:
    def __init__(self, actors: Mapping[str, Actor], blocking: Blocking) -> None:
        self._actors, self._blocking = actors, blocking
        self._joined: dict[tuple[str, str], float] = {}  # who holds hands, and since when

    def touch(self, block: Touch, other: Actor, time: float) -> float:
        one, gesture = self._actors[block.who], block.gesture
        if gesture == "let_go":
            return time + 0.5
        stay = gesture == "pat" or self._are_neighbours(one, other)
        time = self._ready(one, other, time, (self._are_neighbours(one, other), stay))
        sides = {
            way: (_side(one, time, way, True), _side(other, time, -way, False)) for way in (1, -1)
        }
        time = self._meet(one, other, time, {it: spacing(gesture, *sides[it]) for it in sides})
        seconds = max(block.seconds or SECONDS[gesture], 1.0)
        if gesture == "hold_hands" and block.seconds is None:
            self._joined[one.key, other.key] = time
            one.is_pinned = other.is_pinned = True
        else:
            self._play(gesture, one, other, time, seconds)
        for actor, to in ((one, other), (other, one)):
            actor.watch(time, CAMERA if gesture == "hug" else to.key)
            if gesture in _GLAD and actor.mood.look not in _GLOOMY:
                actor.show(time + 0.2, MoodRecipe(look="happy"))
                actor.show(time + seconds, actor.mood)
        if gesture != "hold_hands":
            return self._part(one, other, time + seconds)
        return time + seconds

    def let_go(self, who: str | None, time: float) -> None:
        """Ends the holding of hands that this actor is part of, or all of it."""
        for pair in [each for each in self._joined if who is None or who in each]:
            start, (one, other) = self._joined.pop(pair), map(self._actors.__getitem__, pair)
            for actor, to in ((one, other), (other, one)):
                seconds = max(time + 0.3 - start, 1.0)
                actor.role.add(start, _part_in("hold_hands", to, actor is one, seconds))
                actor.is_pinned = any(actor.key in each for each in self._joined)

    def for_handing(self, comer: Actor, other: Actor, grip: Grip, time: float) -> float:
        """Gives the time at which they are within reach. Whoever sits is come to."""
        if comer.role.seated and not other.role.seated:
            comer, other = other, comer
        time = self._ready(comer, other, time, (self._are_neighbours(comer, other), True))
        options = {way: _handing(comer, other, time, way, grip) for way in (1, -1)}
        return self._meet(comer, other, time, options)

    def _ready(self, one: Actor, other: Actor, time: float, stay: tuple[bool, bool]) -> float:
        time = max(time, one.free_at, other.free_at)
        return max(
            time if stays else it.stand(time) for it, stays in zip((one, other), stay, strict=True)
        )

    def _are_neighbours(self, one: Actor, other: Actor) -> bool:
        near = math.dist(one.role.course.mark, other.role.course.mark) < _NEIGHBOURS
        return near and one.role.seated and other.role.seated

    def _meet(
        self, one: Actor, other: Actor, time: float, options: dict[int, tuple[float, float, float]]
    ) -> float:
        """`options` has the distance and both headings, for each way that the other may lie."""
        if not one.is_up:
            return time
        x, y = other.role.course.mark
        nearer = 1 if x > self._blocking.x(one.key) else -1
        spots = (
            (way, swerve, _round((x, y), way, options[way][0], swerve))
            for way in (nearer, -nearer)
            for swerve in (_SWERVES if not other.is_up else _SWERVES[:1])
        )
        free = (it for it in spots if self._blocking.has_room(one.key, it[2], but=other.key))
        way, swerve, point = next(free, (nearer, -1, (x, y)))
        apart, heading, theirs = options[way]
        if swerve < 0 and other.is_up:
            y = min(y, _CLEARING)
            time = other.approach(time, (x, y), theirs)
        if swerve < 0:
            swerve = _SWERVES[-1] * (not other.is_up)
            point = _round((x, y), way, apart, swerve)
        other.watch(time, one.key)
        end = one.approach(time, point, heading + way * swerve)
        if other.is_up:
            end = max(end, other.approach(max(time, end - 0.6), (x, y), theirs))
        return end

    def _play(
        self, gesture: Gesture, one: Actor, other: Actor, time: float, seconds: float
    ) -> None:
        for actor, to in ((one, other), (other, one)):
            actor.work(time, _part_in(gesture, to, actor is one, seconds))

    def _part(self, one: Actor, other: Actor, time: float) -> float:
        """Whoever came up steps back, where they would otherwise stand head to head."""
        (x, y), (across, back) = one.role.course.mark, other.role.course.mark
        way = math.copysign(1.0, x - across)
        room = one.role.build.radius + other.role.build.radius + 0.1
        point = (across + way * math.sqrt(max(room**2 - (y - back) ** 2, 0.0)), y)
        if not one.is_up or math.dist((x, y), (across, back)) > room - 0.1:
            return time
        return one.approach(time - 0.3, point, self._blocking.heading_toward(one.key, -way))


def _part_in(gesture: Gesture, other: Actor, leads: bool, seconds: float) -> TouchRecipe:
    return TouchRecipe(gesture=gesture, other=other.key, leads=leads, seconds=round(seconds, 6))


def _side(actor: Actor, time: float, way: int, leads: bool) -> Side:
    return Side(actor.role.build.figure, actor.posture, way, leads, actor.role.full_hand(time))


def _round(centre: Point, way: int, apart: float, swerve: float) -> Point:
    turn = math.radians(swerve)
    return centre[0] - way * apart * math.cos(turn), centre[1] - apart * math.sin(turn)


def _handing(
    one: Actor, other: Actor, time: float, way: int, grip: Grip
) -> tuple[float, float, float]:
    span, posed = grip.size[1] * (grip.carry == "both"), []
    for actor, toward in ((one, way), (other, -way)):
        figure = actor.role.build.figure
        heading = toward * _PASSING_TURN * (0.6 if figure.is_a_ball else 1.0)
        heading = heading if actor.is_up else actor.role.course.heading
        shape, parts = figure.shape(actor.posture), {figure.part("L"), figure.part("R")}
        ahead = min(toward * turned_by(shape.roots[part], heading)[0] for part in parts)
        span += float(ahead) * (not figure.is_a_ball) + _PASSING_REACH * figure.reach(parts.pop())
        posed.append((shape, heading))
    clear = room_between(*posed[0], *posed[1], way) + _PASSING_GAP
    return max(span, clear), posed[0][1], posed[1][1]
