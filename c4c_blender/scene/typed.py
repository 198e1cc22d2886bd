"""Narrows what Blender types loosely: an object's data can be of any kind, and its pose None."""

from __future__ import annotations

from collections.abc import MutableMapping
from typing import Any, cast

import bpy

HasProperties = bpy.types.bpy_struct  # a data-block, a bone or a sequencer strip


def armature_data(armature: bpy.types.Object) -> bpy.types.Armature:
    assert isinstance(armature.data, bpy.types.Armature)
    return armature.data


def bones_of(armature: bpy.types.Object) -> bpy.types.ArmatureBones:
    return armature_data(armature).bones


def pose_bones_of(armature: bpy.types.Object) -> bpy.types.bpy_prop_collection[bpy.types.PoseBone]:
    assert armature.pose is not None
    return armature.pose.bones


def mesh_data(mesh: bpy.types.Object) -> bpy.types.Mesh:
    assert isinstance(mesh.data, bpy.types.Mesh)
    return mesh.data


def shape_keys_of(thing: bpy.types.Object) -> bpy.types.Key | None:
    return getattr(thing.data, "shape_keys", None)


def animation_of(owner: bpy.types.ID | None) -> bpy.types.AnimData | None:
    """It makes none: `owner.animation_data_create()` does that."""
    return getattr(owner, "animation_data", None)


def animation_for(owner: bpy.types.ID) -> bpy.types.AnimData:
    data = owner.animation_data_create()
    assert data is not None
    return data


def custom_properties(owner: HasProperties) -> MutableMapping[str, Any]:
    """The owner itself, which acts as a mapping though the stubs do not say so."""
    return cast("MutableMapping[str, Any]", owner)
