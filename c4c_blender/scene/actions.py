"""Writes a clip as plain keyframes, in bulk."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import MutableMapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

from ..engine.arrays import Floats
from ..engine.body.clip import Clip, Curve, Spline
from . import compat
from .typed import animation_for, custom_properties, shape_keys_of

# Shape keys belong to their mesh, so a bake has one more action for each mesh that it drives.
_SHAPE_ACTIONS = "c4c_shape_actions"
_CONSTANT, _LINEAR, _BEZIER = 0, 1, 2
_FREE_HANDLE = 0
_FLOAT32_STEP = 2e-7  # a smaller change, against a property's largest component, is noise


@dataclass(frozen=True, eq=False)
class _Keys:
    frames: Floats
    interpolations: np.typing.NDArray[np.int32]


def write_action(
    armature: bpy.types.Object,
    clip: Clip,
    name: str,
    fps: Fraction | float,
    start_frame: float = 1,
    action: bpy.types.Action | None = None,
) -> bpy.types.Action:
    """A new action holding the clip, or `action` with its curves replaced. It is not assigned."""
    frames = start_frame + np.round(clip.times * float(fps), 6)
    keys = _Keys(frames, np.where(clip.holds, _CONSTANT, _LINEAR).astype(np.int32))
    by_mesh: dict[str | None, list[Curve]] = defaultdict(list)
    for curve in clip.curves:
        by_mesh[curve.name if curve.owner == "shape" else None].append(curve)

    action = action or bpy.data.actions.new(name)
    _fill(action, armature, by_mesh.pop(None, []), keys)
    action.use_frame_range = True
    action.frame_range = (frames[0], frames[-1])
    action.use_cyclic = clip.loops

    earlier = dict(enumerate(_entries(action)))
    entries = {}
    for number, (mesh_name, curves) in enumerate(by_mesh.items()):
        mesh = bpy.data.objects[str(mesh_name)]
        entry = earlier.get(number, {})
        shapes = entry.get("action") or bpy.data.actions.new(f"{name} ({mesh_name})")
        _fill(shapes, _shape_keys(mesh), curves, keys)
        entries[str(number)] = {"mesh": mesh, "action": shapes}
    if entries or earlier:
        custom_properties(action)[_SHAPE_ACTIONS] = entries
    return action


def assign(armature: bpy.types.Object, action: bpy.types.Action | None) -> None:
    """Make `action` the active one. The one that it replaces is kept when the file is saved."""
    if armature.animation_data and armature.animation_data.action:
        for mesh, shapes in shape_actions(armature.animation_data.action):
            if animation_for(_shape_keys(mesh)).action == shapes:
                _activate(_shape_keys(mesh), None)
    _activate(armature, action)
    for mesh, shapes in shape_actions(action) if action else ():
        _activate(_shape_keys(mesh), shapes)


def shape_actions(action: bpy.types.Action) -> list[tuple[bpy.types.Object, bpy.types.Action]]:
    """Each mesh whose shape keys a bake drives, with the action that does it."""
    pairs = ((each.get("mesh"), each.get("action")) for each in _entries(action))
    return [(mesh, shapes) for mesh, shapes in pairs if mesh and shapes and shape_keys_of(mesh)]


def blank_like(action: bpy.types.Action, name: str) -> bpy.types.Action:
    """A new action with the same curves, which is far quicker to fill than an empty one."""
    copy = action.copy()
    copy.id_properties_clear()
    copy.name, copy.use_fake_user = name, False
    return copy


def copy_action(action: bpy.types.Action) -> bpy.types.Action:
    copy = action.copy()
    for entry in _entries(copy):
        if entry.get("action"):
            entry["action"] = entry["action"].copy()
    return copy


def remove_action(action: bpy.types.Action) -> None:
    """Its shape keys' actions go too, unless a copy that Blender made of it has them as well."""
    parts = {shapes for each in _entries(action) if (shapes := each.get("action"))}
    bpy.data.actions.remove(action)
    for other in bpy.data.actions if parts else ():
        parts -= {each.get("action") for each in _entries(other)}
    bpy.data.batch_remove(parts)


def _entries(action: bpy.types.Action) -> list[MutableMapping[str, Any]]:
    return list(custom_properties(action).get(_SHAPE_ACTIONS, {}).values())


def _shape_keys(mesh: bpy.types.Object) -> bpy.types.Key:
    keys = shape_keys_of(mesh)
    assert keys is not None
    return keys


def _activate(owner: bpy.types.ID, action: bpy.types.Action | None) -> None:
    data = animation_for(owner)
    data.use_tweak_mode = False
    old = data.action
    if old is not None and old != action and old.users == 1 and old.library is None:
        old.use_fake_user = True
    compat.set_action(data, action)


def _fill(action: bpy.types.Action, owner: bpy.types.ID, curves: list[Curve], keys: _Keys) -> None:
    holder = compat.curve_holder(action, owner)
    # Curves that are there are used again: making one costs more than keying it, and has Blender
    # go over all of the scene's animation afterwards.
    spare = {(each.data_path, each.array_index): each for each in holder.fcurves}
    groups = {group.name: group for group in holder.groups}
    points = np.empty((len(keys.frames), 2), np.float32)
    points[:, 0], start = keys.frames, float(keys.frames[0])
    for curve in curves:
        path, moves = _data_path(curve), [False] * curve.values.shape[1]
        if len(curve.values) > 1:
            still = _FLOAT32_STEP * np.abs(curve.values).max()
            moves = (np.ptp(curve.values, axis=0) > still).tolist()
        bezier = _Bezier(keys, curve.values, curve.spline) if curve.spline else None
        for index, first in enumerate(curve.values[0].tolist()):
            if (fcurve := spare.pop((path, index), None)) is None:
                label = "Object Transforms" if curve.owner == "object" else curve.name
                groups[label] = groups.get(label) or holder.groups.new(label)
                fcurve = holder.fcurves.new(path, index=index)
                fcurve.group = groups[label]
            if not moves[index]:
                _write_still(fcurve, start, first)
            elif bezier is not None:
                bezier.write(fcurve, index)
            else:
                points[:, 1] = curve.values[:, index]
                _write_points(fcurve, points, keys.interpolations)
                fcurve.update()
    for fcurve in spare.values():
        holder.fcurves.remove(fcurve)
    for unused in [group for group in holder.groups if not group.channels]:
        holder.groups.remove(unused)
    action.update_tag()


def _data_path(curve: Curve) -> str:
    name = bpy.utils.escape_identifier(curve.name)
    if curve.owner == "bone":
        return f'pose.bones["{name}"].{curve.prop}'
    prop = bpy.utils.escape_identifier(curve.prop)
    return {
        "object": curve.prop,
        "switch": f'pose.bones["{name}"]["{prop}"]',
        "constraint": f'pose.bones["{name}"].constraints["{prop}"].influence',
        "shape": f'key_blocks["{prop}"].value',
    }[curve.owner]


def _write_still(fcurve: bpy.types.FCurve, frame: float, value: float) -> None:
    keys = fcurve.keyframe_points
    if len(keys) != 1:
        keys.clear()
        keys.insert(frame, value).interpolation = "LINEAR"
    elif keys[0].co[:] != Vector((frame, value))[:]:  # as float32
        keys[0].co_ui = (frame, value)


def _write_points(
    fcurve: bpy.types.FCurve, points: Floats, interpolations: np.typing.NDArray[np.int32]
) -> None:
    fcurve.keyframe_points.clear()
    fcurve.keyframe_points.add(len(points))
    fcurve.keyframe_points.foreach_set("co", points.ravel())
    fcurve.keyframe_points.foreach_set("interpolation", interpolations)


class _Bezier:
    """A curve's keys and handles as Blender takes them, for each of its components."""

    def __init__(self, keys: _Keys, values: Floats, spline: Spline) -> None:
        frames, heights = keys.frames[spline.keys], values[spline.keys].T
        snaps = np.append(np.diff(spline.keys) == 1, False)
        snaps &= keys.interpolations[spline.keys] == _CONSTANT
        self._interpolations = np.where(snaps, _CONSTANT, _BEZIER).astype(np.int32)
        self._free = np.full(len(frames), _FREE_HANDLE, np.int32)
        thirds, level = np.diff(frames) / 3, np.zeros((len(heights), 1))
        self._points = np.empty((len(heights), 3, len(frames), 2), np.float32)
        self._points[..., 0] = frames, frames - np.append(1, thirds), frames + np.append(thirds, 1)
        self._points[:, 0, :, 1] = heights
        self._points[:, 1, :, 1] = heights + np.hstack([level, spline.arriving.T])
        self._points[:, 2, :, 1] = heights + np.hstack([spline.leaving.T, level])

    def write(self, fcurve: bpy.types.FCurve, index: int) -> None:
        points, *handles = self._points[index]
        _write_points(fcurve, points, self._interpolations)
        for side, ends in zip(("left", "right"), handles, strict=True):
            fcurve.keyframe_points.foreach_set(f"handle_{side}_type", self._free)
            fcurve.keyframe_points.foreach_set(f"handle_{side}", ends.ravel())
        fcurve.update()
