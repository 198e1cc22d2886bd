"""Loads a user's character from a file, as it is, and with none of its scripts run."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ..engine.language.suggest import did_you_mean, listed, quote
from ..engine.problems import InputError, refuse
from .compat import fcurves
from .timing import current_scene

_LONGEST_CAUSE = 160


def load_rig_file(path: str | Path, armature_name: str | None = None) -> Any:
    """Returns the armature, made active. A .blend is opened; other files join the open scene."""
    try:
        file = _existing(Path(path))
        before = set() if file.suffix.lower() == ".blend" else set(bpy.data.objects)
        _load(file)
        armature = _chosen([each for each in bpy.data.objects if each not in before], armature_name)
    except InputError as error:
        raise error.within(str(path)) from None
    _make_active(armature)
    return armature


def _existing(path: Path) -> Path:
    if path.suffix.lower() not in _LOADERS:
        raise refuse("rig-format", "cannot read a rig from this kind of file", _USE_A_FORMAT)
    if not path.is_file():
        raise refuse("no-file", "no such file", "check the path")
    return path.absolute()


def _load(file: Path) -> None:
    try:
        _LOADERS[file.suffix.lower()](str(file))
    except RuntimeError as error:  # how an operator reports every failure
        lines = [line for line in str(error).splitlines() if line and not line.startswith("Locat")]
        cause = (
            (lines or ["no cause given"])[-1].removeprefix("Error: ").replace(str(file), file.name)
        )
        says = f"Blender cannot read this file ({cause[:_LONGEST_CAUSE].strip()})"
        fix = "check that it is whole, or export it again (an FBX must be binary)"
        raise refuse("bad-rig-file", says, fix) from None


def _open_blend(path: str) -> None:
    bpy.ops.wm.open_mainfile(filepath=path, load_ui=False, use_scripts=False)
    active = bpy.context.view_layer.objects.active
    if active is not None and active.mode == "EDIT":
        bpy.ops.object.mode_set(mode="OBJECT")


def _import_gltf(path: str) -> None:
    bpy.ops.import_scene.gltf(filepath=path, disable_bone_shape=True)


def _import_fbx(path: str) -> None:
    """The importer sets the scene's rate to the file's. Put it back, with the actions retimed."""
    render = current_scene().render
    fps, base, before = render.fps, render.fps_base, set(bpy.data.actions)
    try:
        bpy.ops.import_scene.fbx(filepath=path)
        stretch = (fps / base) / (render.fps / render.fps_base)
    finally:
        render.fps, render.fps_base = fps, base
    for action in set(bpy.data.actions) - before:
        action.use_fake_user = True
        if stretch != 1:
            _retime(fcurves(action), stretch)


def _retime(curves: Iterable[Any], stretch: float) -> None:
    for curve in curves:
        points = np.empty(2 * len(curve.keyframe_points), np.float32)
        for prop in ("co", "handle_left", "handle_right"):
            curve.keyframe_points.foreach_get(prop, points)
            points[::2] = 1 + (points[::2] - 1) * stretch
            curve.keyframe_points.foreach_set(prop, points)
        curve.update()


_LOADERS: dict[str, Callable[[str], None]] = {
    ".blend": _open_blend,
    ".glb": _import_gltf,
    ".gltf": _import_gltf,
    ".vrm": _import_gltf,
    ".fbx": _import_fbx,
}
_USE_A_FORMAT = f"give a {listed(_LOADERS)} file"


def _chosen(objects: list[Any], name: str | None) -> Any:
    every = [each for each in objects if each.type == "ARMATURE"]
    local = {each.name: each for each in every if each.library is None}
    if not every:
        fix = "rig the model first (Rigify can do it), or use one of the cast with `--body`"
        raise refuse("no-armature", "this model has no armature, so it has no bones to move", fix)
    if not local:
        fix = "in Blender, use Object > Library Override > Make, and save"
        raise refuse("linked", "its armature is linked from another file and cannot be keyed", fix)
    if name is not None:
        if name not in local:
            says = f"there is no armature called {quote(name)}"
            raise refuse("no-armature", says, did_you_mean(name, local))
        return local[name]
    shown = [each for each in local.values() if each.name in current_scene().objects]
    rigs = shown or list(local.values())
    rigs = [each for each in rigs if not any(_is_metarig_of(each, other) for other in rigs)]
    if len(rigs) > 1:
        fix = f"choose one with `--armature NAME`: {listed(each.name for each in rigs)}"
        raise refuse("several-armatures", f"this file has {len(rigs)} armatures", fix)
    return rigs[0]


def _is_metarig_of(armature: Any, other: Any) -> bool:
    """Rigify leaves the template that it made a rig from beside that rig."""
    bones, made = armature.data.bones, other.data.bones
    copied = sum(f"ORG-{bone.name}" in made for bone in bones)
    return "rig_id" in other.data and "rig_id" not in armature.data and 2 * copied > len(bones)


def _make_active(armature: Any) -> None:
    scene, layer = current_scene(), bpy.context.view_layer
    if armature.name not in scene.objects:
        for each in (armature, *armature.children_recursive):
            if each.name not in scene.objects:
                scene.collection.objects.link(each)
    layer.update()
    if armature.name in layer.objects:
        layer.objects.active = armature
