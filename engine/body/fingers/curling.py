"""Mixes a motion's hand poses into a turn for each finger bone."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...arrays import Floats
from ...language.channels import HAND_POSES
from ...playback.motion import Motion
from ..rig import Rig
from ..rotations import norm
from .hand import Hand
from .poses import joint_turns

_RELAXED, _GRIP = HAND_POSES.index("relaxed"), HAND_POSES.index("grip")


def finger_turns(motion: Motion, rig: Rig) -> Iterator[tuple[str, Floats]]:
    """Each bone with its own rotation, which has one row while the hand is still."""
    for hand in filter(rig.poses_fingers, rig.hands):
        halves = pose_weights(motion, hand) @ joint_turns(hand) / 2
        angles = norm(halves)[..., None]
        turns = np.concatenate([np.cos(angles), np.sinc(angles / np.pi) * halves], axis=2)
        yield from zip(hand.bones, turns, strict=True)


def pose_weights(motion: Motion, hand: Hand) -> Floats:
    """As (times, poses), adding up to 1. A hand that holds something does not let go."""
    if hand.holds:
        return np.eye(len(HAND_POSES))[[_GRIP]]
    given = np.broadcast_arrays(*(motion[f"{pose}:{hand.part}"] for pose in HAND_POSES))
    weights: Floats = np.clip(np.stack(given, axis=1), 0, 1)
    weights[:, _RELAXED] += np.maximum(1 - weights.sum(axis=1), 0)
    weights /= weights.sum(axis=1, keepdims=True)
    return weights if np.ptp(weights, axis=0).any() else weights[:1]
