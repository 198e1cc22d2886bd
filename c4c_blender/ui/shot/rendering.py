"""Rendering the shot: a picture at a time from the interface, or all at once in a script."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty
from bpy.types import Event, Timer, UILayout

from ...engine.problems import InputError, Problem, refuse
from .. import state
from ..base import CANCELLED, FINISHED, RUNNING, FileWriter
from ..lazy import outputs
from ..props import absolute, argument, file_path
from ..typed import Context, Result, Scene

if TYPE_CHECKING:
    from ...api.rendering import Steps
    from ...api.staging import ShotSettings
    from ...output.progress import Progress


_FORMATS = (
    (".mp4", "Video (.mp4)", "With the scene's sound"),
    ("/", "Frames (folder)", "Numbered PNG files. A render that was stopped can resume"),
    (".png", "Contact Sheet (.png)", "A grid of frames, in one picture"),
    (".gif", "GIF (.gif)", "Needs Pillow, which comes with the c4c command but not with Blender"),
)


@dataclass
class _Running:
    steps: Steps | None = None
    progress: Progress | None = None


_running = _Running()


def stop() -> None:
    """Cancels a render, which leaves no unfinished file."""
    steps, _running.steps, _running.progress = _running.steps, None, None
    if steps is not None:
        steps.close()


def draw_render(layout: UILayout, context: Context) -> None:
    row = layout.row()
    row.scale_y = 1.4
    if progress := _running.progress:
        row.progress(factor=progress.done / max(progress.total, 1), text=_words(progress))
    else:
        row.operator("c4c.render_shot", text="Render Shot…", icon="RENDER_ANIMATION")


def _words(progress: Progress) -> str:
    kept = f", {progress.kept} kept" if progress.kept else ""
    return f"{progress.doing} {progress.done} of {progress.total}{kept} (Esc stops)"


class C4C_OT_render_shot(FileWriter):
    bl_idname = "c4c.render_shot"
    bl_label = "Render Shot"
    bl_description = (
        "Render the scene's frames through its camera. Esc stops it.\n"
        "A scene with no camera of its own has its shot set up first"
    )
    leaves_edit_mode = True
    suffixes = tuple(suffix for suffix, _, _ in _FORMATS)

    filepath: file_path("An .mp4, a .gif, a .png or a FOLDER/")  # type: ignore[valid-type]
    format: EnumProperty(name="Format", description="What to write", items=_FORMATS)  # type: ignore[valid-type]
    first: argument(IntProperty, "First Frame", "0 is the scene's first", min=0)  # type: ignore[valid-type]
    last: argument(IntProperty, "Last Frame", "0 is the scene's last", min=0)  # type: ignore[valid-type]
    draft: argument(BoolProperty, "Draft", "Small and unsmoothed, for timing a script")  # type: ignore[valid-type]

    _asked = False
    _timer: Timer | None = None

    @classmethod
    def why_not(cls, context: Context) -> str:
        if _running.steps is not None:
            return "A render is running; press Esc to stop it"
        if outputs.has_camera(context.scene) or outputs.performers_in(context.scene):
            return ""
        return "Bake a move, import a cartoon or add a camera first"

    def file_name(self, context: Context) -> str:
        return bpy.path.clean_name(context.scene.name)

    def suffix(self) -> str:
        return "" if self.format == "/" else str(self.format)

    def invoke(self, context: Context, event: Event) -> Result:  # type: ignore[override]
        self._asked = True
        self.first, self.last = context.scene.frame_start, context.scene.frame_end
        if not outputs.has_camera(context.scene):
            self.first = self.last = 0
        return super().invoke(context, event)

    def run(self, context: Context) -> list[Problem]:
        scene, path = context.scene, absolute(self.filepath)
        if not path:
            raise refuse("no-file", "no file was chosen", "give a path to render to")
        if self._asked and self.format == "/":
            path = path.rstrip("/\\") + "/"
        outputs.render_target(path)
        notes = outputs.stage_if_needed(scene, shot_settings(scene))
        frames = (self.first or scene.frame_start, self.last or scene.frame_end)
        if not self._asked:
            return notes + outputs.render_shot(scene, path, frames, draft=self.draft)
        _running.steps = outputs.render_steps(scene, path, frames, draft=self.draft)
        _running.progress = outputs.Progress(0, 1)
        return notes

    def execute(self, context: Context) -> Result:  # type: ignore[override]
        result = super().execute(context)
        if _running.steps is None:
            return result
        if context.screen and context.screen.is_animation_playing:
            bpy.ops.screen.animation_cancel(restore_frame=False)
        self._timer = context.window_manager.event_timer_add(0.01, window=context.window)
        context.window_manager.modal_handler_add(self)
        return RUNNING

    def modal(self, context: Context, event: Event) -> Result:  # type: ignore[override]
        # Other input is held back: an edit or an undo would change the scene under the render.
        if event.type == "ESC" or _running.steps is None:
            self.cancel(context)
            self.report({"WARNING"}, "The render was stopped")
            return CANCELLED
        if event.type != "TIMER":
            return RUNNING
        going = False
        try:
            _running.progress, going = next(_running.steps), True
        except StopIteration as end:
            self.tell(end.value)
            self.report({"INFO"}, f"Rendered {self.filepath}")
            return FINISHED
        except (InputError, OSError) as error:
            self.tell_error(error)
            return CANCELLED
        finally:
            if not going:
                self.cancel(context)
        state.show_status(context, _words(_running.progress))
        return RUNNING

    def cancel(self, context: Context) -> None:  # type: ignore[override]
        if self._timer is None:  # only the file browser was cancelled
            return
        stop()
        context.window_manager.event_timer_remove(self._timer)
        state.show_status(context, None)


def shot_settings(scene: Scene) -> ShotSettings:
    shot = scene.c4c_shot
    place = shot.place if shot.light == "day" else f"{shot.place}, {shot.light}"
    return outputs.ShotSettings(place, (shot.size[0], shot.size[1]), shot.engine, shot.restyle)
