"""The record that marks an armature as one of our cast, and holds its colours and its face."""

from __future__ import annotations

from bpy.types import Object

from ...engine.body.face import Face
from ...engine.cast.stored import Stored, from_text, to_text
from ..typed import custom_properties, pose_bones_of

_STORED = "c4c_character"


def character_of(armature: Object) -> str | None:
    """Which of the cast this is, if any."""
    stored = record_of(armature)
    return stored.character if stored else None


def colours_of(armature: Object) -> dict[str, str]:
    """Each colour slot's hex colour; empty for a rig that is not of the cast."""
    stored = record_of(armature)
    return dict(stored.colours) if stored else {}


def face_of(armature: Object) -> Face | None:
    stored = record_of(armature)
    if stored is None:
        return None
    return Face(
        tuple(each for each in stored.face.controls if each.bone in pose_bones_of(armature))
    )


def record_of(armature: Object) -> Stored | None:
    text = custom_properties(armature).get(_STORED) if armature.type == "ARMATURE" else None
    return None if text is None else from_text(str(text))


def store_record(armature: Object, record: Stored) -> None:
    armature[_STORED] = to_text(record)
