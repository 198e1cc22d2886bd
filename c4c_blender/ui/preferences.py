"""The add-on's preferences: folders of the user's own moves and voices."""

from __future__ import annotations

from pathlib import Path
from typing import cast

import bpy
from bpy.props import CollectionProperty, IntProperty, StringProperty

from . import state
from .base import UNLISTED, Operator
from .props import absolute, argument, whole_path
from .typed import Context, current_context

ADD_ON = (__package__ or "").rpartition(".")[0]


def move_folders() -> tuple[str, ...]:
    """Empty for the wheel, which Blender does not list as an add-on."""
    preferences = _preferences()
    folders = preferences.folders if preferences else ()
    return tuple(absolute(folder.path) for folder in folders if folder.path)


def voice_folder() -> Path | None:
    preferences = _preferences()
    return whole_path(preferences.voices) if preferences and preferences.voices else None


def _preferences() -> C4C_Preferences | None:
    add_on = current_context().preferences.addons.get(ADD_ON)
    return cast("C4C_Preferences", add_on.preferences) if add_on else None


def _forget_voices(_self: object, _context: object) -> None:
    state.voices.clear()


class C4C_Folder(bpy.types.PropertyGroup):
    path: StringProperty(  # type: ignore[valid-type]
        name="Folder", description="A folder of packs or listings", subtype="DIR_PATH"
    )


class C4C_Preferences(bpy.types.AddonPreferences):
    bl_idname = ADD_ON

    folders: CollectionProperty(type=C4C_Folder)  # type: ignore[valid-type]
    voices: StringProperty(  # type: ignore[valid-type]
        name="Folder of Voices",
        description="Piper voices of your own, each an .onnx file with its .onnx.json",
        subtype="DIR_PATH",
        update=_forget_voices,
    )

    def draw(self, context: Context) -> None:
        layout = self.layout
        layout.label(text="Folders of your own moves, listed in the library:")
        for number, folder in enumerate(self.folders):
            row = layout.row(align=True)
            row.prop(folder, "path", text="")
            row.operator("c4c.remove_folder", text="", icon="X").number = number
        layout.operator("c4c.add_folder", icon="ADD")
        layout.separator()
        layout.prop(self, "voices")


class _FolderOperator(Operator):
    bl_options = UNLISTED  # preferences are outside the undo history
    leaves_edit_mode = False

    @classmethod
    def why_not(cls, context: Context) -> str:
        return "" if _preferences() else "Only the installed extension has preferences"


class C4C_OT_add_folder(_FolderOperator):
    bl_idname = "c4c.add_folder"
    bl_label = "Add Folder"
    bl_description = "List the moves of another folder in the library"

    path: argument(StringProperty, "Folder", "Its path")  # type: ignore[valid-type]

    def run(self, context: Context) -> None:
        if preferences := _preferences():
            preferences.folders.add().path = self.path
            context.preferences.is_dirty = True


class C4C_OT_remove_folder(_FolderOperator):
    bl_idname = "c4c.remove_folder"
    bl_label = "Remove Folder"
    bl_description = "Stop listing this folder's moves. Its files are not touched"

    number: argument(IntProperty, "Number", "Its place in the list")  # type: ignore[valid-type]

    def run(self, context: Context) -> None:
        if preferences := _preferences():
            preferences.folders.remove(self.number)
            context.preferences.is_dirty = True
