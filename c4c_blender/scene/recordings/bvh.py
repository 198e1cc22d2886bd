"""A BVH file as a capture. Blender reads its joints; its frames need no keys, so they skip them."""

from __future__ import annotations

from contextlib import redirect_stdout
from dataclasses import replace
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Protocol

import numpy as np

from ...engine.arrays import Floats
from ...engine.body.capturing.captures import Capture
from ...engine.body.matching.names import role_of
from ...engine.body.rotations import X, Y, about, between, multiply, norm, to_matrices
from ...engine.body.skeleton import Bone, Skeleton
from ...engine.files.bvh import parse_bvh
from ...engine.files.decoding import decode, read_limited
from ...engine.limits import MAX_RECORDING_BYTES
from ...engine.problems import Problem

if TYPE_CHECKING:
    from mathutils import Vector

_Z_UP = to_matrices(about(X, np.array([np.pi / 2])))[0]


class _Joint(Protocol):
    """As Blender's importer has it."""

    name: str
    parent: _Joint | None
    children: list[_Joint]
    rest_head_world: Vector
    rest_head_local: Vector
    rest_tail_world: Vector
    channels: list[int]  # the columns of its place and its turns, in the order X, Y, Z; or -1
    rot_order: tuple[int, ...]


def read_bvh(path: Path) -> Capture:
    warnings: list[Problem] = []
    data = read_limited(path, MAX_RECORDING_BYTES)
    text = parse_bvh(decode(data, limit=MAX_RECORDING_BYTES), warnings.append)
    joints = _joints(text.hierarchy)
    body = _body_of(joints)
    # The unit is the file's own, and nothing depends on it but the matcher's smallest lengths.
    size = np.ptp([it.rest_head_world[:] for it in body], axis=0).max() or 1.0
    space = np.eye(4)
    space[:3, :3] = _Z_UP * 1.7 / size
    adds, poses, moves = _places_add(joints, text.rows), dict[str, Floats](), {}
    for joint in joints:
        local = _local(joint, text.rows, adds)
        pose = poses[joint.name] = (poses[joint.parent.name] if joint.parent else space) @ local
        rest = space.copy()
        rest[:3, 3] = space[:3, :3] @ joint.rest_head_world[:]
        moves[joint.name] = pose @ np.linalg.inv(rest)
    top, *bones = (_bone(it, space[:3, :3]) for it in body)
    skeleton = Skeleton((replace(top, parent=None), *bones))
    moves = {it.name: moves[it.name] for it in body}
    return Capture(skeleton, moves, text.rate, warnings=tuple(warnings))


def _body_of(joints: list[_Joint]) -> list[_Joint]:
    """Without a root on the floor, which may be any distance from the hips that it carries."""
    root, below = joints[0], joints[0].children
    is_apart = len(below) == 1 and len(below[0].children) > 1 and max(below[0].channels[:3]) >= 0
    return joints[1:] if is_apart and role_of(root.name) != "hips" else joints


def _joints(hierarchy: str) -> list[_Joint]:
    """Each after its parent."""
    import bpy  # noqa: F401  (it puts the importers on the path)
    from io_anim_bvh import import_bvh  # type: ignore[import-not-found]

    with TemporaryDirectory() as folder, redirect_stdout(StringIO()):  # it prints each short joint
        # It reads in the system's encoding, so other letters pass through it as escapes.
        (copy := Path(folder, "hierarchy.bvh")).write_bytes(
            hierarchy.replace("\\", "/").encode("ascii", "backslashreplace")
        )
        joints: list[_Joint] = list(import_bvh.read_bvh(None, str(copy))[0].values())
    for joint in joints:
        joint.name = joint.name.encode().decode("unicode_escape")
    return joints


def _places_add(joints: list[_Joint], rows: Floats) -> bool:
    """A joint's position channels replace its offset, but a few writers add them to it."""
    placed = [it for it in joints if it.parent and min(it.channels[:3]) >= 0]
    offsets = np.reshape([it.rest_head_local[:] for it in placed], (-1, 3))
    places = np.reshape([rows[len(rows) // 2, it.channels[:3]] for it in placed], (-1, 3))
    limbs = norm(offsets) > 0
    return bool(2 * (norm(places) < 0.2 * norm(offsets)).sum() > limbs.sum() > 2)


def _local(joint: _Joint, rows: Floats, adds: bool) -> Floats:
    local = np.tile(np.eye(4), (len(rows), 1, 1))
    angles = np.radians(rows[:, joint.channels[3:]])
    turns = (about(np.eye(3)[axis], angles[:, axis]) for axis in joint.rot_order)
    local[:, :3, :3] = to_matrices(multiply(*turns))
    local[:, :3, 3] = joint.rest_head_local[:]
    for axis, column in enumerate(joint.channels[:3]):
        if column >= 0:
            local[:, axis, 3] = rows[:, column] + local[:, axis, 3] * (adds and bool(joint.parent))
    return local


def _bone(joint: _Joint, space: Floats) -> Bone:
    head, tail = space @ joint.rest_head_world[:], space @ joint.rest_tail_world[:]
    # The importer gives a joint of no length a tail of 0.1, which is 10 cm in a file in metres.
    is_made_up = np.allclose((joint.rest_tail_world - joint.rest_head_world)[:], (0, 0.1, 0))
    rest = np.eye(4)
    rest[:3, :3], rest[:3, 3] = to_matrices(between(Y, tail - head))[0], head
    length = min(float(norm(tail - head)), 0.02 if is_made_up else np.inf)
    return Bone(joint.name, joint.parent.name if joint.parent else None, rest, length)
