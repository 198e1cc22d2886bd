"""Brings two actors together, to touch or to pass something from one to the other."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import NamedTuple

from ...timeline.business.contact import SECONDS, Side, Spacing, room_between, spacing
from ...timeline.figure import turned_by
from ...timeline.recipes import Gesture, Grip, Hand, MoodRecipe, Point, TouchRecipe
from ..model import CAMERA, Touch
from .actors import Actor
from .blocking import Blocking
from .bystanders import make_way

_PASSING_TURN, _PASSING_GAP, _PASSING_REACH = 55.0, 0.16, 0.75
_NEIGHBOURS = 1.0  # metres apart, at which two who sit can reach each other
_SWERVES = (0, 20, 40, 60)  # degrees toward the camera, to get past furniture
_AFTERWARDS = 0.3  # the room between two who have touched
_OFF_THE_FURNITURE = 0.35  # the depth to which one who has just got up comes forward
_BY_THE_CHEST, _BEDSIDE_TURN = 0.75, 110.0
_PAST_THE_KNEES = 0.15
_GLAD = ("hug", "high_five", "pat")
_GLOOMY = ("sad", "crying")


class Passer(NamedTuple):
    actor: Actor
    hand: Hand | None  # with none yet, it takes whichever serves best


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
        options = {way: spacing(gesture, *sides[way]) for way in sides}
        time, way = self._meet(one, other, time, options)
        seconds, (x, y) = max(block.seconds or SECONDS[gesture], 1.0), one.role.course.mark
        early = 0.3
        if (closer := options[way].closer) and one.is_up and gesture == "hug":
            there = one.step(time + 0.3, (x + way * closer, y), one.role.course.heading)
            seconds = max(seconds, 2 * (there - time) + 1.2)
            early = there - time + 0.05
        if gesture == "hold_hands" and block.seconds is None:
            self._joined[one.key, other.key] = time
            one.is_pinned = other.is_pinned = True
        else:
            self._play(gesture, one, other, time, seconds)
        for actor, to in ((one, other), (other, one)):
            actor.watch(time, CAMERA if gesture == "hug" else to.key)
            if gesture in _GLAD and actor.mood.look not in _GLOOMY:
                actor.mood = actor.mood if actor.mood.look == "happy" else MoodRecipe()
                actor.show(time + 0.2, MoodRecipe(look="happy"))
                actor.show(time + seconds, actor.mood)
        if gesture == "hold_hands":
            return time + seconds
        return self.part(one, other, time + seconds, early)

    def let_go(self, who: str | None, time: float) -> None:
        """Ends the holding of hands that this actor is part of, or all of it."""
        for pair in [each for each in self._joined if who is None or who in each]:
            start, (one, other) = self._joined.pop(pair), map(self._actors.__getitem__, pair)
            for actor, to in ((one, other), (other, one)):
                seconds = max(time + 0.3 - start, 1.0)
                actor.role.add(start, _part_in("hold_hands", to, actor is one, seconds))
                actor.is_pinned = any(actor.key in each for each in self._joined)

    def for_handing(self, comer: Passer, other: Passer, grip: Grip, time: float) -> float:
        """Gives the time at which they are within reach. Whoever sits is come to."""
        if comer.actor.role.seated and not other.actor.role.seated:
            comer, other = other, comer
        one, two = comer.actor, other.actor
        time = self._ready(one, two, time, (self._are_neighbours(one, two), True))
        options = {way: _handing(comer, other, way, grip) for way in (1, -1)}
        return self._meet(one, two, time, options)[0]

    def _ready(self, one: Actor, other: Actor, time: float, stay: tuple[bool, bool]) -> float:
        time = max(time, one.free_at, other.free_at)
        return max(
            time if stays else it.stand(time) for it, stays in zip((one, other), stay, strict=True)
        )

    def _are_neighbours(self, one: Actor, other: Actor) -> bool:
        near = math.dist(one.role.course.mark, other.role.course.mark) < _NEIGHBOURS
        return near and one.role.seated and other.role.seated

    def _meet(
        self, one: Actor, other: Actor, time: float, options: dict[int, Spacing]
    ) -> tuple[float, int]:
        """`options` is by the way in which the other lies. Gives the end, and the way taken."""
        x, y = other.role.course.mark
        nearer = 1 if x > self._blocking.x(one.key) else -1
        if not one.is_up:
            return time, nearer
        if other.way_up and other.role.build.figure.rig.is_humanlike:
            return self._to_the_bedside(one, other, time)
        y = min(y, _OFF_THE_FURNITURE) if other.is_up else y
        spots = [
            (way, swerve, _round((x, y), way, options[way].apart, swerve))
            for way in (nearer, -nearer)
            for swerve in (_SWERVES if not other.is_up else _SWERVES[:1])
        ]
        blocking = self._blocking
        spots = [it for it in spots if blocking.things.furniture.is_clear(it[2])] or spots[-1:]
        rooted = [key for key in blocking.here if not self._actors[key].can_make_way]
        free = (
            it for it in spots if blocking.has_room(one.key, it[2], but=other.key, among=rooted)
        )
        way, swerve, point = next(free, spots[0])
        heading, theirs, radius = options[way].heading, options[way].theirs, one.role.build.radius
        span = min(x, point[0] - radius), max(x, point[0] + radius)
        make_way(self._actors, blocking, span, (one.key, other.key), time)
        if other.is_up and y != other.role.course.mark[1]:
            other.approach(time, (x, y), theirs)
        other.watch(time, one.key)
        heading += way * swerve
        short = _room_to_turn(one, other, way, theirs) - options[way].apart
        end = one.approach(time, (point[0] - way * short * (short > 0.05), point[1]), heading)
        if other.is_up:
            end = max(end, other.approach(max(time, end - 0.6), (x, y), theirs))
        if short > 0.05:
            end = one.step(end, point, heading)
        return end, way

    def _to_the_bedside(self, one: Actor, other: Actor, time: float) -> tuple[float, int]:
        """Someone who lies at full length is come to from the front, beside their chest."""
        course, shape = other.role.course, other.role.build.figure.shape(other.posture)
        head = turned_by(shape.head.mean(axis=0), course.heading)[:2] + course.mark
        way = 1 if head[0] > course.mark[0] else -1
        x, y = float(head[0]) - way * _BY_THE_CHEST, float(head[1]) - one.role.build.radius - 0.3
        while not self._blocking.things.furniture.is_clear((x, y)):
            y -= 0.03
        make_way(self._actors, self._blocking, (x - 0.4, x + 0.4), (one.key, other.key), time)
        return one.approach(time, (x, y), way * _BEDSIDE_TURN), way

    def _play(
        self, gesture: Gesture, one: Actor, other: Actor, time: float, seconds: float
    ) -> None:
        for actor, to in ((one, other), (other, one)):
            actor.work(time, _part_in(gesture, to, actor is one, seconds))

    def part(self, one: Actor, other: Actor, time: float, early: float) -> float:
        """Whoever came up steps back, where they would otherwise stand head to head."""
        one, other = (one, other) if one.is_up else (other, one)
        (x, y), (across, back) = one.role.course.mark, other.role.course.mark
        way = math.copysign(1.0, x - across)
        room = one.role.build.radius + other.role.build.radius + _AFTERWARDS
        point = (across + way * math.sqrt(max(room**2 - (y - back) ** 2, 0.0)), y)
        if other.way_up:
            return self._blocking.turn(one.key, time, 0.45 * one.role.course.heading)
        if not one.is_up or math.dist((x, y), (across, back)) > room - 0.1:
            return time
        if not self._blocking.has_room(one.key, point, but=other.key):
            point = (across + way * (abs(point[0] - across) - _AFTERWARDS), y)
        heading = self._blocking.heading_toward(one.key, -way)
        return max(one.step(time - early, point, heading), time)


def _room_to_turn(one: Actor, other: Actor, way: int, theirs: float) -> float:
    """A snout sweeps wide as its owner walks up and turns."""
    shapes = [each.role.build.figure.shape(each.posture) for each in (one, other)]
    walks = abs(one.role.course.mark[0] - other.role.course.mark[0]) > 1.5
    ours = way * 90.0 if walks else round(one.role.course.heading)
    headings = (round(other.role.course.heading), theirs)
    return max(room_between(shapes[0], ours, shapes[1], each, way) for each in headings)


def _part_in(gesture: Gesture, other: Actor, leads: bool, seconds: float) -> TouchRecipe:
    return TouchRecipe(gesture=gesture, other=other.key, leads=leads, seconds=round(seconds, 6))


def _side(actor: Actor, time: float, way: int, leads: bool) -> Side:
    return Side(actor.role.build.figure, actor.posture, way, leads, actor.role.full_hand(time))


def _round(centre: Point, way: int, apart: float, swerve: float) -> Point:
    turn, apart = math.radians(swerve), apart + _PAST_THE_KNEES * swerve / _SWERVES[-1]
    return centre[0] - way * apart * math.cos(turn), centre[1] - apart * math.sin(turn)


def best_hand(actor: Actor, way: int, grip: Grip) -> Hand:
    """For one who faces that way. Held out in the far hand, a prop shows clear of the body; one
    that hangs would be hidden there.
    """
    near = grip.carry == "hang" and not actor.role.build.figure.is_a_ball
    return "R" if (way > 0) == near else "L"


def _handing(one: Passer, other: Passer, way: int, grip: Grip) -> Spacing:
    span, posed = grip.size[1] if grip.carry == "both" else 2 * grip.girth, []
    for (actor, hand), toward in ((one, way), (other, -way)):
        figure = actor.role.build.figure
        part, heading = figure.part(hand or best_hand(actor, toward, grip)), toward * _PASSING_TURN
        if figure.is_a_ball and grip.carry != "both":
            heading = toward * (
                25.0 if part == figure.part(best_hand(actor, toward, grip)) else 85.0
            )
        heading = heading if actor.is_up else actor.role.course.heading
        shape = figure.shape(actor.posture)
        root = shape.roots[part] * (grip.carry != "both", 1, 1)
        span += float(toward * turned_by(root, heading)[0]) + _PASSING_REACH * figure.reach(part)
        posed.append((shape, heading))
    clear = room_between(*posed[0], *posed[1], way) + _PASSING_GAP
    return Spacing(max(span, clear), posed[0][1], posed[1][1])
