"""The Add menu: what makes a character an actor, put at the playhead with no script."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from bpy.props import BoolProperty, EnumProperty, FloatProperty, FloatVectorProperty, StringProperty
from bpy.types import Event, UILayout

from ...engine.problems import Problem
from .. import state
from ..base import CharacterOperator
from ..drawing import Menu
from ..lazy import core, outputs
from ..library import catalog
from ..props import Definition, argument, as_typed, whole_path
from ..typed import Context, Result, current_context
from .acting import HEADING, MOODS, STRENGTH, gaits, target_named, targets
from .panel import ICONS

if TYPE_CHECKING:
    from ...engine.timeline.recipes import Point, Recipe


class C4C_MT_add_entry(Menu):
    bl_label = "Add at the Playhead"
    bl_description = "Make the character walk, turn, speak, come or go, from the current frame"

    def draw_contents(self, layout: UILayout) -> None:
        for key, name, *_ in gaits():
            text = f"{name} to the 3D Cursor"
            layout.operator("c4c.add_walk", text=text, icon=ICONS["walk"]).gait = key
        layout.operator("c4c.add_turn", text="Turn…", icon=ICONS["turn"])
        layout.separator()
        layout.operator("c4c.add_line", text="Line…", icon=ICONS["line"])
        layout.operator_menu_enum("c4c.add_mood", "look", text="Mood", icon=ICONS["mood"])
        layout.menu("C4C_MT_add_gaze", icon=ICONS["gaze"])
        layout.operator("c4c.put_down", text="Put Down at the 3D Cursor", icon=ICONS["handle"])
        layout.separator()
        for appears, verb in ((False, "Stand"), (True, "Enter")):
            text = f"{verb} at the 3D Cursor"
            layout.operator("c4c.add_mark", text=text, icon=ICONS["mark"]).appears = appears
        layout.operator("c4c.add_exit", text="Exit", icon=ICONS["exit"])


class C4C_MT_add_gaze(Menu):
    bl_label = "Gaze"

    def draw_contents(self, layout: UILayout) -> None:
        for key, name, *_ in targets(current_context()):
            layout.operator("c4c.add_gaze", text=name, translate=False).target = key


class _Adder(CharacterOperator):
    def recipe(self, context: Context) -> Recipe:
        raise NotImplementedError

    def run(self, context: Context) -> list[Problem]:
        recipe, frame = self.recipe(context), context.scene.frame_current
        outcome = state.run(context, lambda armature: core.edits.add(armature, recipe, frame))
        context.scene.c4c.gazes |= recipe.kind == "gaze"
        return outcome.warnings + core.licence_notice(cue.move for cue in recipe.cues)

    def spot(self, context: Context, name: str) -> Point:
        given = self.properties.is_property_set(name)
        x, y = (getattr(self, name) if given else context.scene.cursor.location)[:2]
        return as_typed(x), as_typed(y)


def _spot_argument() -> Definition:
    return argument(FloatVectorProperty, "Spot", "X and Y; by default the 3D cursor's", size=2)


def _heading_argument() -> Definition:
    return argument(FloatProperty, "Heading (°)", HEADING, min=-720, max=720, step=500, precision=0)


class C4C_OT_add_walk(_Adder):
    bl_idname = "c4c.add_walk"
    bl_label = "Add Walk"
    bl_description = "From the current frame, go to the 3D cursor in whole steps"

    gait: argument(StringProperty, "Gait", "A move that travels; by default a walk")  # type: ignore[valid-type]
    to: _spot_argument()  # type: ignore[valid-type]

    def recipe(self, context: Context) -> Recipe:
        move = catalog.move_for(self.gait) if self.gait else core.usual_move("walking")
        return core.recipes.WalkRecipe((core.Cue(move),), to=self.spot(context, "to"))


class C4C_OT_add_turn(_Adder):
    bl_idname = "c4c.add_turn"
    bl_label = "Add Turn"
    bl_description = "From the current frame, turn on the spot"

    heading: _heading_argument()  # type: ignore[valid-type]

    def invoke(self, context: Context, event: Event) -> Result:  # type: ignore[override]
        return context.window_manager.invoke_props_dialog(self)

    def recipe(self, context: Context) -> Recipe:
        return core.recipes.TurnRecipe(heading=as_typed(self.heading))


class C4C_OT_add_mood(_Adder):
    bl_idname = "c4c.add_mood"
    bl_label = "Add Mood"
    bl_description = "From the current frame, wear this expression"

    look: argument(EnumProperty, "Mood", "The face's expression", items=MOODS)  # type: ignore[valid-type]
    strength: argument(FloatProperty, "Strength", STRENGTH, default=1, min=0, max=1)  # type: ignore[valid-type]

    def recipe(self, context: Context) -> Recipe:
        return core.recipes.MoodRecipe(look=self.look, strength=as_typed(self.strength))


class C4C_OT_add_gaze(_Adder):
    bl_idname = "c4c.add_gaze"
    bl_label = "Add Gaze"
    bl_description = "From the current frame, turn the head and the eyes this way"

    target: argument(  # type: ignore[valid-type]
        StringProperty, "Watch", "Camera, ahead, or another character's name", default="camera"
    )

    def recipe(self, context: Context) -> Recipe:
        return core.recipes.GazeRecipe(target=target_named(context, self.target))


class C4C_OT_add_line(_Adder):
    bl_idname = "c4c.add_line"
    bl_label = "Add Line"
    bl_description = "From the current frame, say some words. A staged shot captions them"
    bl_property = "text"

    text: argument(StringProperty, "Words", "What is said")  # type: ignore[valid-type]
    recording: argument(StringProperty, "Recording", "A sound file", options={"HIDDEN"})  # type: ignore[valid-type]

    def invoke(self, context: Context, event: Event) -> Result:  # type: ignore[override]
        return context.window_manager.invoke_props_dialog(self, width=450)

    def recipe(self, context: Context) -> Recipe:
        line = core.recipes.LineRecipe(text=self.text.strip())
        file = whole_path(self.recording) if self.recording else None
        line, doubts = outputs.with_recording(context.scene, line, file)
        self.tell(doubts)
        return line


class C4C_OT_add_mark(_Adder):
    bl_idname = "c4c.add_mark"
    bl_label = "Add Mark"
    bl_description = (
        "Be at the 3D cursor from the current frame, with no walk.\n"
        "One whose first mark is an entrance is not seen before it"
    )

    at: _spot_argument()  # type: ignore[valid-type]
    heading: _heading_argument()  # type: ignore[valid-type]
    appears: argument(BoolProperty, "Enter", "Be unseen before the first mark")  # type: ignore[valid-type]

    def recipe(self, context: Context) -> Recipe:
        armature = state.required_armature(context)
        here = core.mark_here(armature, core.recent_rig(armature))  # for the height of its floor
        at, heading = self.spot(context, "at"), as_typed(self.heading)
        return replace(here, at=at, heading=heading, appears=self.appears)


class C4C_OT_add_exit(_Adder):
    bl_idname = "c4c.add_exit"
    bl_label = "Add Exit"
    bl_description = "Be unseen from the current frame, until the next mark"

    def recipe(self, context: Context) -> Recipe:
        return core.recipes.ExitRecipe()
