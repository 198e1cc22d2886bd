"""Builds our cast in a scene: an armature with two skinned meshes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict, replace
from typing import Literal, cast

import bpy
import numpy as np
from bpy.types import Material, Object
from mathutils import Matrix

from ...engine.body.skeleton import Skeleton
from ...engine.cast.alterations import fitted
from ...engine.cast.characters import described, load_character, model_of
from ...engine.cast.description import Description
from ...engine.cast.design import Paint
from ...engine.cast.mesh import Piece
from ...engine.cast.palettes import colours_for, with_colours
from ...engine.cast.stored import Stored
from ...engine.problems import refuse
from ...engine.suggest import quote
from ..materials import PAINT, add_outline, cel_material, flat_material, set_colour
from ..rigs.reading import store_bone_map
from ..timing import current_layer, current_scene, working_in
from ..typed import armature_data, custom_properties, mesh_data
from .described import description_of, store_description
from .pieces import BODY, FACE, FACE_BONES, mark_piece
from .record import record_of, store_record

_WEIGHT_STEPS = 128


def build_character(
    who: str | Description,
    colours: Mapping[str, str] | None = None,
    collection: bpy.types.Collection | None = None,
) -> Object:
    """Adds a character at the origin and returns its armature. It leaves Blender in Object mode."""
    armature = _built(who, colours, collection or _active_collection(), editing)
    current_layer().update()
    return armature


def build_apart(who: Description, collection: bpy.types.Collection) -> Object:
    """Adds a character to a collection, at a cost that does not grow with any scene."""
    return _built(who, None, collection, _editing_alone)


def _built(
    who: str | Description,
    colours: Mapping[str, str] | None,
    home: bpy.types.Collection,
    edit: Callable[[Object], AbstractContextManager[bpy.types.ArmatureEditBones]],
) -> Object:
    asked = fitted(described(who))
    character, model = load_character(asked), model_of(asked)
    chosen = with_colours(colours_for(asked), colours, character.follows)
    title = character.name.capitalize()
    armature = bpy.data.objects.new(title, bpy.data.armatures.new(title))
    armature_data(armature).display_type = "STICK"
    # All are linked at once, because Blender goes over the whole scene after each such change.
    for each in (armature, *new_meshes(armature, asked, chosen).values()):
        home.objects.link(each)
    with edit(armature) as edit_bones:
        place_bones(armature, edit_bones, model.skeleton)
    store_character(armature, asked, chosen)
    return armature


@contextmanager
def _editing_alone(armature: Object) -> Iterator[bpy.types.ArmatureEditBones]:
    """Each change of mode has Blender evaluate the whole scene, so this is in an empty one."""
    bare = bpy.data.scenes.new("Bones")
    try:
        bare.collection.objects.link(armature)
        with working_in(bare), editing(armature) as edit_bones:
            yield edit_bones
    finally:
        bpy.data.scenes.remove(bare)


def new_meshes(armature: Object, who: Description, colours: Mapping[str, str]) -> dict[str, Object]:
    """Its skinned objects, which are in no collection yet, by the piece that each is."""
    character, model = load_character(who), model_of(who)
    title, used = character.name.capitalize(), {*model.body.mesh.paints, *model.details.mesh.paints}
    materials = {
        key: _material(f"{title} {key}", paint, colours)
        for key, paint in character.paints.items()
        if key in used
    }
    meshes = {
        name: _skinned_object(f"{title} {name}", piece, materials, armature)
        for name, piece in ((BODY, model.body), (FACE, model.details))
    }
    add_outline(meshes[BODY], model.outline)
    for name, each in meshes.items():
        mark_piece(each, name)
    return meshes


def store_character(armature: Object, who: Description, colours: Mapping[str, str]) -> None:
    model = model_of(who)
    store_record(armature, Stored(who.body, colours, model.face))
    store_description(armature, who)
    store_bone_map(armature, model.bone_map)


def require_local(armature: Object, done: str) -> None:
    owned = (armature, *armature.children, armature_data(armature))
    if any(each.library or each.override_library for each in owned):
        says = f"{quote(armature.name)} is linked from another file, so it cannot be {done}"
        raise refuse("linked", says, "change it in that file, or make it local")


def recolour(armature: Object, colours: Mapping[str, str]) -> None:
    """Changes some of a character's colour slots, and no other character's."""
    stored = record_of(armature)
    if stored is None:
        says = f"{quote(armature.name)} is not one of the cast, so it has no colour slots"
        raise refuse("not-our-character", says, "change its materials in Blender")
    require_local(armature, "recoloured")
    who = description_of(armature)
    chosen = with_colours(stored.colours, colours, load_character(who).follows if who else None)
    for material in _own_materials(armature):
        paint = Paint(**material[PAINT].to_dict())
        if paint.slot in chosen and chosen[paint.slot] != stored.colours[paint.slot]:
            set_colour(material, paint.colour(chosen))
    store_record(armature, replace(stored, colours=chosen))


def _active_collection() -> bpy.types.Collection:
    active = bpy.context.collection
    if active is None or active.library or active.override_library:
        return current_scene().collection
    return active


def place_bones(
    armature: Object, edit_bones: bpy.types.ArmatureEditBones, skeleton: Skeleton
) -> None:
    """Adds those that it lacks, and moves the others."""
    groups = armature_data(armature).collections
    for name in (
        each for each in ("Body", "Face") if each not in armature_data(armature).collections_all
    ):
        groups.new(name).is_visible = name == "Body"
    for bone in skeleton.bones:
        if (made := edit_bones.get(bone.name)) is None:
            made = edit_bones.new(bone.name)
            group = "Face" if bone.name.startswith(FACE_BONES) else "Body"
            armature_data(armature).collections_all[group].assign(made)
        made.use_connect = False
        made.head, made.tail, made.roll = (0.0, 0.0, 0.0), (0.0, bone.length, 0.0), 0.0
        made.matrix = Matrix(bone.rest.tolist())
        made.parent = edit_bones[bone.parent] if bone.parent else None


@contextmanager
def editing(armature: Object) -> Iterator[bpy.types.ArmatureEditBones]:
    """Edit mode on this armature alone, which is the only way to make bones."""
    layer, objects = current_layer(), current_scene().collection.objects
    active = layer.objects.active
    if active is not None and active.mode != "OBJECT" and active.visible_get():
        _set_mode(active, "OBJECT")
    selected = list(layer.objects.selected)  # they would enter Edit mode along with it
    for each in selected:
        each.select_set(False)
    borrowed = not armature.visible_get() and armature.name not in objects
    if borrowed:
        objects.link(armature)
    layer.objects.active = armature
    data, hidden = armature_data(armature), (armature.hide_viewport, armature.hide_get())
    mirrors, data.use_mirror_x, armature.hide_viewport = data.use_mirror_x, False, False
    armature.hide_set(False)
    try:
        _set_mode(armature, "EDIT")
        yield data.edit_bones
        _set_mode(armature, "OBJECT")
    finally:
        armature.hide_set(hidden[1])
        data.use_mirror_x, armature.hide_viewport = mirrors, hidden[0]
        if borrowed:
            objects.unlink(armature)
            layer.update()
        layer.objects.active = active
        for each in selected:
            each.select_set(True)


def _set_mode(obj: Object, mode: Literal["OBJECT", "EDIT"]) -> None:
    with bpy.context.temp_override(active_object=obj, object=obj):
        bpy.ops.object.mode_set(mode=mode)


def _material(name: str, paint: Paint, colours: Mapping[str, str]) -> Material:
    material = (flat_material if paint.flat else cel_material)(name, paint.colour(colours))
    material[PAINT] = asdict(paint)
    return material


def _own_materials(armature: Object) -> list[Material]:
    """The character's painted materials, copied first where a duplicate of it shares them."""
    meshes = [child for child in armature.children if child.type == "MESH"]
    for child in meshes:
        if mesh_data(child).users > 1:
            child.data = mesh_data(child).copy()
    slots = [slot for child in meshes for slot in child.material_slots]
    owned = []
    materials = dict.fromkeys(slot.material for slot in slots if slot.material)
    for material in [each for each in materials if PAINT in custom_properties(each)]:
        uses = [slot for slot in slots if slot.material == material]
        owned.append(material.copy() if material.users > len(uses) else material)
        for slot in uses:
            slot.material = owned[-1]
    return owned


def _skinned_object(
    name: str, piece: Piece, materials: Mapping[str, Material], armature: Object
) -> Object:
    source = piece.mesh
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(source.points.tolist(), [], source.triangles.tolist(), shade_flat=False)
    paints, indices = np.unique(source.paints.astype(str), return_inverse=True)
    for paint in paints:
        mesh.materials.append(materials[paint])
    mesh.polygons.foreach_set("material_index", indices.astype(np.int32))
    # The exact normals keep the edge of the shade smooth on so few triangles.
    mesh.normals_split_custom_set_from_vertices(source.normals.tolist())
    obj = bpy.data.objects.new(name, mesh)
    obj.parent = armature
    _add_weights(obj, piece)
    cast(bpy.types.ArmatureModifier, obj.modifiers.new("Armature", "ARMATURE")).object = armature
    return obj


def _add_weights(obj: Object, piece: Piece) -> None:
    # Blender takes one weight a call, so they are rounded to a few, in a way that keeps each sum 1.
    running = np.rint(np.cumsum(list(piece.weights.values()), axis=0) * _WEIGHT_STEPS)
    for bone, steps in zip(piece.weights, np.diff(running, axis=0, prepend=0.0), strict=True):
        group = obj.vertex_groups.new(name=bone)
        for step in np.unique(steps[steps > 0]):
            group.add(np.flatnonzero(steps == step).tolist(), step / _WEIGHT_STEPS, "REPLACE")
