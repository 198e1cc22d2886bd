"""Ties the exported objects to the bones: skin by its weights, and a prop as a bone's child."""

from __future__ import annotations

from collections.abc import Mapping
from typing import cast

import bpy
import numpy as np
from bpy.types import Object
from mathutils import Matrix

from ...engine.arrays import Floats
from ...engine.body.matching.parts import mapped_bones
from ...engine.body.rig import Rig
from ...scene.typed import bones_of, mesh_data
from .weights import Weights, set_weights


def props_among(
    meshes: Mapping[Object, Object], weights: Mapping[Object, Weights], rig: Rig
) -> dict[Object, str]:
    """The rigid ones, each with its bone. `weights` has those that are not plainly skinned.

    Where most of a body is rigid pieces, as on a robot, those on its own joints are its skin.
    """
    sizes = {each: len(mesh_data(mesh).vertices) for each, mesh in meshes.items()}
    rigid = {
        each: bone
        for each, found in weights.items()
        for bone, (rows, shares) in found.items()
        if len(found) == 1 and len(rows) == sizes[each] and shares.min() > 0.99
    }
    skinned = {bone.name for bone in rig.skeleton.bones if bone.neighbours}
    joints = mapped_bones(rig.bone_map)
    if len(rigid) == len(meshes) or 2 * len({*rigid.values()} & joints - skinned) > len(joints):
        return {each: bone for each, bone in rigid.items() if bone not in joints}
    return rigid


def hang(thing: Object, armature: Object, bone: str, place: Floats) -> Floats:
    """It keeps its own origin and axes, so that a game can put another in its place.

    Its mesh comes in the armature's space. The result is where it then stands in that space.
    """
    tail = bones_of(armature)[bone].matrix_local.copy()
    tail.translation = bones_of(armature)[bone].tail_local
    local = Matrix.LocRotScale(*(tail.inverted() @ Matrix(place.tolist())).decompose())
    if local.is_negative or not local.determinant():
        local = Matrix.Translation(local.translation)
    if thing.data is not None:
        thing.vertex_groups.clear()
        mesh_data(thing).transform((tail @ local).inverted(), shape_keys=True)
    thing.parent, thing.parent_type, thing.parent_bone = armature, "BONE", bone
    thing.matrix_basis = local
    return np.array(tail @ local)


def bind(mesh: Object, armature: Object, measured: Weights | None) -> None:
    bones = bones_of(armature)
    if measured is not None:
        set_weights(mesh, measured, len(mesh_data(mesh).vertices))
    for name in [group.name for group in mesh.vertex_groups]:
        if name not in bones or not (bones[name].use_deform or measured):
            mesh.vertex_groups.remove(mesh.vertex_groups[name])
    mesh.parent = armature
    if mesh.vertex_groups:
        skinning = mesh.modifiers.new("Armature", "ARMATURE")
        cast(bpy.types.ArmatureModifier, skinning).object = armature
