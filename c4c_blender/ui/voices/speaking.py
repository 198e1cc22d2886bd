"""Giving a line a voice, a pitch and a pace."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from bpy.props import FloatProperty, StringProperty
from bpy.types import Event, UILayout

from ...engine.problems import InputError, Problem
from ...engine.speech.libraries import HOW_TO_GET_SPEECH, has
from ...engine.speech.voices.delivery import PACES, PITCHES
from .. import state
from ..base import CANCELLED, Operator, needs_move
from ..lazy import core, outputs
from ..props import argument, as_typed
from ..typed import Context, Result
from .downloads import Speaking, draw_progress, usual_shelf
from .panel import known_voices, licence_of

if TYPE_CHECKING:
    from ...engine.speech.voices.delivery import Delivery
    from ...engine.timeline.recipes import LineRecipe


def selected_line(context: Context) -> LineRecipe | None:
    entry = state.selected(context)
    return entry.recipe if entry and isinstance(entry.recipe, core.recipes.LineRecipe) else None


def draw_voice(layout: UILayout, line: LineRecipe) -> None:
    row = layout.row(align=True)
    if delivery := line.delivery:
        changes = [f"{delivery.own.pitch:+g}"] * bool(delivery.own.pitch)
        changes += [f"×{delivery.own.pace:g}"] * (delivery.own.pace != 1)
        text = ", ".join([delivery.voice.partition("-")[2] or delivery.voice, *changes])
        row.operator("c4c.speak_line", text=text, icon="SPEAKER", translate=False)
        row.operator("c4c.silence_line", text="", icon="X")
    else:
        row.operator("c4c.speak_line", text="Speak with a Voice…", icon="SPEAKER")
    draw_progress(layout)


def _voices(_self: object, _context: object, _text: str) -> Iterator[tuple[str, str]]:
    for each in sorted(known_voices().values(), key=lambda each: not each.file):
        size = "on this computer" if each.file else f"{each.size / 1e6:.0f} MB to download"
        facts = outputs.language_name(each.language), each.sex, licence_of(each), size
        yield each.key, ", ".join(filter(None, facts))


class C4C_OT_speak_line(Speaking):
    bl_idname = "c4c.speak_line"
    bl_label = "Speak Line"
    bl_description = "Have a voice speak the selected line, in place of any recording"

    voice: argument(  # type: ignore[valid-type]
        StringProperty, "Voice", "Its key or short name; by default the character's", search=_voices
    )
    pitch: argument(  # type: ignore[valid-type]
        FloatProperty, "Pitch", "In semitones", min=PITCHES[0], max=PITCHES[1], step=50, precision=1
    )
    pace: argument(  # type: ignore[valid-type]
        FloatProperty, "Pace", "Times the usual speed", default=1, min=PACES[0], max=PACES[1]
    )

    _entry = ""

    @classmethod
    def why_not(cls, context: Context) -> str:
        if not has("piper"):
            return f"This copy cannot speak: {HOW_TO_GET_SPEECH}"
        if (line := selected_line(context)) is None:
            return needs_move(context) or "Select a line"
        return "This line follows a sound strip" if line.strip else ""

    def invoke(self, context: Context, event: Event) -> Result:  # type: ignore[override]
        try:
            usual = self._usual(context)
        except InputError as error:
            self.tell_error(error)
            return CANCELLED
        self.voice, self.pitch, self.pace = usual.voice, usual.own.pitch, usual.own.pace
        return context.window_manager.invoke_props_dialog(self, width=360)

    def _usual(self, context: Context) -> Delivery:
        line, armature = selected_line(context), state.required_armature(context)
        return (line and line.delivery) or outputs.usual_delivery(
            context.scene, armature, usual_shelf()
        )

    def has_moved_on(self, context: Context) -> bool:
        return super().has_moved_on(context) or state.required(context).action.name != self._entry

    def run(self, context: Context) -> list[Problem]:
        line, self._entry = selected_line(context), state.required(context).action.name
        assert line is not None
        given = filter(self.properties.is_property_set, ("pitch", "pace"))
        manner = {name: as_typed(getattr(self, name)) for name in given}
        with self.shelf(context) as shelf:
            line = outputs.with_voice(line, self._usual(context), shelf, self.voice, **manner)
        return state.change_entry(context, recipe=line).warnings


class C4C_OT_silence_line(Operator):
    bl_idname = "c4c.silence_line"
    bl_label = "Remove Voice"
    bl_description = "Leave the selected line with its words alone"

    @classmethod
    def why_not(cls, context: Context) -> str:
        line = selected_line(context)
        return "" if line and line.delivery else "Select a line that a voice speaks"

    def run(self, context: Context) -> list[Problem]:
        line = selected_line(context)
        assert line is not None
        silent, _ = outputs.with_recording(context.scene, line, None)
        return state.change_entry(context, recipe=silent).warnings
