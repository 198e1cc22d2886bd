"""The still character that a game gets: plain bones, finished meshes and plain materials."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from typing import cast

import bpy
import numpy as np
from bpy.types import Object, Scene
from mathutils import Matrix

from ...engine.arrays import Floats
from ...engine.problems import Problem, warning
from ...scene.measure import transformed
from ...scene.rigs.followers import shaping_keys
from ...scene.rigs.skin import is_deformed_by
from ...scene.surfaces import Surface, world_points
from ...scene.typed import armature_data, bones_of, mesh_data, shape_keys_of
from .bones import carrier_of
from .joining import joined
from .materials import dress, game_material
from .scratch import Scratch, acting_on
from .tracks import Take, is_flat
from .weights import Weights, is_plain, measure_weights, set_weights
from .working_copy import WorkingCopy

_REBUILDERS = ("NODES", "REMESH", "SKIN", "BOOLEAN")  # their new vertices may be in no group


@dataclass
class GameModel:
    """Its data-blocks have temporary names, which `final_names` translates."""

    scene: Scene
    collection: bpy.types.Collection
    armature: Object
    parents: Mapping[str, str | None]
    final_names: Mapping[str, str]
    moves_armature: bool  # left unkeyed where it can be, so that a game is free to place it
    meshes: dict[str, Object] = field(default_factory=dict)  # by the original object's name
    warnings: list[Problem] = field(default_factory=list)

    @property
    def size(self) -> float:
        return float(max(bone.head_local.length + bone.length for bone in bones_of(self.armature)))


def build_model(
    copy: WorkingCopy, parents: Mapping[str, str | None], takes: Sequence[Take], scratch: Scratch
) -> GameModel:
    """The character at rest, standing where the first clip starts, with that clip's shapes."""
    copy.rest()
    scene = scratch.scene(copy.scene)
    collection = scratch.own(bpy.data.collections.new("Model"), copy.original.name)
    scene.collection.children.link(collection)
    armature = _skeleton(copy.original, parents, scene, scratch)
    first = takes[0]
    place = first.armature.matrices()[0]
    armature.matrix_basis = Matrix(place.tolist())
    moves = not all(is_flat(take.armature.matrices(), place) for take in takes)
    model = GameModel(scene, collection, armature, parents, scratch.final_names, moves)
    stand_in = cache(partial(game_material, scratch))
    drawn = {each: found for each, found in copy.surfaces(copy.meshes).items() if found}
    unusual = [each for each, found in drawn.items() if _needs_measuring(copy, each, found)]
    meshes = {each: _finished_mesh(copy, each, model, scratch) for each in drawn}
    weights = measure_weights(copy, unusual, parents, scratch) if unusual else {}
    for original, mesh in meshes.items():
        dress(mesh, stand_in)
        _bind(mesh, copy, original, armature, weights.get(original))
        collection.objects.link(mesh)
        model.meshes[original.name] = mesh
        for key in keys.key_blocks[1:] if (keys := shape_keys_of(mesh)) else ():
            key.value = first.shapes[original.name][key.name][0]
    return model


def _skeleton(
    original: Object, parents: Mapping[str, str | None], scene: Scene, scratch: Scratch
) -> Object:
    data = scratch.copy(armature_data(original), armature_data(original).name)
    data.animation_data_clear()
    armature = scratch.own(bpy.data.objects.new("Armature", data), original.name)
    scene.collection.children[0].objects.link(armature)
    if len(parents) < len(data.bones):
        with acting_on(scene, armature):
            bpy.ops.object.mode_set(mode="EDIT")
            for name, parent in parents.items():
                data.edit_bones[name].use_connect = False
                data.edit_bones[name].parent = data.edit_bones[parent] if parent else None
            for bone in [bone for bone in data.edit_bones if bone.name not in parents]:
                data.edit_bones.remove(bone)
            bpy.ops.object.mode_set(mode="OBJECT")
    return armature


def _needs_measuring(copy: WorkingCopy, original: Object, surfaces: list[Surface]) -> bool:
    if not is_plain(original, copy.original, copy.followers):
        return True
    if not is_deformed_by(original, copy.original):
        return False
    rebuilt = any(each.type in _REBUILDERS for each in original.modifiers)
    return any(each.is_instance for each in surfaces) or (
        rebuilt and not all(vertex.groups for vertex in surfaces[0].mesh.vertices)
    )


def _finished_mesh(
    copy: WorkingCopy, original: Object, model: GameModel, scratch: Scratch
) -> Object:
    """With its modifiers applied, to its shape keys too, in the armature's space."""
    surfaces, depsgraph = copy.surfaces([original])[original], copy.depsgraph()
    to_armature = copy.armature.evaluated_get(depsgraph).matrix_world.inverted_safe()
    if any(each.is_instance for each in surfaces):
        data = joined(surfaces, np.array(to_armature), scratch)
    else:
        evaluated = copy.meshes[original].evaluated_get(depsgraph)
        data = bpy.data.meshes.new_from_object(
            evaluated, preserve_all_data_layers=True, depsgraph=depsgraph
        )
        for slot, material in enumerate(surfaces[0].materials[: len(data.materials)]):
            data.materials[slot] = material
        if (place := to_armature @ evaluated.matrix_world) != Matrix.Identity(4):
            data.transform(place)
            if place.is_negative:
                data.flip_normals()
    scratch.own(data, (original.data or original).name)
    mesh = scratch.own(bpy.data.objects.new("Mesh", data), original.name)
    for name, points in _shapes(copy, original, to_armature):
        if len(points) != len(data.vertices):
            says = f"a modifier of {original.name!r} changes its vertex count with shape {name!r}"
            model.warnings.append(warning("shape-left-out", says, "apply it to export that shape"))
            continue
        if data.shape_keys is None and (keys := shaping_keys(original)):
            mesh.shape_key_add(name=keys.reference_key.name)
        key = mesh.shape_key_add(name=name, from_mix=False)
        key.slider_min, key.slider_max = -10.0, 10.0
        key.data.foreach_set("co", points.ravel())
    return mesh


def _shapes(copy: WorkingCopy, original: Object, to_armature: Matrix) -> list[tuple[str, Floats]]:
    shapes: list[tuple[str, Floats]] = []
    for key in copy.shape_keys(original):
        key.value = 1.0
        points = world_points(copy.surfaces([original])[original])
        shapes.append((key.name, transformed(points, to_armature).astype(np.float32)))
        key.value = 0.0
    return shapes


def _bind(
    mesh: Object, copy: WorkingCopy, original: Object, armature: Object, measured: Weights | None
) -> None:
    """A mesh that hangs from a bone is skinned to it, which every reader takes the same way."""
    bones, skinned = bones_of(armature), is_deformed_by(original, copy.original)
    deforming = {bone.name for bone in bones_of(copy.original) if bone.use_deform and skinned}
    for name in [group.name for group in mesh.vertex_groups if group.name not in deforming]:
        mesh.vertex_groups.remove(mesh.vertex_groups[name])
    count = len(mesh_data(mesh).vertices)
    if measured is None and not skinned and (carrier := carrier_of(original, copy.original)):
        measured = {carrier: (np.arange(count), np.ones(count))}
    if measured is not None:
        set_weights(mesh, measured, count)
        for name in measured:
            bones[name].use_deform = True
    mesh.parent = armature
    if mesh.vertex_groups:
        skinning = mesh.modifiers.new("Armature", "ARMATURE")
        cast(bpy.types.ArmatureModifier, skinning).object = armature
