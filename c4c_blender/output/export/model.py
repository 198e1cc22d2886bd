"""The still character that a game gets: plain bones, finished meshes and plain materials."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial

import bpy
import numpy as np
from bpy.types import Object, Scene
from mathutils import Matrix

from ...engine.arrays import Floats
from ...engine.body.rig import Rig
from ...engine.problems import Problem, warning
from ...scene.measure import transformed
from ...scene.rigs.followers import shaping_keys
from ...scene.rigs.skin import is_deformed_by
from ...scene.surfaces import Surface, world_points
from ...scene.typed import armature_data, bones_of, mesh_data, shape_keys_of
from .binding import bind, hang, props_among
from .bones import GameSkeleton, carrier_of
from .joining import joined
from .materials import dress, game_material
from .scratch import Scratch, acting_on
from .tracks import Take, is_flat
from .weights import is_plain, measure_weights
from .working_copy import WorkingCopy

_REBUILDERS = ("NODES", "REMESH", "SKIN", "BOOLEAN")  # their new vertices may be in no group


@dataclass
class GameModel:
    """Its data-blocks have temporary names, which `final_names` translates."""

    scene: Scene
    collection: bpy.types.Collection
    armature: Object
    skeleton: GameSkeleton
    final_names: Mapping[str, str]
    moves_armature: bool  # left unkeyed where it can be, so that a game is free to place it
    meshes: dict[str, Object] = field(default_factory=dict)  # by the original object's name
    # For those that hang from a bone: that bone, and their matrix in the armature's space at rest.
    sockets: dict[str, tuple[str, Floats]] = field(default_factory=dict)
    warnings: list[Problem] = field(default_factory=list)

    @property
    def parents(self) -> Mapping[str, str | None]:
        return self.skeleton.parents

    @property
    def size(self) -> float:
        return float(max(bone.head_local.length + bone.length for bone in bones_of(self.armature)))


def build_model(
    copy: WorkingCopy, skeleton: GameSkeleton, rig: Rig, takes: Sequence[Take], scratch: Scratch
) -> GameModel:
    """The character at rest, standing where the first clip starts, with that clip's shapes."""
    copy.rest()
    scene = scratch.scene(copy.scene)
    collection = scratch.own(bpy.data.collections.new("Model"), copy.original.name)
    scene.collection.children.link(collection)
    armature = _armature(copy.original, skeleton, scene, scratch)
    first = takes[0]
    place = first.armature.matrices()[0]
    armature.matrix_basis = Matrix(place.tolist())
    moves = not all(is_flat(take.armature.matrices(), place) for take in takes)
    model = GameModel(scene, collection, armature, skeleton, scratch.final_names, moves)
    stand_in = cache(partial(game_material, scratch))
    drawn = {each: found for each, found in copy.surfaces(copy.meshes).items() if found}
    unusual = [each for each, found in drawn.items() if _needs_measuring(copy, each, found)]
    meshes = {each: _finished_mesh(copy, each, model, scratch) for each in drawn}
    places = {each: copy.place_of(each) for each in (*drawn, *copy.markers)}
    weights = measure_weights(copy, unusual, skeleton.parents, scratch) if unusual else {}
    for each in (it for it in drawn if it not in weights and not is_deformed_by(it, copy.original)):
        rows = np.arange(len(mesh_data(meshes[each]).vertices))
        weights[each] = {carrier_of(each, copy.original) or "": (rows, np.ones(len(rows)))}
        weights[each].pop("", None)
    props = props_among(meshes, weights, rig)
    for original, bone in copy.markers.items():
        marker = scratch.own(bpy.data.objects.new("Socket", None), original.name)
        hang(marker, armature, bone, places[original])
        collection.objects.link(marker)
    for original, mesh in meshes.items():
        dress(mesh, stand_in)
        if bone := props.get(original, ""):
            model.sockets[original.name] = bone, hang(mesh, armature, bone, places[original])
        else:
            bind(mesh, armature, weights.get(original))
        collection.objects.link(mesh)
        model.meshes[original.name] = mesh
        for key in keys.key_blocks[1:] if (keys := shape_keys_of(mesh)) else ():
            key.value = first.shapes[original.name][key.name][0]
    for bone in (name for found in weights.values() for name in found):
        bones_of(armature)[bone].use_deform = True
    return model


def _armature(original: Object, skeleton: GameSkeleton, scene: Scene, scratch: Scratch) -> Object:
    data = scratch.copy(armature_data(original), armature_data(original).name)
    data.animation_data_clear()
    armature = scratch.own(bpy.data.objects.new("Armature", data), original.name)
    scene.collection.children[0].objects.link(armature)
    if skeleton.parents.keys() != set(data.bones.keys()):
        length = max(bone.length for bone in data.bones) / 2
        with acting_on(scene, armature):
            bpy.ops.object.mode_set(mode="EDIT")
            for name, parent in skeleton.parents.items():
                if name not in data.edit_bones:
                    added = data.edit_bones.new(name)
                    added.tail, added.use_deform = (0, length, 0), False
                    added.matrix = Matrix(skeleton.rests[name].tolist())
                data.edit_bones[name].use_connect = False
                data.edit_bones[name].parent = data.edit_bones[parent] if parent else None
            for bone in [bone for bone in data.edit_bones if bone.name not in skeleton.parents]:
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
