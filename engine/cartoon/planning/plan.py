"""A cartoon in time: who is where and doing what, what is heard, and what the camera is on.

Times are seconds from the start and places are metres. The camera looks along +Y, and a heading
is in degrees from facing it, positive toward the right of the picture.
"""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ...arrays import Floats
from ...language.program import Move
from ...playback.mix import Cue
from ...problems import NOWHERE, Problem, Where
from ...speech.timing import Speech
from ..model import ShotKind

Point = tuple[float, float]
INSTANT = 1e-6


@dataclass(frozen=True)
class Build:
    """The size of a body, as far as staging needs it."""

    legs: int
    height: float
    leg_length: float
    radius: float  # of the floor that it needs, whichever way it faces


class Track:
    """A character's x, y and heading over time. It only ever grows at its end."""

    def __init__(self) -> None:
        self._times = [-1.0]
        self._rows = [(0.0, 0.0, 0.0)]
        self.jumps: list[float] = []

    @property
    def end(self) -> float:
        return self._times[-1]

    @property
    def mark(self) -> Point:
        """Where the character stands once all that is planned so far is done."""
        return self._rows[-1][:2]

    @property
    def heading(self) -> float:
        return self._rows[-1][2]

    def jump(self, time: float, point: Point, heading: float) -> None:
        time = max(time - INSTANT, self.end)
        self.jumps.append(time)
        self._times += [time, time + INSTANT / 100]
        self._rows += [self._rows[-1], (*point, heading)]

    def next_jump(self, time: float) -> float:
        index = bisect_right(self.jumps, time)
        return self.jumps[index] if index < len(self.jumps) else math.inf

    def extend(self, times: Floats, points: Floats, headings: Floats) -> None:
        self._times += np.maximum(times, self.end).tolist()
        self._rows += [(x, y, h) for (x, y), h in zip(points, headings, strict=True)]

    def at(self, times: Floats) -> Floats:
        """(N, 3) for sorted times."""
        first = max(bisect_left(self._times, times[0]) - 1, 0)
        span = slice(first, bisect_right(self._times, times[-1]) + 1)
        columns = np.array(self._rows[span]).T
        return np.stack([np.interp(times, self._times[span], each) for each in columns], axis=1)


@dataclass(frozen=True)
class Steps:
    """A time in which the feet carry the body: a walk, or a turn on the spot."""

    start: float
    end: float
    turn: float = 0.0  # degrees, for a turn on the spot
    rounds: int = 0  # how often each foot is lifted in that turn


@dataclass(frozen=True)
class Act:
    cue: Cue  # its `seconds` is always set
    essential: bool = False  # a walk, or sitting down or up: other moves only layer over it
    where: Where = NOWHERE

    @property
    def end(self) -> float:
        return self.cue.start + (self.cue.seconds or 0.0)


@dataclass(frozen=True)
class Stay:
    """A time on stage."""

    start: float
    end: float


@dataclass(frozen=True)
class Sitting:
    """From the moment that a character is seated until it starts to rise."""

    start: float
    end: float
    pose: Move
    scene: int
    seat: Point


@dataclass
class Role:
    """All that one character does. Each list is in order of time."""

    build: Build
    track: Track = field(default_factory=Track)
    stays: list[Stay] = field(default_factory=list)
    acts: list[Act] = field(default_factory=list)
    steps: list[Steps] = field(default_factory=list)
    sittings: list[Sitting] = field(default_factory=list)
    lines: list[tuple[float, Speech]] = field(default_factory=list)
    looks: list[tuple[float, str]] = field(default_factory=list)
    watches: list[tuple[float, str | None]] = field(default_factory=list)


@dataclass(frozen=True)
class Shot:
    start: float
    end: float
    kind: ShotKind
    on: tuple[str, ...]  # empty in a wide shot
    scene: int
    asked: bool = False  # by a cut


@dataclass(frozen=True)
class Words:
    start: float
    end: float
    text: str


@dataclass(frozen=True)
class Playing:
    """A sound. With an `end` it is music, which repeats until then."""

    file: Path
    start: float
    volume: float = 1.0
    end: float | None = None


@dataclass(frozen=True)
class SceneSpan:
    start: float
    end: float
    name: str
    left: float  # the part of the stage that a wide shot holds
    right: float


@dataclass
class Plan:
    roles: dict[str, Role]
    seconds: float = 0.0
    title: Words | None = None
    scenes: list[SceneSpan] = field(default_factory=list)
    places: list[tuple[float, str]] = field(default_factory=list)
    shots: list[Shot] = field(default_factory=list)
    captions: list[Words] = field(default_factory=list)
    sounds: list[Playing] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)
