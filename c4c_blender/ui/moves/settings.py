"""The Settings panel: a widget for each of the selected entry's settings, and how it is played."""

from __future__ import annotations

import math
from functools import partial
from typing import TYPE_CHECKING

from bpy.props import EnumProperty, FloatProperty
from bpy.types import UILayout

from .. import lazy, state
from ..drawing import Panel, hint
from ..lazy import core
from ..props import Definition, as_typed
from ..typed import Context
from ..widgets import choice, draw_made, live, made_to_measure
from .acting import draw_entry

if TYPE_CHECKING:
    from ...engine.language.program import Setting
    from ...engine.playback.mix import Cue
    from ...timeline.keying import Outcome


# The published moves' short names, and what describes the body that a move was drawn for.
_LABELS = {"h": "Height (px)", "leg": "Leg Share", "on": "Sit On", "speed": "Pace"}
_LAST = ("h", "leg")
_LARGEST = 1e9
_TIMING = {"move": ("length", "speed", "fade"), "walk": ("speed", "fade")}


class MovePanel(Panel):
    bl_parent_id = "C4C_PT_moves"

    @classmethod
    def poll(cls, context: Context) -> bool:  # type: ignore[override]
        return lazy.is_loaded("core") and state.selected(context) is not None


class C4C_PT_settings(MovePanel):
    bl_label = "Settings"

    def draw_contents(self, layout: UILayout, context: Context) -> None:
        entry, widgets = state.required(context), context.scene.c4c
        recipe, form = entry.recipe, self.form()
        if entry.is_automatic:
            hint(layout, context, "This follows from the character's other entries.")
            return
        form.enabled = not context.mode.startswith("EDIT")
        if len(recipe.cues) > 1:
            form.prop(widgets, "cue")
        draw_entry(form, context, recipe)
        if cue := state.cue_of(context):
            _draw_cue(form, context, cue)
        timing = form.column(align=True)
        for name in ("start", *_TIMING.get(recipe.kind, ())):
            timing.prop(widgets, name)
        if recipe.has_keys and recipe.kind != "keys":
            _draw_options(form, context, recipe.kind)


def _draw_cue(form: UILayout, context: Context, cue: Cue) -> None:
    for setting in sorted(cue.move.program.settings, key=lambda each: each.name in _LAST):
        _draw_setting(form, context, setting)
    if cue.move.program.settings:
        form.separator()
    if cue.parts is not None:
        _draw_layer(form.box(), context)


def _draw_options(form: UILayout, context: Context, kind: str) -> None:
    widgets = context.scene.c4c
    if kind == "move":
        form.prop(widgets, "clip_name")
    toggles = form.column(align=True)
    if kind == "move":
        toggles.prop(widgets, "mirror")
    toggles.prop(widgets, "fewest_keys")
    form.separator()
    # A path alone turns and carries the body.
    on_a_path = any(each.recipe.kind == "path" for each in state.timeline_of(context))
    if not on_a_path:
        form.row().prop(widgets, "facing", expand=True)
    whole = form.column(align=True, heading="All Moves")
    for name in ("planted", "springs") if on_a_path else ("planted", "root_motion", "springs"):
        whole.prop(widgets, name)


def _draw_setting(form: UILayout, context: Context, setting: Setting) -> None:
    side_by_side = 1 < len(setting.choices) <= 3 and all(len(n) < 10 for n, _ in setting.choices)
    row = form.row()
    row.use_property_split = not side_by_side
    if side_by_side and setting.name != "on":
        row.label(text=_title(setting.name), translate=False)
    draw_made(row, context, setting_widget(setting), translate=False, expand=side_by_side)


def _draw_layer(box: UILayout, context: Context) -> None:
    box.use_property_split = False
    box.label(text="Layer on (Shift adds):")
    grid = box.grid_flow(row_major=True, columns=3, even_columns=True, align=True)
    draw_made(grid, context, parts_widget())
    box.prop(context.scene.c4c, "add")


def parts_widget() -> str:
    bits = {part: 1 << number for number, part in enumerate(core.GROUPS)}

    def read(context: Context) -> int:
        cue = state.cue_of(context)
        return sum(bit for part, bit in bits.items() if cue and part in (cue.parts or ()))

    def write(context: Context, chosen: int) -> Outcome:
        return state.change_cue(context, parts=tuple(p for p, bit in bits.items() if chosen & bit))

    items = [(part, part.title(), f"Layer the move on: {part}") for part in bits]
    text = "The parts that this layer moves. Shift-click to choose several"
    make = partial(
        live, EnumProperty, "Parts", text, read, write, items=items, options={"ENUM_FLAG"}
    )
    return made_to_measure("parts", make)


def setting_widget(setting: Setting) -> str:
    """Moves share a widget where their settings differ only in value."""
    key = (setting.name, setting.description, setting.low, setting.high, setting.choices)
    return made_to_measure(key, partial(_property, setting))


def _step(setting: Setting) -> float:
    """In hundredths, as Blender counts it: about a fiftieth of the range, or of the value."""
    size = abs(setting.value)
    if setting.low is not None and setting.high is not None:
        size = setting.high - setting.low
    return float(10 ** round(math.log10(min(max(2 * size, 1), 100))))


def _property(setting: Setting) -> Definition:
    name, label = setting.name, _LABELS.get(setting.name) or _title(setting.name)
    if name == "on" and not setting.choices:
        label = "On"
    text = f"{setting.description or 'A setting of this move'} ({name})"

    def read(context: Context) -> float | None:
        cue = state.cue_of(context)
        return cue.move.program.values.get(name) if cue else None

    def write(context: Context, value: float) -> Outcome:
        return state.change_move(context, lambda move: core.with_settings(move, {name: value}))

    if setting.choices:
        values = dict(setting.choices)
        names = {value: key for key, value in setting.choices}
        return choice(
            label,
            text,
            [(key, _title(key), f"{name} = {value:g}") for key, value in setting.choices],
            lambda context: names.get(read(context) or 0.0),
            lambda context, key: write(context, values[key]),
        )
    low = -_LARGEST if setting.low is None else max(setting.low, -_LARGEST)
    high = _LARGEST if setting.high is None else min(setting.high, _LARGEST)
    return live(
        FloatProperty,
        label,
        text,
        read,
        lambda context, value: write(context, as_typed(value)),
        default=setting.value,
        min=low,
        max=high,
        step=_step(setting),
        precision=0 if name == "h" else 2,
        subtype="FACTOR" if setting.low is not None and setting.high is not None else "NONE",
    )


def _title(name: str) -> str:
    return name.replace("_", " ").title()
