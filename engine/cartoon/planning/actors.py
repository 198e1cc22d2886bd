"""One character through one scene: turns its blocks into entries, and says when they end."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from ...language.library import usual_move
from ...language.tweaks import with_settings
from ...limits import MAX_CARTOON_BLOCKS, MAX_CARTOON_SECONDS
from ...playback.mix import Cue, seconds_of
from ...playback.schedule import measure
from ...playback.traits import traits_of
from ...problems import NOWHERE, Where, refuse
from ...timeline.cues import upper_body
from ...timeline.gaits import measure_gait
from ...timeline.recipes import (
    GazeRecipe,
    MoodRecipe,
    Point,
    Point3,
    PointRecipe,
    StepRecipe,
)
from ...timeline.roaming import roam_of
from ...timeline.role import SHORTEST_WALK, Busy, on_same_seat
from ..model import CAMERA, THING, Does, FaceToward, Go, Mood, Put, Spot
from .blocking import Blocking
from .postures import GLANCE, HOP, Postured
from .roaming import set_off
from .routes import Errand
from .seating import Berth

SIDES = {"left": -1, "right": 1}
_HELD_POSE = 1.0  # seconds, for a move that takes no time
_LONGEST_PACE = 3.0
_POINTING_AIM = 0.7  # of the move's own
_SHORT_WAY = 0.7  # metres that are stepped, and not walked
BRISK = 1.3  # a walk that the script did not ask for
_LYING_TURN = 78.0


class Actor(Postured):
    def __init__(
        self, key: str, blocking: Blocking, rose: Callable[[str, Cue, float], None]
    ) -> None:
        super().__init__(key, blocking, rose)
        self.mood = MoodRecipe()
        self.speaks_until = self.hands_free_at = 0.0
        self.comes_from = 0  # the side of its next entrance
        self.is_pinned = False  # by someone's hand
        self.bumped: str | None = None  # whom its last move, a recording, goes through
        self._whole_until = 0.0  # a move has the whole body until then

    @property
    def can_make_way(self) -> bool:
        return self.is_up and not self.is_pinned

    def idle_at(self, time: float) -> bool:
        return max(self._busy_until, self.speaks_until) <= time

    def close(self, time: float) -> None:
        self._lie_until(time)
        self.show(time, MoodRecipe())
        self.watch(time, None)

    def show(self, time: float, mood: MoodRecipe) -> None:
        self.role.add(time, mood)

    def watch(self, time: float, target: str | None) -> None:
        if target and target != CAMERA and target not in self._blocking.roles:
            if at := self._blocking.locate(target, self.key):
                self.watch_place(time, target.removeprefix(THING).removeprefix("@"), at)
        else:
            self.role.add(time, GazeRecipe(target=target or ""))

    def watch_place(self, time: float, name: str, at: Point3) -> None:
        x, y, z = (round(each, 3) for each in at)
        self.role.add(time, GazeRecipe(target=name, at=(x, y, z)))

    def feel(self, block: Mood, time: float) -> float:
        self.mood = MoodRecipe(look=block.look, strength=block.strength)
        self.show(time, self.mood)
        return time

    def attend(self, time: float, other: str) -> float:
        """Looks at someone, and turns the body too where it faces away and is free to."""
        self.watch(time, other)
        if not self.is_up or self.is_pinned or self.free_at > time + 0.01:
            return time
        heading = self._heading_for(other)
        if abs(heading - self.role.course.heading) < 18:
            return time
        return self._blocking.turn(self.key, time, heading)

    def face(self, block: FaceToward, time: float) -> float:
        now = self.role.course.heading
        target = block.toward if self._can_face(block.toward) else None
        heading = -now if abs(now) > 20 else self._blocking.heading_toward(self.key, -now)
        if block.side:
            heading = self._blocking.heading_toward(self.key, SIDES[block.side]) * 1.4
        elif target and target != self.key:
            heading = self._heading_for(target) * (-1 if block.away else 1)
        self.watch(time, None if block.away else target)
        if not self.is_up or self.is_pinned:
            return time + GLANCE
        turned = self._blocking.turn(self.key, max(time, self._busy_until), heading)
        return max(turned, time + GLANCE)

    def put(self, block: Put, time: float) -> float:
        time = max(time, self.role.course.end)
        self.berth = None
        self._get_up(time)
        self._blocking.put(self.key, time, self._blocking.point_for(self.key, block.at))
        return time

    def go(self, block: Go, time: float) -> float:
        blocking, time = self._blocking, self.stand(time)
        point, start = blocking.point_for(self.key, block.to), self.role.course.mark
        beside = block.to.beside if self._can_face(block.to.beside) else None
        heading = blocking.resting_heading(self.key, point)
        backward = not traits_of(block.gait, self.role.build.legs).travels
        if beside and (there := blocking.locate(beside, self.key)):
            offset = there[0] - point[0]
            turns_away = block.to.away and not backward
            heading = blocking.heading_toward(self.key, -offset if turns_away else offset)
        elif backward:
            heading = blocking.heading_toward(self.key, start[0] - point[0])
        end = self.walk(time, point, Cue(block.gait, speed=block.speed), heading, block.where)
        self.watch(max(time, end - 0.6), None if block.to.away and not backward else beside)
        return end

    def approach(self, time: float, point: Point, heading: float) -> float:
        """To an exact spot and heading: a step or two, or a walk."""
        course, time = self.role.course, max(time, self.role.course.end, self._planted_until)
        far = math.dist(course.mark, point)
        if far > _SHORT_WAY:
            return self.walk(time, point, Cue(usual_move("walking"), speed=BRISK), heading, NOWHERE)
        if far < SHORTEST_WALK:
            return self._blocking.turn(self.key, time, heading)
        return self.step(time, point, heading)

    def step(self, time: float, point: Point, heading: float) -> float:
        self._blocking.note(self.key, point)
        time = max(time, self.role.course.end)
        self._planted_until = self.role.add(time, StepRecipe(to=point, heading=heading))
        return self._planted_until

    def work(self, time: float, recipe: Busy) -> float:
        self.hands_free_at = self.role.add(time, recipe)
        self._busy_until = max(self._busy_until, self.hands_free_at)
        return self.hands_free_at

    def settle(self, block: Does, berth: Berth, time: float) -> float:
        """Goes to a seat or a bed, and sits or lies on it."""
        time = self.approach(self.stand(max(time, self.free_at)), berth.beside, berth.facing)
        self.berth, traits = berth, traits_of(block.move)
        self._blocking.note(self.key, berth.at)
        if traits.lies_down or not self.role.build.figure.rig.is_humanlike:
            time = self._planted_until = self.role.add(time, berth.on(HOP))
            return self.do(block, time)
        down = block.move if traits.sits_down else on_same_seat("sitting down", block.move)
        cue = Cue(down, speed=block.speed)
        end = self._change_posture(time, cue)
        self.role.add(time + 0.15 * (end - time), berth.on(0.6 * (end - time)))
        return max(end, time + (block.seconds or 0.0))

    def do(self, block: Does, time: float) -> float:
        cue = Cue(block.move, speed=block.speed, mirror=block.mirror)
        traits = traits_of(block.move, self.role.build.legs)
        if traits.starts_lying and not traits.lies_down:
            return self._stand(self._get_up(time, cue))
        if traits.starts_lying and not self._lying:
            time = self.do(Does(self.key, usual_move("lying down")), time)
        time = self._lie_until(time) if traits.starts_lying else self._get_up(time)
        if traits.ends_flat and not traits.starts_lying and self.berth is None:
            time = self._make_room_to_lie(time, block)
        target = None
        if block.toward and self._can_face(block.toward):
            time = self.attend(time, block.toward)
            target = self._blocking.locate(block.toward, self.key) if traits.aims else None
        if target:
            # The body is only three-quarters turned, so the arm makes up the rest.
            aim = _POINTING_AIM * block.move.program.values["aim"]
            cue = self._point(
                time, replace(cue, move=with_settings(block.move, {"aim": aim})), target
            )
        if traits.sits_down:
            return max(self._sit(time, cue), time + (block.seconds or 0.0))
        if traits.seated:
            until = time + (block.seconds or seconds_of(cue))
            time = self._sit(time, replace(cue, move=on_same_seat("sitting down", cue.move)))
            return self._play(time, replace(cue, seconds=until - time)) if until > time else time
        if traits.stands_up:
            return self._stand(time, cue)
        if measure_gait(block.move, self.role.build.legs):
            return self._pace(block, time, cue)
        needs_feet = traits.needs_feet or roam_of(cue, self.role.build)
        if needs_feet and not (self.berth and traits.lies_down and not self.role.seated):
            time = max(self._stand(time), self._planted_until)
        steps = self.role.course.steps
        if steps and steps[-1].rounds and self._planted_until <= time:
            time = max(time, steps[-1].end)  # a turn on the spot is over first
        if traits.looks_about or block.move.program.recording:
            self.watch(time, None)
        for each in self._passes(block, cue):
            if time < self._whole_until - 1e-6 and not traits.on_the_spot:
                each = replace(each, parts=upper_body(self.role.build.legs))
            time, self.bumped = set_off(self._blocking, self.key, each, time)
            self._lying = (time, each) if traits.lies_down else None
            time = self._play(time, each)
            if not (traits.on_the_spot or each.parts):
                self._whole_until = time
        return time

    def _point(self, time: float, cue: Cue, target: Point3) -> Cue:
        """With the hand on that side, unless it is full."""
        if not self.role.build.figure.has_hands:
            return cue
        x, heading = self.role.course.mark[0], self.role.course.heading
        left = target[0] > x if abs(target[0] - x) > 0.2 else heading > 0
        left = left != (self.role.full_hand(time) == ("hand.L" if left else "hand.R"))
        at = (round(target[0], 3), round(target[1], 3), round(target[2], 3))
        recipe = PointRecipe(at=at, hand="L" if left else "R", seconds=seconds_of(cue))
        self.role.add(time, recipe)
        return replace(cue, mirror=left != (traits_of(cue.move).hand == "left"))

    def _make_room_to_lie(self, time: float, block: Does) -> float:
        """Someone upright lies along the stage, with the head away from the others."""
        build, blocking = self.role.build, self._blocking
        if not build.figure.rig.is_humanlike:
            return time
        time, (x, y) = self._stand(time), self.role.course.mark
        way = blocking.roomier_side(self.key)
        blocking.note(self.key, (x + way * 0.7 * build.height, y))
        if not traits_of(block.move).at_rest:  # a fall gives no time to turn
            return time
        return blocking.turn(self.key, time, -way * _LYING_TURN)

    def _can_face(self, target: str | None) -> bool:
        if target is None or target == self.key:
            return False
        return target == CAMERA or self._blocking.locate(target, self.key) is not None

    def _passes(self, block: Does, cue: Cue) -> list[Cue]:
        """A loop runs for the time asked. Any other move plays as often as best fills it."""
        if block.times > MAX_CARTOON_BLOCKS:
            fix = f"play it at most {MAX_CARTOON_BLOCKS:,} times"
            raise refuse("too-many-blocks", "this move is repeated too often", fix, block.where)
        legs = self.role.build.legs
        natural = seconds_of(cue, legs)
        if not natural or measure(block.move.program, legs).loops:
            return [replace(cue, seconds=(block.seconds or natural or _HELD_POSE) * block.times)]
        if block.seconds is None:
            return [cue] * block.times
        count = min(max(round(block.seconds / natural), 1), MAX_CARTOON_BLOCKS // block.times)
        seconds = block.seconds / count
        speed = min(max(cue.speed * natural / seconds, 0.5), 2.0 * cue.speed)
        return [replace(cue, seconds=seconds, speed=speed)] * count * block.times

    def _pace(self, block: Does, time: float, cue: Cue) -> float:
        """A gait with nowhere to go walks up and down for its time."""
        until = time + (block.seconds or seconds_of(cue, self.role.build.legs)) * block.times
        speed = (self._blocking.pace_of(self.key, block.move) or 0.0) * block.speed
        ahead = traits_of(block.move, self.role.build.legs).travels
        while until - time > 0.3:
            start = self.role.course.mark
            far = min(speed * max(until - time - 0.6, 0.5), _LONGEST_PACE)
            point = self._blocking.point_for(self.key, Spot(), stride=far)
            way = point[0] - start[0]
            heading = self._blocking.heading_toward(self.key, way if ahead else -way)
            time = self.walk(time, point, cue, heading, block.where)
            if (
                block.seconds is None
                or start == self.role.course.mark
                or time > MAX_CARTOON_SECONDS
            ):
                break
        return max(time, until)

    def _heading_for(self, target: str) -> float:
        if target == CAMERA:
            return 0.4 * self.role.course.heading if self.role.build.legs >= 4 else 0.0
        there = self._blocking.locate(target, self.key)
        offset = there[0] - self._blocking.x(self.key) if there else 0.0
        if abs(offset) < 0.05:
            return self.role.course.heading
        return self._blocking.heading_toward(self.key, offset)

    def walk(
        self,
        time: float,
        to: Point,
        cue: Cue,
        heading: float | None,
        where: Where,
        first: Sequence[Point] = (),
        last: Sequence[Point] = (),
    ) -> float:
        """It goes by the `first` points before any others, and by the `last` after them."""
        time = max(self.stand(time), self._planted_until)
        self.watch(time, None)
        errand = Errand(to, cue, where, tuple(first), tuple(last))
        self._planted_until = self._blocking.walk(self.key, time, errand, heading)
        self._busy_until = max(self._busy_until, self._planted_until)
        return self._planted_until
