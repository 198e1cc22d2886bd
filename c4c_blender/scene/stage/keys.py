"""Keys that staging puts on what it makes, and how to tell that nobody has changed them."""

from __future__ import annotations

import zlib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal

import bpy
import numpy as np
from bpy.types import ID, FCurve, Object

from .. import compat
from ..bulk import read_all
from ..typed import animation_for, animation_of, custom_properties

Easing = Literal["smooth", "linear", "hold", "slow start", "slow end", "overshoot"]
Key = tuple[float, float, Easing]  # a frame, a value, and how it goes on to the next
Channels = Mapping[tuple[str, int], Sequence[Key]]

_KEYED = "c4c_keyed"
_EASINGS = {
    "smooth": ("BEZIER", "AUTO"),
    "linear": ("LINEAR", "AUTO"),
    "hold": ("CONSTANT", "AUTO"),
    "slow start": ("QUAD", "EASE_IN"),
    "slow end": ("QUAD", "EASE_OUT"),
    "overshoot": ("BACK", "EASE_OUT"),
}
_PLACEMENT = ("location", "rotation_euler", "scale")
_CHANNELS = (*_PLACEMENT, *(f"delta_{each}" for each in _PLACEMENT), "color")
_OF_A_LENS = ("type", "ortho_scale", "lens", "shift_x", "shift_y")


def set_keys(obj: Object, channels: Channels, on_data: Channels | None = None) -> None:
    """In place of all the keys that it has, but those of its visibility."""
    for owner, wanted in ((obj, channels), (obj.data, on_data or {})):
        if owner is not None:
            _write(owner, {channel: keys for channel, keys in wanted.items() if keys})
    if any(_curves(obj)) or any(_curves(obj.data)):
        custom_properties(obj)[_KEYED] = True
    else:
        custom_properties(obj).pop(_KEYED, None)


def keyed_facts(obj: Object) -> list[object] | None:
    """For a fingerprint that is the same on every frame. None if `set_keys` gave it no keys."""
    if _KEYED not in custom_properties(obj):
        return None
    facts: list[object] = []
    lens = _OF_A_LENS * isinstance(obj.data, bpy.types.Camera)
    for owner, names in ((obj, _CHANNELS), (obj.data, lens)):
        curves = {(curve.data_path, curve.array_index): curve for curve in _curves(owner)}
        facts += sorted((channel, _checksum(curve)) for channel, curve in curves.items())
        for name in names:
            value = getattr(owner, name)
            values = [value] if isinstance(value, str | float) else value
            facts += (each for index, each in enumerate(values) if (name, index) not in curves)
    return facts


def _checksum(curve: FCurve) -> tuple[int, int, bool]:
    keys = curve.keyframe_points
    numbers = read_all(keys, "co", 2), read_all(keys, "interpolation", kind=np.int32)
    return zlib.crc32(b"".join(it.tobytes() for it in numbers)), len(curve.modifiers), curve.mute


def _curves(owner: ID | None) -> Iterator[FCurve]:
    if (data := animation_of(owner)) and data.action:
        yield from (c for c in compat.fcurves(data.action) if not c.data_path.startswith("hide_"))


def _write(owner: ID, channels: Channels) -> None:
    old = list(_curves(owner))
    if not (old or channels):
        return
    data = animation_for(owner)
    action = data.action or bpy.data.actions.new(owner.name)
    curves = compat.curve_holder(action, owner).fcurves
    compat.set_action(data, action)
    for curve in old:
        curves.remove(curve)
    for (path, index), keys in channels.items():
        curve = curves.new(path, index=index)
        curve.keyframe_points.add(len(keys))
        point: Any
        for point, (frame, value, easing) in zip(curve.keyframe_points, keys, strict=True):
            point.co, (point.interpolation, point.easing) = (frame, value), _EASINGS[easing]
            point.handle_left_type = point.handle_right_type = "AUTO_CLAMPED"
        curve.update()
    if not curves:
        bpy.data.actions.remove(action)
