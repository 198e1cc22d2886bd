"""Tells whether a bake's keys have been edited by hand."""

from __future__ import annotations

import struct
import zlib
from collections.abc import Sequence
from itertools import starmap

import bpy
import numpy as np

from ..engine.arrays import Floats, Ints
from ..engine.body.clip import Clip
from . import compat
from .actions import shape_actions
from .typed import custom_properties

_FINGERPRINT = "c4c_fingerprint"
_BEZIER = 2
_PRINT = struct.Struct("<6d")  # of one curve


def remember_keys(action: bpy.types.Action, clip: Clip) -> None:
    """Call it just after `clip` was written.

    Reading keys back costs a fifth of writing them, so the values of full curves come from the
    clip, and the frames that they all share are read once.
    """
    bones = (each for each in clip.curves if each.owner == "bone" and each.spline is None)
    written = {(curve.name, curve.prop): curve.values for curve in bones}
    timing, prints = None, list[tuple[float, ...]]()
    for curve in _curves(action):
        keys = curve.keyframe_points
        if (count := len(keys)) == 1:
            prints.append((*_label(curve), *keys[0].co[:]))
            continue
        group = curve.group
        key = (group.name, curve.data_path.rpartition(".")[2]) if group else ("", "")
        values = written.get(key)
        if values is None or len(values) != count:
            prints.append((*_label(curve), *_read(curve)))
        else:
            timing = timing or _read(curve)[0]
            prints.append((*_label(curve), timing, _crc(values[:, curve.array_index])))
    custom_properties(action)[_FINGERPRINT] = _digest(prints)


def mark_as_edited(action: bpy.types.Action) -> None:
    custom_properties(action)[_FINGERPRINT] = ""


def is_hand_edited(action: bpy.types.Action) -> bool:
    prints = [(*_label(curve), *_read(curve)) for curve in _curves(action)]
    return bool(custom_properties(action).get(_FINGERPRINT) != _digest(prints))


def _curves(action: bpy.types.Action) -> list[bpy.types.FCurve]:
    actions = (action, *(shapes for _, shapes in shape_actions(action)))
    return [curve for each in actions for curve in compat.fcurves(each)]


def _label(curve: bpy.types.FCurve) -> tuple[int, int, bool, bool]:
    # The path is left out, because Blender rewrites it when a bone is renamed.
    return curve.array_index, len(curve.modifiers), curve.mute, curve.extrapolation == "LINEAR"


def _read(curve: bpy.types.FCurve) -> tuple[float, float]:
    """Checksums of when and how a curve's keys play, and of their values."""
    keys = curve.keyframe_points
    if len(keys) == 1:  # most curves are still
        frame, value = keys[0].co[:]
        return frame, value
    points, interpolations = np.empty((len(keys), 2), np.float32), np.empty(len(keys), np.int32)
    keys.foreach_get("co", points.ravel())
    keys.foreach_get("interpolation", interpolations)
    timing, values = _crc(interpolations, _crc(points[:, 0])), _crc(points[:, 1])
    if (interpolations == _BEZIER).any():
        for side in ("handle_left", "handle_right"):
            keys.foreach_get(side, points.ravel())
            timing = _crc(points, timing)
    return timing, values


def _crc(numbers: Floats | Ints, start: int = 0) -> int:
    return zlib.crc32(np.ascontiguousarray(numbers, np.float32).data, start)


def _digest(prints: Sequence[tuple[float, ...]]) -> str:
    packed = b"".join(starmap(_PRINT.pack, sorted(prints)))
    return f"{len(prints)}:{zlib.crc32(packed):08x}"
