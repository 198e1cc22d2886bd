"""What a game needs to know of a motion besides its poses: its way over the floor, and its hits."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Bools, Floats
from ..playback.motion import Motion
from .pose import PoseOptions, gone_of, pose_body, travel_of
from .rig import Rig

_LEAST_HIT = 0.25


@dataclass(frozen=True, eq=False)
class RootCourse:
    """In body space. Without root motion it stays on the spot, and still has a `distance`."""

    times: Floats
    holds: Bools
    travel: Floats
    heading: Floats  # radians
    sway: Floats | None  # the root's shift that is no travel, where the keys may have been changed
    distance: float
    hits: tuple[float, ...]  # seconds

    def at(self, values: Floats, times: Floats) -> Floats:
        """One of its arrays at other times, as keys would give it."""
        values = np.broadcast_to(values, (len(self.times), *values.shape[1:]))
        before = np.maximum(np.searchsorted(self.times, times + 1e-6) - 1, 0)
        after = np.where(self.holds[before], before, np.minimum(before + 1, len(self.times) - 1))
        share = (times - self.times[before]) / np.maximum(
            self.times[after] - self.times[before], 1e-9
        )
        return np.asarray(values[before] + ((values[after] - values[before]).T * share).T)


ON_THE_SPOT = RootCourse(np.zeros(1), np.ones(1, bool), np.zeros((1, 3)), np.zeros(1), None, 0, ())


def course_of(motion: Motion, rig: Rig, options: PoseOptions, edited: bool) -> RootCourse:
    travel = travel_of(motion, rig, options)
    gone = gone_of(motion, rig, options)
    distance = float(np.linalg.norm(np.diff(travel + gone, axis=0), axis=1).sum())
    turned = motion["twist:root"] + motion["bearing"]
    heading = np.radians(motion["facing"] * (options.facing == "stage") + turned)
    in_place = replace(options, root_motion=False)
    sway = pose_body(motion, rig, in_place).root.location - gone if edited else None
    hit = np.pad(np.broadcast_to(motion["hit"], len(motion.times)), 1)
    peaks = (hit[1:-1] > np.maximum(hit[:-2], _LEAST_HIT)) & (hit[1:-1] >= hit[2:])
    hits, moves = tuple(motion.times[peaks].tolist()), options.root_motion
    return RootCourse(
        motion.times, motion.holds, travel * moves + gone, heading * moves, sway, distance, hits
    )
