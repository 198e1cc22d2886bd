"""The Blocks panel: the selected move's program as a list, and a widget for each of its fields."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any

from bpy.props import FloatProperty, StringProperty
from bpy.types import UILayout

from ...engine.language.channels import CHANNELS
from ...engine.problems import NOWHERE, InputError, refuse
from .. import state
from ..drawing import CLOSED, List, fit_rows, hint, problems_box
from ..lazy import core
from ..moves.settings import MovePanel
from ..props import Definition, as_typed
from ..typed import Context
from ..widgets import choice, draw_made, live, made_to_measure

if TYPE_CHECKING:
    from ...engine.language import editing
    from ...engine.language.editing import Row
    from ...engine.language.formula import Value
    from ...engine.language.program import Block, Program
    from ...engine.language.slots import Slot
    from ...timeline.keying import Outcome


CHANNEL_ITEMS = [(key, each.name, f"The channel {each.name}") for key, each in CHANNELS.items()]
_LABELS = {
    "over": ("Over (s)", "How long the glide takes"),
    "seconds": ("Seconds", "How long the block takes"),
    "times": ("Times", "How often to repeat"),
    "condition": ("If", "The blocks run if this is not 0"),
    "every": ("Every (s)", "The wave's period"),
    "amp": ("Size", "The wave's height, in the channel's units"),
    "phase": ("Phase", "How far into its period the wave starts, from 0 to 1"),
    "value": ("Follows", "What is added to the channel"),
    "to": ("Value", "Degrees for a part, pixels for dx and dy"),
    "ease": ("Ease", "How the glide speeds up and slows down"),
    "shape": ("Shape", "The wave's shape"),
    "view": ("View", "The side from which the character is seen"),
    "look": ("Look", "The face's expression"),
    "strength": ("Strength", "How much of the look shows, from 0 to 1"),
}
_DEEPEST_SHOWN = 8

_listed: list[Row] = []  # for the list, while it draws


@lru_cache(maxsize=8)
def rows_of(program: Program) -> list[Row]:
    return core.editing.rows_of(program)


def program_of(context: Context) -> Program | None:
    cue = state.cue_of(context)
    return cue.move.program if cue and not cue.move.program.recording else None


def row_of(context: Context, program: Program) -> Row:
    rows = rows_of(program)
    return rows[min(context.scene.c4c.block, len(rows) - 1)]


def block_of(context: Context) -> Block | None:
    program = program_of(context)
    return core.editing.block_at(program, row_of(context, program).path) if program else None


def edit_program(
    context: Context, edit: Callable[[Program, editing.Path], editing.Edited]
) -> Outcome:
    """Re-bakes the selected move with an edit at its selected row."""
    move = state.required_cue(context).move
    program, path = edit(move.program, row_of(context, move.program).path)
    try:
        outcome = state.change_cue(context, move=core.revised(move, program))
    except InputError as error:  # its lines are those of a text that the user is not looking at
        raise InputError(replace(p, where=NOWHERE, source="") for p in error.problems) from None
    context.scene.c4c.block = [row.path for row in rows_of(program)].index(path)
    return outcome


def edit_block(context: Context, edit: Callable[[Block], Block]) -> Outcome:
    def at_row(program: Program, path: editing.Path) -> editing.Edited:
        block = core.editing.block_at(program, path)
        if block is None:
            raise refuse("bad-edit", "this row is not a block", "select one of those under it")
        return core.editing.with_block(program, path, edit(block)), path

    return edit_program(context, at_row)


def _short(line: str) -> str:
    """Blender shortens it further, and also keeps its two ends."""
    return line if len(line) < 120 else f"{line[:70]}…{line[-40:]}"


class C4C_UL_blocks(List):
    order = "In the order that they run"

    @staticmethod
    def draw_row(layout: UILayout, index: int) -> None:
        row = _listed[index]
        layout.label(
            text="   " * min(row.depth, _DEEPEST_SHOWN) + _short(row.text), translate=False
        )


class C4C_PT_blocks(MovePanel):
    bl_label = "Blocks"
    bl_options = CLOSED

    @classmethod
    def poll(cls, context: Context) -> bool:  # type: ignore[override]
        return super().poll(context) and state.cue_of(context) is not None

    def draw_contents(self, layout: UILayout, context: Context) -> None:
        program, browser = program_of(context), context.window_manager.c4c
        if program is None:
            hint(layout, context, "A recording has no blocks, but some can be fitted to it.")
            layout.operator("c4c.make_blocks", text="Make Blocks", icon="LINENUMBERS_ON")
            row = layout.row(align=True)
            row.operator("c4c.save_pack", text="Save Pack…", icon="FILE_TICK")
            row.menu("C4C_MT_move", text="", icon="DOWNARROW_HLT")
            return
        layout.enabled = not context.mode.startswith("EDIT")
        _listed[:] = rows_of(program)
        fit_rows(browser, "lines", len(_listed))
        column = layout.column(align=True)
        widgets = context.scene.c4c
        column.template_list("C4C_UL_blocks", "", browser, "lines", widgets, "block", rows=8)
        tools = column.row(align=True)
        tools.menu("C4C_MT_add_block", text="Add", icon="ADD")
        tools.operator("c4c.remove_block", text="", icon="REMOVE")
        tools.operator("c4c.move_block", text="", icon="TRIA_UP").direction = "UP"
        tools.operator("c4c.move_block", text="", icon="TRIA_DOWN").direction = "DOWN"
        tools.separator()
        tools.menu("C4C_MT_move", text="", icon="DOWNARROW_HLT")
        problems_box(layout, context, state.notices[:1])
        if block := block_of(context):
            _draw_fields(layout, context, block)
        row = layout.row(align=True)
        row.operator("c4c.edit_text", icon="TEXT")
        row.operator("c4c.save_pack", text="Save Pack…", icon="FILE_TICK")


def _draw_fields(layout: UILayout, context: Context, block: Block) -> None:
    slots = core.slots.slots_of(block)
    column = layout.column(align=True)
    for slot in slots:
        if slot.number is None:
            row = column.split(factor=0.4, align=True)
            row.label(text=_LABELS.get(slot.attribute, ("Channel",))[0])
            _draw_slot(row.row(align=True), context, block, slot)
    if not core.slots.channels_of(block):
        return
    column = layout.column(align=True)
    for number in range(len(core.slots.channels_of(block))):
        row = column.row(align=True)
        own = [slot for slot in slots if slot.number == number]
        cells = row.split(factor=0.58, align=True) if len(own) > 1 else row
        for slot in own:
            _draw_slot(cells.row(align=True), context, block, slot)
        row.operator("c4c.remove_channel", text="", icon="X").number = number
    column.operator("c4c.add_channel", icon="ADD")


def _draw_slot(row: UILayout, context: Context, block: Block, slot: Slot) -> None:
    formula = isinstance(core.slots.content_of(block, slot), core.Formula)
    draw_made(row, context, slot_widget(slot, formula), text="")
    if slot.kind == "value" and not formula:
        cell = row.row(align=True)
        cell.ui_units_x = 1.2
        button = cell.operator("c4c.type_formula", text="ƒ")
        button.slot = core.slots.slots_of(block).index(slot)


def slot_widget(slot: Slot, formula: bool = False) -> str:
    return made_to_measure(("slot", slot, formula), partial(_property, slot, formula))


def typed_text(content: Value | str) -> str:
    return content.source if isinstance(content, core.Formula) else core.number_text(float(content))


def _property(slot: Slot, formula: bool) -> Definition:
    def read(context: Context) -> Any:  # its type depends on the slot
        block = block_of(context)
        if block is None or slot not in core.slots.slots_of(block):
            return None
        return core.slots.content_of(block, slot)

    def write(context: Context, content: Value | str) -> Outcome | None:
        if read(context) is None:
            return None
        return edit_block(context, lambda block: core.slots.with_content(block, slot, content))

    if slot.kind == "channel":
        return choice("Channel", "What this moves", CHANNEL_ITEMS, read, write)
    name, text = _LABELS[slot.attribute]
    if slot.kind != "value":
        items = [(word, word.capitalize(), "") for word in core.WORDS[slot.kind]]
        return choice(name, text, items, read, write)
    if formula:
        return live(
            StringProperty,
            name,
            f"{text}. A formula, or a plain number",
            lambda context: None if (found := read(context)) is None else typed_text(found),
            lambda context, typed: write(context, core.slots.read_value(typed)),
        )
    return live(
        FloatProperty,
        name,
        text,
        lambda context: found if isinstance(found := read(context), float | int) else None,
        lambda context, number: write(context, as_typed(number)),
        step=100 if slot.attribute in ("to", "amp", "times") else 1,
        precision=2 if slot.attribute in ("to", "amp", "times") else 3,
        **({"min": 0.0, "max": 1.0} if slot.attribute == "strength" else {}),
    )
