"""The Sprite Sheet panel: the character's moves as a sheet, with an atlas for a 2D engine."""

from __future__ import annotations

from typing import TYPE_CHECKING

import bpy
from bpy.types import Event, UILayout

from ..engine.limits import MAX_PICTURE_SIDE, MIN_PICTURE_SIDE
from ..engine.problems import Problem
from . import state
from .base import FileWriter
from .drawing import CLOSED, Panel
from .lazy import outputs
from .props import Definition, absolute, as_typed, file_filter, file_path, rna
from .typed import Context, Result

if TYPE_CHECKING:
    from ..output.progress import Progress
    from ..output.sprites.settings import SpriteSettings

_ATLASES = (
    ("aseprite", "Aseprite", "The JSON that Aseprite writes, which many tools read"),
    ("phaser", "Phaser", "With animations that loop"),
    ("pixi", "PixiJS", "With animations and anchors"),
)
_TRIMS = (
    ("auto", "By Atlas", "A grid for Aseprite, and trimmed for Phaser and PixiJS"),
    ("on", "Trimmed", "Crop each frame and pack them, for a smaller sheet"),
    ("off", "Grid", "Equal cells, which can be sliced without the atlas"),
)
_DIRECTIONS = (
    (
        "scene",
        "As in the Scene",
        "One view along +Y, facing as it stands and as each move turns it",
    ),
    ("1", "1", "One view, with every move facing the same way"),
    ("4", "4", "South, east, north and west"),
    ("8", "8", "The diagonals too"),
)


def _options(*flags: str) -> dict[str, Definition]:
    """The panel keeps these in the scene, and the operator takes them as arguments."""

    def option(kind: str, name: str, description: str, **more: object) -> Definition:
        make = getattr(rna, f"{kind}Property")
        return make(name=name, description=description, options=set(flags), **more)

    sides = {"size": 2, "default": (256, 256), "min": MIN_PICTURE_SIDE, "max": MAX_PICTURE_SIDE}
    turn = "Degrees that the first view is turned: 0 faces you, and 90 faces right"
    tilt = "Degrees that the camera looks down: 30 for isometric tiles, 90 from above"
    scale = "Sizes the cell to fit, so that sheets match. With 0 the moves fill Sprite Size"
    return {
        "atlas": option("Enum", "Atlas", "The layout of the JSON", items=_ATLASES),
        "trim": option("Enum", "Frames", "How they lie on the sheet", items=_TRIMS),
        "size": option("IntVector", "Sprite Size", "Of one frame, in pixels", **sides),
        "scale": option("Float", "Pixels a Metre", scale, min=0, step=100),
        "directions": option("Enum", "Directions", "Views of each move", items=_DIRECTIONS),
        "angle": option("Float", "Angle", turn, min=-360, max=360, step=1500, precision=0),
        "elevation": option("Float", "Elevation", tilt, default=10, min=0, max=90, step=500),
    }


_NAMES = tuple(_options())


class C4C_Sprites(bpy.types.PropertyGroup):
    __annotations__ = _options()


class C4C_PT_sprites(Panel):
    bl_label = "Sprite Sheet"
    bl_parent_id = "C4C_PT_export"
    bl_options = CLOSED

    def draw_contents(self, layout: UILayout, context: Context) -> None:
        chosen, form = context.scene.c4c_sprites, self.form()
        for name in _NAMES:
            row = form.column()
            row.active = not (name == "size" and chosen.scale)
            row.prop(chosen, name)
        layout.operator("c4c.export_sprites", text="Sprite Sheet (.png)…", icon="IMAGE_DATA")


class C4C_OT_export_sprites(FileWriter):
    bl_idname = "c4c.export_sprites"
    bl_label = "Export Sprite Sheet"
    bl_description = "Render the active character's moves to a transparent sheet with a JSON atlas"
    suffixes = (".png",)
    leaves_edit_mode = True

    __annotations__ = {
        "filepath": file_path("The sheet to write; its atlas goes beside it"),
        "filter_glob": file_filter("*.png"),
        **_options("SKIP_SAVE"),
    }

    _asked = False

    def invoke(self, context: Context, event: Event) -> Result:  # type: ignore[override]
        self._asked = True
        for name in (name for name in _NAMES if not self.properties.is_property_set(name)):
            setattr(self, name, getattr(context.scene.c4c_sprites, name))
        return super().invoke(context, event)

    def run(self, context: Context) -> list[Problem]:
        manager = context.window_manager

        def show(progress: Progress) -> None:
            manager.progress_update(progress.done / max(progress.total, 1))

        for name in _NAMES if self._asked else ():  # the next export starts from these
            setattr(context.scene.c4c_sprites, name, getattr(self, name))
        manager.progress_begin(0, 1)
        try:
            armature, path = state.required_armature(context), absolute(self.filepath)
            return outputs.export_sprites(armature, path, self._settings(), show)
        finally:
            manager.progress_end()

    def _settings(self) -> SpriteSettings:
        chosen = {name: getattr(self, name) for name in _NAMES}
        sized = not chosen["scale"] or (self.properties.is_property_set("size") and not self._asked)
        return outputs.SpriteSettings(
            size=tuple(chosen["size"]) if sized else None,
            scale=as_typed(chosen["scale"]) or None,
            atlas=chosen["atlas"],
            trim={"on": True, "off": False}.get(chosen["trim"]),
            directions=None if chosen["directions"] == "scene" else int(chosen["directions"]),
            angle=chosen["angle"] or None,
            elevation=chosen["elevation"],
        )
