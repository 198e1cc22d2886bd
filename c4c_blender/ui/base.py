"""What all our operators share: when they can run, and how they report."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty

from ..engine.files.inputs import one_job
from ..engine.problems import InputError, Problem
from . import state
from .lazy import core

FINISHED: Any = {"FINISHED"}
CANCELLED: Any = {"CANCELLED"}
RUNNING: Any = {"RUNNING_MODAL"}
UNDOABLE: Any = {"UNDO"}
UNLISTED: Any = {"INTERNAL"}  # left out of the search menu
_MOST_REPORTED = 20


class Operator(bpy.types.Operator):
    """Subclasses give `run`, which raises InputError before it changes anything."""

    bl_options: Any = UNDOABLE | {"REGISTER"}
    leaves_edit_mode = True

    @classmethod
    def why_not(cls, context: Any) -> str:
        """The reason to grey it out, if any."""
        return ""

    def run(self, context: Any) -> Iterable[Problem] | None:
        """Does the work, and gives its warnings."""
        raise NotImplementedError

    @classmethod
    def poll(cls, context: Any) -> bool:
        if reason := cls.why_not(context):
            cls.poll_message_set(reason)
        return not reason

    def execute(self, context: Any) -> Any:
        # Edit mode hides poses, holds back changes to bones, and has an undo history of its own.
        editing = self.leaves_edit_mode and context.mode.startswith("EDIT")
        if editing:
            bpy.ops.object.mode_set(mode="OBJECT")
        try:
            with one_job():
                self.tell(self.run(context) or ())
        except InputError as error:
            self.tell(error.problems)
        except OSError as error:
            self.report({"ERROR"}, f"{error}; check the path, and that the disk has room")
        else:
            return FINISHED
        if editing:
            bpy.ops.object.mode_set(mode="EDIT")
        return CANCELLED

    def tell(self, problems: Iterable[Problem]) -> None:
        problems = list(dict.fromkeys(problems))
        for severity in ("warning", "error"):
            # Blender labels a report itself, so the text is an error's, which has no label.
            lines = [str(replace(p, severity="error")) for p in problems if p.severity == severity]
            if len(lines) > _MOST_REPORTED:
                lines[_MOST_REPORTED:] = [f"and {len(lines) - _MOST_REPORTED} more"]
            if lines:
                level: Any = {severity.upper()}
                self.report(level, "\n".join(lines).encode(errors="replace").decode())


def needs_character(context: Any) -> str:
    armature = state.armature_of(context)
    if armature is None:
        return "Select an armature, or add a character first"
    return cannot_bake(armature)


def cannot_bake(armature: Any) -> str:
    if armature is None:
        return ""
    if armature.library is not None:
        return "This armature is linked; make a library override of it first"
    return ""


def needs_move(context: Any) -> str:
    if reason := needs_character(context):
        return reason
    try:
        return "" if core.entries_of(state.armature_of(context)) else "Bake a move first"
    except InputError as error:
        return str(error)


class MoveOperator(Operator):
    """Works on the selected move of the active character."""

    bl_options = UNDOABLE

    @classmethod
    def why_not(cls, context: Any) -> str:
        return needs_move(context)


class FileWriter(Operator):
    """Asks for a file to write. Subclasses have a `filepath`, and its first suffix is the usual."""

    bl_options = UNDOABLE
    leaves_edit_mode = False
    suffixes: tuple[str, ...] = ()

    check_existing: BoolProperty(default=True, options={"HIDDEN"})  # type: ignore[valid-type]

    @classmethod
    def why_not(cls, context: Any) -> str:
        return needs_move(context)

    def file_name(self, context: Any) -> str:
        return str(bpy.path.clean_name(state.armature_of(context).name))

    def suffix(self) -> str:
        return self.suffixes[0]

    def invoke(self, context: Any, event: Any) -> Any:
        chooser: Any = self
        if not chooser.filepath:
            chooser.filepath = self.file_name(context) + self.suffix()
        context.window_manager.fileselect_add(self)
        return RUNNING

    def check(self, context: Any) -> bool:
        """Keeps the name's ending in step with the format, while the file browser is open."""
        chooser: Any = self
        before = chooser.filepath
        if before and not before.endswith(("/", "\\")):
            known = Path(before).suffix.lower() in self.suffixes
            chooser.filepath = (before.rpartition(".")[0] if known else before) + self.suffix()
        return bool(chooser.filepath != before)
