"""The Library panel's buttons."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import bpy
from bpy.props import EnumProperty, IntProperty, StringProperty
from bpy.types import OperatorProperties

from ...engine.problems import Problem
from .. import state
from ..base import UNLISTED, CharacterOperator, Operator, cannot_bake
from ..lazy import core
from ..props import Definition, argument
from ..typed import Context
from . import catalog
from .baking import bake_here, on_a_character

if TYPE_CHECKING:
    from ...engine.playback.mix import Cue
    from ...timeline.keying import Outcome
    from ...timeline.stored import KeyedEntry


_PLACES = (
    ("AFTER", "After", "Add the move after the character's last one"),
    ("HERE", "Here", "Add the move at the current frame"),
    ("LAYER", "Layer", "Play the move over the others from the current frame, on some parts only"),
)


def _move_argument() -> Definition:
    return argument(StringProperty, "Move", "A move's name", default="groove", options={"HIDDEN"})


class C4C_OT_play_move(Operator):
    bl_idname = "c4c.play_move"
    bl_label = "Play Move"
    bl_description = (
        "Bake this move in place of the character's selected one, and play it.\n"
        "If that is not a move, it goes at the current frame. With no armature, a person is added"
    )

    move: _move_argument()  # type: ignore[valid-type]

    @classmethod
    def why_not(cls, context: Context) -> str:
        return cannot_bake(state.armature_of(context))

    def run(self, context: Context) -> list[Problem]:
        cue, scene = core.Cue(catalog.move_for(self.move)), context.scene
        old = state.selected(context)
        if old is None:
            outcome = on_a_character(
                context, lambda: bake_here(context, cue, scene.frame_start), in_sight=True
            )
        elif old.recipe.kind == "move":
            outcome = _swap(context, old, cue)
        else:
            outcome = bake_here(context, cue)
        if not scene.use_preview_range:
            state.loop_playback(context)
        scene.frame_set(state.required(context).start)
        if not bpy.app.background and context.screen and not context.screen.is_animation_playing:
            bpy.ops.screen.animation_play()
        return outcome.warnings


def _swap(context: Context, old: KeyedEntry, cue: Cue) -> Outcome:
    if old.recipe.is_layer:
        cue = replace(cue, parts=old.recipe.cues[0].parts)
    recipe = replace(old.recipe, cues=(cue,))
    outcome = state.run(context, lambda rig: core.edits.swap_move(rig, old.action, recipe))
    outcome.warnings += core.licence_notice([cue.move])
    return outcome


class C4C_OT_add_move(CharacterOperator):
    bl_idname = "c4c.add_move"
    bl_label = "Add Move"
    bl_description = "Add this move to the character's moves"

    move: _move_argument()  # type: ignore[valid-type]
    place: argument(EnumProperty, "Place", "Where it goes", items=_PLACES)  # type: ignore[valid-type]

    @classmethod
    def description(cls, context: Context, properties: OperatorProperties) -> str:  # type: ignore[override]
        return next(text for key, _, text in _PLACES if key == properties.place)

    def run(self, context: Context) -> list[Problem]:
        cue = core.Cue(
            catalog.move_for(self.move), parts=core.USUAL_LAYER if self.place == "LAYER" else None
        )
        frame = None
        if self.place == "AFTER":
            own = (e for e in state.timeline_of(context) if not (e.muted or e.is_automatic))
            ends = (e.end if e.recipe.has_keys else e.start for e in own if not e.recipe.is_layer)
            frame = max(ends, default=context.scene.frame_start)
        return bake_here(context, cue, frame).warnings


class C4C_OT_forget_move(Operator):
    bl_idname = "c4c.forget_move"
    bl_label = "Remove Imported Move"
    bl_description = "Take this move out of the file's library. What was baked from it stays"

    @classmethod
    def why_not(cls, context: Context) -> str:
        card = catalog.picked(context.window_manager.c4c)
        return "" if card and card.is_kept else "Pick a move that was imported into this file"

    def run(self, context: Context) -> None:
        if card := catalog.picked(context.window_manager.c4c):
            core.forget_move(card.move.slug)
            context.window_manager.c4c.category = catalog.EVERYTHING


class C4C_OT_reload_library(Operator):
    bl_idname = "c4c.reload_library"
    bl_label = "Reload Library"
    bl_description = "Read the folders of moves again, which are set in the add-on's preferences"
    bl_options = UNLISTED  # it changes nothing in the file
    leaves_edit_mode = False

    def run(self, context: Context) -> list[Problem]:
        catalog.load()
        state.redraw()
        return [replace(each, severity="warning") for each in catalog.problems()]


class C4C_OT_turn_page(Operator):
    bl_idname = "c4c.turn_page"
    bl_label = "Turn Page"
    bl_description = "Show more moves"
    bl_options = UNLISTED
    leaves_edit_mode = False

    page: argument(IntProperty, "Page", "From 1", min=1, default=1)  # type: ignore[valid-type]

    def run(self, context: Context) -> None:
        context.window_manager.c4c.page = self.page
