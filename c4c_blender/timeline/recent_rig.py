"""Dragging a slider re-bakes many times a second, and reading a big rig can be half of each."""

from __future__ import annotations

import time
from typing import Any

import numpy as np

from ..engine.body.rig import Rig
from ..scene.rigs.reading import read_rig

_PAUSE = 0.5  # seconds; nobody edits a rig between two changes that come this close together
_last: dict[object, tuple[float, Rig]] = {}


def recent_rig(armature: Any) -> Rig:
    """The rig as it was read a moment ago, if its bones and their map are still the same."""
    bones, stamp = armature.data.bones, time.monotonic()
    rests = np.empty(16 * len(bones), np.float32)
    bones.foreach_get("matrix_local", rests)
    key = (
        (armature.session_uid, armature.mode, armature.get("c4c_bone_map")),
        tuple((bone.name, bone.rotation_mode) for bone in armature.pose.bones),
        (rests.tobytes(), np.array(armature.matrix_world).tobytes()),
    )
    used, rig = _last.get(key, (0.0, None))
    if rig is None or stamp - used > _PAUSE:
        rig = read_rig(armature)[0]
    _last.clear()
    _last[key] = time.monotonic(), rig
    return rig
