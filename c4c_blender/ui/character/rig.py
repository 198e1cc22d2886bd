"""The Rig panel: which of the armature's bones plays each part."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from bpy.props import StringProperty
from bpy.types import Event, Object, UILayout
from mathutils import Vector

from ...engine.problems import InputError, Problem, refuse
from .. import deferred, state
from ..base import CharacterOperator, FileWriter, needs_character
from ..drawing import CLOSED, Panel, hint, problems_box
from ..lazy import core
from ..props import Definition, absolute, argument, file_filter, file_path
from ..typed import Context, Result, current_context, custom
from ..widgets import choice, draw_made, live, made_to_measure

if TYPE_CHECKING:
    from ...engine.body.skeleton import BoneMap
    from ...timeline.keying import Outcome


_BODIES = (
    ("2", "2 Legs", "It stands on its legs, and its arms are free"),
    ("4", "4 Legs", "Its arms are its front legs"),
    ("0", "No Legs", "It hovers or slides"),
)
_FORWARDS = {
    f"{sign}{axis}": tuple(float(f"{sign}1") * (axis == each) + 0.0 for each in "XYZ")
    for axis in "YXZ"
    for sign in "-+"
}

# Matching takes too long for a draw, so the last answer is kept, with what it was worked out from.
_known: dict[object, BoneMap | InputError] = {}


def _inputs_of(armature: Object) -> object:
    return (
        armature.session_uid,
        tuple(core.bones_of(armature).keys()),
        custom(armature, "c4c_bone_map"),
    )


def _match(context: Context) -> None:
    armature = state.armature_of(context)
    _known.clear()
    if armature is not None:
        try:
            _known[_inputs_of(armature)] = core.rigs.bone_map_of(armature)
        except InputError as error:
            _known[_inputs_of(armature)] = error


def _shown_map(context: Context) -> BoneMap | None:
    armature = state.armature_of(context)
    found = _known.get(_inputs_of(armature)) if armature else None
    return found if isinstance(found, core.BoneMap) else None


def remap(context: Context, change: Callable[[Object], None]) -> Outcome:
    """Changes the map, and re-bakes. If the moves cannot be baked with it, the old map stays."""
    armature, entry = state.required_armature(context), state.selected(context)
    old = core.rigs.bone_map_of(armature) if core.rigs.has_stored_map(armature) else None
    change(armature)
    try:
        if entry is None:
            return core.Outcome(warnings=core.rigs.read_rig(armature)[1])
        return state.run(context, lambda armature: core.edits.rebake(armature, entry.action))
    except InputError:
        if old is None:
            core.rigs.forget_bone_map(armature)
        else:
            core.rigs.store_bone_map(armature, old)
        raise
    finally:
        _match(context)


def _remap_field(context: Context, **changes: Any) -> Outcome:
    def store(armature: Object) -> None:
        bone_map = replace(core.rigs.bone_map_of(armature), **changes)
        if abs(Vector(bone_map.forward).dot(bone_map.up)) > 0.5:
            raise refuse("bad-bone-map", "that axis points up or down", "choose another")
        core.rigs.store_bone_map(armature, bone_map)

    return remap(context, store)


def part_widget(part: str) -> str:
    def read(context: Context) -> str | None:
        bone_map = _shown_map(context)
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


def _legs_property() -> Definition:
    return choice(
        "Body",
        "The kind of body",
        _BODIES,
        lambda context: str(found.legs) if (found := _shown_map(context)) else None,
        lambda context, legs: _remap_field(context, legs=int(legs)),
    )


def _forward_property() -> Definition:
    def read(context: Context) -> str | None:
        found = _shown_map(context)
        if found is None:
            return None
        return max(_FORWARDS, key=lambda name: Vector(found.forward).dot(_FORWARDS[name]))

    return choice(
        "Faces",
        "The armature's own axis that the character looks along at rest",
        [(name, name, "") for name in _FORWARDS],
        read,
        lambda context, name: _remap_field(context, forward=_FORWARDS[name]),
    )


class C4C_PT_rig(Panel):
    bl_label = "Rig"
    bl_options = CLOSED

    def draw_contents(self, layout: UILayout, context: Context) -> None:
        armature = state.armature_of(context)
        if armature is None or context.mode.startswith("EDIT"):
            hint(layout, context, "Select an armature, outside Edit mode, to see its bones' parts.")
            return
        found = _known.get(_inputs_of(armature))
        if found is None:
            deferred.ask("bone map", lambda: _match(current_context()))
            hint(layout, context, "Matching bones…")
        elif isinstance(found, InputError):
            problems_box(layout, context, found.problems[:2])
        else:
            _draw_map(layout, context, found)
        row = layout.row(align=True)
        row.operator("c4c.load_bone_map", text="Load…")
        row.operator("c4c.save_bone_map", text="Save…")
        row.operator("c4c.reset_bone_map", text="Reset")


def _draw_map(layout: UILayout, context: Context, bone_map: BoneMap) -> None:
    problems_box(layout, context, state.notices[:1])
    column, missing = layout.column(align=True), core.missing_parts(bone_map)
    for label, key, make in (("Body", "legs", _legs_property), ("Faces", "way", _forward_property)):
        draw_made(_labelled(column, label), context, made_to_measure(key, make), text="")
    column.separator()
    for part in core.USUAL_PARTS:
        label = core.PART_LABELS[part].replace("left ", "L ").replace("right ", "R ").title()
        row = _labelled(column, label, alert=part in missing)
        draw_made(row, context, part_widget(part), text="")
        row.operator("c4c.use_selected_bones", text="", icon="RESTRICT_SELECT_OFF").part = part


def _labelled(column: UILayout, label: str, alert: bool = False) -> UILayout:
    split = column.split(factor=0.33, align=True)
    name = split.row()
    name.alert = alert
    name.label(text=label)
    return split.row(align=True)


class C4C_OT_use_selected_bones(CharacterOperator):
    bl_idname = "c4c.use_selected_bones"
    bl_label = "Use Selected Bones"
    bl_description = "Have the bones that are selected in Pose mode play this part"

    part: argument(StringProperty, "Part", "Such as: left arm")  # type: ignore[valid-type]

    @classmethod
    def why_not(cls, context: Context) -> str:
        chosen = getattr(context, "selected_pose_bones_from_active_object", None)
        return needs_character(context) or ("" if chosen else "Select bones in Pose mode")

    def run(self, context: Context) -> list[Problem]:
        chosen = context.selected_pose_bones_from_active_object
        bones = [bone.name for bone in sorted(chosen, key=lambda bone: len(bone.parent_recursive))]
        return remap(context, lambda rig: core.rigs.correct_part(rig, self.part, bones)).warnings


class C4C_OT_reset_bone_map(CharacterOperator):
    bl_idname = "c4c.reset_bone_map"
    bl_label = "Reset Bone Map"
    bl_description = "Forget the corrections, and match the bones afresh"

    def run(self, context: Context) -> list[Problem]:
        return remap(context, core.rigs.forget_bone_map).warnings


class C4C_OT_load_bone_map(CharacterOperator):
    bl_idname = "c4c.load_bone_map"
    bl_label = "Load Bone Map"
    bl_description = "Read which bone plays each part from a JSON file"

    filepath: file_path("A bone map")  # type: ignore[valid-type]
    filter_glob: file_filter("*.json")  # type: ignore[valid-type]

    def invoke(self, context: Context, event: Event) -> Result:  # type: ignore[override]
        return self.choose_file(context)

    def run(self, context: Context) -> list[Problem]:
        path = absolute(self.filepath)
        return remap(context, lambda rig: self.tell(core.rigs.load_bone_map(rig, path))).warnings


class C4C_OT_save_bone_map(FileWriter):
    bl_idname = "c4c.save_bone_map"
    bl_label = "Save Bone Map"
    bl_description = "Write which bone plays each part to a JSON file"
    suffixes = (".json",)

    filepath: file_path("The bone map to write")  # type: ignore[valid-type]
    filter_glob: file_filter("*.json")  # type: ignore[valid-type]

    @classmethod
    def why_not(cls, context: Context) -> str:
        return "" if state.armature_of(context) else "Select an armature"

    def run(self, context: Context) -> None:
        text = core.to_json(core.rigs.bone_map_of(state.required_armature(context)))
        with core.replacing(absolute(self.filepath)) as unfinished:
            unfinished.write_text(text, encoding="utf-8")
