"""The Lip Sync button, and what it asks for."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bpy.props import StringProperty
from bpy.types import Event, Object

from ...engine.problems import Problem
from .. import state
from ..base import Operator, needs_character
from ..lazy import core, outputs
from ..props import argument
from ..typed import Context, Result, current_context

if TYPE_CHECKING:
    from ...timeline.keying import Outcome


def _strips(_self: object, _context: object, _text: str) -> list[str]:
    return list(core.sound_strips(current_context().scene))


class C4C_OT_lip_sync(Operator):
    bl_idname = "c4c.lip_sync"
    bl_label = "Lip Sync to Sound Strip"
    bl_description = (
        "Move the character's lips to a sound strip of the Video Sequencer.\n"
        "Press it again after moving or trimming the strip"
    )

    strip: argument(  # type: ignore[valid-type]
        StringProperty,
        "Strip",
        "By default the active sound strip, or the only one",
        search=_strips,
    )
    text: argument(  # type: ignore[valid-type]
        StringProperty, "Words", "What is said, if you have it. The lips are then more exact"
    )
    language: argument(  # type: ignore[valid-type]
        StringProperty, "Language", "Such as de or German. By default the script's, or English"
    )

    @classmethod
    def why_not(cls, context: Context) -> str:
        if reason := needs_character(context):
            return reason
        return (
            "" if core.sound_strips(context.scene) else "Add a sound in the Video Sequencer first"
        )

    def invoke(self, context: Context, event: Event) -> Result:  # type: ignore[override]
        strip = outputs.usual_strip(context.scene)
        self.strip = self.strip or (strip.name if strip else "")
        for entry in state.timeline_of(context):
            line = entry.recipe
            if isinstance(line, core.recipes.LineRecipe) and line.strip == self.strip != "":
                self.text, self.language = line.text, line.language
        return context.window_manager.invoke_props_dialog(self, width=450)

    def run(self, context: Context) -> list[Problem]:
        def change(armature: Object) -> Outcome:
            asked = self.strip, self.text, self.language
            outcome, done = outputs.lip_sync(context.scene, armature, *asked)
            self.report({"INFO"}, done)
            return outcome

        return state.run(context, change).warnings
