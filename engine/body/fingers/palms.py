"""Turns forearms and hands about their length, so that the palms face the viewer."""

from __future__ import annotations

import numpy as np

from ...arrays import Floats
from ...language.curves import smoothstep
from ...playback.motion import Motion
from ..kinematics import Pose, turned
from ..links import outward_of
from ..rotations import (
    X,
    Y,
    Z,
    about,
    angle_about,
    cross,
    inverse,
    multiply,
    norm,
    rotate,
    unit,
)
from .hand import Hand

# How far a palm can turn from facing the thigh, forward and back. Between the two it unwinds.
_MOST_FORWARD, _MOST_BACK = np.radians([108, 185])
_END_ON = 0.45  # the sine of the angle to the viewer below which no turn would show the palm
_FOREARM_SHARE = 0.55  # so that neither the elbow's skin nor the wrist's is wrung


def show_palms(pose: Pose, motion: Motion, facing: Floats) -> None:
    """`facing` is the turn that the whole body is yet to get."""
    for hand in pose.rig.hands:
        weight = np.clip(motion[f"palm:{hand.part}"], 0, 1)
        if weight.any() and not hand.holds:
            whole = multiply(turned(Z, motion["heading"]), facing, pose.root.rotation)
            _show(pose, hand, rotate(inverse(whole), -Y), weight)


def _show(pose: Pose, hand: Hand, viewer: Floats, weight: Floats) -> None:
    *forearm, last = hand.links
    link, side = pose.rig.links[last], outward_of(hand.part)
    rest = hand.along if last == hand.part else unit(pose.rig.links[hand.part].joint - link.joint)
    axis = rotate(pose.turn(last), rest)
    # Measured from a palm that faces the thigh, so that every rig turns the same way round.
    inward = rotate(pose.frames[last], -side * X)
    back = side * angle_about(axis, inward, viewer)
    back = (back + _MOST_FORWARD) % (2 * np.pi) - _MOST_FORWARD
    beyond = smoothstep((back - _MOST_BACK) / (2 * np.pi - _MOST_FORWARD - _MOST_BACK))
    own = angle_about(rotate(link.neutral, rest), rotate(link.neutral, hand.palm), -side * X)
    angle = own + side * (back - 2 * np.pi * beyond)
    angle = angle * weight * smoothstep(norm(cross(axis, viewer)) / _END_ON)
    pose.frames[last] = multiply(about(axis, angle), pose.frames[last])
    for name in forearm:
        length = unit(pose.places[last] - pose.places[name])
        pose.frames[name] = multiply(about(length, _FOREARM_SHARE * angle), pose.frames[name])
