"""Keys that swing a door's leaf. Those that the user has changed are left alone."""

from __future__ import annotations

import json
import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from bpy.types import FCurve, Object

from .. import compat
from ..timing import scene_of, scene_rate
from ..typed import custom_properties

SWING_SECONDS = 0.45
_OPEN = math.radians(-108)  # toward the camera, so that it misses whoever waits behind it
_PATH, _AXIS = "delta_rotation_euler", 2  # the leaf's own rotation stays the user's
_KEYED = "c4c_swung"  # the keys as we left them

_Keys = list[list[float]]


def swing_door(leaf: Object, spans: Iterable[tuple[float, float]]) -> None:
    """It starts to open on a span's first frame, and is shut on its last. Overlaps merge."""
    scene = scene_of(leaf)
    keys, ours = _keys_for(spans, SWING_SECONDS * float(scene_rate(scene))), _as_keyed(leaf)
    if keys == ours or _keys_on(leaf) != ours:
        return
    for frame, _ in ours:
        leaf.keyframe_delete(_PATH, index=_AXIS, frame=frame)
    for frame, angle in keys:
        leaf.delta_rotation_euler[_AXIS] = angle
        leaf.keyframe_insert(_PATH, index=_AXIS, frame=frame)
    curve = _curve(leaf)
    for key in curve.keyframe_points if curve else ():  # whatever the user's preferences say
        key.interpolation = "BEZIER"
        key.handle_left_type = key.handle_right_type = "AUTO_CLAMPED"
    if curve:
        curve.update()
    leaf.delta_rotation_euler[_AXIS] = curve.evaluate(scene.frame_current) if curve else 0.0
    custom_properties(leaf)[_KEYED] = json.dumps(_keys_on(leaf))


def leaf_among(objects: Iterable[Object]) -> Object | None:
    """Of a door's objects. A swung leaf is known even after the user renames it."""
    parts = (obj for obj in objects if obj.parent is not None)
    return next((o for o in parts if _KEYED in custom_properties(o) or " leaf" in o.name), None)


@contextmanager
def unswung(obj: Object) -> Iterator[Sequence[FCurve]]:
    """Holds a leaf shut, if its swing is as we keyed it, and gives the curve to overlook."""
    curve = _curve(obj) if _KEYED in custom_properties(obj) else None
    if curve is None or _keys_on(obj) != _as_keyed(obj):
        yield ()
        return
    angle, obj.delta_rotation_euler[_AXIS] = obj.delta_rotation_euler[_AXIS], 0.0
    try:
        yield (curve,)
    finally:
        obj.delta_rotation_euler[_AXIS] = angle


def _keys_for(spans: Iterable[tuple[float, float]], swing: float) -> _Keys:
    merged: list[list[float]] = []
    for first, last in sorted(span for span in spans if span[1] - span[0] >= 1):
        if merged and first <= merged[-1][1] + 1:
            merged[-1][1] = max(merged[-1][1], last)
        else:
            merged.append([first, last])
    keys: _Keys = []
    for first, last in merged:
        wide = (
            [first + swing, last - swing] if last - first > 2 * swing + 1 else [(first + last) / 2]
        )
        keys += [[first, 0.0], *([frame, _OPEN] for frame in wide), [last, 0.0]]
    return [[round(frame, 2), round(angle, 3)] for frame, angle in keys]


def _curve(leaf: Object) -> FCurve | None:
    action = leaf.animation_data.action if leaf.animation_data else None
    curves = compat.fcurves(action) if action else []
    return next((c for c in curves if (c.data_path, c.array_index) == (_PATH, _AXIS)), None)


def _keys_on(leaf: Object) -> _Keys:
    points = curve.keyframe_points if (curve := _curve(leaf)) else ()
    return [[round(key.co[0], 2), round(key.co[1], 3)] for key in points]


def _as_keyed(leaf: Object) -> _Keys:
    keys: _Keys = json.loads(custom_properties(leaf).get(_KEYED, "[]"))
    return keys
