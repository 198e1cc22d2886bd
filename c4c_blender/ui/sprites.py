"""The character's moves as a sprite sheet."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bpy.props import IntVectorProperty

from ..engine.limits import MIN_PICTURE_SIDE
from ..engine.problems import Problem
from . import state
from .base import FileWriter
from .lazy import outputs
from .props import absolute, argument, file_filter, file_path
from .typed import Context

if TYPE_CHECKING:
    from ..output.render.frames import Progress


class C4C_OT_export_sprites(FileWriter):
    bl_idname = "c4c.export_sprites"
    bl_label = "Export Sprite Sheet"
    bl_description = "Render the active character's moves to a transparent sheet with a JSON atlas"
    suffixes = (".png",)
    leaves_edit_mode = True

    filepath: file_path("The sheet to write; its atlas goes beside it")  # type: ignore[valid-type]
    filter_glob: file_filter("*.png")  # type: ignore[valid-type]
    size: argument(  # type: ignore[valid-type]
        IntVectorProperty,
        "Sprite Size",
        "Of one frame, in pixels",
        size=2,
        default=(256, 256),
        min=MIN_PICTURE_SIDE,
    )

    def run(self, context: Context) -> list[Problem]:
        manager, size = context.window_manager, (self.size[0], self.size[1])

        def show(progress: Progress) -> None:
            manager.progress_update(progress.done / max(progress.total, 1))

        manager.progress_begin(0, 1)
        try:
            path = absolute(self.filepath)
            return outputs.export_sprites(
                state.required_armature(context), path, size, progress=show
            )
        finally:
            manager.progress_end()
