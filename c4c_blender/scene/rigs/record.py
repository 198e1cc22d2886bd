"""Where a rig's bone map, and the pose that it came in, are saved in the .blend as JSON."""

from __future__ import annotations

import bpy
from bpy.types import Object, Text

from ...engine.problems import refuse
from ...engine.suggest import quote
from ..typed import custom_properties

_MAP = "c4c_bone_map"
OWN_POSE = "c4c_own_pose"
_OWNER = "c4c_bone_map_of"


def stored_text(armature: Object, key: str = _MAP) -> str:
    return str(custom_properties(_note_for(armature) or armature).get(key, ""))


def store_text(armature: Object, text: str, key: str = _MAP) -> None:
    """An empty text removes what was saved."""
    if armature.library is not None:
        says = f"{quote(armature.name)} is linked from another file, so it cannot be changed"
        raise refuse("linked", says, "use Object > Library Override > Make")
    holder: Object | Text | None = _note_for(armature)
    if holder is None:
        holder = armature if armature.override_library is None else _new_note(armature)
    if text:
        holder[key] = text
    else:
        custom_properties(holder).pop(key, None)


def _note_for(armature: Object) -> Text | None:
    """An override loses new properties when its file is opened, so a text block holds its map."""
    notes = (each for each in bpy.data.texts if custom_properties(each).get(_OWNER) == armature)
    return next(notes, None)


def _new_note(armature: Object) -> Text:
    note = bpy.data.texts.new(f".{armature.name} bone map")
    note.use_fake_user = True
    note[_OWNER] = armature
    return note
