"""The Shot panel: a place and a camera for the scene's moves, and cartoons."""

from __future__ import annotations

from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty
from bpy.types import Event, SpaceView3D, UILayout

from ...engine.limits import MAX_PICTURE_SIDE, MIN_PICTURE_SIDE
from ...engine.problems import Problem, refuse
from ..base import Operator
from ..drawing import CLOSED, Panel, hint
from ..lazy import core, outputs
from ..props import Definition, Items, absolute, argument, file_path, kept_alive, rna
from ..typed import Context, Result
from .rendering import draw_render, shot_settings

_ENGINES = (
    ("cycles", "Cycles", "Renders on any machine, with no graphics card"),
    ("eevee", "EEVEE", "Needs a graphics card"),
)


def _places(_self: object, _context: Context) -> Items:
    names = sorted(core.place_names(), key=lambda name: name != "meadow")
    return kept_alive((name, name.capitalize(), f"Stage the shot in: {name}") for name in names)


def _size(**options: Any) -> Definition:
    return rna.IntVectorProperty(
        name="Size",
        description="The picture's width and height, in pixels",
        size=2,
        default=(1280, 720),
        min=MIN_PICTURE_SIDE,
        max=MAX_PICTURE_SIDE,
        **options,
    )


class C4C_Shot(bpy.types.PropertyGroup):
    __annotations__ = {
        "place": rna.EnumProperty(name="Place", items=_places, options=set()),
        "size": _size(options=set()),
        "engine": rna.EnumProperty(name="Engine", items=_ENGINES, options=set()),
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
        shot, form = context.scene.c4c_shot, self.form()
        for name in ("place", "size", "engine", "restyle"):
            form.prop(shot, name)
        label = "Update Shot" if outputs.is_staged(context.scene) else "Set Up Shot"
        layout.operator("c4c.set_up_shot", text=label, icon="OUTLINER_OB_CAMERA")
        self.form().prop(context.scene, "camera")
        draw_render(layout, context)
        layout.separator()
        layout.operator("c4c.import_cartoon", text="Import Cartoon…", icon="SEQUENCE")
        hint(layout, context, "A script becomes a new scene, with its cast, cameras and captions.")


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


class C4C_OT_import_cartoon(Operator):
    bl_idname = "c4c.import_cartoon"
    bl_label = "Import Cartoon"
    bl_description = "Build a script or a cartoon's JSON in a new scene"

    filepath: file_path("A script, or a cartoon's JSON")  # type: ignore[valid-type]
    size: _size(options={"SKIP_SAVE"})  # type: ignore[valid-type]
    captions: argument(  # type: ignore[valid-type]
        BoolProperty, "Captions", "Show the words in the picture", default=True
    )
    place: argument(  # type: ignore[valid-type]
        StringProperty,
        "Place",
        "Stands in for every place that the script names. Leave it empty to keep those",
        search=lambda _self, _context, _text: core.place_names(),
    )

    def invoke(self, context: Context, event: Event) -> Result:  # type: ignore[override]
        self.size = context.scene.c4c_shot.size
        return self.choose_file(context, self.filepath)

    def run(self, context: Context) -> tuple[Problem, ...]:
        return open_cartoon(context, self.filepath, self.size, self.captions, self.place)


def open_cartoon(
    context: Context, path: str, size: tuple[int, int], captions: bool = True, place: str = ""
) -> tuple[Problem, ...]:
    if not path:
        raise refuse("no-file", "no file was chosen", "give the path of a cartoon")
    rate, into = core.scene_rate(context.scene), outputs.scene_made_from(absolute(path))
    settings = outputs.CartoonSettings(rate, (size[0], size[1]), captions, place)
    built = outputs.import_cartoon(absolute(path), settings, into)
    # A script that has just opened a file has no window in its context.
    for window in [context.window] if context.window else context.window_manager.windows[:1]:
        window.scene = built.scene
    look_through_camera(context)
    return built.warnings
