"""A walk's way round whoever stands, and round or after whoever is walking too."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...playback.mix import Cue
from ...problems import Where
from ...timeline.course import Way, way_along
from ...timeline.recipes import Point
from ...timeline.role import Role
from .floor import Disc, route

_PASSING_ROOM = 0.06
_WAITS = (0.0, 0.4, 0.8, 1.4, 2.2)


@dataclass(frozen=True)
class Errand:
    to: Point
    gait: Cue
    where: Where
    first: tuple[Point, ...] = ()  # as the way out of a door is fixed
    last: tuple[Point, ...] = ()


def clear_way(
    role: Role, others: Sequence[Role], time: float, errand: Errand, fixed: list[Disc], back: float
) -> tuple[float, Way]:
    """When to set off, and the way. It stays in front of `back` if it can."""
    walkers = [other for other in others if other.course.end > time]
    standing = fixed + [_disc(role, other) for other in others if other not in walkers]
    *before, start = (role.course.mark, *errand.first)
    end, *after = (*errand.last, errand.to)

    def way_round(discs: list[Disc]) -> Way:
        corners = [*before, *route(start, end, discs, back).tolist(), *after]
        return way_along(np.array(corners), errand.gait, role.build, errand.where)

    done = max((other.course.end for other in walkers), default=time)
    for sets_off in (time + wait for wait in _WAITS if time + wait < done):
        discs = list(standing)
        for _ in range(3):
            way = way_round(discs)
            if (bump := _bump(role, sets_off, way, walkers)) is None:
                return sets_off, way
            discs.append(bump)
    return done, way_round(standing + [_disc(role, other) for other in walkers if other.here])


def _bump(role: Role, start: float, way: Way, walkers: Sequence[Role]) -> Disc | None:
    """Where this way comes too close to another walker, also after it has ended."""
    times = start + way.times
    for other in walkers:
        until = min(max(other.course.end, times[-1]), other.stays[-1].end)
        moments = np.linspace(start, max(until, start), 120)
        theirs = other.course.at(moments)[:, :2]
        ours = np.stack([np.interp(moments, times, axis) for axis in way.points.T], axis=1)
        apart, room = np.hypot(*(theirs - ours).T), _disc(role, other).radius
        if until > start and apart.min() < min(room - _PASSING_ROOM, 0.98 * apart[0]):
            x, y = theirs[apart.argmin()]
            return Disc((float(x), float(y)), 1.1 * room)
    return None


def _disc(role: Role, other: Role) -> Disc:
    return Disc(other.course.mark, role.build.radius + other.build.radius + _PASSING_ROOM)
