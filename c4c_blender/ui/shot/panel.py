"""The Shot panel: a place and a camera for the scene's moves."""

from __future__ import annotations

import bpy
from bpy.types import SpaceView3D, UILayout

from ...engine.problems import Problem
from ..base import Operator
from ..drawing import CLOSED, Panel
from ..lazy import core, outputs
from ..props import Items, kept_alive, picture_size, rna
from ..typed import Context
from .rendering import draw_render, shot_settings

_ENGINES = (
    ("cycles", "Cycles", "Renders on any machine, with no graphics card"),
    ("eevee", "EEVEE", "Needs a graphics card"),
)
# A .blend stores the choice by its number, so these keep theirs.
_FIRST_PLACES = ("meadow", "beach", "room", "stage", "street", "transparent")
_LIGHTS = tuple((it, it.capitalize(), "The time of day") for it in ("day", "evening", "night"))


def _places(_self: object, _context: Context) -> Items:
    names = dict.fromkeys((*_FIRST_PLACES, *core.place_names()))
    return kept_alive((name, name.capitalize(), f"Stage the shot in: {name}") for name in names)


class C4C_Shot(bpy.types.PropertyGroup):
    __annotations__ = {
        "place": rna.EnumProperty(name="Place", items=_places, options=set()),
        "light": rna.EnumProperty(name="Light", items=_LIGHTS, options=set()),
        "size": picture_size(options=set()),
        "engine": rna.EnumProperty(name="Engine", items=_ENGINES, options=set()),
        "row": rna.IntProperty(name="Entry", min=0, options=set()),
        "restyle": rna.BoolProperty(
            name="Toon My Rigs",
            description="Give your own characters cel copies of their materials, and an outline",
            options=set(),
        ),
    }


class C4C_PT_shot(Panel):
    bl_label = "Shot"
    needs = "outputs"
    bl_options = CLOSED

    def draw_contents(self, layout: UILayout, context: Context) -> None:
        scene, form = context.scene, self.form()
        if outputs.timeline_of(scene).seconds:  # a cartoon's places are in its script
            size = form.column(align=True)
            size.prop(scene.render, "resolution_x", text="Size")
            size.prop(scene.render, "resolution_y", text=" ")
        else:
            for name in ("place", "light", "size", "engine", "restyle"):
                form.prop(scene.c4c_shot, name)
        label = "Update Shot" if outputs.is_staged(scene) else "Set Up Shot"
        layout.operator("c4c.set_up_shot", text=label, icon="OUTLINER_OB_CAMERA")
        self.form().prop(scene, "camera")
        draw_render(layout, context)


class C4C_OT_set_up_shot(Operator):
    bl_idname = "c4c.set_up_shot"
    bl_label = "Set Up Shot"
    bl_description = (
        "Add a camera that holds all the moves, the place, shadows and seats.\n"
        "It sets the scene's frame range and render settings"
    )

    @classmethod
    def why_not(cls, context: Context) -> str:
        return "" if outputs.performers_in(context.scene) else "Bake a move onto a character first"

    def run(self, context: Context) -> list[Problem]:
        scene = context.scene
        warnings = outputs.set_up_shot(scene, shot_settings(scene))
        if not outputs.timeline_of(scene).seconds:
            scene.frame_start, scene.frame_end = outputs.frames_played(scene)
        look_through_camera(context)
        return warnings + outputs.hide_default_cube(scene)


def look_through_camera(context: Context) -> None:
    areas = () if bpy.app.background or not context.screen else context.screen.areas
    spaces = [area.spaces.active for area in areas]
    for space in [space for space in spaces if isinstance(space, SpaceView3D)][:1]:
        assert space.region_3d is not None
        space.region_3d.view_perspective = "CAMERA"
        if space.shading.type == "SOLID":  # a place is painted in vertex colours
            space.shading.type = "MATERIAL"
