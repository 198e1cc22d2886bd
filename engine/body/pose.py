"""Motion to Pose: the one place where a move's channels become a body's joints."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..arrays import Floats
from ..playback.motion import Motion
from .arms import pass_in_front
from .floor import bellies_and_elbows_sink, keep_above_floor, on_haunches
from .kinematics import Pose, Root, forward_kinematics, turned
from .legs import place_feet
from .rig import Rig
from .rotations import X, Y, Z, multiply, rotate, vectors
from .springs import with_springs

_LIFTS = 3  # an elbow rises by only part of what the body does


@dataclass(frozen=True)
class PoseOptions:
    facing: Literal["stage", "keep"] = "stage"
    feet: Literal["planted", "raw"] = "planted"
    root_motion: bool = False  # a gait travels, in place of stepping on the spot
    springs: bool = False


def pose_body(motion: Motion, rig: Rig, options: PoseOptions) -> Pose:
    fitted = options.feet == "planted"
    unit = np.array([rig.leg_length]) if fitted and rig.hind_legs else motion["leg"] * rig.height
    if options.springs:
        motion = with_springs(motion, rig)
    if fitted:
        motion = on_haunches(motion, rig)
    pose = _posed(motion, rig, unit, fitted)
    for _ in range(_LIFTS if fitted else 0):
        depth = bellies_and_elbows_sink(pose, motion)
        if not depth.any():
            break
        motion = motion.plus({"down": -depth / unit})
        pose = _posed(motion, rig, unit, fitted)

    facing = turned(Z, motion["facing"] * (options.facing == "stage"))
    location = rotate(facing, pose.root.location)
    if options.root_motion:
        location = location + _path(motion["travel"] * unit, rotate(facing, -Y))
    pose.root = Root(location, multiply(facing, pose.root.rotation), pose.root.scale)
    return pose


def _posed(motion: Motion, rig: Rig, unit: Floats, fitted: bool) -> Pose:
    pose = forward_kinematics(motion, rig, _root(motion, unit, rig.can_squash), unit)
    place_feet(pose, motion, unit, retarget=fitted)
    if fitted:
        pass_in_front(pose)
        keep_above_floor(pose)
    return pose


def _root(motion: Motion, unit: Floats, squashes: bool) -> Root:
    location = vectors(motion["left"], -motion["forward"], -motion["down"]) * unit[:, None]
    lean = multiply(turned(Y, motion["roll:root"]), turned(-X, motion["pitch:root"]))
    rotation = multiply(lean, turned(Z, motion["twist:root"]))
    scale = vectors(motion["sx"], motion["sx"], motion["sy"]) if squashes else np.ones((1, 3))
    return Root(location, rotation, scale)


def _path(distance: Floats, heading: Floats) -> Floats:
    return np.cumsum(np.diff(distance, prepend=0.0)[:, None] * heading, axis=0)
