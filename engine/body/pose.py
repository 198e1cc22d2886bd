"""Motion to Pose: the one place where a move's channels become a body's joints."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from ..arrays import Floats
from ..playback.motion import Motion
from .arms import stub_swings
from .clearing import clear_arms
from .fingers.palms import show_palms
from .floor import keep_above_floor, lowered_floor
from .kinematics import Pose, Root, forward_kinematics, turned
from .legs import place_feet
from .lying import rest_on_floor, toppled
from .rearing import rearing_swings, with_paws_free
from .reenacting import is_recorded, overturned, recorded_swings, with_wings_open
from .rig import Rig
from .roles import spread_over_roles
from .rotations import X, Y, Z, multiply, rotate, vectors
from .sitting import sat_as_an_animal
from .spine import centre_long_body, spine_bends
from .springs import with_springs
from .squash import squash_by_parts
from .touching import place_hands, touches
from .wings import tuck_wings, wing_swings


@dataclass(frozen=True)
class PoseOptions:
    facing: Literal["stage", "keep"] = "stage"
    feet: Literal["planted", "raw"] = "planted"
    root_motion: bool = False  # a gait travels, in place of stepping on the spot
    springs: bool = False
    # Signatures in files are made from the `repr`, so this joins them only when it is off.
    squash: bool = field(default=True, repr=False)


def pose_body(motion: Motion, rig: Rig, options: PoseOptions) -> Pose:
    fitted = options.feet == "planted"
    unit = _unit(motion, rig, options)
    if not options.squash:
        motion = motion.plus({name: 1 - motion[name] for name in ("sx", "sy")})
    if options.springs:
        motion = with_springs(motion, rig)
    if fitted:
        motion = sat_as_an_animal(motion, rig)
    motion = with_paws_free(spread_over_roles(motion, rig), rig)
    root = _root(motion, unit, rig.can_squash)
    swings = wing_swings(motion, rig) | stub_swings(motion, rig) | rearing_swings(motion, rig)
    if is_recorded(motion):
        motion, swings = with_wings_open(motion), recorded_swings(motion, rig, swings)
    pose = forward_kinematics(motion, rig, root, unit, swings, spine_bends(motion, rig))
    pose.floor, pose.toppled = lowered_floor(motion, rig), toppled(motion, rig)
    pose.soft = 1 - np.clip(motion["recorded:hips"], 0, 1)
    if is_recorded(motion) and rig.legs and not rig.is_humanlike:
        pose.toppled = np.maximum(pose.toppled, overturned(pose, motion))
    if rig.is_long:
        centre_long_body(pose)
    tuck_wings(pose, motion)
    squash_by_parts(pose, motion)
    place_feet(pose, motion, unit, retarget=fitted)
    facing = _facing(motion, options)
    rest_on_floor(pose, motion)
    if not touches(motion):
        show_palms(pose, motion, facing)
    if fitted:
        keep_above_floor(pose, motion)
    if touches(motion):  # last, since a hand that is on the face must not be pushed off it
        place_hands(pose, motion)
        show_palms(pose, motion, facing)
    if fitted:
        clear_arms(pose, motion)

    location = rotate(facing, pose.root.location)
    if options.root_motion:
        location = location + travel_of(motion, rig, options)
    if "gone:left" in motion.channels:
        location = location + gone_of(motion, rig, options)
    pose.root = Root(location, multiply(facing, pose.root.rotation), pose.root.scale)
    return pose


def _root(motion: Motion, unit: Floats, squashes: bool) -> Root:
    location = vectors(motion["left"], -motion["forward"], -motion["down"]) * unit[:, None]
    lean = multiply(turned(Y, motion["roll:root"]), turned(-X, motion["pitch:root"]))
    rotation = multiply(lean, turned(Z, motion["twist:root"]))
    scale = vectors(motion["sx"], motion["sx"], motion["sy"]) if squashes else np.ones((1, 3))
    return Root(location, rotation, scale)


def travel_of(motion: Motion, rig: Rig, options: PoseOptions) -> Floats:
    """Where root motion takes the body."""
    steps = np.diff(motion["travel"] * _unit(motion, rig, options), prepend=0.0)
    way = vectors(motion["course:left"], motion["course:back"] - 1, 0.0)
    return np.cumsum(steps[:, None] * rotate(_facing(motion, options), way), axis=0)


def gone_of(motion: Motion, rig: Rig, options: PoseOptions) -> Floats:
    """Where recordings take the body, with or without root motion."""
    way = vectors(motion["gone:left"], -motion["gone:forward"], 0.0)
    # A later move's view turns the body where it is, and does not swing it round the start.
    start = turned(Z, motion["facing"][:1] * (options.facing == "stage"))
    return np.asarray(rotate(start, way) * _unit(motion, rig, options)[:, None])


def _unit(motion: Motion, rig: Rig, options: PoseOptions) -> Floats:
    sized = (options.feet == "planted" and rig.hind_legs) or rig.is_long
    return np.array([rig.leg_length]) if sized else motion["leg"] * rig.height


def _facing(motion: Motion, options: PoseOptions) -> Floats:
    return turned(Z, motion["facing"] * (options.facing == "stage") + motion["bearing"])
