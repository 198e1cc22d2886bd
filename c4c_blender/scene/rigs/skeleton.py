"""An armature as the engine's skeleton."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from bpy.types import Object

from ...engine.arrays import Floats
from ...engine.body.skeleton import Bone, Skeleton
from ..bulk import read_all
from ..typed import bones_of, pose_bones_of
from .controls import Wiring
from .skin import Skin, world_matrix

_MECHANISM_PREFIXES = ("MCH-", "ORG-", "VIS_")
_NO_SKIN: Floats = np.zeros((0, 3))


def skeleton_of(armature: Object, wiring: Wiring, skin: Skin) -> Skeleton:
    bones = bones_of(armature)
    rests = read_all(bones, "matrix_local", 4, 4).transpose(0, 2, 1).astype(float)
    modes = {each.name: each.rotation_mode for each in pose_bones_of(armature)}
    has_controls = any(map(wiring.replaced, wiring.followed))
    read = {}
    for bone, rest in zip(bones, rests, strict=True):
        name = bone.name
        followed = name in wiring.followed
        read[name] = Bone(
            name,
            wiring.parents[name],
            rest,
            bone.length,
            modes[name],
            connected=bone.use_connect and bone.parent is not None,
            skin=skin.points.get(name, _NO_SKIN),
            neighbours=skin.neighbours.get(name, frozenset()),
            blends=skin.blends.get(name, {}),
            deforms=bone.use_deform,
            mechanism=has_controls
            and (wiring.replaced(name) or name.startswith(_MECHANISM_PREFIXES)),
            inherits_rotation=followed or bone.use_inherit_rotation,
            inherits_scale=followed or bone.inherit_scale == "FULL",
            local_location=bone.use_local_location,
        )
    return Skeleton(tuple(read[name] for name in _parents_first(wiring)), world_matrix(armature))


def _parents_first(wiring: Wiring) -> Iterator[str]:
    children = defaultdict(list)
    for name, parent in wiring.parents.items():
        children[parent].append(name)
    waiting = children[None][::-1]
    while waiting:
        name = waiting.pop()
        yield name
        waiting += children[name][::-1]
