"""The Rig panel: the armature's chains, the kind of body, and the matcher's doubts."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, cast

from bpy.props import BoolProperty, IntProperty, StringProperty
from bpy.types import UILayout

from ...engine.problems import InputError, Problem
from .. import state
from ..drawing import CLOSED, Menu, Panel, folding, hint, paragraph, problems_box
from ..lazy import core
from ..props import Definition
from ..typed import Context, current_context
from ..widgets import choice, draw_made, live, made_to_measure
from . import overlay
from .matched import correct, match_of, remap, shown_map

if TYPE_CHECKING:
    from ...engine.body.chains import Chain
    from ...engine.body.skeleton import Bend, BoneMap, Travel
    from ...timeline.keying import Outcome

_TRAVELS = (
    ("hover", "Hover", "It floats along"),
    ("swim", "Swim", "It beats its tail and fins"),
    ("slither", "Slither", "It winds along the ground"),
)
_BENDS = (
    ("usual", "As Usual", "The usual way for this limb"),
    ("forward", "Forward", "Like a person's knee"),
    ("back", "Back", "Like a person's elbow, or a bird's ankle"),
)


def part_widget(part: str) -> str:
    def read(context: Context) -> str | None:
        bone_map = shown_map(context)
        return " + ".join(bone_map.parts.get(part, ())) if bone_map else None

    def write(context: Context, typed: str) -> Outcome:
        whole = typed in core.bones_of(state.required_armature(context))
        bones = [typed] if whole else [name.strip() for name in typed.split(" + ") if name.strip()]
        return remap(context, lambda armature: core.rigs.correct_part(armature, part, bones))

    label = core.PART_LABELS[part].title()
    text = "The bone that plays this part. Join several with +, from the body outward"
    make = partial(live, StringProperty, label, text, read, write, search=_bone_names)
    return made_to_measure(("part", part), make)


def _bone_names(_self: object, context: Context, _typed: str) -> list[str]:
    armature = state.armature_of(context)
    return list(core.bones_of(armature).keys()) if armature else []


def knee_widget(chain: Chain) -> str:
    def read(context: Context) -> str | None:
        return found.knees.get(chain.parts[1], "usual") if (found := shown_map(context)) else None

    def write(context: Context, way: str) -> Outcome:
        bend = None if way == "usual" else cast("Bend", way)
        return correct(context, lambda old, _: core.corrections.with_knee(old, chain.label, bend))

    text = "Where the joint points as it bends, if it rests straight"
    return made_to_measure(
        ("knee", chain.parts), partial(choice, "Bends", text, _BENDS, read, write)
    )


def _legs_property() -> Definition:
    return live(
        IntProperty,
        "Legs",
        "How many it stands on. From four up, the front pair takes the place of arms",
        lambda context: found.legs if (found := shown_map(context)) else None,
        lambda context, legs: correct(
            context, lambda old, _: core.corrections.with_legs(old, legs)
        ),
        min=0,
        max=core.corrections.MOST_LEGS,
    )


def _forward_property() -> Definition:
    return choice(
        "Faces",
        "The armature's own axis that the character looks along. Turning it round swaps its sides",
        [(name, name, "") for name in core.corrections.AXES],
        lambda context: core.corrections.nearest_axis(it) if (it := shown_map(context)) else None,
        lambda context, axis: correct(context, partial(core.corrections.with_facing, axis=axis)),
    )


def _travel_property() -> Definition:
    def write(context: Context, travel: str) -> Outcome:
        way = cast("Travel", travel)
        return correct(context, lambda old, _: core.corrections.with_travel(old, way))

    def read(context: Context) -> str | None:
        return found.travel if (found := shown_map(context)) else None

    return choice("Travels", "How it moves along with no legs", _TRAVELS, read, write)


def _overlay_property() -> Definition:
    text = "Draw the active character's chains over it, in their colours"
    return live(
        BoolProperty,
        "Show Chains",
        text,
        lambda _: overlay.is_shown(),
        lambda _, on: overlay.show(on),
    )


class C4C_PT_rig(Panel):
    bl_label = "Rig"
    bl_options = CLOSED

    def draw_contents(self, layout: UILayout, context: Context) -> None:
        armature = state.armature_of(context)
        if armature is None:
            hint(layout, context, "Select an armature to see its chains.")
            return
        found = match_of(armature)
        if found is None:
            hint(layout, context, "Matching bones…")
        elif isinstance(found, InputError):
            problems_box(layout, context, found.problems[:2])
        else:
            _draw_doubts(layout, context, found.doubts)
            _draw_map(layout, context, found.bone_map)
        row = layout.row(align=True)
        row.operator("c4c.load_bone_map", text="Load…")
        row.operator("c4c.save_bone_map", text="Save…")
        row.operator("c4c.reset_bone_map", text="Reset")


class C4C_MT_spare_chains(Menu):
    bl_label = "Add Selected Bones As"

    def draw_contents(self, layout: UILayout) -> None:
        bone_map = shown_map(current_context())
        for chain in core.corrections.spare_chains(bone_map) if bone_map else ():
            layout.operator("c4c.set_chain", text=chain.label.capitalize()).chain = chain.label


def _draw_doubts(layout: UILayout, context: Context, doubts: tuple[Problem, ...]) -> None:
    problems_box(layout, context, state.notices[:1])
    for doubt in doubts:
        box = layout.box()
        paragraph(box, context, doubt.says[:1].upper() + doubt.says[1:], icon="QUESTION", inset=1)
        hint(box, context, f"Fix: {doubt.fix}", inset=1)


def _draw_map(layout: UILayout, context: Context, bone_map: BoneMap) -> None:
    row = layout.row(align=True)
    draw_made(row, context, made_to_measure("overlay", _overlay_property), toggle=True)
    row.prop(state.required_armature(context), "show_in_front", text="Bones in Front", toggle=True)
    column = _fields(layout, context)
    draw_made(_labelled(column, "Legs"), context, made_to_measure("legs", _legs_property), text="")
    draw_made(
        _labelled(column, "Faces"), context, made_to_measure("way", _forward_property), text=""
    )
    if not bone_map.legs:
        travel = made_to_measure("travel", _travel_property)
        draw_made(_labelled(column, "Travels"), context, travel, text="")
    missing = core.missing_parts(bone_map)
    for chain in core.chains_of(bone_map, spare=True):
        if chain.bones or set(chain.parts) & set(missing):
            _draw_chain(layout, context, chain, missing)
    layout.menu("C4C_MT_spare_chains", icon="ADD")


def _draw_chain(layout: UILayout, context: Context, chain: Chain, missing: list[str]) -> None:
    header, body = folding(layout, f"C4C chain {chain.parts[0]}")
    row = header.row(align=True)
    row.template_node_socket(color=(*core.colour_of(chain), 1.0))
    name = row.row()
    name.alert = any(part in missing for part in chain.parts)
    name.label(text=chain.label.capitalize())
    row.operator("c4c.set_chain", text="", icon="EYEDROPPER").chain = chain.label
    filled = row.row(align=True)
    filled.enabled = bool(chain.bones)
    filled.operator("c4c.select_chain", text="", icon="RESTRICT_SELECT_OFF").chain = chain.label
    filled.operator("c4c.clear_chain", text="", icon="X").chain = chain.label
    if body is None:
        bones = layout.row()
        bones.active, bones.scale_y = False, 0.3
        bones.label(text=", ".join(chain.bones) or "No bones", translate=False)
        layout.separator(factor=0.5)
        return
    column = _fields(body, context)
    for part in chain.parts:
        field = _labelled(column, core.stem_of(part).title(), alert=part in missing)
        draw_made(field, context, part_widget(part), text="")
        field.operator("c4c.use_selected_bones", text="", icon="EYEDROPPER").part = part
    if chain.role in ("arm", "leg"):
        draw_made(_labelled(column, "Bends"), context, knee_widget(chain), text="")


def _fields(layout: UILayout, context: Context) -> UILayout:
    column = layout.column(align=True)
    column.enabled = not context.mode.startswith("EDIT")  # which could not undo a change
    return column


def _labelled(column: UILayout, label: str, alert: bool = False) -> UILayout:
    split = column.split(factor=0.33, align=True)
    name = split.row()
    name.alert = alert
    name.label(text=label)
    return split.row(align=True)
