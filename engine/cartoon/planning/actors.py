"""One character through one scene: turns each of its blocks into acts, and says when they end."""

from __future__ import annotations

import math
from dataclasses import replace

from ...language.library import library_move
from ...language.program import Move
from ...language.tweaks import with_settings
from ...limits import MAX_CARTOON_BLOCKS, MAX_CARTOON_SECONDS
from ...playback.mix import Cue, seconds_of
from ...playback.schedule import measure
from ...problems import NOWHERE, Where, refuse
from ...staging.seats import seat_of
from ..model import CAMERA, Does, Enter, Exit, FaceToward, Go, Mood, Put, Spot
from .blocking import Blocking
from .plan import Act, Point, Sitting

_NEEDS_FEET = (
    "hop",
    "jump",
    "spin",
    "fall",
    "land",
    "knock_out",
    "kick",
    "take_off",
)  # a sitter gets up for these
_SIDES = {"left": -1, "right": 1}
_HELD_POSE = 1.0  # seconds, for a move that takes no time
_SEAT_BEHIND = 0.55  # leg lengths
_LONGEST_PACE = 3.0
_GLANCE = 0.5
_POINTING_AIM = 35.0
_IN_THE_WINGS = 0.4


class Actor:
    def __init__(self, key: str, blocking: Blocking, scene: int) -> None:
        self.key = key
        self.role = blocking.roles[key]
        self.mood = "normal"
        self.speaks_until = 0.0
        self._blocking = blocking
        self._scene = scene
        self._planted_until = 0.0  # a walk or a change of posture is under way until then
        self._busy_until = 0.0
        self._lying = False  # its last act ended on the floor

    @property
    def here(self) -> bool:
        return bool(self.role.stays) and self.role.stays[-1].end == math.inf

    @property
    def seated(self) -> bool:
        return bool(self.role.sittings) and self.role.sittings[-1].end == math.inf

    def idle_at(self, time: float) -> bool:
        return max(self._busy_until, self.speaks_until) <= time

    def close(self, time: float) -> None:
        self._unseat(time)
        self._get_up(time)
        self.show(time, "normal")
        self.watch(time, None)

    def show(self, time: float, look: str) -> None:
        self.role.looks.append((time, look))

    def watch(self, time: float, target: str | None) -> None:
        self.role.watches.append((time, target))

    def feel(self, block: Mood, time: float) -> float:
        self.show(time, block.look)
        if not block.passing:
            self.mood = block.look
        return time

    def attend(self, time: float, other: str) -> float:
        """Looks at someone, and turns the body too where it faces away and is free to."""
        self.watch(time, other)
        if self.seated or self._lying or max(self._busy_until, self.role.track.end) > time + 0.01:
            return time
        heading = self._heading_for(other)
        if abs(heading - self.role.track.heading) < 18:
            return time
        return self._blocking.turn(self.key, time, heading)

    def face(self, block: FaceToward, time: float) -> float:
        now = self.role.track.heading
        target = block.toward if block.toward in (CAMERA, *self._blocking.here) else None
        heading = -now if abs(now) > 20 else self._blocking.heading_toward(self.key, -now)
        if block.side:
            heading = self._blocking.heading_toward(self.key, _SIDES[block.side]) * 1.4
        elif target and target != self.key:
            heading = self._heading_for(target) * (-1 if block.away else 1)
        self.watch(time, None if block.away else target)
        if self.seated or self._lying:
            return time + _GLANCE
        turned = self._blocking.turn(self.key, max(time, self._busy_until), heading)
        return max(turned, time + _GLANCE)

    def put(self, block: Put, time: float) -> float:
        time = max(time, self.role.track.end)
        self._unseat(time)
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
        time = max(time, self.role.stays[-1].end + _IN_THE_WINGS if self.role.steps else time)
        wing = blocking.wing(self.key, side, time)
        blocking.put(self.key, time, wing, in_view=False)
        self.role.track.jump(time, wing, -side * 90.0)
        heading = blocking.resting_heading(self.key, point)
        walked = len(self.role.acts)
        end = self._walk(time, point, Cue(block.gait, speed=block.speed), heading, block.where)
        # Whoever has to wait for the way to clear does so unseen.
        sets_off = max([time, *(act.cue.start for act in self.role.acts[walked:])])
        self.role.stays[-1] = replace(self.role.stays[-1], start=sets_off)
        return end

    def exit(self, block: Exit, time: float) -> float:
        side = _SIDES[block.side] if block.side else self._blocking.roomier_side(self.key)
        wing = self._blocking.wing(self.key, side, time)
        end = self._walk(time, wing, Cue(block.gait, speed=block.speed), None, block.where)
        self._blocking.leave(self.key, end)
        return end

    def do(self, block: Does, time: float) -> float:
        cue = Cue(block.move, speed=block.speed, mirror=block.mirror)
        slug, time = block.move.slug, self._get_up(time)
        if block.toward in (CAMERA, *self._blocking.here) and block.toward != self.key:
            time = self.attend(time, str(block.toward))
            if block.move == library_move("point") and block.toward != CAMERA:
                # The body is only three-quarters turned, so the arm makes up the rest.
                cue = replace(cue, move=with_settings(block.move, {"aim": _POINTING_AIM}))
        if slug in ("sit_down", "sit"):
            seated = self._sit(time, cue, block.where)
            held = block.seconds or (seconds_of(cue) if slug == "sit" else 0.0)
            return max(seated, time + held)
        if slug == "stand_up":
            return self._stand(time, cue, block.where)
        if self._blocking.pace_of(self.key, block.move):
            return self._pace(block, time, cue)
        if slug in _NEEDS_FEET:
            time = max(self._stand(time), self._planted_until)
        steps = self.role.steps
        if steps and steps[-1].rounds:  # a turn on the spot is over first
            time = max(time, steps[-1].end)
        if slug in ("look_around", "think", "spin"):
            self.watch(time, None)
        for each in self._passes(block, cue):
            time = self._act(replace(each, start=time), False, block.where)
        self._lying = slug == "knock_out"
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
            return [replace(cue, seconds=natural)] * block.times
        count = min(max(round(block.seconds / natural), 1), MAX_CARTOON_BLOCKS // block.times)
        seconds = block.seconds / count
        speed = min(max(cue.speed * natural / seconds, 0.5), 2.0 * cue.speed)
        return [replace(cue, seconds=seconds, speed=speed)] * count * block.times

    def _pace(self, block: Does, time: float, cue: Cue) -> float:
        """A gait with nowhere to go walks up and down for its time."""
        until = time + (block.seconds or seconds_of(cue, self.role.build.legs)) * block.times
        speed = (self._blocking.pace_of(self.key, block.move) or 0.0) * block.speed
        while until - time > 0.3:
            start = self.role.track.mark
            far = min(speed * max(until - time - 0.6, 0.5), _LONGEST_PACE)
            point = self._blocking.point_for(self.key, Spot(), stride=far)
            heading = self._blocking.heading_toward(self.key, point[0] - start[0])
            time = self._walk(time, point, cue, heading, block.where)
            if block.seconds is None or start == self.role.track.mark or time > MAX_CARTOON_SECONDS:
                break
        return max(time, until)

    def _heading_for(self, target: str) -> float:
        if target == CAMERA:
            return 0.4 * self.role.track.heading if self.role.build.legs == 4 else 0.0
        offset = self._blocking.x(target) - self._blocking.x(self.key)
        return self._blocking.heading_toward(self.key, offset)

    def _walk(self, time: float, to: Point, cue: Cue, heading: float | None, where: Where) -> float:
        time = max(self._stand(self._get_up(time)), self._planted_until)
        self.watch(time, None)
        self._planted_until = self._blocking.walk(self.key, time, to, cue, heading, where)
        self._busy_until = max(self._busy_until, self._planted_until)
        return self._planted_until

    def _act(self, cue: Cue, essential: bool, where: Where) -> float:
        if essential:
            start = max(cue.start, self._planted_until, self.role.track.end)
            cue = replace(cue, start=start, seconds=seconds_of(cue, self.role.build.legs))
        act = Act(cue, essential, where)
        self.role.acts.append(act)
        self._busy_until = max(self._busy_until, act.end)
        self._planted_until = act.end if essential else self._planted_until
        return act.end

    def _sit(self, time: float, cue: Cue, where: Where) -> float:
        if self.seated:
            return time
        down = cue.move if cue.move.slug == "sit_down" else _on_same_seat("sit_down", cue.move)
        pose = cue.move if cue.move.slug == "sit" else _on_same_seat("sit", cue.move)
        end = self._act(replace(cue, move=down, start=time), True, where)
        (x, y), turn = self.role.track.mark, math.radians(self.role.track.heading)
        behind = _SEAT_BEHIND * self.role.build.leg_length
        seat = (x - behind * math.sin(turn), y + behind * math.cos(turn))
        self.role.sittings.append(Sitting(end, math.inf, pose, self._scene, seat))
        if seat_of(pose):
            self._blocking.seats.append(seat)
        return end

    def _stand(self, time: float, cue: Cue | None = None, where: Where = NOWHERE) -> float:
        if not self.seated:
            return time
        time = max(time, self._planted_until)
        rise = _on_same_seat("stand_up", self.role.sittings[-1].pose)
        self._unseat(time)
        return self._act(Cue(rise, time, speed=cue.speed if cue else 1.0), True, where)

    def _get_up(self, time: float) -> float:
        """Whoever was knocked down lies there until there is something else to do."""
        if not self._lying:
            return time
        self._lying, act = False, self.role.acts[-1]
        time = max(time, act.end)
        self.role.acts[-1] = replace(act, cue=replace(act.cue, seconds=time - act.cue.start))
        return time + _GLANCE

    def _unseat(self, time: float) -> None:
        if self.seated:
            self.role.sittings[-1] = replace(self.role.sittings[-1], end=time)


def _on_same_seat(slug: str, other: Move) -> Move:
    on = other.program.values.get("on", 0.0)
    return with_settings(library_move(slug), {"on": on}) if on else library_move(slug)
