"""Keys that show an object only in some frames. Those that the user has changed are left alone."""

from __future__ import annotations

import json
import math
from collections.abc import Iterable, Sequence

import bpy
from bpy.types import FCurve, Object

from .. import compat
from ..rigs.followers import drawn_with
from ..timing import scene_of
from ..typed import custom_properties

Frames = Sequence[tuple[float, float]]  # firsts and lasts, which may be endless
ALWAYS: Frames = ((-math.inf, math.inf),)
SHADOW = "c4c_shadow"
_SWITCHES = ("hide_render", "hide_viewport")
_KEYED = "c4c_shown"  # the keys as we left them
_ON_STAGE = "c4c_on_stage"  # on an armature


def show_during(objects: Iterable[Object], spans: Frames) -> None:
    def hidden(frame: float) -> bool:
        return not any(first <= frame <= last for first, last in spans)

    edges = {frame for first, last in spans for frame in (first - 1, first, last, last + 1)}
    edges = {f for f in edges if math.isfinite(f) and len({*map(hidden, (f - 1, f, f + 1))}) > 1}
    keys = [[round(frame), hidden(frame)] for frame in sorted(edges)] or [[1, True]] * hidden(1)
    for obj in objects:
        ours = json.loads(custom_properties(obj).get(_KEYED, "[]"))
        if keys == ours or _keys_on(obj) != ours:
            continue
        for switch in _SWITCHES:
            for frame, _ in ours if _curve(obj, switch) else ():
                obj.keyframe_delete(switch, frame=frame)
            for frame, hide in keys:
                setattr(obj, switch, hide)
                obj.keyframe_insert(switch, frame=frame)
            setattr(obj, switch, hidden(scene_of(obj).frame_current) if keys else False)
        custom_properties(obj)[_KEYED] = json.dumps(keys)


def show_character(armature: Object, spans: Frames | None) -> None:
    """Its meshes and its shadow. With None it is always seen."""
    spans = ALWAYS if spans is None else spans
    text, stored = json.dumps(spans), custom_properties(armature)
    if text != stored.get(_ON_STAGE, json.dumps(ALWAYS)):
        stored[_ON_STAGE] = text
        shadows = (obj for obj in bpy.data.objects if shadow_owner(obj) == armature)
        show_during([*seen_meshes(armature), *shadows], spans)


def frames_on_stage(armature: Object) -> Frames:
    text = custom_properties(armature).get(_ON_STAGE)
    return ALWAYS if text is None else [(first, last) for first, last in json.loads(text)]


def seen_meshes(armature: Object) -> list[Object]:
    """Those that render at some time."""
    return [m for m in drawn_with(armature) if not m.hide_render or _curve(m, _SWITCHES[0])]


def is_seen(armature: Object, frames: Iterable[float]) -> list[bool]:
    """As its meshes' keys have it. One with no meshes counts as seen."""
    curves = [_curve(mesh, _SWITCHES[0]) for mesh in seen_meshes(armature)] or [None]
    return [any(c is None or c.evaluate(frame) < 0.5 for c in curves) for frame in frames]


def first_shown(obj: Object) -> int:
    return next((int(frame) for frame, hidden in _keys_on(obj) if not hidden), 1)


def shadow_owner(obj: Object) -> Object | None:
    if SHADOW in custom_properties(obj) and obj.constraints:
        return getattr(obj.constraints[0], "target", None)
    return None


def has_only_our_switches(obj: Object) -> bool:
    return bool(_keys_on(obj) == json.loads(custom_properties(obj).get(_KEYED, "[]")))


def adopt_visibility(objects: Iterable[Object]) -> None:
    for obj in objects:
        custom_properties(obj)[_KEYED] = json.dumps(_keys_on(obj))


def _curve(obj: Object, switch: str) -> FCurve | None:
    action = obj.animation_data.action if obj.animation_data else None
    curves = compat.fcurves(action) if action else []
    return next((each for each in curves if each.data_path == switch), None)


def _keys_on(obj: Object) -> list[list[float]]:
    curve = _curve(obj, _SWITCHES[0])
    return [[round(key.co[0]), key.co[1] > 0.5] for key in curve.keyframe_points] if curve else []
