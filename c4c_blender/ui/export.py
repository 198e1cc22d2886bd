"""The Export panel: the character's moves as clips for a game."""

from __future__ import annotations

from dataclasses import replace

from bpy.props import BoolProperty, EnumProperty
from bpy.types import Event, UILayout

from ..engine.problems import Problem
from . import state
from .base import CharacterOperator, FileWriter
from .drawing import CLOSED, Panel, hint
from .lazy import core, outputs
from .preferences import move_folders
from .props import absolute, argument, file_filter, file_path
from .typed import Context, Result
from .widgets import FACINGS

_FORMATS = (
    (".glb", "glTF (.glb)", "For Godot, three.js and most others"),
    (".fbx", "FBX (.fbx)", "For Unity and Unreal"),
)


class C4C_PT_export(Panel):
    bl_label = "Export"
    bl_options = CLOSED

    def draw_contents(self, layout: UILayout, context: Context) -> None:
        hint(layout, context, "The character, with a clip for each move in its list, muted or not.")
        layout.operator("c4c.add_move_set", text="Add Move Set (.json)…", icon="IMPORT")
        column = layout.column(align=True)
        for suffix, label, _ in _FORMATS:
            column.operator("c4c.export_clips", text=f"{label}…", icon="EXPORT").format = suffix


class C4C_OT_add_move_set(CharacterOperator):
    bl_idname = "c4c.add_move_set"
    bl_label = "Add Move Set"
    bl_description = "Bake each clip that a move set's file lists onto the active character"

    filepath: file_path("A move set")  # type: ignore[valid-type]
    filter_glob: file_filter("*.json")  # type: ignore[valid-type]

    def invoke(self, context: Context, event: Event) -> Result:  # type: ignore[override]
        return self.choose_file(context, self.filepath)

    def run(self, context: Context) -> list[Problem]:
        return add_move_set(context, absolute(self.filepath))


def add_move_set(context: Context, path: str) -> list[Problem]:
    warnings: list[Problem] = []
    clips = core.read_move_set(path, warnings.append, move_folders())
    warnings += (problem for clip in clips for problem in clip.cues[0].move.warnings)
    warnings += core.licence_notice(clip.cues[0].move for clip in clips)
    return warnings + state.run(context, lambda it: core.edits.add_spares(it, clips)).warnings


class C4C_OT_export_clips(FileWriter):
    bl_idname = "c4c.export_clips"
    bl_label = "Export Clips"
    bl_description = "Write the active character and its baked moves as .glb or .fbx, for a game"
    suffixes = tuple(suffix for suffix, _, _ in _FORMATS)

    filepath: file_path("A .glb or an .fbx")  # type: ignore[valid-type]
    filter_glob: file_filter("*.glb;*.fbx")  # type: ignore[valid-type]
    format: argument(EnumProperty, "Format", "What to write", items=_FORMATS)  # type: ignore[valid-type]
    facing: argument(  # type: ignore[valid-type]
        EnumProperty, "Facing", "Whether the character turns", items=FACINGS, default="keep"
    )
    root_motion: argument(  # type: ignore[valid-type]
        BoolProperty, "Root Motion", "Let walks travel, in place of stepping on the spot"
    )
    chain: argument(  # type: ignore[valid-type]
        BoolProperty, "One Clip", "Write all that plays, with its fades and layers, as one clip"
    )
    keep_clips: argument(  # type: ignore[valid-type]
        BoolProperty, "Keep Own Clips", "Also write the actions that the rig came with"
    )
    squash: argument(  # type: ignore[valid-type]
        BoolProperty,
        "Squash and Stretch",
        "Untick for Unreal, where bones do not inherit an uneven scale as in Blender",
        default=True,
    )

    def suffix(self) -> str:
        return str(self.format)

    def invoke(self, context: Context, event: Event) -> Result:  # type: ignore[override]
        self.root_motion = core.edits.options_for(state.required_armature(context)).root_motion
        return super().invoke(context, event)

    def run(self, context: Context) -> list[Problem]:
        armature = state.required_armature(context)
        options = replace(core.edits.options_for(armature), facing=self.facing, squash=self.squash)
        if self.properties.is_property_set("root_motion"):
            options = replace(options, root_motion=self.root_motion)
        path = absolute(self.filepath)
        return outputs.export_timeline(armature, path, options, self.chain, self.keep_clips)
