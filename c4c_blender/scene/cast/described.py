"""The description that an armature of our cast keeps, so that a .blend needs no character file."""

from __future__ import annotations

import json
from dataclasses import replace
from functools import lru_cache, partial

from bpy.types import Object

from ...engine.cast.alterations import fitted
from ...engine.cast.characters import character_names, load_character
from ...engine.cast.description import Description
from ...engine.cast.own_bodies import require_small
from ...engine.cast.palettes import colours_for
from ...engine.files.records import read_record, read_stored, record_data
from ..typed import custom_properties
from .record import record_of

_STORED = "c4c_description"
VERSION = 1


def description_of(armature: Object) -> Description | None:
    """With the colours that it has now. None for a rig, or a body that is no longer known."""
    record = record_of(armature)
    if record is None:
        return None
    text = str(custom_properties(armature).get(_STORED, ""))
    return _read(text, record.character, tuple(record.colours.items()))


def store_description(armature: Object, who: Description) -> None:
    armature[_STORED] = json.dumps({"v": VERSION, **record_data(who)}, separators=(",", ":"))


@lru_cache(maxsize=64)
def _read(text: str, body: str, colours: tuple[tuple[str, str], ...]) -> Description | None:
    who = Description(body)  # all that an earlier release kept
    if text:
        fix = f"delete the armature's custom property `{_STORED}`"
        who = read_stored(text, VERSION, "character", fix, partial(read_record, Description))
    if who.own_body:
        require_small(who)
    elif who.body not in character_names():
        return None
    who = fitted(who)
    followers = load_character(who).follows
    for are_led in (False, True):  # a beard that changed with the hair has no colour of its own
        usual = colours_for(who)
        changed = {k: it for k, it in colours if (k in followers) == are_led and usual.get(k) != it}
        who = fitted(replace(who, colours=tuple((dict(who.colours) | changed).items())))
    return who
