"""What an armature of our cast remembers, so that it bakes the same after its pack changes."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..body.face import SIGNALS, Control, Face
from ..body.lips import LIPS, MANNERS
from ..files.fields import Fields
from ..language.channels import LOOKS
from ..limits import MAX_CAST
from ..problems import InputError, refuse

VERSION = 3
_FIRST_LOOKS = LOOKS[:7]  # all that version 1 had
_COMPONENTS = {"location": 3, "scale": 3, "rotation_quaternion": 4}


@dataclass(frozen=True, eq=False)
class Stored:
    character: str
    colours: Mapping[str, str]
    face: Face


def to_text(stored: Stored) -> str:
    face = [_control_data(control) for control in stored.face.controls]
    data = {
        "v": VERSION,
        "character": stored.character,
        "colours": {**stored.colours},
        "looks": LOOKS[: max((len(each.poses) for each in stored.face.controls), default=1)],
        "manners": MANNERS,
        "face": face,
    }
    return json.dumps(data, separators=(",", ":")).replace("[0.0,0.0,0.0]", "[0,0,0]")


def _control_data(control: Control) -> dict[str, object]:
    tables = {name: getattr(control, name) for name in ("poses", "gaze", "lips", "lift", "bulge")}
    numbers = {name: it.round(6).tolist() for name, it in tables.items() if it is not None}
    under = {"under": control.under} if control.under else {}
    return {
        "bone": control.bone,
        "prop": control.prop,
        "signal": control.signal,
        **under,
        **numbers,
    }


@lru_cache(maxsize=2 * MAX_CAST)
def from_text(text: str) -> Stored:
    try:
        data = Fields(json.loads(text))
        data.version(VERSION, "character")
        colours = data.needed("colours")
        slots = {slot: colours.needed_text(slot) for slot, _ in colours.items()}
        looks = _looks(data)
        if data.raw("v") not in (1, 2) and data.raw("manners") != list(MANNERS):
            raise data.wrong(("manners",), "the manners of speaking, in their order")
        face = Face(tuple(_control(each, looks) for each in data.needed("face").children()))
        return Stored(data.needed_text("character"), slots, face)
    except (InputError, ValueError, RecursionError) as error:
        if isinstance(error, InputError) and error.problems[0].code == "newer-version":
            raise
        says = "this character's stored face and colours are damaged"
        raise refuse("damaged-character", says, "add the character again") from error


def _looks(data: Fields) -> int | None:
    """How many of LOOKS its tables have. Version 1 names them in each table instead."""
    if data.raw("v") == 1:
        return None
    names = tuple(each.choice(LOOKS) for each in data.children("looks", least=1))
    if names != LOOKS[: len(names)]:
        raise data.wrong(("looks",), "the first looks, in their order")
    return len(names)


def _control(control: Fields, looks: int | None) -> Control:
    prop, signal = control.one_of("prop", _COMPONENTS), control.one_of("signal", SIGNALS)
    width, given = _COMPONENTS[prop], control.needed("poses")
    if looks is None:
        shape = (len(given.listed(LOOKS[0], least=1)), width)
        poses = np.stack([given.numbers(look, shape) for look in _FIRST_LOOKS])
    else:
        tables = control.children("poses", least=1)
        steps = len(tables[0].children(least=1))
        poses = control.numbers("poses", (1 if len(tables) == 1 else looks, steps, width))
    sizes = {"gaze": (2,), "lips": (len(MANNERS), len(LIPS)), "lift": (), "bulge": (2,)}
    given_too = {it: control.numbers(it, (*sizes[it], width)) for it in sizes if control.name(it)}
    return Control(
        control.needed_text("bone"),
        prop,
        signal,
        poses,
        under=control.text("under") or "",
        **given_too,
    )
