"""Loads a user's character from a file, as it is, and with none of its scripts run."""

from __future__ import annotations

import re
import struct
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, redirect_stderr
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast
from urllib.parse import unquote

import bpy
import numpy as np
from bpy.types import ID, FCurve, Object
from mathutils import Matrix

from ...engine.files.glb import join_glb, split_glb
from ...engine.files.inputs import note_input
from ...engine.files.room import lack_of_room
from ...engine.problems import InputError, refuse
from ...engine.suggest import did_you_mean, listed, quote
from ..compat import fcurves
from ..timing import current_layer, current_scene
from ..typed import armature_data, bones_of, custom_properties
from .followers import followers_of
from .gltf_mending import NO_CLIP, is_vrm_0, mend
from .limits import too_deep

_LONGEST_CAUSE = 160

# From a path to the objects that it brought, each with the name that it has in the file.
_Loader = Callable[[str], dict[Object, str]]


def load_rig_file(path: str | Path, armature_name: str | None = None) -> Object:
    """Returns the armature, made active. A .blend is opened; other files join the open scene."""
    try:
        armature = _chosen(_load(Path(path), _LOADERS), armature_name)
    except InputError as error:
        raise error.within(str(path)) from None
    _bring_into_scene([armature, *armature.children_recursive, *followers_of(armature)])
    layer = current_layer()
    if armature.name in layer.objects:
        layer.objects.active = armature
    return armature


def add_rig_file(path: str | Path, armature_name: str | None = None) -> Object:
    """Adds a copy of the file's character to the open scene, and nothing else from the file."""
    before = all_data()
    loaded: dict[Object, str] = {}
    character: list[Object] = []
    try:
        loaded = _load(Path(path), {**_LOADERS, ".blend": _append_blend})
        armature = _chosen(loaded, armature_name)
        character = _character(armature)
    except InputError as error:
        raise error.within(str(path)) from None
    finally:
        added = all_data() - before
        shapes = {bone.custom_shape for each in character if each.pose for bone in each.pose.bones}
        spare = set(loaded) - {*character, *shapes} if character else added
        disarm(added - spare)
        bpy.data.batch_remove(spare)
    _bring_into_scene(character)
    return armature


@contextmanager
def borrowed_objects(path: Path) -> Iterator[tuple[list[Object], set[ID]]]:
    """A model file's objects, and a set for what is to be kept, with the data that it uses.

    All else that is added meanwhile is removed, and the selection is as it was.
    """
    before, layer, kept = all_data(), current_layer(), set[ID]()
    active, selected = layer.objects.active, list(layer.objects.selected)
    loaders = {**_LOADERS, ".blend": _append_blend, ".obj": _import_obj}
    try:
        objects = list(_load(path, loaders, "model"))
        disarm(all_data() - before)
        yield objects, kept
    finally:
        users = cast(Any, bpy.data).user_map(subset=all_data() - before)
        while used := {it for it, by in users.items() if by & kept} - kept:
            kept |= used
        bpy.data.batch_remove(set(users) - kept)
        layer.objects.active = active
        for each in selected:
            each.select_set(True)


def all_data() -> set[ID]:
    return set(cast(Any, bpy.data).user_map())  # the stubs require its optional arguments


def _load(path: Path, loaders: Mapping[str, _Loader], what: str = "rig") -> dict[Object, str]:
    file, loader = path.absolute(), loaders.get(path.suffix.lower())
    if loader is None:
        fix = f"give a {listed(loaders)} file"
        raise refuse("rig-format", f"cannot read a {what} from this kind of file", fix)
    if not file.is_file():
        raise refuse("no-file", "no such file", "check the path")
    note_input(file)
    with reading_errors(file):
        return loader(str(file))


@contextmanager
def reading_errors(file: Path) -> Iterator[None]:
    try:
        with redirect_stderr(StringIO()):  # the FBX importer prints a traceback of its own
            yield
    except (RuntimeError, OSError) as error:  # how Blender reports every failure
        if lack_of_room(error):
            raise
        if "RecursionError" in str(error):  # its importers call themselves for each bone
            raise too_deep("a bone of this file") from None
        lines = [line for line in str(error).splitlines() if line and not line.startswith("Locat")]
        cause = (
            (lines or ["no cause given"])[-1].removeprefix("Error: ").replace(str(file), file.name)
        )
        says = f"Blender cannot read this file ({cause[:_LONGEST_CAUSE].strip()})"
        fix = "check that it is whole, or export it again"
        fix += " (an FBX must be binary)" * (file.suffix.lower() == ".fbx")
        raise refuse("bad-rig-file", says, fix) from None


def _open_blend(path: str) -> dict[Object, str]:
    bpy.ops.wm.open_mainfile(filepath=path, load_ui=False, use_scripts=False)
    active = current_layer().objects.active
    if active is not None and active.mode == "EDIT":
        bpy.ops.object.mode_set(mode="OBJECT")
    return {each: each.name for each in bpy.data.objects}


def _append_blend(path: str) -> dict[Object, str]:
    if (
        bpy.data.filepath
        and Path(bpy.data.filepath).exists()
        and Path(path).samefile(bpy.data.filepath)
    ):
        raise refuse("open-file", "this is the file that is open", "save a copy, and name that")
    libraries: Any = bpy.data.libraries  # the stubs do not know that `load` gives a context
    with libraries.load(path, link=False) as (source, wanted):
        names = list(source.objects)
        wanted.objects = list(names)
    return {each: name for each, name in zip(wanted.objects, names, strict=True) if each}


def disarm(added: Iterable[ID]) -> None:
    """The open file may be trusted to run scripts, but what was appended to it is not."""
    for each in added:
        if isinstance(each, bpy.types.Text):
            each.use_module = False
        for owner in (each, getattr(each, "node_tree", None)):
            data = getattr(owner, "animation_data", None)
            for curve in data.drivers if data else ():
                if curve.driver.type == "SCRIPTED" and not curve.driver.is_simple_expression:
                    curve.mute = True


def added_since(before: set[Object]) -> dict[Object, str]:
    """A name that was taken has gained a number, which the file's own name does not have."""
    taken = {each.name for each in before}
    added = {each: each.name for each in bpy.data.objects if each not in before}
    stems = {each: re.sub(r"\.\d{3}$", "", name) for each, name in added.items()}
    return {each: stems[each] if stems[each] in taken else name for each, name in added.items()}


def _import_gltf(path: str) -> dict[Object, str]:
    before = set(bpy.data.objects)
    with TemporaryDirectory() as folder:
        mended, backward = _mended(Path(path), Path(folder))
        bpy.ops.import_scene.gltf(filepath=str(mended), disable_bone_shape=True)
    bpy.data.batch_remove([it for it in bpy.data.actions if it.name.startswith(NO_CLIP)])
    added = added_since(before)
    for each in added:
        if backward and each.parent is None:
            each.matrix_basis = Matrix.Diagonal((-1, -1, 1, 1)) @ each.matrix_basis
        if each.parent and each.parent_type == "BONE":
            _undo_scaled_offset(each, each.parent)
    return added


def _mended(path: Path, folder: Path) -> tuple[Path, bool]:
    """The file to import, and whether its character faces the other way from a glTF's."""
    try:
        tree, binary = split_glb(path.read_bytes())
        for buffer in tree.get("buffers", ()):  # Blender keeps track only of the pictures
            if not buffer.get("uri", "data:").startswith("data:"):
                note_input(path.parent / unquote(buffer["uri"]))
        if mend(tree, path.parent):
            (path := folder / path.name).write_bytes(join_glb(tree, binary))
        return path, is_vrm_0(tree)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, struct.error):
        return path, False  # the importer names the fault


def _undo_scaled_offset(child: Object, armature: Object) -> None:
    """The importer divides bone lengths by the armature's scale, but not their children's offsets.

    A rigid robot at scale 100 comes in with each piece a bone's length out of place.
    """
    bone = bones_of(armature)[child.parent_bone]
    child.matrix_parent_inverse[1][3] += bone.length * (max(armature.scale[:]) - 1)


def _import_fbx(path: str) -> dict[Object, str]:
    """The importer sets the scene's rate to the file's. Put it back, with the actions retimed."""
    render = current_scene().render
    fps, base, before = render.fps, render.fps_base, set(bpy.data.actions)
    objects = set(bpy.data.objects)
    try:
        bpy.ops.import_scene.fbx(filepath=path)
        stretch = (fps / base) / (render.fps / render.fps_base)
    finally:
        render.fps, render.fps_base = fps, base
    for action in set(bpy.data.actions) - before:
        action.use_fake_user = True
        if stretch != 1:
            _retime(fcurves(action), stretch)
    return added_since(objects)


def _import_obj(path: str) -> dict[Object, str]:
    before = set(bpy.data.objects)
    bpy.ops.wm.obj_import(filepath=path)
    return added_since(before)


def _retime(curves: Iterable[FCurve], stretch: float) -> None:
    for curve in curves:
        points = np.empty(2 * len(curve.keyframe_points), np.float32)
        for prop in ("co", "handle_left", "handle_right"):
            curve.keyframe_points.foreach_get(prop, points)
            points[::2] = 1 + (points[::2] - 1) * stretch
            curve.keyframe_points.foreach_set(prop, points)
        curve.update()


_LOADERS: dict[str, _Loader] = {
    ".blend": _open_blend,
    ".glb": _import_gltf,
    ".gltf": _import_gltf,
    ".vrm": _import_gltf,
    ".fbx": _import_fbx,
}


def _chosen(objects: Mapping[Object, str], name: str | None) -> Object:
    every = [each for each in objects if each.type == "ARMATURE"]
    local = {objects[each]: each for each in every if each.library is None}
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
    rigs = [each for each in rigs if not any(is_metarig_of(each, other) for other in rigs)]
    if len(rigs) > 1:
        fix = f"choose one with `--armature NAME`: {listed(objects[each] for each in rigs)}"
        raise refuse("several-armatures", f"this file has {len(rigs)} armatures", fix)
    return rigs[0]


def is_metarig_of(armature: Object, other: Object) -> bool:
    """Rigify leaves the template that it made a rig from beside that rig."""
    bones, made = bones_of(armature), bones_of(other)
    copied = sum(f"ORG-{bone.name}" in made for bone in bones)
    marked = ["rig_id" in custom_properties(armature_data(each)) for each in (armature, other)]
    return marked == [False, True] and 2 * copied > len(bones)


def _character(armature: Object) -> list[Object]:
    """The armature with what it moves, and the parents that place them."""
    found = dict.fromkeys(
        [armature, *armature.children_recursive, *followers_of(armature, anywhere=True)]
    )
    for each in list(found):
        while each.parent is not None:
            found[each := each.parent] = None
    return list(found)


def _bring_into_scene(objects: list[Object]) -> None:
    scene = current_scene()
    if objects[0].name not in scene.objects:
        for each in objects:
            if each.name not in scene.objects:
                scene.collection.objects.link(each)
    current_layer().update()
