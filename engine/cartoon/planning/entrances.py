"""Coming on and going off: at the side of the picture, or by a door."""

from __future__ import annotations

import math
from collections.abc import Mapping

import numpy as np

from ...playback.mix import Cue
from ...timeline.recipes import GazeRecipe, MarkRecipe, Point, PointRecipe, WalkRecipe
from ..model import Enter, Exit, Spot, Swing
from .actors import SIDES, Actor
from .blocking import Blocking
from .bystanders import make_way
from .doors import SWING, Doors, doorway
from .floor import length_of
from .furniture import Piece

_IN_THE_WINGS = 0.4
_SHORTEST, _LONGEST = 1.0, 4.5  # seconds, for coming or going
_SLOWEST = 0.6  # metres a second
_MOST_CHANGE = 1.8  # to a gait's speed, to keep within those
_SHOWN_OF_THE_WAY = 0.5  # metres beyond where it ends
_OPENS_AT = 1.9  # metres from a door, for someone on the way out


class Entrances:
    def __init__(self, actors: Mapping[str, Actor], blocking: Blocking) -> None:
        self._actors, self._blocking, self.doors = actors, blocking, Doors()

    def enter(self, actor: Actor, block: Enter, time: float) -> float:
        blocking, role, key = self._blocking, actor.role, actor.key
        door = self._door(block, None)
        side = SIDES[block.side] if block.side else blocking.roomier_side(key)
        if not block.side and block.to.x is not None:
            side = -1 if block.to.x < 0.5 else 1
        side = blocking.side_of(door.at[0]) if door else side
        point = blocking.point_for(key, block.to, side)
        if door and block.to == Spot() and not blocking.here:  # into an empty room
            point = blocking.clear_spot(key, (door.at[0] - side * 0.6, 0.3))
        blocking.note(key, (point[0] + side * _SHOWN_OF_THE_WAY * (not door), point[1]))
        left_at = role.stays[-1].end if role.course.steps else -math.inf
        time = max(time, left_at + _IN_THE_WINGS)
        hidden = door and door.prop.door and door.prop.door.beyond
        start, via = blocking.wing(key, side, time, point[1], block.gait), []
        if door:
            way, time = doorway(door, role.build), self.doors.turn_at(door, time)
            self._clear(actor, way.porch, time)
            start = way.behind if hidden else (start[0], way.behind[1])
            via = [way.porch] if hidden else [way.behind, way.porch]
        marked, added = len(role.added), role.added
        blocking.put(key, time, start, from_side=side, heading=0.0 if hidden else None)
        cue = self._gait_for(key, block, math.dist(start, point))
        heading = blocking.resting_heading(key, point)
        ajar = self.doors.open_since(door) if door else None
        sets_off = time + 0.6 * SWING * bool(hidden and ajar is None)
        end = actor.walk(sets_off, point, cue, heading, block.where, first=via)
        # Whoever has to turn, or to wait for the way to clear, does so unseen.
        if isinstance(walk := added[-1][1], WalkRecipe):
            sets_off = seen = role.acts[-1].cue.start
            if hidden:  # behind a door that was opened for it, it has been waiting
                seen = (
                    sets_off - 0.6 * SWING if ajar is None else max(ajar, left_at + _IN_THE_WINGS)
                )
            ((x, y, heading),) = role.course.at(np.array([sets_off])).tolist()
            gazes = (each for each in added[marked:] if isinstance(each[1], GazeRecipe))
            mark = MarkRecipe(at=(x, y), heading=heading, appears=True)
            added[marked:] = [*gazes, (seen, mark), (sets_off, walk)]
            time = seen
        if door and ajar is None:
            opens, through = self._near(actor, door, time, end)
            self.doors.let_through(door, time if hidden else opens, through)
        return end

    def exit(self, actor: Actor, block: Exit, time: float) -> float:
        blocking, key = self._blocking, actor.key
        door = self._door(block, actor)
        side = SIDES[block.side] if block.side else blocking.roomier_side(key)
        time = actor.stand(time)
        if door is None:
            wing = blocking.wing(key, side, time, min(actor.role.course.mark[1], 0.3), block.gait)
            cue = self._gait_for(key, block, math.dist(actor.role.course.mark, wing))
            end = actor.walk(time, wing, cue, None, block.where)
            blocking.leave(key, end)
            return end
        way, hidden = doorway(door, actor.role.build), door.prop.door and door.prop.door.beyond
        wing = blocking.wing(key, blocking.side_of(door.at[0]), time, way.behind[1], block.gait)
        self._clear(actor, way.porch, time)
        to, last = (way.behind, [way.porch]) if hidden else (wing, [way.porch, way.behind])
        cue = self._gait_for(key, block, length_of(np.array([actor.role.course.mark, *last, to])))
        end = actor.walk(time, to, cue, None, block.where, last=last)
        opens, through = self._near(actor, door, time, end)
        self.doors.let_through(door, max(opens - SWING, time), through)
        self.doors.shut(door, through)
        end += SWING * bool(hidden)
        blocking.leave(key, end)
        return end

    def swing(self, actor: Actor, block: Swing, time: float) -> float:
        """From the far side, a door moves by itself."""
        door = self._blocking.things.piece(block.door, actor.role.course.mark)
        self._blocking.show(door)
        if actor.role.here:
            half = door.prop.size[0] / 2
            time = actor.stand(max(time, actor.free_at))
            spot = door.on_stage(half + 0.25, -0.35 - 0.6 * actor.role.build.radius)[:2]
            self._clear(actor, spot, time)
            time = actor.approach(time, spot, door.heading - 100.0)
            handle = door.on_stage(half - 0.25, -0.1, 0.9)
            time = actor.work(time, PointRecipe(at=handle, seconds=1.1)) - 0.6
        elif block.opens:
            return time  # it opens as the actor comes in
        (self.doors.open if block.opens else self.doors.shut)(door, time)
        return time + SWING + 0.2

    def _gait_for(self, key: str, block: Enter | Exit, far: float) -> Cue:
        """Quick enough to keep nobody waiting, and slow enough to be seen."""
        pace = (self._blocking.pace_of(key, block.gait) or _SLOWEST) * block.speed
        wanted = min(max(pace, _SLOWEST, far / _LONGEST), max(far, _SLOWEST) / _SHORTEST)
        change = min(max(wanted / pace, 1 / _MOST_CHANGE), _MOST_CHANGE)
        return Cue(block.gait, speed=block.speed * round(change, 2))

    def _door(self, block: Enter | Exit, leaving: Actor | None) -> Piece | None:
        """Indoors, whoever names no side uses the door."""
        things = self._blocking.things
        near = leaving.role.course.mark if leaving else (0.0, 0.0)
        doors = [each for each in things.furniture.pieces if each.prop.is_door]
        if block.through and things.is_furniture(block.through):
            doors = things.pieces(block.through)
        elif block.side or not things.furniture.place.indoors or _names_a_spot(block):
            return None
        door = min(doors, key=lambda each: each.distance(near), default=None)
        if door:
            self._blocking.show(door)
        return door

    def _clear(self, actor: Actor, spot: Point, time: float) -> None:
        if not self._blocking.has_room(actor.key, spot):
            span = spot[0] - actor.role.build.radius, spot[0] + actor.role.build.radius
            make_way(self._actors, self._blocking, span, [actor.key], time)

    def _near(self, actor: Actor, door: Piece, start: float, end: float) -> tuple[float, float]:
        """The first and the last moment of a walk at which the door must be open."""
        times = np.linspace(start, end, 60)
        apart = np.hypot(*(actor.role.course.at(times)[:, :2] - door.at).T)
        near = times[apart < max(_OPENS_AT, apart.min() + 0.01)]
        return float(near[0]), float(near[-1])


def _names_a_spot(block: Enter | Exit) -> bool:
    return isinstance(block, Enter) and block.to.x is not None
