"""The one bone of a game file that carries floor travel and heading, and nothing else.

An engine takes all that it finds on that bone for root motion, or cancels it. So a crouch, a lean
and a squash, which Blender has on the root, go to the bones below it.
"""

from __future__ import annotations

import numpy as np

from ...engine.arrays import Floats
from ...engine.body import rotations
from ...engine.body.course import RootCourse
from ...engine.body.rig import Rig

_LEVEL = 1e-5  # of a matrix's entries


def floor_frame(rig: Rig) -> Floats:
    """From body space, on the floor of the rest pose, to the armature's."""
    return rig.raised(-rig.rise).to_armature


def root_moves(rig: Rig, course: RootCourse | None, times: Floats, keyed: Floats | None) -> Floats:
    """Matrices in the armature's space. `keyed` is how Blender moves the rig's root, if it has one.

    Keys of no known course, and what was edited into others, count as travel where they are level.
    """
    frame, moves = floor_frame(rig), np.tile(np.eye(4), (len(times), 1, 1))
    to_body = np.linalg.inv(frame)
    shown = None if keyed is None else (to_body @ keyed @ frame[:, 3])[:, :2]
    if course is not None:
        heading = rotations.about(rotations.Z, course.at(course.heading, times))
        moves[:, :3, :3] = rotations.to_matrices(heading)
        moves[:, :2, 3] = course.at(course.travel, times)[:, :2]
        if shown is not None and course.sway is not None:
            moves[:, :2, 3] = shown - course.at(course.sway, times)[:, :2]
    elif shown is not None:
        moves[:, :2, 3] = shown
    return np.asarray(frame @ moves @ to_body)


def along_the_floor(rig: Rig, world: Floats, home: Floats) -> Floats | None:
    """The armature object's own moves from `home`, if they are only travel and heading."""
    moves, frame = np.linalg.pinv(home) @ world, floor_frame(rig)
    seen = np.linalg.inv(frame) @ moves @ frame
    turns = seen[:, :3, :3]
    is_turn = np.abs(turns @ turns.transpose(0, 2, 1) - np.eye(3)).max() < _LEVEL
    rises = np.abs(seen[:, 2] - np.eye(4)[2]) / [1, 1, 1, rig.height]
    return moves if is_turn and rises.max() < _LEVEL else None
