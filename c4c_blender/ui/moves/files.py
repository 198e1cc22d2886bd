"""The selected move as text: in the Text Editor, as a pack, and as samples."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import bpy
from bpy.props import StringProperty
from bpy.types import Event, UILayout

from ...engine.problems import InputError, Problem
from .. import state
from ..base import CueOperator, FileWriter
from ..drawing import Menu, Panel, hint
from ..lazy import core
from ..library import catalog
from ..library.baking import read_text, text_named
from ..props import absolute, argument, file_filter, file_path
from ..text_editor import show_error, show_text
from ..typed import Context, Result, custom

if TYPE_CHECKING:
    from ...engine.language.program import Move


_OPENED = "c4c_opened"  # on a text block: what it held when it was opened or last applied


class C4C_MT_move(Menu):
    bl_label = "Move"
    bl_description = "More to do with the selected move"

    def draw_contents(self, layout: UILayout) -> None:
        layout.operator("c4c.tweak_move", text="Apply a Tweak…")
        layout.operator("c4c.keep_move", text="Add to This File's Library…")
        layout.operator("c4c.save_samples", text="Save Samples (.csv)…")


class C4C_OT_edit_text(CueOperator):
    bl_idname = "c4c.edit_text"
    bl_label = "Edit as Text"
    bl_description = "Open the selected move's listing in the Text Editor"

    def run(self, context: Context) -> None:
        move = state.required_cue(context).move
        # A text with changes that were never applied is the user's, and is not written over.
        ours = (t for t in bpy.data.texts if t.name.startswith(f"{move.slug}.txt"))
        text = next((t for t in ours if custom(t, _OPENED) == t.as_string()), None)
        text = text or bpy.data.texts.new(f"{move.slug}.txt")
        text.from_string(core.to_text(move))
        text[_OPENED] = text.as_string()
        text.cursor_set(0)
        show_text(context, text)


class C4C_OT_apply_text(CueOperator):
    bl_idname = "c4c.apply_text"
    bl_label = "Apply to Move"
    bl_description = "Re-bake the character's selected move from this text"

    text: argument(StringProperty, "Text", "The text block's name")  # type: ignore[valid-type]

    def run(self, context: Context) -> list[Problem]:
        text = text_named(context, self.text)
        move = read_text(text)
        try:
            outcome = state.change_cue(context, move=move)
        except InputError as error:  # some mistakes only show when the move is played
            show_error(text, error)
            raise
        if custom(text, _OPENED) is not None:
            text[_OPENED] = text.as_string()
        return [*move.warnings, *outcome.warnings, *core.licence_notice([move])]


class C4C_PT_text(Panel):
    bl_label = "Move"
    bl_space_type = "TEXT_EDITOR"  # type: ignore[assignment]

    def draw_contents(self, layout: UILayout, context: Context) -> None:
        if context.edit_text is None:
            hint(layout, context, "Open or type a move's listing.")
            return
        _apply_button(layout, context)
        layout.operator("c4c.import_text", text="Import as a New Move", icon="IMPORT")


def draw_text_footer(layout: UILayout, context: Context) -> None:
    if custom(context.edit_text, _OPENED) is not None:
        _apply_button(layout, context)


def _apply_button(layout: UILayout, context: Context) -> None:
    cue = state.cue_of(context)
    label = f"Apply to {cue.move.name}" if cue else "Apply to Move"
    layout.operator("c4c.apply_text", text=label, icon="CHECKMARK", translate=False)


class C4C_OT_keep_move(CueOperator):
    bl_idname = "c4c.keep_move"
    bl_label = "Add to This File's Library"
    bl_description = "List the selected move, with its edits, among this file's imported moves"

    name: argument(StringProperty, "Name", "What to call it")  # type: ignore[valid-type]

    def invoke(self, context: Context, event: Event) -> Result:  # type: ignore[override]
        self.name = f"My {state.required_cue(context).move.name}"
        return context.window_manager.invoke_props_dialog(self)

    def run(self, context: Context) -> None:
        move = state.required_cue(context).move
        move = _renamed(move, self.name.strip() or move.name)
        core.keep_move(move)
        catalog.pick(context, catalog.kept_key(move))


class C4C_OT_save_pack(CueOperator, FileWriter):
    bl_idname = "c4c.save_pack"
    bl_label = "Save as Pack"
    bl_description = (
        "Write the selected move, with its edits, as a pack. It takes the file's name.\n"
        "In one of the folders in the preferences, it joins the library"
    )
    suffixes = (".json",)

    filepath: file_path("The pack to write")  # type: ignore[valid-type]
    filter_glob: file_filter("*.json")  # type: ignore[valid-type]

    def file_name(self, context: Context) -> str:
        return f"my_{state.required_cue(context).move.slug}"

    def run(self, context: Context) -> None:
        move, path = state.required_cue(context).move, absolute(self.filepath)
        stem = bpy.path.display_name_from_filepath(path.encode(errors="replace").decode())
        if core.slug_of(stem) != move.slug:
            move = _renamed(move, stem.replace("_", " ").strip().capitalize() or move.name)
        with core.replacing(path) as unfinished:
            unfinished.write_text(core.pack_text(move), encoding="utf-8")
        catalog.load()


def _renamed(move: Move, name: str) -> Move:
    """Another move, so it gives up its id. Its credit and licence stay."""
    return replace(move, name=name, slug=core.slug_of(name), id="", version="")


class C4C_OT_save_samples(CueOperator, FileWriter):
    bl_idname = "c4c.save_samples"
    bl_label = "Save Samples"
    bl_description = "Write each channel of the selected move on each frame, as CSV"
    suffixes = (".csv",)

    filepath: file_path("The table to write")  # type: ignore[valid-type]
    filter_glob: file_filter("*.csv")  # type: ignore[valid-type]

    def file_name(self, context: Context) -> str:
        return state.required_cue(context).move.slug

    def run(self, context: Context) -> None:
        legs = core.rigs.read_rig(state.required_armature(context))[0].legs
        lines = core.csv_lines(state.required_cue(context), core.scene_rate(context.scene), legs)
        with (
            core.replacing(absolute(self.filepath)) as unfinished,
            unfinished.open("w", encoding="utf-8") as file,
        ):
            file.writelines(lines)
