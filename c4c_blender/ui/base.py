"""What all our operators share: when they can run, and how they report."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import bpy
from bpy.props import BoolProperty
from bpy.types import Event, Object

from ..engine.files.inputs import one_job
from ..engine.files.room import WriteError, needing_room
from ..engine.problems import InputError, Problem
from . import state
from .lazy import core
from .typed import Context, Result

if TYPE_CHECKING:
    from bpy.stub_internal.rna_enums import OperatorTypeFlagItems

FINISHED: Result = {"FINISHED"}
CANCELLED: Result = {"CANCELLED"}
RUNNING: Result = {"RUNNING_MODAL"}
UNDOABLE: set[OperatorTypeFlagItems] = {"UNDO"}
ADJUSTABLE: set[OperatorTypeFlagItems] = {"UNDO", "REGISTER"}  # has a redo panel
UNLISTED: set[OperatorTypeFlagItems] = {"INTERNAL"}  # left out of the search menu
_MOST_REPORTED = 20


class Operator(bpy.types.Operator):
    """Subclasses give `run`, which raises InputError before it changes anything."""

    bl_options = UNDOABLE
    leaves_edit_mode = True

    @classmethod
    def why_not(cls, context: Context) -> str:
        """The reason to grey it out, if any."""
        return ""

    def run(self, context: Context) -> Iterable[Problem] | None:
        """Does the work, and gives its warnings."""
        raise NotImplementedError

    @classmethod
    def poll(cls, context: Context) -> bool:  # type: ignore[override]
        try:
            reason = cls.why_not(context)
        except InputError as error:
            reason = str(error)
        if reason:
            cls.poll_message_set(reason)
        return not reason

    def execute(self, context: Context) -> Result:  # type: ignore[override]
        # Edit mode hides poses, holds back changes to bones, and has an undo history of its own.
        editing = self.leaves_edit_mode and context.mode.startswith("EDIT")
        if editing:
            bpy.ops.object.mode_set(mode="OBJECT")
        state.forget_drawn()
        try:
            with one_job(), needing_room():
                self.tell(self.run(context) or ())
        except (InputError, OSError) as error:
            self.tell_error(error)
        else:
            return FINISHED
        if editing:
            bpy.ops.object.mode_set(mode="EDIT")
        return CANCELLED

    def choose_file(self, context: Context, dropped: str = "") -> Result:
        """Opens the file browser, unless a file was dropped on the window."""
        if dropped:
            return self.execute(context)
        context.window_manager.fileselect_add(self)
        return RUNNING

    def tell_error(self, error: InputError | OSError) -> None:
        if isinstance(error, InputError):
            self.tell(error.problems)
        elif isinstance(error, WriteError):
            self.report({"ERROR"}, str(error))
        else:
            self.report({"ERROR"}, f"{error}; check the path, and that the disk has room")

    def tell(self, problems: Iterable[Problem]) -> None:
        problems = list(dict.fromkeys(problems))
        for severity in ("warning", "error"):
            # Blender labels a report itself, so the text is an error's, which has no label.
            lines = [str(replace(p, severity="error")) for p in problems if p.severity == severity]
            if len(lines) > _MOST_REPORTED:
                lines[_MOST_REPORTED:] = [f"and {len(lines) - _MOST_REPORTED} more"]
            if lines:
                text = "\n".join(lines).encode(errors="replace").decode()
                self.report({"ERROR" if severity == "error" else "WARNING"}, text)


class DropHandler(bpy.types.FileHandler):
    """Takes files that are dropped on the 3D view."""

    @classmethod
    def poll_drop(cls, context: bpy.types.Context) -> bool:
        return context.area is not None and context.area.type == "VIEW_3D"


def needs_character(context: Context) -> str:
    armature = state.armature_of(context)
    if armature is None:
        return "Select an armature, or add a character first"
    return cannot_bake(armature)


def cannot_bake(armature: Object | None) -> str:
    if armature is not None and armature.library is not None:
        return "This armature is linked; make a library override of it first"
    return ""


def needs_move(context: Context) -> str:
    if reason := needs_character(context):
        return reason
    # Reading again raises the reason that a damaged timeline has no entries.
    entries = state.timeline_of(context) or core.entries_of(state.required_armature(context))
    return "" if entries else "Bake a move first"


def needs_cue(context: Context) -> str:
    return needs_move(context) or ("" if state.cue_of(context) else "Select a move or a walk")


class CharacterOperator(Operator):
    @classmethod
    def why_not(cls, context: Context) -> str:
        return needs_character(context)


class MoveOperator(Operator):
    """Works on the selected entry of the active character."""

    @classmethod
    def why_not(cls, context: Context) -> str:
        return needs_move(context)


class CueOperator(Operator):
    """Works on the move that the selected entry plays."""

    @classmethod
    def why_not(cls, context: Context) -> str:
        return needs_cue(context)


class FileWriter(MoveOperator):
    """Asks for a file to write. Subclasses have a `filepath`, and its first suffix is the usual."""

    leaves_edit_mode = False
    suffixes: tuple[str, ...] = ()
    filepath: str

    check_existing: BoolProperty(default=True, options={"HIDDEN"})  # type: ignore[valid-type]

    def file_name(self, context: Context) -> str:
        return bpy.path.clean_name(state.required_armature(context).name)

    def suffix(self) -> str:
        return self.suffixes[0]

    def invoke(self, context: Context, event: Event) -> Result:  # type: ignore[override]
        if not self.filepath:
            self.filepath = self.file_name(context) + self.suffix()
        return self.choose_file(context)

    def check(self, context: Context) -> bool:  # type: ignore[override]
        """Keeps the name's ending in step with the format, while the file browser is open."""
        before = self.filepath
        if before and not before.endswith(("/", "\\")):
            known = Path(before).suffix.lower() in self.suffixes
            self.filepath = (before.rpartition(".")[0] if known else before) + self.suffix()
        return self.filepath != before
