"""Reads a flat picture's arms in depth, and on an arm that has no elbow."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats
from ..language.curves import smoothstep
from ..playback.motion import Motion
from .kinematics import Pose, swing_of
from .links import ARMS, Limb
from .rig import Rig
from .rotations import Y, Z, about, between, cross, dot, inverse, multiply, norm, rotate, unit
from .stance import LEVEL

# In lengths of the arm.
_FULLY_ACROSS, _BEHIND, _ABOVE_SHOULDER = 0.3, 0.2, 0.4
_SLIDE = 0.6  # of the way to the front; what still meets the body is pushed out later
_MOST_SWING, _MOST_FORWARD = np.radians([45, 80])


def stub_swings(motion: Motion, rig: Rig) -> dict[str, Floats]:
    """An arm of one bone points to where the hand of a bent one would be."""
    swings = {}
    for upper, lower, _ in ARMS if rig.legs < 4 else ():
        if upper in rig.links and lower not in rig.links:
            hand = rotate(swing_of(motion, lower), -Z) - 1.2 * Z
            swings[upper] = multiply(swing_of(motion, upper), between(-Z, hand))
    return swings


def pass_in_front(pose: Pose) -> None:
    """An arm that swings in across the body goes round its front."""
    if pose.rig.slope >= LEVEL:
        for arm in pose.rig.free_arms:
            _bring_forward(pose, arm)


def _bring_forward(pose: Pose, arm: Limb) -> None:
    rig, (upper, lower, hand) = pose.rig, arm
    chest = pose.frames[rig.links[upper].parent or upper]
    shoulder, hanging = rig.standing[upper], rig.standing[hand] - rig.standing[upper]
    length = norm(hanging)
    span = pose.places[hand] - pose.places[upper]
    x, y, z = rotate(inverse(chest), span).T
    across = smoothstep(np.sign(shoulder[0]) * (hanging[0] - x) / (_FULLY_ACROSS * length))
    weight = across * smoothstep(1 - y / (_BEHIND * length))
    weight *= smoothstep(1 - z / (_ABOVE_SHOULDER * length))
    trunk = ("hips", "torso") if rig.legs else ("hips", "torso", "head")
    front = min(link.skin[:, 1].min() for link in rig.links.values() if link.part in trunk)
    gap = weight * np.maximum(shoulder[1] + y - front, 0)
    if gap.max() < 1e-6 * length:
        return
    forward = rotate(chest, -Y)
    if not rig.legs:  # a ball of a body is too deep for a swing, so its arm slides round
        for part in arm:
            pose.places[part] = pose.places[part] + forward * _SLIDE * gap[:, None]
        return
    # It swings straight toward the viewer, which keeps the upper arm's angle in the picture.
    above = unit(pose.places[lower] - pose.places[upper])
    room = np.maximum(_MOST_FORWARD - np.arcsin(np.clip(dot(above, forward), -1, 1)), 0.0)
    swing = np.arcsin(np.minimum(gap / length, np.sin(_MOST_SWING)))
    pose.swing(upper, about(unit(cross(above, forward)), np.minimum(swing, room)))
