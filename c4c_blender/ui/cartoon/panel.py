"""The Cartoon panel: the scene's script, its warnings, and what the last update kept."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from bpy.types import Text, UILayout

from .. import deferred, state
from ..drawing import Panel, hint, paragraph, problems_box
from ..lazy import core
from ..typed import Context, custom
from ..voices.downloads import draw_progress

if TYPE_CHECKING:
    from bpy.stub_internal.rna_enums import IconItems

    from ...timeline.cartoon import CartoonRecord

_MOST_WARNINGS, _MOST_KEPT, _KEPT_UNFOLDED = 8, 40, 3
_typed: list[str] = []  # the script, as the Text Editor last drew it


class C4C_PT_cartoon(Panel):
    bl_label = "Cartoon"

    def draw_contents(self, layout: UILayout, context: Context) -> None:
        record, script = core.record_of(context.scene), core.script_of(context.scene)
        if record and script:
            _draw_script(layout, context, record, script)
        elif record:
            hint(layout, context, "This cartoon's script was deleted.")
        else:
            hint(layout, context, "A script becomes a scene, with its cast, cameras and captions.")
        if record and record.source:
            layout.operator("c4c.reload_script", icon="FILE_REFRESH")
        row = layout.row(align=True)
        row.operator("c4c.new_script", icon="FILE_NEW")
        row.operator("c4c.import_cartoon", text="Import…", icon="IMPORT")
        draw_progress(layout)
        if record and script:
            _draw_warnings(layout, context, record, script)
        if record and record.kept:
            _draw_kept(layout, context, record.kept)


def draw_script_footer(layout: UILayout, context: Context) -> None:
    script = context.edit_text
    if script is None or custom(context.scene, "c4c_script") != script:
        return
    layout.operator("c4c.update_cartoon", icon="CHECKMARK")
    if _typed != (now := [script.as_string()]):  # typing does not redraw the sidebar by itself
        _typed[:] = now
        deferred.ask("script", state.redraw)


def _draw_script(layout: UILayout, context: Context, record: CartoonRecord, script: Text) -> None:
    layout.operator("c4c.edit_script", text=f"Edit “{script.name}”", icon="TEXT", translate=False)
    row = layout.row()
    row.scale_y = 1.4
    row.operator("c4c.update_cartoon", text="Update", icon="CHECKMARK")
    row = layout.row()
    row.alignment = "LEFT"  # it looks like a checkbox, but a property could not wait for a voice
    box: IconItems = "CHECKBOX_HLT" if record.voices else "CHECKBOX_DEHLT"
    button = row.operator("c4c.update_cartoon", text="Voices", icon=box, emboss=False)
    button.voices = not record.voices
    if core.digest(script.as_string()) != record.built:
        paragraph(layout, context, "Changed since the last update", icon="INFO")


def _draw_warnings(layout: UILayout, context: Context, record: CartoonRecord, script: Text) -> None:
    for problem in record.warnings[:_MOST_WARNINGS]:
        if (line := problem.where.line) and problem.source in (record.source, script.name):
            box = layout.box()
            box.operator("c4c.edit_script", text=f"Line {line}", icon="ERROR").line = line
            paragraph(box, context, f"{problem.says}; {problem.fix}", inset=1)
        else:
            problems_box(layout, context, [problem])
    if len(record.warnings) > _MOST_WARNINGS:
        hint(layout, context, f"Update reports {len(record.warnings) - _MOST_WARNINGS} more.")


def _draw_kept(layout: UILayout, context: Context, kept: Sequence[str]) -> None:
    is_long = len(kept) > _KEPT_UNFOLDED  # Blender remembers each name's fold, so it has its own
    fold: Any = layout.panel  # the stubs say that nothing is returned
    header, body = fold(f"c4c_kept_{is_long}", default_closed=is_long)
    header.label(text=f"The Last Update Kept ({len(kept)})")
    if body is not None:
        for each in kept[:_MOST_KEPT]:
            paragraph(body, context, each, icon="DOT")
        if len(kept) > _MOST_KEPT:
            hint(body, context, f"and {len(kept) - _MOST_KEPT} more")
