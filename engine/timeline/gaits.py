"""Times a walk so that it covers its distance in whole steps, at close to the gait's own pace."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..arrays import Floats
from ..language.program import Move
from ..playback.mix import Cue, perform

GROUNDED = 0.004  # a foot lifted less than this, in leg lengths, is on the floor
_RATE = 120


@dataclass(frozen=True)
class Gait:
    cycle: float  # seconds
    speed: float  # leg lengths a second
    lands: float  # when a foot comes down, at or near the start
    course: float = 0.0  # degrees from straight ahead


@lru_cache(maxsize=256)
def measure_gait(move: Move, legs: int) -> Gait | None:
    """None for a move that does not travel."""
    motion = perform([Cue(move)], _RATE, legs)
    cycle = float(motion.times[-1])
    if not motion.loops or cycle <= 0 or motion["travel"][-1] <= 0.05 * cycle:
        return None
    course = np.degrees(np.arctan2(motion["course:left"][-1], 1 - motion["course:back"][-1]))
    down = motion["lift:foot.L"] < GROUNDED
    landings = np.flatnonzero(down[1:] & ~down[:-1])
    lands = float(motion.times[landings[0] + 1]) / cycle if len(landings) else 0.0
    speed = float(motion["travel"][-1]) / cycle
    return Gait(cycle, speed, ((lands + 0.1) % 0.5 - 0.1) * cycle, float(course))


def pace(gait: Gait, distance: float, speed: float) -> tuple[Floats, Floats]:
    """Times from 0 and the share of the way covered by each, for a distance in leg lengths.

    The body gathers speed over the first step and loses it over the last, so that a foot which
    starts or ends under it is never left further off than in a full stride.
    """
    step, ramp = gait.cycle / 2, 0.6 * gait.cycle
    ending = gait.lands + 0.06 * gait.cycle
    steps = max(round((distance / gait.speed + ramp - ending) / step + 0.15), 1)
    seconds = max(steps * step + ending, gait.cycle + ending % step)
    times = np.linspace(0, seconds, int(min(seconds / speed * 30, 20_000)) + 12)
    rates = np.minimum(np.minimum(times, seconds - times) / ramp, 1.0)
    covered = np.append(0.0, np.cumsum(rates[1:] + rates[:-1]))
    return times / speed, covered / covered[-1]
