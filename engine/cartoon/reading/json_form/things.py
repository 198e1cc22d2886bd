"""A JSON cartoon's props, and its blocks that handle things, touch, or open doors."""

from __future__ import annotations

from dataclasses import replace
from typing import get_args

from ....cast.colours import parse_colour, to_hex
from ....cast.describing.colour_words import colour_from
from ....files.fields import Fields
from ....problems import Where
from ... import model
from ...model import Handling
from .. import vocabulary as english
from ..builder import MODEL_SUFFIXES, CartoonBuilder, key_of
from ..directions.touching import GESTURES
from ..scripts.prop_lists import SIZES, described, thing_called
from ..things import prop_called
from .fields import CartoonFields, seconds_in
from .names import Names

HANDLINGS: tuple[Handling, ...] = get_args(Handling)
_THING = ("thing", "prop", "what")


def read_prop(name: str, value: object, path: str, builder: CartoonBuilder) -> None:
    thing = thing_called(name, Where(path=path))
    if isinstance(value, str):
        builder.things.declare(thing if value == name else described(thing, value, builder))
        return
    fields = CartoonFields({} if value is None else value, path)
    fields.name("id", "name")
    if like := fields.text("like"):
        if (prop := prop_called(key_of(like))) is None:
            raise fields.wrong(("like",), "the name of one of our props")
        thing = replace(thing, model=prop.name)
    if file := fields.text("file", "model"):
        thing = replace(thing, file=builder.file(file, MODEL_SUFFIXES, fields.at("file", "model")))
    size = fields.number("size", low=SIZES[0], high=SIZES[1])
    builder.things.declare(replace(thing, colour=_colour_in(fields) or thing.colour, size=size))
    builder.problems += fields.unknown()


def _colour_in(fields: Fields) -> str:
    text = fields.text("colour", "color")
    named = colour_from(text.lower().split(), "anything") if text else ""
    return to_hex(parse_colour(text, fields.at("colour", "color"))) if named is None else named


def handle(action: Handling, names: Names, fields: Fields) -> model.SceneBlock:
    if action in ("hold", "pick_up"):
        fields.needed(*_THING)
    block = model.Handle(names.who(fields), action, names.fitting(fields, _THING, "carry"))
    if action in ("eat", "drink"):
        return replace(block, seconds=seconds_in(fields))
    if action in ("put_down", "drop"):
        return replace(block, other=names.fitting(fields, ("on",), "top", "seats", "bed"))
    if action == "throw":
        side = english.SIDES.get(key_of(fields.text("to", "at") or ""))
        return replace(block, other=None if side else names.target(fields, "to", "at"), side=side)
    field = {"give": "to", "take": "from"}.get(action)
    name = fields.text(field) if field else None
    return (
        replace(block, other=names.character(name, fields.at(field))) if name and field else block
    )


def touch(names: Names, fields: Fields) -> model.SceneBlock:
    gesture = "_".join(english.plain_words(fields.needed_text("gesture")).split())
    if gesture not in GESTURES:
        raise fields.wrong(("gesture",), f"one of: {', '.join(GESTURES)}")
    who, partner = names.who(fields), ("with", "to", "other")
    name = fields.text(*partner)
    other = names.character(name, fields.at(*partner)) if name else None
    if model.EVERYONE in (who, other) or who == other:
        raise fields.refuse(
            "a touch is between two characters", "name one in `who`, and one in `with`"
        )
    return model.Touch(who, GESTURES[GESTURES.index(gesture)], other, seconds_in(fields))


def door(names: Names, fields: Fields) -> model.SceneBlock:
    named = fields if fields.name("door", "thing") else Fields({"door": "door"}, fields.path())
    key = names.fitting(named, ("door", "thing"), "is_door")
    return model.Swing(names.who(fields), str(key), fields.flag("open", "opens", default=True))
