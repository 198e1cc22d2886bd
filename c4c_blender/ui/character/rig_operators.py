"""The Rig panel's buttons: correcting a chain or a part, and the bone map's file."""

from __future__ import annotations

import bpy
from bpy.props import StringProperty
from bpy.types import Event, Object

from ...engine.problems import Problem, refuse, warning
from .. import state
from ..base import FINISHED, CharacterOperator, FileWriter, needs_character
from ..lazy import core
from ..props import absolute, argument, file_filter, file_path
from ..typed import Context, Result
from .matched import correct, remap, selected_bones


class _ChainOperator(CharacterOperator):
    chain: argument(StringProperty, "Chain", "Such as: left wing")  # type: ignore[valid-type]

    def set_bones(self, context: Context, bones: list[str]) -> list[Problem]:
        return correct(
            context, lambda old, rig: core.corrections.with_chain(old, rig, self.chain, bones)
        ).warnings

    def execute(self, context: Context) -> Result:  # type: ignore[override]
        """Edit mode could not undo the change, so the user goes on in Pose mode."""
        editing = context.mode == "EDIT_ARMATURE"
        result = super().execute(context)
        if editing and result == FINISHED:
            bpy.ops.object.mode_set(mode="POSE")
        return result


class C4C_OT_set_chain(_ChainOperator):
    bl_idname = "c4c.set_chain"
    bl_label = "Set Chain from Selected Bones"
    bl_description = "Make this chain of the bones that are selected, in any order"

    @classmethod
    def why_not(cls, context: Context) -> str:
        return needs_character(context) or (
            "" if selected_bones(context) else "Select bones in Pose mode or Edit mode"
        )

    def execute(self, context: Context) -> Result:  # type: ignore[override]
        self._bones = selected_bones(context)
        return super().execute(context)

    def run(self, context: Context) -> list[Problem]:
        return self.set_bones(context, self._bones)


class C4C_OT_clear_chain(_ChainOperator):
    bl_idname = "c4c.clear_chain"
    bl_label = "Clear Chain"
    bl_description = "Take this chain's bones out of the map, so that they only ride along"

    def run(self, context: Context) -> list[Problem]:
        return self.set_bones(context, [])


class C4C_OT_select_chain(CharacterOperator):
    bl_idname = "c4c.select_chain"
    bl_label = "Select Chain"
    bl_description = "Select this chain's bones, in Pose mode unless the armature is in Edit mode"
    leaves_edit_mode = False

    chain: argument(StringProperty, "Chain", "Such as: left wing")  # type: ignore[valid-type]

    def run(self, context: Context) -> list[Problem]:
        armature = state.required_armature(context)
        names = set(core.corrections.chain_named(core.rigs.bone_map_of(armature), self.chain).bones)
        if armature.mode == "EDIT":
            bones = core.armature_data(armature).edit_bones
            for bone in sorted(bones, key=lambda bone: bone.name in names):  # joints are shared
                bone.select = bone.select_head = bone.select_tail = bone.name in names
        else:
            _enter_pose_mode(context, armature)
            for posed in core.pose_bones_of(armature):
                core.select_bone(posed, posed.name in names)
        state.redraw()
        if names <= set(selected_bones(context)):
            return []
        says = "some of this chain's bones are hidden"
        return [warning("hidden-bones", says, "show them, or their bone collections")]


def _enter_pose_mode(context: Context, armature: Object) -> None:
    if not armature.visible_get():
        raise refuse("hidden", "the armature is hidden", "show it in the viewport first")
    if context.mode not in ("OBJECT", "POSE"):
        bpy.ops.object.mode_set(mode="OBJECT")
    context.view_layer.objects.active = armature
    armature.select_set(True)
    bpy.ops.object.mode_set(mode="POSE")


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
