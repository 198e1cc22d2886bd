"""Arranging baked characters for a shot of their own."""

from __future__ import annotations

import math
from collections.abc import Sequence

import bpy
from bpy.types import Object, Scene
from mathutils import Matrix

from ...engine.arrays import Floats
from ...engine.body.rig import Rig
from ...engine.body.rotations import heading_of
from ...engine.staging.framing import side_by_side
from ..rigs.followers import can_draw, followers_of, inverses_of
from ..rigs.skin import body_to_world, world_matrix
from ..shown import shown_with

_HELPERS = ("ARMATURE", "EMPTY", "LATTICE")


def line_up(armatures: Sequence[Object], boxes: Sequence[Floats], gap: float) -> None:
    """Moves them along X until their boxes stand apart."""
    shifts = side_by_side([(box[0, 0], box[1, 0]) for box in boxes], gap)
    for obj, shift in zip(armatures, shifts, strict=True):
        obj.matrix_world = Matrix.Translation((shift, 0, 0)) @ Matrix(world_matrix(obj).tolist())


def keep_only(armature: Object) -> Scene:
    """Replaces the open file's scenes with a new one that holds this character alone."""
    old = armature.users_scene[0]
    shown = set(shown_with(armature))
    helpers = [obj for obj in old.objects if obj.type in _HELPERS and obj.instance_type == "NONE"]
    scene = bpy.data.scenes.new("Shot")
    scene.render.fps, scene.render.fps_base = old.render.fps, old.render.fps_base
    scene.unit_settings.system = old.unit_settings.system
    scene.unit_settings.scale_length = old.unit_settings.scale_length
    for obj in dict.fromkeys([*helpers, *followers_of(armature)]):
        if obj.type != "LIGHT":
            scene.collection.objects.link(obj)
            obj.hide_viewport = False
            obj.hide_render |= can_draw(obj) and obj not in shown  # a cage still does its work
    for other in [each for each in bpy.data.scenes if each != scene]:
        bpy.data.scenes.remove(other)
    return scene


def turn_to_camera(scene: Scene, armature: Object, rig: Rig, degrees: float = 0.0) -> None:
    """Turns all that is in the scene so that the character faces -Y, or this far toward +X."""
    to_world = body_to_world(armature, rig)
    angle = math.radians(degrees) - heading_of(to_world)
    if math.cos(angle) > 1 - 1e-9:
        return
    table = bpy.data.objects.new("Turntable", None)
    table.location, table.rotation_euler.z = to_world[:3, 3].tolist(), angle
    for obj in scene.objects:
        if obj.parent is None:
            obj.parent = table
            obj.matrix_parent_inverse.translation = (-to_world[:3, 3]).tolist()
    scene.collection.objects.link(table)
    turn = table.matrix_basis @ Matrix.Translation((-to_world[:3, 3]).tolist())
    for constraint, inverse in inverses_of(scene.objects).items():
        constraint.inverse_matrix = inverse @ turn.inverted()
    scene.view_layers[0].update()
