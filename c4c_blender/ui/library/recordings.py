"""Recorded motion as a move: one of a file's clips, or an armature's action."""

from __future__ import annotations

import bpy
from bpy.props import StringProperty
from bpy.types import Event

from ...engine.problems import InputError, Problem, refuse
from ...engine.suggest import did_you_mean, quote
from .. import state
from ..base import UNDOABLE, UNLISTED, DropHandler, Operator
from ..lazy import core
from ..props import absolute, argument, file_path
from ..typed import Context, Result, current_context
from . import catalog
from .baking import Importer


def _clips(self: object, _context: object, _typed: str) -> list[str]:
    try:
        return core.clips_of_file(absolute(getattr(self, "filepath", "")))
    except InputError:
        return []


class C4C_OT_import_clip(Importer):
    bl_idname = "c4c.import_clip"
    bl_label = "Import Clip"
    bl_description = "Choose which of a file's clips to import as a move"
    bl_options = UNDOABLE | UNLISTED

    filepath: file_path("A .glb, .fbx or .blend")  # type: ignore[valid-type]
    clip: argument(StringProperty, "Clip", "One of the file's", search=_clips)  # type: ignore[valid-type]

    def invoke(self, context: Context, event: Event) -> Result:  # type: ignore[override]
        self.interactive = True
        # Read now, as the list is asked for while Blender draws, when nothing can be imported.
        self.clip = next(iter(_clips(self, context, "")), "")
        return context.window_manager.invoke_props_dialog(self, width=360)

    def draw(self, context: Context) -> None:  # type: ignore[override]
        if self.layout:
            self.layout.label(text=bpy.path.basename(self.filepath), translate=False)
            self.layout.prop(self, "clip")

    def run(self, context: Context) -> list[Problem]:
        return self.take_in(context, core.find_move(f"{absolute(self.filepath)}#{self.clip}"))


class C4C_FH_recordings(DropHandler):
    """Where Blender has a handler of its own for the file, it asks which to use."""

    bl_label = "C4C Move from a Recording"
    bl_import_operator = "c4c.import_move"
    bl_file_extensions = ".bvh;.glb;.gltf;.fbx"


def _actions(_self: object, _context: object, _typed: str) -> list[str]:
    armature = state.armature_of(current_context())
    return [it.name for it in core.actions_for(armature)] if armature else []


class C4C_OT_make_move(Operator):
    bl_idname = "c4c.make_move"
    bl_label = "Make a Move from This Action"
    bl_description = (
        "Record what an action does to the active armature, and list it among this file's moves.\n"
        "It then plays on any character"
    )

    action: argument(  # type: ignore[valid-type]
        StringProperty, "Action", "By default the armature's active one", search=_actions
    )
    name: argument(StringProperty, "Name", "What to call the move; by default as the action")  # type: ignore[valid-type]

    @classmethod
    def why_not(cls, context: Context) -> str:
        if state.armature_of(context) is None:
            return "Select the armature that the action was made for"
        return "" if bpy.data.actions else "This file has no action; key the armature first"

    def invoke(self, context: Context, event: Event) -> Result:  # type: ignore[override]
        active = state.action_of(state.required_armature(context))
        self.action = self.action or (
            active.name if active else "".join(_actions(self, context, "")[:1])
        )
        return context.window_manager.invoke_props_dialog(self, width=360)

    def run(self, context: Context) -> list[Problem]:
        armature = state.required_armature(context)
        action = bpy.data.actions.get(self.action) if self.action else state.action_of(armature)
        if action is None:
            names = _actions(self, context, "")
            says = f"there is no action called {quote(self.action)}"
            says = says if self.action else f"{quote(armature.name)} has no active action"
            fix = did_you_mean(self.action, names) if names else "key the armature first"
            raise refuse("no-action", says, fix)
        move = core.move_from_action(armature, action, self.name.strip())
        core.keep_move(move)
        catalog.pick(context, catalog.kept_key(move))
        state.redraw()
        self.report({"INFO"}, f"“{move.name}” is in the library; select a character and play it")
        return list(move.warnings)
