"""Adding one of the cast."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import bpy
from bpy.props import StringProperty
from bpy.types import Object, UILayout
from mathutils import Vector

from ...engine.problems import InputError, Problem
from ..base import ADJUSTABLE, Operator
from ..drawing import Menu
from ..lazy import core
from ..props import absolute, argument
from ..typed import Context

if TYPE_CHECKING:
    from ...engine.cast.describing.reading import Reading
    from ...engine.cast.description import Description

_ELBOW_ROOM = 1.5  # metres


def _bodies(_self: object, _context: object, _text: str) -> list[str]:
    return list(core.character_names())


class C4C_OT_add_character(Operator):
    bl_idname = "c4c.add_character"
    bl_label = "Add Character"
    bl_description = "Build a cartoon character at the 3D cursor, ready for moves"
    bl_options = ADJUSTABLE

    # Not an enum: a wrong name from a script deserves our message, not a TypeError.
    body: argument(  # type: ignore[valid-type]
        StringProperty,
        "Body",
        'One of the cast, a description such as "woman, red hair", or a character file',
        default="person",
        search=_bodies,
    )

    def run(self, context: Context) -> Iterable[Problem]:
        reading = core.asked_for(self.body, find_file=file_at)
        add_character(context, reading)
        return reading.warnings


class C4C_MT_characters(Menu):
    bl_label = "C4C Character"

    def draw_contents(self, layout: UILayout) -> None:
        for name in core.character_names():
            button = layout.operator(
                "c4c.add_character", text=name.capitalize(), icon="OUTLINER_OB_ARMATURE"
            )
            button.body = name


def file_at(name: str) -> Path:
    return Path(absolute(name))


def add_character(context: Context, reading: Reading) -> Object:
    """Builds it at the cursor and makes it active. A second one of a kind gets other colours."""
    others = filter(None, map(_described, context.scene.objects))
    armature = core.build_character(reading.beside(others))
    armature.location = context.scene.cursor.location
    for obj in list(context.view_layer.objects.selected):
        obj.select_set(False)
    armature.select_set(True)
    context.view_layer.objects.active = armature
    context.view_layer.update()
    return armature


def remove_character(armature: Object) -> None:
    """Takes back `add_character`, with all its data."""
    meshes = [core.mesh_data(child) for child in armature.children]
    materials = {material for mesh in meshes for material in mesh.materials if material}
    bpy.data.batch_remove([*armature.children, *meshes, armature, armature.data])
    bpy.data.batch_remove([material for material in materials if not material.users])


def step_clear(context: Context, armature: Object) -> None:
    """Moves a new character sideways, out of whatever it stands in, such as the default cube."""
    others = (obj for obj in context.visible_objects if obj.type == "MESH")
    boxes = (_box(obj) for obj in others if obj.parent != armature)
    for low, high in sorted(boxes, key=lambda box: box[0].x):
        chest = armature.location + Vector((0, 0, 0.5))
        small = high.x - low.x < 10  # anything larger is a set to stand in
        if small and all(low[axis] <= chest[axis] <= high[axis] for axis in range(3)):
            armature.location.x = high.x + _ELBOW_ROOM
    context.view_layer.update()


def _described(obj: Object) -> Description | None:
    try:
        return core.description_of(obj)
    except InputError:  # saved by a newer version
        return None


def _box(obj: Object) -> tuple[Vector, Vector]:
    axes = list(zip(*(obj.matrix_world @ Vector(corner) for corner in obj.bound_box), strict=True))
    return Vector([min(axis) for axis in axes]), Vector([max(axis) for axis in axes])
