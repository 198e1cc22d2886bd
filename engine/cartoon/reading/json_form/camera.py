"""The blocks of a JSON cartoon that say what the picture shows."""

from __future__ import annotations

import re
from typing import Literal

from ....files.fields import Fields
from ....staging.places import place_names
from ... import model
from .. import vocabulary as english
from ..builder import key_of
from ..directions.camera_words import CAMERA_MOVES, SHOTS, WAYS, screen_colour
from .fields import seconds_in, speed_in
from .names import Names

_ON = ("who", "on")


def cut(names: Names, fields: Fields) -> model.SceneBlock:
    if fields.text("place"):
        return names.move_to(fields, "place")
    kinds, on = ("shot", "kind", "size", "to"), names.listed(fields, *_ON)
    word = fields.text(*kinds)
    if word is None:
        return model.Cut("wide" if not on else "close" if len(on) == 1 else "two", on)
    if key := names.builder.known(word):
        return model.Cut("close", (key,))
    if shot := SHOTS.get(re.sub(r"(?<=.)[-_ ]?(shot|up)$", "", word.lower())):
        return model.Cut(shot, on)
    if key_of(word) in (*names.places, *place_names()):
        return names.move_to(fields, *kinds)
    raise fields.wrong(kinds, '"wide", "two-shot", "close-up" or "auto"')


def camera(names: Names, fields: Fields) -> model.SceneBlock:
    kind = CAMERA_MOVES.get(english.plain_words(fields.needed_text("move", "kind")))
    if kind is None:
        raise fields.wrong(
            ("move", "kind"), f"one of: {', '.join(dict.fromkeys(CAMERA_MOVES.values()))}"
        )
    side = WAYS.get(key_of(fields.text("to", "side") or ""))
    on = names.listed(fields, *_ON) or (() if side else names.listed(fields, "to"))
    return model.CameraMove(kind, on, side, seconds_in(fields), speed_in(fields))


def transition(
    kind: Literal["fade_in", "fade_out", "dissolve"], fields: Fields
) -> model.SceneBlock:
    if (colour := screen_colour(fields.text("colour", "color") or "black")) is None:
        raise fields.wrong(("colour", "color"), 'a colour, such as "white" or "#203040"')
    return model.Transition(kind, seconds_in(fields), colour)


def picture(names: Names, fields: Fields) -> model.SceneBlock:
    name = fields.text("file", "picture")
    file = names.builder.picture(name, fields.at("file", "picture")) if name else None
    return model.Insert(file, seconds_in(fields))
