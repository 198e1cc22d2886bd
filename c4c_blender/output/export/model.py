"""The still character that a game gets: plain bones, finished meshes and plain materials."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...engine.arrays import Floats
from ...engine.problems import Problem, warning
from .bones import carrier_of
from .materials import GameMaterials
from .scratch import Scratch, acting_on
from .tracks import Take, is_flat
from .working_copy import WorkingCopy


@dataclass
class GameModel:
    """Its data-blocks have temporary names, which `final_names` translates."""

    scene: Any
    collection: Any
    armature: Any
    parents: Mapping[str, str | None]
    final_names: Mapping[str, str]
    moves_armature: bool  # left unkeyed where it can be, so that a game is free to place it
    meshes: dict[str, Any] = field(default_factory=dict)  # by the original object's name
    warnings: list[Problem] = field(default_factory=list)

    @property
    def size(self) -> float:
        return float(max(bone.head_local.length + bone.length for bone in self.armature.data.bones))


def build_model(
    double: WorkingCopy, parents: Mapping[str, str | None], takes: Sequence[Take], scratch: Scratch
) -> GameModel:
    """The character at rest, standing where the first clip starts, with that clip's shapes."""
    double.rest()
    scene = scratch.scene(double.scene)
    collection = scratch.own(bpy.data.collections.new("Model"), double.original.name)
    scene.collection.children.link(collection)
    armature = _skeleton(double.original, parents, scene, scratch)
    first = takes[0]
    place = first.armature.matrices()[0]
    armature.matrix_basis = Matrix(place.tolist())
    moves = not all(is_flat(take.armature.matrices(), place) for take in takes)
    model = GameModel(scene, collection, armature, parents, scratch.final_names, moves)
    materials = GameMaterials(scratch)
    for original in double.meshes:
        mesh = _finished_mesh(double, original, model, scratch)
        materials.dress(mesh, original)
        _bind(mesh, double, original, armature)
        collection.objects.link(mesh)
        model.meshes[original.name] = mesh
        for key in mesh.data.shape_keys.key_blocks[1:] if mesh.data.shape_keys else ():
            key.value = first.shapes[original.name][key.name][0]
    return model


def _skeleton(
    original: Any, parents: Mapping[str, str | None], scene: Any, scratch: Scratch
) -> Any:
    data = scratch.copy(original.data, original.data.name)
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


def _finished_mesh(double: WorkingCopy, original: Any, model: GameModel, scratch: Scratch) -> Any:
    """With its modifiers applied, to its shape keys too, in the armature's space."""
    depsgraph = double.depsgraph()
    evaluated = double.meshes[original].evaluated_get(depsgraph)
    armature_world = double.armature.evaluated_get(depsgraph).matrix_world
    place = armature_world.inverted_safe() @ evaluated.matrix_world
    data = bpy.data.meshes.new_from_object(
        evaluated, preserve_all_data_layers=True, depsgraph=depsgraph
    )
    scratch.own(data, original.data.name)
    mesh = scratch.own(bpy.data.objects.new("Mesh", data), original.name)
    for name, points in _shapes(double, original):
        if len(points) != len(data.vertices):
            says = f"a modifier of {original.name!r} changes its vertex count with shape {name!r}"
            model.warnings.append(warning("shape-left-out", says, "apply it to export that shape"))
            continue
        if data.shape_keys is None:
            mesh.shape_key_add(name=double.meshes[original].data.shape_keys.reference_key.name)
        key = mesh.shape_key_add(name=name, from_mix=False)
        key.slider_min, key.slider_max = -10.0, 10.0
        key.data.foreach_set("co", points.ravel())
    if place != Matrix.Identity(4):
        data.transform(place, shape_keys=True)
        if place.is_negative:
            data.flip_normals()
    return mesh


def _shapes(double: WorkingCopy, original: Any) -> list[tuple[str, Floats]]:
    shapes: list[tuple[str, Floats]] = []
    for key in double.shape_keys(original):
        key.value = 1.0
        vertices = double.meshes[original].evaluated_get(double.depsgraph()).data.vertices
        points = np.empty((len(vertices), 3), np.float32)
        vertices.foreach_get("co", points.ravel())
        shapes.append((key.name, points))
        key.value = 0.0
    return shapes


def _bind(mesh: Any, double: WorkingCopy, original: Any, armature: Any) -> None:
    """A mesh that hangs from a bone is skinned to it, which every reader takes the same way."""
    bones, skinned = armature.data.bones, original in double.skinned
    deforming = {bone.name for bone in double.original.data.bones if bone.use_deform and skinned}
    for name in [group.name for group in mesh.vertex_groups if group.name not in deforming]:
        mesh.vertex_groups.remove(mesh.vertex_groups[name])
    carrier = None if skinned else carrier_of(original, double.original)
    if carrier is not None:
        bones[carrier].use_deform = True
        mesh.vertex_groups.new(name=carrier).add(range(len(mesh.data.vertices)), 1.0, "REPLACE")
    mesh.parent = armature
    if mesh.vertex_groups:
        mesh.modifiers.new("Armature", "ARMATURE").object = armature
