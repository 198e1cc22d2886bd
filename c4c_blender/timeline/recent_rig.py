"""Dragging a slider re-bakes many times a second, and reading a big rig can be half of each."""

from __future__ import annotations

import time

import numpy as np
from bpy.types import Object

from ..engine.body.rig import Rig
from ..scene.rigs.reading import read_rig
from ..scene.typed import bones_of, custom_properties, pose_bones_of

_PAUSE = 0.5  # seconds; nobody edits a rig between two changes that come this close together
_read: dict[int, tuple[float, object, Rig]] = {}


def recent_rig(armature: Object) -> Rig:
    """The rig as it was read a moment ago, if its bones and their map are still the same."""
    bones, now = bones_of(armature), time.monotonic()
    rests = np.empty(16 * len(bones), np.float32)
    bones.foreach_get("matrix_local", rests)
    state = (
        (armature.mode, custom_properties(armature).get("c4c_bone_map")),
        tuple((bone.name, bone.rotation_mode) for bone in pose_bones_of(armature)),
        (rests.tobytes(), np.array(armature.matrix_world).tobytes()),
    )
    for stale in [uid for uid, (used, _, _) in _read.items() if now - used > _PAUSE]:
        del _read[stale]
    _, before, rig = _read.get(armature.session_uid, (0.0, None, None))
    if rig is None or before != state:
        rig = read_rig(armature)[0]
    _read[armature.session_uid] = time.monotonic(), state, rig
    return rig
