"""One character through one scene: turns its blocks into entries, and says when they end."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ...language.library import usual_move
from ...language.tweaks import with_settings
from ...limits import MAX_CARTOON_BLOCKS, MAX_CARTOON_SECONDS
from ...playback.mix import Cue, seconds_of
from ...playback.schedule import measure
from ...playback.traits import traits_of
from ...problems import Where, refuse
from ...staging.seats import seat_of
from ...timeline.cues import upper_body
from ...timeline.recipes import (
    GazeRecipe,
    MarkRecipe,
    MoodRecipe,
    MoveRecipe,
    Point,
    WalkRecipe,
)
from ...timeline.role import on_same_seat
from ..model import CAMERA, Does, Enter, Exit, FaceToward, Go, Mood, Put, Spot
from .blocking import Blocking

_SIDES = {"left": -1, "right": 1}
_HELD_POSE = 1.0  # seconds, for a move that takes no time
_LONGEST_PACE = 3.0
_GLANCE = 0.5
_POINTING_AIM = 0.7  # of the move's own
_IN_THE_WINGS = 0.4


class Actor:
    def __init__(
        self, key: str, blocking: Blocking, rose: Callable[[str, Cue, float], None]
    ) -> None:
        """`rose` is told whenever the actor stands up unasked, and when that ends."""
        self.key = key
        self.role = blocking.roles[key]
        self.mood = MoodRecipe()
        self.speaks_until = 0.0
        self._blocking = blocking
        self._rose = rose
        self._planted_until = 0.0  # a walk or a change of posture is under way until then
        self._busy_until = 0.0
        self._whole_until = 0.0  # a move has the whole body until then
        self._lying: tuple[float, Cue] | None = None  # the move that left it on the floor

    def idle_at(self, time: float) -> bool:
        return max(self._busy_until, self.speaks_until) <= time

    def close(self, time: float) -> None:
        self._lie_until(time)
        self.show(time, MoodRecipe())
        self.watch(time, None)

    def show(self, time: float, mood: MoodRecipe) -> None:
        self.role.add(time, mood)

    def watch(self, time: float, target: str | None) -> None:
        self.role.add(time, GazeRecipe(target=target or ""))

    def feel(self, block: Mood, time: float) -> float:
        mood = MoodRecipe(look=block.look, strength=block.strength)
        self.show(time, mood)
        if not block.passing:
            self.mood = mood
        return time

    def attend(self, time: float, other: str) -> float:
        """Looks at someone, and turns the body too where it faces away and is free to."""
        self.watch(time, other)
        if (
            self.role.seated
            or self._lying
            or max(self._busy_until, self.role.course.end) > time + 0.01
        ):
            return time
        heading = self._heading_for(other)
        if abs(heading - self.role.course.heading) < 18:
            return time
        return self._blocking.turn(self.key, time, heading)

    def face(self, block: FaceToward, time: float) -> float:
        now = self.role.course.heading
        target = block.toward if block.toward in (CAMERA, *self._blocking.here) else None
        heading = -now if abs(now) > 20 else self._blocking.heading_toward(self.key, -now)
        if block.side:
            heading = self._blocking.heading_toward(self.key, _SIDES[block.side]) * 1.4
        elif target and target != self.key:
            heading = self._heading_for(target) * (-1 if block.away else 1)
        self.watch(time, None if block.away else target)
        if self.role.seated or self._lying:
            return time + _GLANCE
        turned = self._blocking.turn(self.key, max(time, self._busy_until), heading)
        return max(turned, time + _GLANCE)

    def put(self, block: Put, time: float) -> float:
        time = max(time, self.role.course.end)
        self._get_up(time)
        self._blocking.put(self.key, time, self._blocking.point_for(self.key, block.at))
        return time

    def go(self, block: Go, time: float) -> float:
        point = self._blocking.point_for(self.key, block.to)
        beside = block.to.beside if block.to.beside in self._blocking.here else None
        heading = self._blocking.resting_heading(self.key, point)
        if beside and beside != self.key:
            offset = self._blocking.x(beside) - point[0]
            heading = self._blocking.heading_toward(self.key, -offset if block.to.away else offset)
        end = self._walk(time, point, Cue(block.gait, speed=block.speed), heading, block.where)
        self.watch(max(time, end - 0.6), None if block.to.away else beside)
        return end

    def enter(self, block: Enter, time: float) -> float:
        blocking = self._blocking
        side = _SIDES[block.side] if block.side else blocking.roomier_side(self.key)
        if not block.side and block.to.x is not None:
            side = -1 if block.to.x < 0.5 else 1
        point = blocking.point_for(self.key, block.to, side)
        time = max(
            time, self.role.stays[-1].end + _IN_THE_WINGS if self.role.course.steps else time
        )
        marked, added = len(self.role.added), self.role.added
        blocking.put(self.key, time, blocking.wing(self.key, side, time), from_side=side)
        heading = blocking.resting_heading(self.key, point)
        end = self._walk(time, point, Cue(block.gait, speed=block.speed), heading, block.where)
        # Whoever has to turn, or to wait for the way to clear, does so unseen.
        if isinstance(walk := added[-1][1], WalkRecipe):
            sets_off = self.role.acts[-1].cue.start
            ((x, y, heading),) = self.role.course.at(np.array([sets_off])).tolist()
            gazes = (each for each in added[marked:] if isinstance(each[1], GazeRecipe))
            mark = MarkRecipe(at=(x, y), heading=heading, appears=True)
            added[marked:] = [*gazes, (sets_off, mark), (sets_off, walk)]
        return end

    def exit(self, block: Exit, time: float) -> float:
        side = _SIDES[block.side] if block.side else self._blocking.roomier_side(self.key)
        wing = self._blocking.wing(self.key, side, time)
        end = self._walk(time, wing, Cue(block.gait, speed=block.speed), None, block.where)
        self._blocking.leave(self.key, end)
        return end

    def do(self, block: Does, time: float) -> float:
        cue = Cue(block.move, speed=block.speed, mirror=block.mirror)
        traits = traits_of(block.move, self.role.build.legs)
        if traits.starts_lying and not traits.lies_down:
            return self._stand(self._get_up(time, cue))
        if traits.starts_lying and not self._lying:
            time = self.do(Does(self.key, usual_move("lying down")), time)
        time = self._lie_until(time) if traits.starts_lying else self._get_up(time)
        if block.toward in (CAMERA, *self._blocking.here) and block.toward != self.key:
            time = self.attend(time, str(block.toward))
            if traits.aims and block.toward != CAMERA:
                # The body is only three-quarters turned, so the arm makes up the rest.
                aim = _POINTING_AIM * block.move.program.values["aim"]
                cue = replace(cue, move=with_settings(block.move, {"aim": aim}))
        if traits.sits_down:
            return max(self._sit(time, cue), time + (block.seconds or 0.0))
        if traits.seated:
            until = time + (block.seconds or seconds_of(cue))
            time = self._sit(time, replace(cue, move=on_same_seat("sitting down", cue.move)))
            return self._play(time, replace(cue, seconds=until - time)) if until > time else time
        if traits.stands_up:
            return self._stand(time, cue)
        if traits.travels:
            return self._pace(block, time, cue)
        if traits.needs_feet:
            time = max(self._stand(time), self._planted_until)
        steps = self.role.course.steps
        if steps and steps[-1].rounds and self._planted_until <= time:
            time = max(time, steps[-1].end)  # a turn on the spot is over first
        if traits.looks_about:
            self.watch(time, None)
        for each in self._passes(block, cue):
            if time < self._whole_until - 1e-6 and not traits.on_the_spot:
                each = replace(each, parts=upper_body(self.role.build.legs))
            self._lying = (time, each) if traits.lies_down else None
            time = self._play(time, each)
            if not (traits.on_the_spot or each.parts):
                self._whole_until = time
        return time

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
        while until - time > 0.3:
            start = self.role.course.mark
            far = min(speed * max(until - time - 0.6, 0.5), _LONGEST_PACE)
            point = self._blocking.point_for(self.key, Spot(), stride=far)
            heading = self._blocking.heading_toward(self.key, point[0] - start[0])
            time = self._walk(time, point, cue, heading, block.where)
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
        offset = self._blocking.x(target) - self._blocking.x(self.key)
        return self._blocking.heading_toward(self.key, offset)

    def _walk(self, time: float, to: Point, cue: Cue, heading: float | None, where: Where) -> float:
        time = max(self._stand(self._get_up(time)), self._planted_until)
        self.watch(time, None)
        self._planted_until = self._blocking.walk(self.key, time, to, cue, heading, where)
        self._busy_until = max(self._busy_until, self._planted_until)
        return self._planted_until

    def _play(self, time: float, cue: Cue) -> float:
        end = self.role.add(time, MoveRecipe((cue,)))
        self._busy_until = max(self._busy_until, end)
        return end

    def _change_posture(self, time: float, cue: Cue) -> float:
        self._planted_until = self._play(max(time, self._planted_until, self.role.course.end), cue)
        return self._planted_until

    def _sit(self, time: float, cue: Cue) -> float:
        if self.role.seated:
            return time
        end = self._change_posture(time, cue)
        if seat_of(cue.move):
            self._blocking.seats.append(self.role.sittings[-1].seat)
        return end

    def _stand(self, time: float, asked: Cue | None = None) -> float:
        """It rises from the seat that it is on, whichever one the move was written for."""
        if not self.role.seated:
            return time
        pose = self.role.sittings[-1].pose
        cue = asked or Cue(on_same_seat("standing up", pose))
        if "on" in cue.move.program.values:
            seat = {"on": pose.program.values.get("on", 0.0)}
            cue = replace(cue, move=with_settings(cue.move, seat))
        end = self._change_posture(time, cue)
        if asked is None:
            self._rose(self.key, cue, end)
        return end

    def _get_up(self, time: float, asked: Cue | None = None) -> float:
        if self._lying is None:
            return time
        traits, time = traits_of(self._lying[1].move), self._lie_until(time)
        if not traits.ends_flat:
            return time + _GLANCE
        cue = asked or Cue(usual_move("getting up"))
        if "from" in cue.move.program.values:
            cue = replace(cue, move=with_settings(cue.move, {"from": float(traits.at_rest)}))
        return self._change_posture(time, cue)

    def _lie_until(self, time: float) -> float:
        """Whoever is on the floor stays there until there is something else to do."""
        if self._lying is None:
            return time
        (start, cue), self._lying = self._lying, None
        time = max(time, start + seconds_of(cue, self.role.build.legs))
        index = self.role.added.index((start, MoveRecipe((cue,))))
        self.role.added[index] = (start, MoveRecipe((replace(cue, seconds=time - start),)))
        return time
