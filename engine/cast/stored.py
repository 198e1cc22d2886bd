"""What an armature of our cast remembers, so that it bakes the same after its pack changes."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from ..arrays import Floats
from ..body.face import Control, Face
from ..language.channels import LOOKS
from ..problems import refuse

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
        data = json.loads(text)
        if data["v"] > VERSION:
            says = "this character was made by a newer version of the add-on"
            raise refuse("newer-character", says, "update the add-on")
        colours = {str(slot): str(colour) for slot, colour in dict(data["colours"]).items()}
        return Stored(str(data["character"]), colours, Face(tuple(map(_control, data["face"]))))
    except (ValueError, TypeError, KeyError, RecursionError, OverflowError):
        says = "this character's stored face and colours are damaged"
        raise refuse("damaged-character", says, "add the character again") from None


def _control(data: Any) -> Control:
    width = _COMPONENTS[data["prop"]]
    if data["signal"] not in ("blink", "mouth"):
        raise ValueError(data["signal"])
    poses = _table([data["poses"][look] for look in LOOKS], (len(LOOKS), -1, width))
    gaze = None if data["gaze"] is None else _table(data["gaze"], (2, width))
    return Control(str(data["bone"]), data["prop"], data["signal"], poses, gaze)


def _table(values: Any, shape: tuple[int, ...]) -> Floats:
    table = np.array(values, dtype=float).reshape(shape)
    if not table.size or not np.isfinite(table).all():
        raise ValueError(values)
    return table
