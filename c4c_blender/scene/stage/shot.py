"""Arranging baked characters for a shot of their own."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...engine.arrays import Floats
from ...engine.body.rig import Rig
from ...engine.staging.framing import moved_bounds, side_by_side
from ..measure import meshes_of, rendered_objects

_HELPERS = ("ARMATURE", "EMPTY", "LATTICE")


def body_to_world(armature: Any, rig: Rig) -> Floats:
    return np.asarray(np.array(armature.matrix_world) @ rig.to_armature)


def joined_bounds(boxes: Sequence[Floats]) -> Floats:
    """One box (2, 3) round any number of arrays of boxes."""
    corners = np.concatenate([np.reshape(each, (-1, 3)) for each in boxes])
    return np.array([corners.min(axis=0), corners.max(axis=0)])


def object_bounds(obj: Any) -> Floats:
    corners = np.array([vertex.co for vertex in obj.data.vertices])
    return moved_bounds(joined_bounds([corners]), np.array(obj.matrix_basis))


def line_up(groups: Sequence[Sequence[Any]], boxes: Sequence[Floats], gap: float) -> list[Floats]:
    """Moves each group of objects along X until their boxes stand apart. Returns the new boxes."""
    shifts = side_by_side([(box[0, 0], box[1, 0]) for box in boxes], gap)
    for group, shift in zip(groups, shifts, strict=True):
        for obj in group:
            placed = obj.matrix_world if obj.parent else obj.matrix_basis
            obj.matrix_world = Matrix.Translation((shift, 0, 0)) @ placed
    return [box + np.array([shift, 0, 0]) for box, shift in zip(boxes, shifts, strict=True)]


def keep_only(armature: Any) -> bpy.types.Scene:
    """Replaces the open file's scenes with a new one that holds this character alone."""
    old = armature.users_scene[0]
    shown = set(rendered_objects(old)) & set(meshes_of(armature))
    helpers = [obj for obj in old.objects if obj.type in _HELPERS and obj.instance_type == "NONE"]
    scene: Any = bpy.data.scenes.new("Shot")
    scene.render.fps, scene.render.fps_base = old.render.fps, old.render.fps_base
    for obj in old.objects:
        if obj in helpers or (obj in shown and not obj.hide_render):
            scene.collection.objects.link(obj)
            obj.hide_viewport = False
    for other in [each for each in bpy.data.scenes if each != scene]:
        bpy.data.scenes.remove(other)
    alone: bpy.types.Scene = scene
    return alone


def turn_to_camera(scene: Any, armature: Any, rig: Rig, degrees: float = 0.0) -> None:
    """Turns all that is in the scene so that the character faces -Y, or this far toward +X."""
    to_world = body_to_world(armature, rig)
    angle = math.radians(degrees) - math.atan2(to_world[1, 0], to_world[0, 0])
    if math.cos(angle) > 1 - 1e-9:
        return
    table: Any = bpy.data.objects.new("Turntable", None)
    table.location, table.rotation_euler.z = to_world[:3, 3], angle
    for obj in scene.objects:
        if obj.parent is None:
            obj.parent = table
            obj.matrix_parent_inverse.translation = -to_world[:3, 3]
    scene.collection.objects.link(table)
    scene.view_layers[0].update()
