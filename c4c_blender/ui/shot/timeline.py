"""The scene's own timeline: its cuts, camera moves, fades, inserts, captions, sounds and places."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from bpy.props import BoolProperty, FloatProperty, StringProperty
from bpy.types import Event, UILayout

from ...engine.problems import InputError, Problem, refuse
from .. import lazy, state
from ..base import Operator
from ..drawing import List, Panel, fit_rows, hint
from ..lazy import core, outputs
from ..props import argument, as_typed, file_filter, file_path, whole_path
from ..typed import Context, Result, Scene

if TYPE_CHECKING:
    from bpy.stub_internal.rna_enums import IconItems

    from ...engine.timeline.scene import Staged as Row

_ICONS: dict[str, IconItems] = {
    "cut": "VIEW_CAMERA",
    "caption": "FONT_DATA",
    "sound": "SOUND",
    "place": "WORLD",
    "shake": "FORCE_TURBULENCE",
    "fade": "IMAGE_ALPHA",
    "dissolve": "NODE_COMPOSITING",
    "picture": "IMAGE_DATA",
}
_listed: list[tuple[Row, int]] = []  # for the list, while it draws: each with its frame


def rows_of(scene: Scene) -> list[Row]:
    entries = outputs.timeline_of(scene).entries
    return sorted((each for each in entries if each.kind in _ICONS), key=lambda each: each.start)


def _to_list(scene: Scene) -> Iterator[tuple[Row, int]]:
    names = {key: obj.name for key, obj in core.armatures_by_key(scene).items()}
    fps = core.scene_rate(scene)
    for entry in rows_of(scene):
        if isinstance(entry, outputs.CameraCut):
            entry = replace(entry, on=tuple(names.get(key, outputs.named(key)) for key in entry.on))
        yield entry, int(outputs.frames_between(entry.start, entry.start, fps)[0])


def _selected(scene: Scene) -> Row | None:
    return next(iter(rows_of(scene)[scene.c4c_shot.row :]), None)


def _now(scene: Scene) -> float:
    return outputs.time_of(scene.frame_current, core.scene_rate(scene))


class C4C_PT_shot_timeline(Panel):
    bl_label = "Cuts, Captions and Sounds"
    bl_parent_id = "C4C_PT_shot"
    needs = "outputs"

    @classmethod
    def poll(cls, context: Context) -> bool:  # type: ignore[override]
        try:
            return lazy.is_loaded("outputs") and outputs.is_staged(context.scene)
        except InputError:  # the Shot panel says why
            return False

    def draw_contents(self, layout: UILayout, context: Context) -> None:
        scene, browser = context.scene, context.window_manager.c4c
        _listed[:] = _to_list(scene)
        fit_rows(browser, "cuts", len(_listed))
        row, height = layout.row(), min(max(len(_listed), 2), 6)
        row.template_list("C4C_UL_shot", "", browser, "cuts", scene.c4c_shot, "row", rows=height)
        side = row.column(align=True)
        side.operator("c4c.remove_from_shot", text="", icon="REMOVE")
        side.operator("c4c.move_to_playhead", text="", icon="TIME")
        layout.label(text="Add at the playhead:")
        grid = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        grid.operator("c4c.add_cut", text="Wide", icon=_ICONS["cut"]).close = False
        grid.operator("c4c.add_cut", text="On Selected", icon=_ICONS["cut"]).close = True
        grid.operator("c4c.add_caption", text="Caption…", icon=_ICONS["caption"])
        grid.operator("c4c.add_sound", text="Sound…", icon=_ICONS["sound"])
        layout.operator("c4c.edit_caption", text="Edit This Caption…", icon="GREASEPENCIL")
        if outputs.timeline_of(scene).seconds:
            text = (
                "Locked rows are the script's. Change them there, or drag their markers and strips."
            )
            hint(layout, context, text)


class C4C_UL_shot(List):
    order = "In order of time"

    @staticmethod
    def draw_row(layout: UILayout, index: int) -> None:
        entry, frame = _listed[index]
        row = layout.row(align=True)
        row.label(text=entry.title, icon=_ICONS[entry.kind], translate=False)
        end = row.row(align=True)
        end.alignment = "RIGHT"
        end.label(text=str(frame), translate=False)
        end.label(text="", icon="LOCKED" if entry.planned else "BLANK1")


def _change(scene: Scene, old: Row | None, new: Row | None) -> list[Problem]:
    """Puts `new` in the place of `old`, and of a cut of the user's on its frame."""
    before = outputs.timeline_of(scene)
    cuts = "cut" in (each.kind for each in (old, new) if each)
    taken = (new.kind, new.start, False) if new and cuts else None
    others = [e for e in before.entries if e is not old and (e.kind, e.start, e.planned) != taken]
    outputs.store_timeline(scene, replace(before, entries=(*others, *([new] if new else []))))
    try:
        kept = outputs.stage(scene) if cuts else outputs.stage_words(scene)
    except InputError:
        outputs.store_timeline(scene, before)
        raise
    rows = rows_of(scene)
    scene.c4c_shot.row = rows.index(new) if new else max(min(scene.c4c_shot.row, len(rows) - 1), 0)
    scene.frame_set(scene.frame_current)  # a marker changes the camera only then
    return outputs.kept_warnings(kept)


class _ShotOperator(Operator):
    @classmethod
    def why_not(cls, context: Context) -> str:
        return "" if outputs.is_staged(context.scene) else "Set up the shot first"


class C4C_OT_add_cut(_ShotOperator):
    bl_idname = "c4c.add_cut"
    bl_label = "Add Cut"
    bl_description = "On the current frame, cut to a wide shot or to the selected characters"

    close: argument(BoolProperty, "On Selected", "Frame the selected characters only")  # type: ignore[valid-type]

    def run(self, context: Context) -> list[Problem]:
        scene, on = context.scene, tuple[str, ...]()
        if self.close:
            chosen = set(map(state.armature_for, context.view_layer.objects.selected))
            on = tuple(key for key, obj in outputs.performers_in(scene).items() if obj in chosen)
            if not on:
                raise refuse("nobody", "no character that plays is selected", "select one or more")
        cut = outputs.CameraCut(_now(scene), on=on, asked=True, planned=False)
        return _change(scene, None, replace(cut, shot="two" if on[1:] else "close") if on else cut)


class C4C_OT_add_caption(_ShotOperator):
    bl_idname = "c4c.add_caption"
    bl_label = "Add Caption"
    bl_description = "From the current frame, show words that nobody speaks"
    bl_property = "text"

    text: argument(StringProperty, "Words", "What it says")  # type: ignore[valid-type]
    seconds: argument(  # type: ignore[valid-type]
        FloatProperty, "Length (s)", "0 is as long as it takes to read", min=0, max=3600
    )

    def invoke(self, context: Context, event: Event) -> Result:  # type: ignore[override]
        return context.window_manager.invoke_props_dialog(self, width=450)

    def run(self, context: Context) -> list[Problem]:
        scene, text = context.scene, self.text.strip()
        if not text:
            raise refuse("empty", "the caption has no words", "type some")
        seconds = as_typed(self.seconds) or outputs.reading_seconds(text)
        return _change(scene, None, outputs.Words(_now(scene), seconds, text, planned=False))


class C4C_OT_edit_caption(_ShotOperator):
    bl_idname = "c4c.edit_caption"
    bl_label = "Edit Caption"
    bl_description = (
        "Change the words of the caption on the current frame, and of its subtitle.\n"
        "The acting and the timing stay as they are"
    )
    bl_property = "text"

    text: argument(StringProperty, "Words", "What it says. With none, it is not shown")  # type: ignore[valid-type]

    def invoke(self, context: Context, event: Event) -> Result:  # type: ignore[override]
        shown = outputs.captions_at(context.scene, _now(context.scene))
        if not shown:
            return self.execute(context)  # which says why not
        self.text = next(iter(shown.values())).text
        return context.window_manager.invoke_props_dialog(self, width=450)

    def run(self, context: Context) -> list[Problem]:
        outputs.reword(context.scene, _now(context.scene), " ".join(self.text.split()))
        return []


class C4C_OT_add_sound(_ShotOperator):
    bl_idname = "c4c.add_sound"
    bl_label = "Add Sound"
    bl_description = "From the current frame, play a sound. It is packed into this file"

    filepath: file_path("A WAV, MP3, OGG or FLAC file")  # type: ignore[valid-type]
    filter_glob: file_filter("*.wav;*.mp3;*.ogg;*.flac;*.m4a")  # type: ignore[valid-type]
    volume: argument(FloatProperty, "Volume", "1 is as recorded", default=1, min=0, max=10)  # type: ignore[valid-type]

    def invoke(self, context: Context, event: Event) -> Result:  # type: ignore[override]
        return self.choose_file(context, self.filepath)

    def run(self, context: Context) -> list[Problem]:
        scene, file = context.scene, str(whole_path(self.filepath))
        outputs.required_samples(whole_path(self.filepath), whole=False)
        sound = outputs.Playing(_now(scene), file, as_typed(self.volume), planned=False)
        return [*outputs.damage_of(Path(file)), *_change(scene, None, sound)]


class _OwnRowOperator(Operator):
    @classmethod
    def why_not(cls, context: Context) -> str:
        entry = _selected(context.scene)
        return "" if entry and not entry.planned else "Select a row that you added"


class C4C_OT_move_to_playhead(_OwnRowOperator):
    bl_idname = "c4c.move_to_playhead"
    bl_label = "Move to the Playhead"
    bl_description = "Move the selected cut, caption or sound to the current frame"

    def run(self, context: Context) -> list[Problem]:
        old = _selected(context.scene)
        return _change(context.scene, old, old and replace(old, start=_now(context.scene)))


class C4C_OT_remove_from_shot(_OwnRowOperator):
    bl_idname = "c4c.remove_from_shot"
    bl_label = "Remove from the Shot"
    bl_description = "Remove the selected cut, caption or sound"

    def run(self, context: Context) -> list[Problem]:
        return _change(context.scene, _selected(context.scene), None)
