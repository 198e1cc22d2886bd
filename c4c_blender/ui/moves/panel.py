"""The Moves panel: the active character's timeline."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bpy.props import BoolProperty, EnumProperty, IntProperty
from bpy.types import Object, UILayout

from ...engine.problems import Problem, refuse
from .. import state
from ..base import MoveOperator, needs_move
from ..drawing import List, Panel, fit_rows, hint, paragraph, problems_box
from ..lazy import core
from ..props import Definition, argument
from ..typed import Context

if TYPE_CHECKING:
    from bpy.stub_internal.rna_enums import IconItems

    from ...timeline.stored import KeyedEntry


DIRECTIONS = (("UP", "Up", "Earlier"), ("DOWN", "Down", "Later"))
STEPS = {"UP": -1, "DOWN": 1}
ICONS: dict[str, IconItems] = {
    "move": "ARMATURE_DATA",
    "walk": "TRACKING_FORWARDS",
    "turn": "LOOP_FORWARDS",
    "mark": "PINNED",
    "exit": "GHOST_DISABLED",
    "mood": "MONKEY",
    "gaze": "HIDE_OFF",
    "line": "SPEAKER",
    "step": "TRACKING_FORWARDS",
    "perch": "SORT_DESC",
    "handle": "VIEW_PAN",
    "touch": "COMMUNITY",
    "point": "FORWARD",
}
_MOST_QUESTIONS = 3

# A list asks for its rows one by one, and the panel has just read them all.
_listed: list[KeyedEntry] = []


class C4C_PT_moves(Panel):
    bl_label = "Moves"

    def draw_contents(self, layout: UILayout, context: Context) -> None:
        armature = state.armature_of(context)
        entries = state.read_to_draw(armature) if armature else []
        rows = state.rows_of(context)
        if rows:
            _draw_list(layout, context, rows, core.is_acted(entries))
        else:
            hint(layout, context, f"{_why_empty(armature)} Pick a move above and press Play.")
        if armature:
            if not rows and armature.animation_data:
                layout.operator("c4c.make_move", icon="ACTION")
            layout.menu("C4C_MT_add_entry", icon="ADD")
            layout.operator("c4c.hold_this", icon=ICONS["handle"])
            layout.operator("c4c.lip_sync", text="Lip Sync to Sound Strip…", icon="SOUND")
        if context.mode.startswith("EDIT"):
            hint(layout, context, "Leave Edit mode to see and adjust moves.")
        problems_box(layout, context, state.notices[:2])
        for row, entry in [each for each in enumerate(rows) if each[1].waiting][:_MOST_QUESTIONS]:
            _draw_question(layout.box(), context, entry, row)


def _why_empty(armature: Object | None) -> str:
    if armature is None:
        return "No character is selected."
    if action := state.action_of(armature):
        return f"{armature.name} plays the action “{action.name}”, which a move would set aside."
    return f"{armature.name} has no moves yet."


def _draw_list(layout: UILayout, context: Context, entries: list[KeyedEntry], acted: bool) -> None:
    browser, widgets = context.window_manager.c4c, context.scene.c4c
    fit_rows(browser, "rows", len(entries))
    row = layout.row()
    _listed[:] = entries
    height = min(max(len(entries), 3), 8)
    row.template_list("C4C_UL_moves", "", browser, "rows", widgets, "row", rows=height)
    _listed.clear()
    side = row.column(align=True)
    side.operator("c4c.remove_move", text="", icon="REMOVE")
    if acted:
        side.prop(widgets, "gazes", text="", icon=ICONS["gaze"])
    else:
        side.operator("c4c.reorder_move", text="", icon="TRIA_UP").direction = "UP"
        side.operator("c4c.reorder_move", text="", icon="TRIA_DOWN").direction = "DOWN"
    side.operator("c4c.rebake", text="", icon="FILE_REFRESH")
    side.prop(widgets, "looping", text="", icon="PREVIEW_RANGE")


def _draw_question(box: UILayout, context: Context, entry: KeyedEntry, row: int) -> None:
    text = f"You edited the keys of {entry.recipe.title} by hand, so its changes are waiting."
    paragraph(box, context, text, icon="QUESTION", inset=1)
    column = box.column(align=True)
    for keep, label in ((True, "Re-bake, Keep a Copy"), (False, "Re-bake, Discard My Edits")):
        button = column.operator("c4c.rebake_edited", text=label)
        button.row, button.keep_copy = row, keep


class C4C_UL_moves(List):
    order = "In order of time"

    @staticmethod
    def draw_row(layout: UILayout, index: int) -> None:
        entry = _listed[index]
        row = layout.row(align=True)
        text = row.row(align=True)
        text.active = not entry.muted
        kind: IconItems = (
            "RENDERLAYERS" if entry.recipe.is_layer else ICONS.get(entry.recipe.kind, "KEYFRAME")
        )
        kind = "ERROR" if entry.waiting else kind
        text.label(text=entry.recipe.title, icon=kind, translate=False)
        frames = text.row()
        frames.alignment = "RIGHT"
        end = f"–{entry.end}" if entry.recipe.kind == "move" else ""  # other titles need the room
        frames.label(text=f"{entry.start}{end}", translate=False)
        box: IconItems = "CHECKBOX_DEHLT" if entry.muted else "CHECKBOX_HLT"
        if not entry.is_automatic:
            row.operator("c4c.mute_move", text="", icon=box, emboss=False).row = index


def _entry_at(context: Context, row: int) -> KeyedEntry:
    entries = state.rows_of(context)
    if row >= len(entries):
        raise refuse("no-move", f"the list has no row {row}", "count its rows from 0")
    return entries[row] if row >= 0 else state.required(context)


def _row_argument() -> Definition:
    return argument(IntProperty, "Row", "From 0; -1 is the selected move", default=-1)


class C4C_OT_remove_move(MoveOperator):
    bl_idname = "c4c.remove_move"
    bl_label = "Remove Move"
    bl_description = "Remove the selected entry and its action. Keys that you edited are kept"

    def run(self, context: Context) -> list[Problem]:
        action, row = state.required(context).action, context.scene.c4c.row
        outcome = state.run(context, lambda armature: core.edits.remove(armature, action))
        if left := state.rows_of(context):  # the next in time may be one that the list hides
            context.scene.c4c.chosen = left[min(row, len(left) - 1)].action.name
        return outcome.warnings


class C4C_OT_reorder_move(MoveOperator):
    bl_idname = "c4c.reorder_move"
    bl_label = "Reorder Move"
    bl_description = "Swap the selected move with the one before or after it"

    direction: argument(EnumProperty, "Direction", "Which way", items=DIRECTIONS)  # type: ignore[valid-type]

    @classmethod
    def why_not(cls, context: Context) -> str:
        if reason := needs_move(context):
            return reason
        if not state.required(context).is_base or core.is_acted(state.timeline_of(context)):
            return "A layer, a muted move or an actor's entry is placed by its start frame"
        if sum(entry.is_base for entry in state.timeline_of(context)) < 2:
            return "There is no other move to swap with"
        return ""

    def run(self, context: Context) -> list[Problem]:
        action, step = state.required(context).action, STEPS[self.direction]
        return state.run(context, lambda rig: core.edits.reorder(rig, action, step)).warnings


class C4C_OT_mute_move(MoveOperator):
    bl_idname = "c4c.mute_move"
    bl_label = "Play or Mute"
    bl_description = (
        "Whether this plays. Of plain moves that start on one frame, only one does.\n"
        "A muted move is still exported as a clip"
    )

    row: _row_argument()  # type: ignore[valid-type]

    def run(self, context: Context) -> list[Problem]:
        entry = _entry_at(context, self.row)
        return state.run(
            context, lambda rig: core.edits.change(rig, entry.action, muted=not entry.muted)
        ).warnings


class C4C_OT_rebake(MoveOperator):
    bl_idname = "c4c.rebake"
    bl_label = "Re-bake All"
    bl_description = (
        "Bake this character's moves again, after a change of rig or frame rate, or after muting"
        " their strips. Keys that you edited are left alone"
    )

    def run(self, context: Context) -> list[Problem]:
        action = state.required(context).action
        outcome = state.run(context, lambda armature: core.edits.rebake(armature, action))
        return outcome.warnings + core.notice_for_entries(state.timeline_of(context))


class C4C_OT_rebake_edited(MoveOperator):
    bl_idname = "c4c.rebake_edited"
    bl_label = "Re-bake Edited Move"
    bl_description = "Replace keys that were edited by hand with a fresh bake"

    row: _row_argument()  # type: ignore[valid-type]
    keep_copy: argument(  # type: ignore[valid-type]
        BoolProperty, "Keep a Copy", "Keep the edited keys as an action of their own", default=True
    )

    def run(self, context: Context) -> list[Problem]:
        action = _entry_at(context, self.row).action
        return state.run(
            context, lambda armature: core.edits.rebake_edited(armature, action, self.keep_copy)
        ).warnings
