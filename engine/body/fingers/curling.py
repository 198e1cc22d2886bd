"""Mixes a motion's hand poses into a turn for each finger bone."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...arrays import Floats
from ...language.channels import HAND_POSES
from ...playback.motion import Motion
from ..rig import Rig
from ..rotations import IDENTITY, from_matrix, inverse, multiply, norm, rotate
from .hand import Hand
from .poses import joint_turns

_RELAXED, _GRIP, _OPEN, _FIST = map(HAND_POSES.index, ("relaxed", "grip", "open", "fist"))


def finger_turns(motion: Motion, rig: Rig) -> Iterator[tuple[str, Floats]]:
    """Each bone with its own rotation, which has one row while the hand is still."""
    for hand in filter(rig.poses_fingers, rig.hands):
        poses = joint_turns(hand)
        halves = pose_weights(motion, hand) @ poses / 2
        if (curled := np.clip(motion[f"curled:{hand.part}"], 0, 1)).any() and not hand.holds:
            halves = halves * (1 - curled)[:, None] + _recorded(motion, hand, poses, curled) / 2
        angles = norm(halves)[..., None]
        turns = np.concatenate([np.cos(angles), np.sinc(angles / np.pi) * halves], axis=2)
        yield from zip(hand.bones, turns, strict=True)


def knuckles(motion: Motion, rig: Rig, hand: Hand) -> Floats:
    """The far end of each curled finger bone on the resting hand, as (times, points, 3)."""
    turns, points = dict(finger_turns(motion, rig)), []
    for digit in hand.digits:
        point, turn = digit.points[:1], IDENTITY
        for bone, span, own in zip(digit.bones, digit.spans, digit.axes, strict=True):
            axes = from_matrix(own)
            turn = multiply(turn, axes, turns[bone], inverse(axes))
            points.append(point := point + rotate(turn, span))
    return np.stack(np.broadcast_arrays(*points), axis=1)


def _recorded(motion: Motion, hand: Hand, poses: Floats, weight: Floats) -> Floats:
    """Each digit between open and a fist. The curls are already scaled by their weight."""
    spread = np.linspace(1, 4, len(hand.fingers)) if len(hand.fingers) > 1 else [2]
    numbers = [*map(round, spread), 0]
    curls = np.broadcast_arrays(weight, *(motion[f"curl{n}:{hand.part}"] for n in numbers))[1:]
    each = np.array(
        [it for it, digit in zip(curls, hand.digits, strict=False) for _ in digit.bones]
    )
    opened, fist = poses[:, None, _OPEN], poses[:, None, _FIST]
    return np.asarray(weight[:, None] * opened + each[..., None] * (fist - opened))


def pose_weights(motion: Motion, hand: Hand) -> Floats:
    """As (times, poses), adding up to 1. A hand that holds something does not let go."""
    if hand.holds:
        return np.eye(len(HAND_POSES))[[_GRIP]]
    given = np.broadcast_arrays(*(motion[f"{pose}:{hand.part}"] for pose in HAND_POSES))
    weights: Floats = np.clip(np.stack(given, axis=1), 0, 1)
    weights[:, _RELAXED] += np.maximum(1 - weights.sum(axis=1), 0)
    weights /= weights.sum(axis=1, keepdims=True)
    return weights if np.ptp(weights, axis=0).any() else weights[:1]
