"""Puts one of a cartoon's cast in a scene, in a collection of its own."""

from __future__ import annotations

import zlib
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Collection, Object, Scene
from mathutils import Matrix

from ...engine.cartoon.model import Member
from ...engine.cartoon.planning.casting import height_of
from ...engine.timeline.path import at_origin
from ..actions import assign
from ..measure import local_points
from ..rigs.files import add_rig_file
from ..rigs.followers import holds_on
from ..rigs.reading import bone_map_of, read_rig, store_bone_map
from ..rigs.skin import body_to_world, meshes_of
from ..shown import shown_with
from ..stage.upkeep import remove_objects
from ..stage.visibility import shadow_owner
from ..typed import animation_for, custom_properties, shape_keys_of
from . import toon
from .building import build_apart
from .record import character_of

_HOME, _SHAPE = "c4c_home", "c4c_shape"


def add_actor(scene: Scene, member: Member) -> Object:
    """The character at the origin, facing -Y, at its height on the stage."""
    collection = bpy.data.collections.new(member.name)
    custom_properties(collection)[_HOME] = True
    if member.rig is None:
        armature = build_apart(member.description, collection)
        scene.collection.children.link(collection)
    else:
        scene.collection.children.link(collection)
        armature = _add_own_rig(scene, member.rig, member.armature, collection)
        # Matching looks at the way that it faces, which is about to change.
        store_bone_map(armature, bone_map_of(armature))
    rig, _ = read_rig(armature)
    own = rig.height * float(np.linalg.norm(body_to_world(armature, rig)[:3, 2]))
    armature.rotation_mode = "XYZ"
    scale = height_of(member, own, rig) / rig.height
    armature.matrix_world = Matrix(at_origin(rig, scale).tolist())
    if member.rig is not None:
        scene.view_layers[0].update()
        toon.restyle(armature)
    for mesh in meshes_of(armature):
        custom_properties(mesh)[_SHAPE] = _shape_of(mesh)
    return armature


def is_as_cast(mesh: Object) -> bool:
    return bool(custom_properties(mesh).get(_SHAPE) == _shape_of(mesh))


def note_new_shape(mesh: Object) -> None:
    """For a mesh that was made again. The modifiers that the user added still count as edits."""
    if was := custom_properties(mesh).get(_SHAPE):
        modifiers = int(str(was).partition("(")[2].partition(",")[0])
        custom_properties(mesh)[_SHAPE] = _shape_of(mesh, modifiers)


def edited_meshes(armature: Object) -> list[Object]:
    """Those that it came with, and whose points, modifiers or shape keys have changed since."""
    meshes = (each for each in meshes_of(armature) if _SHAPE in custom_properties(each))
    return [each for each in meshes if custom_properties(each)[_SHAPE] != _shape_of(each)]


def name_actor(armature: Object, name: str) -> None:
    home = _home_of(armature)
    for child in armature.children if character_of(armature) else ():
        if child.data is not None and child.find_armature() == armature:
            child.name = child.data.name = f"{name} {child.name.split()[-1].split('.')[0]}"
    for each in filter(None, (armature, home)):
        each.name = name


def hide_actor(armature: Object) -> None:
    """For one that is no longer in the cast, but holds some of the user's work."""
    name_actor(armature, f"{armature.name} (replaced)")
    if home := _home_of(armature):
        home.hide_render = home.hide_viewport = True
    armature.hide_render = True


def remove_actor(armature: Object) -> None:
    home = _home_of(armature)
    shadows = (each for each in bpy.data.objects if shadow_owner(each) == armature)
    remove_objects([armature, *armature.children_recursive, *shadows])
    if home and not (home.children or home.objects):
        bpy.data.collections.remove(home)


def _shape_of(mesh: Object, modifiers: int | None = None) -> str:
    keys = shape_keys_of(mesh)
    modifiers = len(mesh.modifiers) if modifiers is None else modifiers
    counts = modifiers, len(mesh.material_slots), len(keys.key_blocks) if keys else 0
    return f"{zlib.crc32(local_points(mesh).tobytes())} {counts}"


def _home_of(armature: Object) -> Collection | None:
    """Its collection, unless the user has moved it to one of theirs."""
    return next(
        (each for each in armature.users_collection if _HOME in custom_properties(each)), None
    )


def _add_own_rig(scene: Scene, file: Path, name: str | None, collection: Collection) -> Object:
    """Keeps the character and its helpers, all carried by an armature that has no parent."""
    objects, collections = set(scene.objects), set(scene.collection.children_recursive)
    armature = add_rig_file(file, name)
    scene.view_layers[0].update()
    added = [obj for obj in scene.objects if obj not in objects]
    shown = set(shown_with(armature))
    helpers = {obj for obj in added if obj.type in ("ARMATURE", "EMPTY", "LATTICE")}
    kept = [obj for obj in added if obj in shown or obj in helpers]
    worlds = {obj: obj.matrix_world.copy() for obj in kept}
    # What a constraint holds goes along already, and a parent would move it twice.
    carried = {*armature.children_recursive, *filter(holds_on, kept)}
    for track in animation_for(armature).nla_tracks:
        track.mute = True
    assign(armature, None)
    armature.parent, armature.matrix_world = None, worlds[armature]
    for obj in kept:
        if obj != armature and obj not in carried and obj.parent not in kept:
            obj.parent, obj.matrix_parent_inverse = armature, worlds[armature].inverted()
            obj.matrix_basis = worlds[obj]
    for obj in added:
        for home in obj.users_collection:
            home.objects.unlink(obj)
        if obj in kept:
            collection.objects.link(obj)
    bpy.data.batch_remove(set(scene.collection.children_recursive) - collections)
    scene.view_layers[0].update()
    return armature
