"""Where an actor stands and which way it faces over time, through walks and turns."""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats
from ..language.curves import smoothstep
from ..playback.mix import Cue
from ..problems import NOWHERE, Where, refuse
from .figure import Figure
from .gaits import measure_gait, pace
from .recipes import Point

INSTANT = 1e-6
SMALLEST_TURN = 8.0  # degrees
_EASY_LEG = 0.55  # metres: a leg this long crosses the stage briskly at the gait's own pace
_BEFORE_ALL = -1e9
_SMALL_STEP = 0.75  # leg lengths
_HOP, _SLIDE = 0.45, 0.2  # a hop's height for each metre; and how far a body shifts with none


@dataclass(frozen=True)
class Build:
    """The size of a body, as far as staging needs it."""

    legs: int
    height: float
    leg_length: float
    radius: float  # of the floor that it needs, whichever way it faces
    figure: Figure = field(repr=False, compare=False)

    @property
    def cadence(self) -> float:
        """Short legs take quicker steps, so that nobody keeps the scene waiting."""
        return min(max(float((_EASY_LEG / self.leg_length) ** 0.65), 1.0), 1.8)


@dataclass(frozen=True)
class Steps:
    """A time in which the feet carry the body: a walk, or a turn on the spot."""

    start: float
    end: float
    turn: float = 0.0  # degrees, for a turn on the spot
    rounds: int = 0  # how often each foot is lifted in that turn


@dataclass(frozen=True, eq=False)
class Way:
    """A walk as points (N, 2) and headings, at times from 0."""

    corners: Floats
    times: Floats
    points: Floats
    headings: Floats


def way_along(corners: Floats, gait: Cue, build: Build, where: Where = NOWHERE) -> Way:
    measured = measure_gait(gait.move, build.legs)
    if measured is None:
        fix = "use walk, run, sneak or a looping move that sets `speed`"
        raise refuse("not-a-gait", f"{gait.move.name} does not travel", fix, where)
    marks = np.append(0.0, np.cumsum(np.hypot(*np.diff(corners, axis=0).T)))
    times, shares = pace(measured, marks[-1] / build.leg_length, gait.speed * build.cadence)

    def points(ahead: float) -> Floats:
        at = shares * marks[-1] + ahead
        return np.stack([np.interp(at, marks, corners[:, axis]) for axis in (0, 1)], axis=1)

    across, back = (points(0.15) - points(-0.15)).T
    headings = np.degrees(np.unwrap(np.arctan2(across, -back))) - measured.course
    return Way(corners, times, points(0.0), headings - 360 * round(headings[0] / 360.001))


class Course:
    """It grows at its end, and whatever begins before that end cuts the rest off."""

    def __init__(self, build: Build) -> None:
        self._build = build
        self._times = [_BEFORE_ALL]
        self._rows = [(0.0, 0.0, 0.0)]
        self._rises = [(_BEFORE_ALL, 0.0)]  # times and heights
        self.is_careful = False  # as one is who holds something
        self.jumps: list[float] = []
        self.steps: list[Steps] = []

    @property
    def end(self) -> float:
        return self._times[-1]

    @property
    def mark(self) -> Point:
        """Where the actor stands once all that is planned so far is done."""
        return self._rows[-1][:2]

    @property
    def heading(self) -> float:
        return self._rows[-1][2]

    def at(self, times: Floats) -> Floats:
        """The x, y and heading (N, 3) for sorted times."""
        first = max(bisect_left(self._times, times[0]) - 1, 0)
        span = slice(first, bisect_right(self._times, times[-1]) + 1)
        columns = np.array(self._rows[span]).T
        return np.stack([np.interp(times, self._times[span], each) for each in columns], axis=1)

    @property
    def height(self) -> float:
        return self._rises[-1][1]

    def heights(self, times: Floats) -> Floats:
        """How far furniture holds the body above the floor, for sorted times."""
        first = max(bisect_left(self._rises, (times[0],)) - 1, 0)
        near = self._rises[first : bisect_right(self._rises, (times[-1], math.inf)) + 1]
        return np.asarray(np.interp(times, *np.array(near).T))

    def perch(self, time: float, seconds: float, to: Point, height: float, heading: float) -> None:
        """With no `seconds`, it is there at once."""
        if not seconds:
            self.jump(time, to, heading, height)
            return
        shares = np.linspace(0, 1, 17)
        eased, times = smoothstep(shares), time + shares * seconds
        before, far = self.height, math.dist(self.mark, to)
        rise = abs(max(height, 0.0) - max(before, 0.0))
        hop = min(_HOP * (rise + max(far - _SLIDE, 0.0)), 0.3) * 4 * shares * (1 - shares)
        points = self.mark + eased[:, None] * np.subtract(to, self.mark)
        self._extend(times, points, self.heading + (heading - self.heading) * eased)
        self._rise(times, np.asarray(before + (height - before) * eased + hop, float))

    def _rise(self, times: Floats, heights: Floats) -> None:
        times = np.maximum(times, self._rises[-1][0])
        self._rises += zip(times.tolist(), heights.tolist(), strict=True)

    def next_jump(self, time: float) -> float:
        index = bisect_right(self.jumps, time)
        return self.jumps[index] if index < len(self.jumps) else math.inf

    def stop_at(self, time: float) -> None:
        if self.end > time + INSTANT:
            ((x, y, heading),) = self.at(np.array([time])).tolist()
            kept = bisect_left(self._times, time)
            self._times[kept:], self._rows[kept:] = [time], [(x, y, heading)]
            self.steps = [replace(s, end=min(s.end, time)) for s in self.steps if s.start < time]

    def jump(self, time: float, point: Point, heading: float, height: float = 0.0) -> None:
        if not self.jumps and not self.steps:  # it has stood there all along
            self._rows[0] = (*point, heading)
        time = max(time - INSTANT, self.end)
        self.jumps.append(time)
        self._times += [time, time + INSTANT / 100]
        self._rows += [self._rows[-1], (*point, heading)]
        if height != self.height:
            self._rise(np.array(self._times[-2:]), np.array([self.height, height]))

    def turn(self, time: float, heading: float, to: Point | None = None) -> float:
        """Turns in small steps, on the spot or on the way `to` one nearby. Gives the end time."""
        turn, way = heading - self.heading, np.subtract(to or self.mark, self.mark)
        if abs(turn) < SMALLEST_TURN and not way.any():
            return time
        strides = float(np.hypot(*way)) / (_SMALL_STEP * self._build.leg_length)
        most = 45 if self._build.legs >= 4 else 60 if self.is_careful else 100
        rounds = math.ceil(max(abs(turn) / most, strides))
        end = time + 0.2 + (0.3 if self.is_careful else 0.24) * rounds
        shares = np.linspace(0, 1, 13)
        eased = smoothstep(shares)
        points, headings = self.mark + eased[:, None] * way, self.heading + turn * eased
        self._extend(time + shares * (end - time), points, headings)
        self.steps.append(Steps(time, end, turn, rounds))
        return end

    def roam(self, times: Floats, places: NDArray[np.complex128], turns: Floats) -> None:
        """Follows a way that is given from where it stands, and as if it faced the camera."""
        places = complex(*self.mark) + places * np.exp(1j * math.radians(self.heading))
        self._extend(times, np.column_stack([places.real, places.imag]), self.heading + turns)
        if rounds := round(self.heading / 360):  # or its next turn would unwind them all
            self.jump(self.end + 2 * INSTANT, self.mark, self.heading - 360 * rounds)

    def heading_to_set_off(self, way: Way) -> float:
        """Turning while walking looks natural up to a point; the rest is done on the spot."""
        return self._within_reach(float(self._unwound(way)[0]), self.heading)

    def walk(self, time: float, way: Way, heading: float | None) -> Steps:
        """Sets off at once, and ends as near to `heading` as a walk can."""
        times, headings = time + way.times, self._unwound(way)
        last = headings[-1] if heading is None else self._within_reach(headings[-1], heading)
        blend = min(0.5, way.times[-1] / 2)
        headings += (self.heading - headings) * (1 - smoothstep(way.times / blend))
        headings += (last - headings) * (1 - smoothstep((times[-1] - times) / blend))
        self._extend(times, way.points, headings)
        if self.height:
            self._rise(np.array([time, time + blend]), np.array([self.height, 0.0]))
        self.steps.append(Steps(time, float(times[-1])))
        return self.steps[-1]

    def _unwound(self, way: Way) -> Floats:
        """An actor turns by way of the camera, unless that is nearly a whole circle."""
        apart = self.heading - float(way.headings[0])
        return way.headings + (360 * round(apart / 360) if abs(apart) > 270 else 0)

    def _within_reach(self, way: float, wanted: float) -> float:
        most = 45 if self._build.legs >= 4 or self.is_careful else 95
        return way + math.copysign(0.6 * most, wanted - way) if abs(wanted - way) > most else wanted

    def _extend(self, times: Floats, points: Floats, headings: Floats) -> None:
        self._times += np.maximum(times, self.end).tolist()
        self._rows += map(tuple, np.column_stack([points, headings]).tolist())
