"""The Character panel: adding one of the cast, and its colours."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from bpy.props import FloatVectorProperty
from bpy.types import UILayout

from ...engine.problems import InputError
from .. import state
from ..drawing import CLOSED, Panel, hint, problems_box
from ..lazy import core
from ..typed import Context
from ..widgets import draw_made, live, made_to_measure


def colour_widget(slot: str) -> str:
    def read(context: Context) -> tuple[float, ...] | None:
        armature = state.armature_of(context)
        colour = core.colours_of(armature).get(slot) if armature else None
        return tuple(core.parse_colour(colour)) if colour else None

    def write(context: Context, colour: Sequence[float]) -> None:
        red, green, blue = colour
        core.recolour(state.required_armature(context), {slot: core.to_hex((red, green, blue))})

    options = {"subtype": "COLOR_GAMMA", "min": 0.0, "max": 1.0, "default": (0.0, 0.0, 0.0)}
    text = f"The colour of this character's {slot}"
    make = partial(live, FloatVectorProperty, slot.capitalize(), text, read, write, **options)
    return made_to_measure(("colour", slot), make)


class C4C_PT_character(Panel):
    bl_label = "Character"
    bl_options = CLOSED

    def draw_contents(self, layout: UILayout, context: Context) -> None:
        layout.menu("C4C_MT_characters", text="Add Character", icon="OUTLINER_OB_ARMATURE")
        armature = state.armature_of(context)
        try:
            slots = core.colours_of(armature) if armature else {}
        except InputError as error:
            problems_box(layout, context, error.problems)
            return
        if armature and not slots:
            hint(layout, context, "Your own character's colours are in its materials.")
        column = self.form().column(align=True)
        column.enabled = armature is not None and armature.library is None
        for slot in slots:
            draw_made(column, context, colour_widget(slot))
