"""The operators that change, save and load one of the cast."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

import bpy
from bpy.props import BoolProperty, StringProperty
from bpy.types import Event

from ...engine.problems import Problem, refuse
from .. import state
from ..base import FileWriter, Operator, needs_character
from ..lazy import core
from ..props import absolute, argument, file_filter, file_path
from ..typed import Context, Result
from .adding import add_character, file_at, step_clear

if TYPE_CHECKING:
    from bpy.stub_internal.rna_enums import OperatorTypeFlagItems

_NO_UNDO: set[OperatorTypeFlagItems] = {"REGISTER"}


def needs_one_of_ours(context: Context) -> str:
    if reason := needs_character(context):
        return reason
    is_ours = core.description_of(state.required_armature(context))
    return "" if is_ours else "Select one of the cast; your own rig has no description"


class C4C_OT_change_character(Operator):
    bl_idname = "c4c.change_character"
    bl_label = "Change Character"
    bl_description = "Change the active character in place, and keep its timeline"

    words: argument(  # type: ignore[valid-type]
        StringProperty, "Words", 'What to change, such as "red hat, no glasses"'
    )
    afresh: argument(  # type: ignore[valid-type]
        BoolProperty, "Afresh", "The words are its whole description, and nothing else is kept"
    )

    @classmethod
    def why_not(cls, context: Context) -> str:
        return needs_one_of_ours(context)

    @classmethod
    def description(cls, context: object, properties: C4C_OT_change_character) -> str:  # type: ignore[override]
        return str(properties.words).capitalize()

    def invoke(self, context: Context, event: Event) -> Result:  # type: ignore[override]
        if self.words:
            return self.execute(context)
        return context.window_manager.invoke_props_dialog(self)

    def run(self, context: Context) -> Iterable[Problem]:
        armature = state.required_armature(context)
        return core.characters.describe(armature, self.words, self.afresh, file_at)


class C4C_OT_save_character(FileWriter):
    bl_idname = "c4c.save_character"
    bl_label = "Save Character"
    bl_description = "Write a character file, for other scenes, `--body` and `Cast:`"
    bl_options = _NO_UNDO
    suffixes = (".json",)

    filepath: file_path("The character file")  # type: ignore[valid-type]
    filter_glob: file_filter("*.json")  # type: ignore[valid-type]

    @classmethod
    def why_not(cls, context: Context) -> str:
        armature = state.armature_of(context)
        return "" if armature and core.description_of(armature) else needs_one_of_ours(context)

    def run(self, context: Context) -> None:
        path = absolute(self.filepath)
        if not path.lower().endswith(self.suffixes):
            raise refuse("output", "a character file is JSON", "end it with .json", source=path)
        core.characters.save(state.required_armature(context), path)
        self.report({"INFO"}, f"Saved {bpy.path.basename(path)}")


class C4C_OT_load_character(Operator):
    bl_idname = "c4c.load_character"
    bl_label = "Load Character"
    bl_description = "Change the active character into the one in a file, or add it if none is"

    filepath: file_path("A character file")  # type: ignore[valid-type]
    filter_glob: file_filter("*.json")  # type: ignore[valid-type]
    add: argument(  # type: ignore[valid-type]
        BoolProperty, "As a New Character", "Leave the active character as it is"
    )

    def invoke(self, context: Context, event: Event) -> Result:  # type: ignore[override]
        return self.choose_file(context)

    def run(self, context: Context) -> Iterable[Problem]:
        path, armature = absolute(self.filepath), state.armature_of(context)
        if self.add or armature is None or core.description_of(armature) is None:
            return add_from_file(context, path)
        return core.characters.load(armature, path)


def add_from_file(context: Context, path: str) -> list[Problem]:
    warnings: list[Problem] = []
    who, has_palette = core.read_character_file(path, warnings.append)
    step_clear(context, add_character(context, core.Reading(who, has_palette=has_palette)))
    return warnings
