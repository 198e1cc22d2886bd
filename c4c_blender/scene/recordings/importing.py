"""The clips of a glTF, an FBX or a .blend, which is imported for a moment and then taken out."""

from __future__ import annotations

import re
import struct
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from shutil import copyfile
from tempfile import TemporaryDirectory
from typing import Any

import bpy
from bpy.types import Action, Object

from ...engine.files.glb import join_glb, split_glb
from ...engine.problems import refuse
from ..rigs.files import added_since, all_data, disarm, is_metarig_of, reading_errors
from ..rigs.gltf_mending import NO_CLIP
from ..timing import current_layer, current_scene
from ..typed import animation_of
from .actions import actions_for, has_keys
from .gltf_trimming import clip_names, trim
from .playing import Actions

_GLTF_RATE = 60
_FBX_LAYER = re.compile(r"\|[^|]*(?:\b(?:base ?|anim ?)?layer[ _]?\d*|baseanimation)$", re.I)
_COPY_NUMBER = re.compile(r"\.\d{3}$")
_AGAIN = "check that it is whole, or export it again"


@dataclass(frozen=True)
class FileClip:
    name: str
    performer: str  # the armature's name in the file
    armature: Object
    actions: Actions
    fps: float


# Given the names of a file's clips, those that are worth importing.
Wanted = Callable[[Sequence[str]], Sequence[str]]


@contextmanager
def clips_in(path: Path, wanted: Wanted) -> Iterator[list[FileClip]]:
    with _leaving_no_trace(), TemporaryDirectory() as folder:
        with reading_errors(path):
            suffix = path.suffix.lower()
            if suffix == ".blend":
                clips = _blend_clips(path, Path(folder))
            elif suffix == ".fbx":
                clips = _fbx_clips(path)
            else:
                clips = _gltf_clips(path, Path(folder), wanted)
        yield clips


@contextmanager
def _leaving_no_trace() -> Iterator[None]:
    """The importers work only in the window's own scene, in Object Mode."""
    before, layer, render = all_data(), current_layer(), current_scene().render
    active, selected = layer.objects.active, set(layer.objects.selected)
    mode, rate = active.mode if active else "OBJECT", (render.fps, render.fps_base)
    collection = layer.active_layer_collection
    if mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    try:
        layer.active_layer_collection = layer.layer_collection  # which cannot be hidden
        yield
    finally:
        if layer.objects.active and layer.objects.active.mode != "OBJECT":  # it failed midway
            bpy.ops.object.mode_set(mode="OBJECT")
        for scene in set(bpy.data.scenes) - before:
            bpy.data.scenes.remove(scene)
        libraries = set(bpy.data.libraries) - before
        bpy.data.batch_remove(all_data() - before - libraries)
        bpy.data.batch_remove(libraries)
        render.fps, render.fps_base = rate
        layer.objects.active, layer.active_layer_collection = active, collection
        for each in selected:
            each.select_set(True)
        if mode != "OBJECT":
            bpy.ops.object.mode_set(mode=mode)


def tree_of(path: Path) -> tuple[dict[str, Any], bytes]:
    data = path.read_bytes()
    try:
        if data.startswith(b"glTF") and struct.unpack_from("<I", data, 8)[0] > len(data):
            raise refuse("truncated", "the file is cut short", _AGAIN)
        tree, binary = split_glb(data)
        clip_names(tree)
    except (ValueError, TypeError, AttributeError, RecursionError, struct.error):
        raise refuse("damaged", "this is not a glTF file, or it is damaged", _AGAIN) from None
    return tree, binary


def _gltf_clips(path: Path, folder: Path, wanted: Wanted) -> list[FileClip]:
    tree, binary = tree_of(path)
    try:
        tracks = trim(tree, wanted(clip_names(tree)), path.parent)
        (copy := folder / f"{path.stem}.glb").write_bytes(join_glb(tree, binary))
    except (ValueError, LookupError, TypeError, AttributeError):
        raise refuse("damaged", "this glTF file is damaged", _AGAIN) from None
    before, render = set(bpy.data.objects), current_scene().render
    render.fps, render.fps_base = _GLTF_RATE, 1.0  # the importer mishandles any other base
    bpy.ops.import_scene.gltf(filepath=str(copy), disable_bone_shape=True)
    bpy.data.batch_remove([it for it in bpy.data.actions if it.name.startswith(NO_CLIP)])
    objects = added_since(before)
    keyed: dict[str, dict[Object, Action]] = {name: {} for name in tracks.values()}
    for each in objects:
        for track in data.nla_tracks if (data := animation_of(each)) else ():
            if track.name in tracks and track.strips and (action := track.strips[0].action):
                keyed[tracks[track.name]][each] = action
    return _clips(objects, keyed, _GLTF_RATE)


def _fbx_clips(path: Path) -> list[FileClip]:
    """The importer makes an action called `object|take|layer` for each object in each take."""
    before, actions = set(bpy.data.objects), set(bpy.data.actions)
    bpy.ops.import_scene.fbx(filepath=str(path), use_image_search=False, use_custom_normals=False)
    objects = added_since(before)
    keyed: dict[str, dict[Object, Action]] = {}
    for action in sorted(set(bpy.data.actions) - actions, key=lambda it: it.session_uid):
        name = action.name
        name = stem if (stem := _COPY_NUMBER.sub("", name)) in {it.name for it in actions} else name
        for each in (it for it in objects if name.startswith(f"{it.name}|")):
            take = _FBX_LAYER.sub("", name.removeprefix(f"{each.name}|"))
            keyed.setdefault(take, {}).setdefault(each, action)
    # It counts frames at the whole rate, so the seconds are right for 29.97 too.
    return _clips(objects, keyed, current_scene().render.fps)


def _clips(
    objects: dict[Object, str], keyed: dict[str, dict[Object, Action]], fps: float
) -> list[FileClip]:
    clips = []
    for armature in _armatures(objects):
        line = [armature]
        while parent := line[-1].parent:
            line.append(parent)
        for name, actions in keyed.items():
            if own := {it: actions[it] for it in line if it in actions and has_keys(actions[it])}:
                clips.append(FileClip(name, objects[armature], armature, own, fps))
    return clips


def _blend_clips(path: Path, folder: Path) -> list[FileClip]:
    used = [bpy.data.filepath, *(bpy.path.abspath(it.filepath) for it in bpy.data.libraries)]
    if any(it and Path(it).exists() and path.samefile(it) for it in used):
        path = Path(copyfile(path, folder / path.name))  # Blender will not read it a second time
    before = all_data()
    libraries: Any = bpy.data.libraries  # the stubs do not know that `load` gives a context
    with libraries.load(str(path), link=False) as (source, loaded):
        names = list(source.objects), list(source.actions)
        loaded.objects, loaded.actions = map(list, names)
        loaded.scenes = list(source.scenes)
    disarm(all_data() - before)
    objects = {it: name for it, name in zip(loaded.objects, names[0], strict=True) if it}
    actions = {it: name for it, name in zip(loaded.actions, names[1], strict=True) if it}
    clips = []
    for armature in _armatures(objects):
        scene = (*armature.users_scene, *filter(None, loaded.scenes), current_scene())[0]
        if armature.pose is None:  # it has never been in a scene
            current_scene().collection.objects.link(armature)
            current_layer().update()
        fps = scene.render.fps / scene.render.fps_base
        clips += [
            FileClip(actions[it], objects[armature], armature, {armature: it}, fps)
            for it in actions_for(armature)
            if it in actions
        ]
    return clips


def _armatures(objects: dict[Object, str]) -> list[Object]:
    every = sorted((it for it in objects if it.type == "ARMATURE"), key=objects.__getitem__)
    if not every:
        fix = "export it with its skeleton and its animation"
        raise refuse("no-armature", "this file has no armature, so it holds no recording", fix)
    return [it for it in every if not any(is_metarig_of(it, other) for other in every)]
