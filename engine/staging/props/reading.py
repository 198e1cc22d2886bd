"""Reads a prop's file."""

from __future__ import annotations

from typing import get_args

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Floats
from ...cast.colours import parse_colour
from ...files.fields import Fields
from .model import MAIN, ORIGIN, Area, Carry, Door, Form, Part, Point, Prop, Use

VERSION = 1
_FORMS: tuple[Form, ...] = get_args(Form)
_CARRIES: tuple[Carry, ...] = ("hand", "both", "hang")
_USES: tuple[Use, ...] = ("food", "drink")
_HOLDING = ("carry", "grip", "girth", "upright", "use", "sip", "lies")
_FIELDS = ("v", "kind", "aliases", "colour", "bounds", "parts", "seats", "top", "bed", "door")
_PART_FIELDS = ("colour", "bands", "at", "turn", "stretch", "round", "thick", "around", "mirror")
_FARTHEST, _SMALLEST = 20.0, 1e-4
_MOST_AROUND = 64


def aliases_in(fields: Fields) -> tuple[str, ...]:
    return tuple(each.needed_text() for each in fields.children("aliases"))


def read_prop(fields: Fields, name: str) -> Prop:
    fields.one_of("kind", ["prop"])
    fields.version(VERSION, "prop")
    fields.only(*_FIELDS, *_HOLDING)
    low, high = _numbers(fields, "bounds", 2, 3)
    if (high <= low).any():
        raise fields.wrong(("bounds",), "the lowest corner, and then the highest")
    shift = -np.append((low + high)[:2] / 2, low[2])
    carry = fields.one_of("carry", _CARRIES, "")
    grip = _numbers(fields, "grip", 3) + shift if carry else ORIGIN
    seats = _numbers(fields, "seats", -1, 3) + shift if fields.name("seats") else ()
    parse_colour(colour := fields.needed_text("colour"), fields.at("colour"))
    return Prop(
        name,
        aliases_in(fields),
        size=_point(high - low),
        carry=carry,
        grip=_point(grip),
        girth=fields.needed_number("girth", low=_SMALLEST, high=_FARTHEST) if carry else 0.0,
        upright=fields.flag("upright"),
        use=fields.one_of("use", _USES, ""),
        sip=_point(_numbers(fields, "sip", 3) + shift if fields.name("sip", "use") else grip),
        lies=fields.flag("lies"),
        seats=tuple(map(_point, seats)),
        top=_area(fields, "top", shift),
        bed=_area(fields, "bed", shift),
        door=_door(fields.needed("door"), shift) if fields.name("door") else None,
        colour=colour,
        parts=tuple(map(_part, fields.children("parts", least=1))),
        shift=_point(shift),
    )


def _door(door: Fields, shift: Floats) -> Door:
    door.only("hinge", "width", "height", "leaf", "beyond")
    return Door(
        _point(_numbers(door, "hinge", 3) + shift),
        door.needed_number("width", low=_SMALLEST, high=_FARTHEST),
        door.needed_number("height", low=_SMALLEST, high=_FARTHEST),
        tuple(map(_part, door.children("leaf", least=1))),
        _colour(door.needed("beyond")) if door.name("beyond") else "",
    )


def _part(part: Fields) -> Part:
    forms = list(filter(part.only(*_FORMS, *_PART_FIELDS, "ink").name, _FORMS))
    if len(forms) != 1:
        raise part.refuse("this is not one shape", f"give one of {', '.join(_FORMS)}")
    form = forms[0]
    if form in ("box", "ball"):
        numbers = part.numbers(form, (3,), _SMALLEST, _FARTHEST)[None]
    else:
        part.listed(form, least=2 if form == "tube" else 3)
        numbers = _numbers(part, form, -1, 3 if form == "tube" else 2)
        if not np.diff(numbers, axis=0).any(axis=1).all():
            raise part.refuse("one point is here twice in a row", "remove one of them", form)
    thick = np.zeros(0)
    if form in ("tube", "slab"):
        shape = (-1,) if form == "tube" and isinstance(part.raw("thick"), list) else ()
        thick = np.atleast_1d(part.numbers("thick", shape, _SMALLEST, _FARTHEST))
    several = isinstance(part.raw("colour"), list)
    colours = part.children("colour", least=1) if several else [part.child("colour")]
    ink = part.number("ink", low=0, high=1)
    return Part(
        form,
        tuple(map(tuple, numbers.tolist())),
        colours=tuple(map(_colour, colours)) if part.name("colour") else (MAIN,),
        bands=tuple(map(_band, part.children("bands"))),
        at=_places(part),
        turn=_point(part.numbers("turn", (3,), -360, 360)) if part.name("turn") else ORIGIN,
        stretch=_point(
            part.numbers("stretch", (3,), _SMALLEST, _FARTHEST) if part.name("stretch") else [1] * 3
        ),
        rounding=part.number("round", low=0, high=_FARTHEST) or 0.0,
        thick=tuple(thick.tolist()),
        around=part.whole("around", low=1, high=_MOST_AROUND) or 1,
        mirror=part.one_of("mirror", ("x", "y", "xy"), ""),
        ink=1.0 if ink is None else ink,
    )


def _places(part: Fields) -> tuple[Point, ...]:
    if not part.name("at"):
        return (ORIGIN,)
    several = isinstance(part.listed("at", least=1)[0][0], list)
    return tuple(map(_point, _numbers(part, "at", -1, 3) if several else [_numbers(part, "at", 3)]))


def _band(band: Fields) -> tuple[float, float, str]:
    if len(items := band.children()) != 3:
        raise band.wrong((), "its bottom, its top and its colour")
    return items[0].needed_number(), items[1].needed_number(), _colour(items[2])


def _colour(colour: Fields) -> str:
    text = colour.needed_text()
    parse_colour(text.replace(MAIN, "red"), colour.where)
    return text


def _area(fields: Fields, name: str, shift: Floats) -> Area | None:
    if not fields.name(name):
        return None
    area = _numbers(fields, name, 5) + shift[[0, 1, 0, 1, 2]]
    x0, y0, x1, y1, z = area.round(5).tolist()
    return x0, y0, x1, y1, z


def _numbers(fields: Fields, name: str, *shape: int) -> Floats:
    return fields.numbers(name, shape, -_FARTHEST, _FARTHEST)


def _point(numbers: ArrayLike) -> Point:
    x, y, z = (np.asarray(numbers, float).round(5) + 0.0).tolist()
    return x, y, z
