"""Putting a move on a character: from the library, a file, a text block or the clipboard."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, cast

import bpy
from bpy.props import BoolProperty, FloatProperty, StringProperty
from bpy.types import Event, Object, Text
from mathutils import Euler

from ...engine.problems import InputError, Problem, refuse
from .. import state
from ..base import ADJUSTABLE, CharacterOperator, Operator, cannot_bake
from ..character.adding import add_character, remove_character, step_clear
from ..lazy import core, outputs
from ..preferences import move_folders
from ..props import absolute, argument, as_typed, file_path
from ..text_editor import show_error
from ..typed import Context, Result
from . import catalog

if TYPE_CHECKING:
    from ...engine.language.program import Move
    from ...engine.playback.mix import Cue
    from ...timeline.keying import Outcome

_FROM_THE_FRONT = (1.4, 0.0, 0.25)  # moves are drawn for a camera that looks along +Y


class C4C_OT_bake_move(CharacterOperator):
    bl_idname = "c4c.bake_move"
    bl_label = "Bake Move"
    bl_description = "Bake a move onto the active armature, from the current frame"
    bl_options = ADJUSTABLE

    move: argument(  # type: ignore[valid-type]
        StringProperty, "Move", "A move's name, slug or id, or a file", default="groove"
    )
    seconds: argument(  # type: ignore[valid-type]
        FloatProperty, "Length", "In seconds; 0 is the move's own length", soft_min=0
    )
    settings: argument(  # type: ignore[valid-type]
        StringProperty, "Settings", "The move's settings, such as: on=chair, h=500"
    )
    speed: argument(  # type: ignore[valid-type]
        FloatProperty, "Speed", "2 is twice as fast", default=1, soft_min=0.1, soft_max=4
    )
    mirror: argument(BoolProperty, "Mirror", "Swap left and right")  # type: ignore[valid-type]

    def run(self, context: Context) -> list[Problem]:
        found = core.find_any_move(self.move, move_folders())
        move, warnings = core.with_any_settings(found, self.settings)
        seconds, speed = as_typed(self.seconds) or None, as_typed(self.speed)
        cue = core.Cue(move, seconds=seconds, speed=speed, mirror=self.mirror)
        return warnings + bake_here(context, cue).warnings


class Importer(Operator):
    """Keeps a move in the .blend and bakes it, onto a new person if there is no armature."""

    interactive = False

    @classmethod
    def why_not(cls, context: Context) -> str:
        return cannot_bake(state.armature_of(context))

    def take_in(self, context: Context, move: Move) -> list[Problem]:
        cue = core.Cue(catalog.described(move))
        outcome = on_a_character(context, lambda: bake_here(context, cue), self.interactive)
        core.keep_move(cue.move)
        catalog.pick(context, catalog.kept_key(move))
        return [*move.warnings, *core.try_problems(move), *outcome.warnings]

    def invoke(self, context: Context, event: Event) -> Result:  # type: ignore[override]
        self.interactive = True
        return self.execute(context)


class C4C_OT_import_move(Importer):
    bl_idname = "c4c.import_move"
    bl_label = "Import Move"
    bl_description = (
        "Read a move's page, listing or JSON, or a recording in a .bvh, .glb, .fbx or .blend.\n"
        "Keep it in this file, and bake it onto the active armature or a new person"
    )

    filepath: file_path("A move's file, or a recording as FILE or FILE#CLIP")  # type: ignore[valid-type]

    def invoke(self, context: Context, event: Event) -> Result:  # type: ignore[override]
        self.interactive = True
        return self.choose_file(context, self.filepath)

    def run(self, context: Context) -> list[Problem]:
        if not self.filepath:
            raise refuse("no-file", "no file was chosen", "give the path of a move")
        path = absolute(self.filepath)
        try:
            move = core.find_move(path) if core.reference_in(path) else core.read_move_file(path)
        except InputError as error:
            if self.interactive and error.problems[0].code == "several-clips":
                cast(Any, bpy.ops).c4c.import_clip("INVOKE_DEFAULT", True, filepath=path)
                return []
            if not outputs.is_cartoon_file(path):
                raise
            says, fix = "this is a cartoon, not a move", "use File > Import > C4C Cartoon"
            raise refuse("cartoon", says, fix, source=path) from None
        return self.take_in(context, move)


class C4C_OT_paste_move(Importer):
    bl_idname = "c4c.paste_move"
    bl_label = "Paste Move"
    bl_description = "Import the move on the clipboard: a copied page, a listing or JSON"

    def run(self, context: Context) -> list[Problem]:
        text = context.window_manager.clipboard
        if not text.strip():
            raise refuse("empty", "the clipboard holds no text", "copy a move's page or listing")
        return self.take_in(context, core.read_move(text, "clipboard"))


class C4C_OT_import_text(Importer):
    bl_idname = "c4c.import_text"
    bl_label = "Import Text Block"
    bl_description = "Import the move in one of this file's text blocks"

    text: argument(StringProperty, "Text", "The text block's name")  # type: ignore[valid-type]

    def run(self, context: Context) -> list[Problem]:
        text = text_named(context, self.text)
        return self.take_in(context, read_text(text))


def text_named(context: Context, name: str) -> Text:
    """That text block, or with no name the one in the Text Editor."""
    text = bpy.data.texts.get(name) if name else getattr(context, "edit_text", None)
    if not isinstance(text, Text):
        raise refuse("no-text", f"there is no text block `{name}`", "open one in the Text Editor")
    return text


def read_text(text: Text) -> Move:
    """The move in a text block. After an error, the text's cursor is on it."""
    try:
        return core.read_move(text.as_string(), text.name)
    except InputError as error:
        show_error(text, error)
        raise


def bake_here(context: Context, cue: Cue, frame: int | None = None) -> Outcome:
    start = context.scene.frame_current if frame is None else frame

    def add(armature: Object) -> Outcome:
        return core.edits.add(armature, core.MoveRecipe((cue,)), start)

    outcome = state.run(context, add)
    outcome.warnings += core.licence_notice([cue.move])
    return outcome


def on_a_character(context: Context, bake: Callable[[], Outcome], in_sight: bool) -> Outcome:
    """Runs a bake, first adding a person if there is no armature. A refusal takes it away again."""
    if state.armature_of(context) is not None:
        return bake()
    layer = context.view_layer
    active, selection = layer.objects.active, list(layer.objects.selected)
    armature = add_character(context, core.asked_for("person"))
    try:
        outcome = bake()
    except InputError:
        remove_character(armature)
        layer.objects.active = active
        for obj in selection:
            obj.select_set(True)
        raise
    if in_sight:
        step_clear(context, armature)
        _look_at(context, armature)
    return outcome


def _look_at(context: Context, armature: Object) -> None:
    view = getattr(context.space_data, "region_3d", None)
    if view is not None and view.view_perspective != "CAMERA":
        view.view_location = armature.location
        view.view_location.z += 0.9
        view.view_distance = min(view.view_distance, 5.0)
        view.view_rotation = Euler(_FROM_THE_FRONT).to_quaternion()
