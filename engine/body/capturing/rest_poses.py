"""A rest pose for a bare skeleton, whose file may give none that a body could stand in."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ...arrays import Floats
from ..skeleton import Skeleton

Moves = Mapping[str, Floats]  # as in a Performance


def heads_of(skeleton: Skeleton, moves: Moves) -> Floats:
    """(frames, bones, 3)"""
    return np.stack([moves[it.name][:, :3] @ it.rest[:, 3] for it in skeleton.bones], axis=1)


def resting_at(skeleton: Skeleton, moves: Moves, frame: int) -> tuple[Skeleton, Moves]:
    return _resting_in(skeleton, moves, {name: it[frame] for name, it in moves.items()})


def _resting_in(skeleton: Skeleton, moves: Moves, pose: Moves) -> tuple[Skeleton, Moves]:
    bones = tuple(replace(it, rest=pose[it.name] @ it.rest) for it in skeleton.bones)
    again = {name: it @ np.linalg.pinv(pose[name]) for name, it in moves.items()}
    return replace(skeleton, bones=bones), again


def is_a_rest_pose(skeleton: Skeleton) -> bool:
    return True


def rebuilt_rest(skeleton: Skeleton, moves: Moves, frames: slice) -> tuple[Skeleton, Moves] | None:
    return None
