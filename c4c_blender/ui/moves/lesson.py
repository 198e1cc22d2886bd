"""The Lesson panel: what the selected move teaches, with a button for each edit to try."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from bpy.props import IntProperty
from bpy.types import OperatorProperties, UILayout

from ...engine.problems import NOWHERE, InputError, Problem
from .. import state
from ..base import CueOperator
from ..drawing import hint, paragraph, printable
from ..lazy import core
from ..props import argument
from ..typed import Context
from .settings import MovePanel

if TYPE_CHECKING:
    from ...engine.language.program import Move
    from ...engine.language.tries import Switch

_MOST_LINES = 30  # room for a published page's paragraph


class C4C_PT_lesson(MovePanel):
    bl_label = "Lesson"

    @classmethod
    def poll(cls, context: Context) -> bool:  # type: ignore[override]
        cue = state.cue_of(context) if super().poll(context) else None
        return bool(cue and _has_lesson(cue.move))

    def draw_contents(self, layout: UILayout, context: Context) -> None:
        move = state.required_cue(context).move
        if move.description:
            paragraph(layout, context, move.description, most=_MOST_LINES)
        if move.principle or move.lesson:
            box = layout.box().column()
            title = f"Principle: {move.principle}" if move.principle else "Principle"
            paragraph(box, context, title, icon="LIGHT", inset=1)
            if move.lesson:
                box.separator(factor=0.5)
                paragraph(box, context, move.lesson, inset=1, most=_MOST_LINES)
        if move.tries:
            layout.label(text="Try this")
        for number, switch in enumerate(core.switches_of(move)):
            _draw_switch(layout.column(), context, number, switch)
        if not core.is_free_to_ship(move):
            licence = move.license or "no licence given"
            paragraph(layout, context, f"Not CC0: {licence}", icon="INFO")


def _has_lesson(move: Move) -> bool:
    return bool(move.description or move.principle or move.lesson or move.tries)


def _draw_switch(layout: UILayout, context: Context, number: int, switch: Switch) -> None:
    row = layout.row()
    row.enabled = not switch.why_not
    row.operator(
        "c4c.try_edit",
        text=printable(switch.label),
        icon="LOOP_BACK" if switch.is_on else "PLAY",
        depress=switch.is_on,
        translate=False,
    ).number = number
    if switch.why_not:
        hint(layout, context, f"Cannot be tried: {switch.why_not}")
    elif switch.says:
        paragraph(layout, context, switch.says)
    layout.separator(factor=0.5)


class C4C_OT_try_edit(CueOperator):
    bl_idname = "c4c.try_edit"
    bl_label = "Try This"
    bl_description = 'Make one of the selected move\'s "Try this" edits, or take it back'

    number: argument(IntProperty, "Number", "Which of its edits, from 0")  # type: ignore[valid-type]

    @classmethod
    def description(cls, context: Context, properties: OperatorProperties) -> str:  # type: ignore[override]
        cue = state.cue_of(context)
        for switch in (core.switches_of(cue.move) if cue else ())[properties.number :][:1]:
            does = "Take this edit back" if switch.is_on else "Make this edit, and re-bake"
            return f"{does}.\n{printable(switch.label)}"
        return cls.bl_description

    def run(self, context: Context) -> list[Problem]:
        try:
            return state.change_move(context, lambda it: core.toggled(it, self.number)).warnings
        except InputError as error:  # its lines are those of a text that the user is not looking at
            raise InputError(replace(p, where=NOWHERE, source="") for p in error.problems) from None
