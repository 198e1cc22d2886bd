"""What an armature of our cast remembers, so that it bakes the same after its pack changes."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..body.face import Control, Face
from ..files.fields import Fields
from ..files.json_text import load_json
from ..language.channels import LOOKS
from ..problems import InputError, refuse

VERSION = 1
_COMPONENTS = {"location": 3, "scale": 3, "rotation_quaternion": 4}


@dataclass(frozen=True, eq=False)
class Stored:
    character: str
    colours: Mapping[str, str]
    face: Face


def to_text(stored: Stored) -> str:
    face = [
        {
            "bone": control.bone,
            "prop": control.prop,
            "signal": control.signal,
            "poses": dict(zip(LOOKS, control.poses.tolist(), strict=True)),
            "gaze": None if control.gaze is None else control.gaze.tolist(),
        }
        for control in stored.face.controls
    ]
    data = {
        "v": VERSION,
        "character": stored.character,
        "colours": {**stored.colours},
        "face": face,
    }
    return json.dumps(data, separators=(",", ":"))


@lru_cache(maxsize=32)
def from_text(text: str) -> Stored:
    try:
        data = Fields(load_json(text))
        data.version(VERSION, "character")
        colours = data.needed("colours")
        slots = {slot: colours.needed_text(slot) for slot, _ in colours.items()}
        face = Face(tuple(map(_control, data.needed("face").children())))
        return Stored(data.needed_text("character"), slots, face)
    except InputError as error:
        if error.problems[0].code == "newer-version":
            raise
        says = "this character's stored face and colours are damaged"
        raise refuse("damaged-character", says, "add the character again") from error


def _control(control: Fields) -> Control:
    prop, signal = control.one_of("prop", _COMPONENTS), control.one_of("signal", ("blink", "mouth"))
    width, given = _COMPONENTS[prop], control.needed("poses")
    shape = (len(given.listed(LOOKS[0], least=1)), width)
    poses = np.stack([given.numbers(look, shape) for look in LOOKS])
    gaze = control.numbers("gaze", (2, width)) if control.name("gaze") else None
    return Control(control.needed_text("bone"), prop, signal, poses, gaze)
