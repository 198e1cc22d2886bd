"""How far one move's limbs and trunk point from another's, as a rig really plays the two."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..body.kinematics import Pose
from ..body.pose import PoseOptions, pose_body
from ..body.rig import Rig
from ..body.rotations import cross, dot, norm
from ..language.program import Move
from ..playback.mix import Cue, perform

_RATE = 30


@dataclass(frozen=True)
class Closeness:
    """In degrees, over every frame of each upper and lower limb and of the trunk."""

    mean: float
    median: float
    p95: float


def posed(move: Move, rig: Rig, rate: float = _RATE) -> tuple[Floats, Pose]:
    motion = perform([Cue(move)], rate, rig.legs)
    return motion.times, pose_body(motion, rig, PoseOptions(facing="keep"))


def directions_of(move: Move, rig: Rig, seconds: float) -> Floats:
    """As (parts, frames, 3), for that long from its start."""
    times, pose = posed(move, rig)
    hips = [pose.joint(it[0]) for it in rig.hind_legs] or [pose.joint("hips")]
    spans = [pose.joint("head") - np.mean(hips, axis=0)]
    for upper, lower, end in rig.limbs.values():
        spans += [pose.joint(lower) - pose.joint(upper), pose.joint(end) - pose.joint(lower)]
    frames = np.arange(0, seconds, 1 / _RATE)
    return np.array([resampled(it, times, frames) for it in spans])


def resampled(values: Floats, times: Floats, wanted: Floats) -> Floats:
    columns = np.broadcast_to(values, (len(times), values.shape[1])).T
    return np.column_stack([np.interp(wanted, times, it) for it in columns])


def closeness(wanted: Floats, played: Floats) -> Closeness:
    wanted, played = wanted.reshape(-1, 3), played.reshape(-1, 3)
    angles = np.degrees(np.arctan2(norm(cross(wanted, played)), dot(wanted, played)))
    median, p95 = np.percentile(angles, [50, 95]).tolist()
    return Closeness(float(angles.mean()), median, p95)
