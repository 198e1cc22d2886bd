"""Files dropped on the 3D view. What is in a file decides what it is taken for."""

from __future__ import annotations

from collections.abc import Iterable

from ...engine.problems import Problem
from ..base import UNDOABLE, UNLISTED, DropHandler
from ..cartoon.operators import open_cartoon
from ..character.changing import add_from_file
from ..export import add_move_set
from ..lazy import core, outputs
from ..props import absolute, file_path
from ..typed import Context
from ..voices.downloads import Speaking
from .baking import Importer


class C4C_OT_drop_file(Importer, Speaking):
    bl_idname = "c4c.drop_file"
    bl_label = "Import Move or Cartoon"
    bl_description = "Import a move onto the active armature, add a character, or build a cartoon"
    bl_options = UNDOABLE | UNLISTED

    filepath: file_path("A move, a character or a cartoon")  # type: ignore[valid-type]

    def run(self, context: Context) -> Iterable[Problem]:
        path = absolute(self.filepath)
        if outputs.is_cartoon_file(path):
            size = None if outputs.scene_made_from(path) else tuple(context.scene.c4c_shot.size)
            return open_cartoon(self, context, path, size=size)
        if core.is_character_file(path):
            return add_from_file(context, path)
        if core.is_move_set(path):
            return add_move_set(context, path)
        read = core.find_move if core.reference_in(path) else core.read_move_file
        return self.take_in(context, read(path))


class C4C_FH_files(DropHandler):
    bl_label = "C4C Move or Cartoon"
    bl_import_operator = "c4c.drop_file"
    bl_file_extensions = ".txt;.json;.md;.move;.fountain"
