"""The Blocks panel's buttons."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bpy.props import EnumProperty, IntProperty, StringProperty
from bpy.types import Event, OperatorProperties, UILayout

from ...engine.problems import Problem, refuse
from .. import state
from ..base import RUNNING, CueOperator, needs_cue
from ..drawing import Menu
from ..lazy import core
from ..moves.panel import DIRECTIONS, STEPS
from ..props import argument
from ..typed import Context, Result
from .panel import CHANNEL_ITEMS, block_of, edit_block, edit_program, program_of, typed_text

if TYPE_CHECKING:
    from ...engine.language import editing, slots
    from ...engine.language.program import Block, Program


_KINDS = (
    ("ramp", "Glide", "Take channels to new values over some time"),
    ("set", "Set", "Change channels at once"),
    ("wait", "Wait", "Let time pass"),
    ("wave", "Wave", "From here on, add a repeating swing to channels"),
    ("follow", "Follow", "From here on, add a formula's value to a channel"),
    ("view", "View", "Turn to the front, side or back view"),
    ("look", "Look", "Change the face's expression"),
    ("together", "At the Same Time", "Run several branches together"),
    ("repeat", "Repeat", "Run blocks a number of times"),
    ("for", "For", "Run blocks for exactly this long"),
    ("forever", "Forever", "Run blocks again and again, which makes the move a loop"),
    ("if", "If", "Run blocks only for some settings"),
    ("branch", "Branch or Else", "Another branch of `at the same time`, or the `else` of an `if`"),
    ("script", "When It Starts", "Another script, which runs beside the others"),
)


class _BlockOperator(CueOperator):
    @classmethod
    def why_not(cls, context: Context) -> str:
        return needs_cue(context) or ("" if program_of(context) else "A recording has no blocks")


class C4C_OT_make_blocks(CueOperator):
    bl_idname = "c4c.make_blocks"
    bl_label = "Make Blocks"
    bl_description = "Replace this recording with a short program of blocks that comes close to it"

    @classmethod
    def why_not(cls, context: Context) -> str:
        return needs_cue(context) or ("This move has blocks already" if program_of(context) else "")

    def run(self, context: Context) -> list[Problem]:
        fit = core.fitted(state.required_cue(context).move)
        outcome = state.change_cue(context, move=fit.move)
        context.scene.c4c.block = 0
        self.report({"INFO"}, fit.summary)
        return [*fit.warnings, *outcome.warnings]


class C4C_MT_add_block(Menu):
    bl_label = "Add Block"
    bl_description = "Add a block under the selected row"

    def draw_contents(self, layout: UILayout) -> None:
        for kind, label, _ in _KINDS:
            if kind in ("together", "branch"):
                layout.separator()
            layout.operator("c4c.add_block", text=label).kind = kind


class C4C_OT_add_block(_BlockOperator):
    bl_idname = "c4c.add_block"
    bl_label = "Add Block"
    bl_description = "Add a block under the selected row"

    kind: argument(EnumProperty, "Kind", "Which block", items=_KINDS)  # type: ignore[valid-type]

    @classmethod
    def description(cls, context: Context, properties: OperatorProperties) -> str:  # type: ignore[override]
        return next(text for kind, _, text in _KINDS if kind == properties.kind)

    def run(self, context: Context) -> list[Problem]:
        def add(program: Program, path: editing.Path) -> editing.Edited:
            if self.kind == "script":
                return core.editing.add_script(program)
            if self.kind == "branch":
                return core.editing.add_branch(program, path)
            return core.editing.add_block(program, path, core.editing.NEW_BLOCKS[self.kind])

        return edit_program(context, add).warnings


class C4C_OT_remove_block(_BlockOperator):
    bl_idname = "c4c.remove_block"
    bl_label = "Remove Block"
    bl_description = "Remove the selected row, with all that is indented under it"

    def run(self, context: Context) -> list[Problem]:
        return edit_program(context, core.editing.remove_row).warnings


class C4C_OT_move_block(_BlockOperator):
    bl_idname = "c4c.move_block"
    bl_label = "Move Block"
    bl_description = "Move the selected row up or down, into and out of the blocks that hold others"

    direction: argument(EnumProperty, "Direction", "Which way", items=DIRECTIONS)  # type: ignore[valid-type]

    def run(self, context: Context) -> list[Problem]:
        def move(program: Program, path: editing.Path) -> editing.Edited:
            return core.editing.move_row(program, path, STEPS[self.direction]) or (program, path)

        return edit_program(context, move).warnings


class _ChannelOperator(_BlockOperator):
    @classmethod
    def why_not(cls, context: Context) -> str:
        block = block_of(context)
        fits = block is not None and core.slots.channels_of(block)
        return super().why_not(context) or ("" if fits else "Select a set, a glide or a wave")


class C4C_OT_add_channel(_ChannelOperator):
    bl_idname = "c4c.add_channel"
    bl_label = "Add Channel"
    bl_description = "Make the selected block move one more channel"
    bl_property = "channel"

    channel: argument(EnumProperty, "Channel", "What to move", items=CHANNEL_ITEMS)  # type: ignore[valid-type]

    def invoke(self, context: Context, event: Event) -> Result:  # type: ignore[override]
        context.window_manager.invoke_search_popup(self)
        return RUNNING

    def run(self, context: Context) -> list[Problem]:
        return edit_block(
            context, lambda block: core.slots.add_channel(block, self.channel)
        ).warnings


class C4C_OT_remove_channel(_ChannelOperator):
    bl_idname = "c4c.remove_channel"
    bl_label = "Remove Channel"
    bl_description = "Take this channel out of the selected block"

    number: argument(IntProperty, "Number", "Its place in the block, from 0", min=0)  # type: ignore[valid-type]

    def run(self, context: Context) -> list[Problem]:
        return edit_block(
            context, lambda block: core.slots.remove_channel(block, self.number)
        ).warnings


class C4C_OT_type_formula(_BlockOperator):
    bl_idname = "c4c.type_formula"
    bl_label = "Type a Formula"
    bl_description = "Put a formula in place of this number, such as h/10"

    slot: argument(IntProperty, "Field", "Which of the block's", min=0, options={"HIDDEN"})  # type: ignore[valid-type]
    formula: argument(StringProperty, "Formula", "It may use the move's settings")  # type: ignore[valid-type]

    def invoke(self, context: Context, event: Event) -> Result:  # type: ignore[override]
        if block := block_of(context):
            self.formula = typed_text(core.slots.content_of(block, self._slot(block)))
        return context.window_manager.invoke_props_dialog(self)

    def run(self, context: Context) -> list[Problem]:
        value = core.slots.read_value(self.formula)
        return edit_block(
            context, lambda b: core.slots.with_content(b, self._slot(b), value)
        ).warnings

    def _slot(self, block: Block) -> slots.Slot:
        found = core.slots.slots_of(block)[self.slot :][:1]
        if not found or found[0].kind != "value":
            raise refuse("bad-edit", "this field does not hold a number", "choose one that does")
        return found[0]


class C4C_OT_tweak_move(CueOperator):
    bl_idname = "c4c.tweak_move"
    bl_label = "Apply a Tweak"
    bl_description = 'Change the selected move with a "Try this" line from its page'

    line: argument(StringProperty, "Line", "Such as: params.on 0 -> 1")  # type: ignore[valid-type]

    def invoke(self, context: Context, event: Event) -> Result:  # type: ignore[override]
        return context.window_manager.invoke_props_dialog(self, width=450)

    def run(self, context: Context) -> list[Problem]:
        return state.change_move(context, lambda move: core.tweak(move, self.line)).warnings
