"""The maker's widgets. Each reads the active character's description, and remakes it when set."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import BoolProperty, FloatProperty, FloatVectorProperty, StringProperty
from bpy.types import Object

from ...engine.cast.description import HEIGHTS
from ...engine.problems import InputError, Problem
from .. import state
from ..lazy import core
from ..props import Item, Kind
from ..typed import Context
from ..widgets import choice, live, made_to_measure
from . import pictures
from .adding import file_at

if TYPE_CHECKING:
    from ...engine.cast.description import Description

_OWN = "own"
_WORN_AT = {"neck": "neckwear"}
# What the last edit had to say, and the description that it left.
_said: dict[tuple[int, Description | None], list[Problem]] = {}


def described(context: Context) -> Description | None:
    armature = state.armature_of(context)
    return core.description_of(armature) if armature else None


def last_said(armature: Object) -> list[Problem]:
    return _said.get((armature.session_uid, core.description_of(armature)), [])


def words_widget() -> str:
    def write(context: Context, text: str) -> None:
        _edit(context, lambda armature: core.characters.describe(armature, text, True, file_at))

    text = 'The whole character in words, such as "girl of seven, pigtails, yellow dress"'
    make = partial(live, StringProperty, "Description", text, _read(core.in_words), write)
    return made_to_measure("description", make)


def body_widget() -> str:
    def items(context: Context) -> Iterator[Item]:
        names, who = core.character_names(), described(context)
        for number, name in enumerate(names):
            yield name, name.capitalize(), "", pictures.thumbnail("body", name), number
        if who and who.own_body:
            yield _OWN, who.body.capitalize(), "From your file", "FILE", len(names)

    def on_body(who: Description, name: str) -> Description:
        alike = core.is_person(who) and core.is_person(replace(who, body=name, own_body=""))
        return core.on_body(who, name, keeps_colours=alike)

    read = _read(lambda who: _OWN if who.own_body else who.body)
    make = partial(choice, "Body", "Its build and its face", items, read, _write(on_body))
    return made_to_measure("body", make)


def choices_for(who: Description, spot: str) -> list[str]:
    """Empty where nothing fits. Where nothing is a choice, that stands for the body's own."""
    body = core.load_character(who)
    offered = [each.name for each in core.garments_for(spot) if core.fits(each, body)]
    own = core.load_character(core.wearing(who, spot, None)).wears.get(spot)
    return [core.NOTHING] * bool(
        offered and (spot in core.OPTIONAL or own not in offered)
    ) + offered


def worn_on(who: Description, spot: str) -> str:
    name = core.load_character(who).wears.get(spot, core.NOTHING)
    return name if name in choices_for(who, spot) else core.NOTHING


def title_of(spot: str, name: str) -> str:
    return f"No {worn_at(spot)}" if name == core.NOTHING else core.label_of(name).capitalize()


def worn_at(spot: str) -> str:
    return _WORN_AT.get(spot, spot)


def garment_widget(spot: str) -> str:
    def items(context: Context) -> Iterator[Item]:
        who = described(context)
        for number, name in enumerate(choices_for(who, spot) if who else [core.NOTHING]):
            yield name, title_of(spot, name), "", pictures.thumbnail(spot, name), number

    def wearing(who: Description, name: str) -> Description:
        bare = core.wearing(who, spot, None)
        if name == core.NOTHING and worn_on(bare, spot) == name:
            return bare
        return core.wearing(who, spot, name)

    read, text = _read(partial(worn_on, spot=spot)), "What it wears there"
    make = partial(choice, worn_at(spot).capitalize(), text, items, read, _write(wearing))
    return made_to_measure(("wears", spot), make)


def upright_widget() -> str:
    text = "Stand it on its back legs, where it can wear clothes"
    return _field(BoolProperty, "upright", "Two Legs", text, lambda who: who.upright)


def height_widget() -> str:
    def height(who: Description) -> float:
        return who.height or core.model_of(who).height

    text = "In metres, to the top of its hair"
    limits = {"min": HEIGHTS[0], "max": HEIGHTS[1], "default": 1.8, "step": 2}
    return _field(FloatProperty, "height", "Height (m)", text, height, **limits)


def proportion_widget(name: str) -> str:
    text = {"build": "From slim to stout", "stature": "From short to tall, with the same head"}
    limits = {"min": -1.0, "max": 1.0, "step": 10}
    return _field(
        FloatProperty, name, name.capitalize(), text[name], lambda it: getattr(it, name), **limits
    )


def colour_widget(slot: str) -> str:
    def read(context: Context) -> tuple[float, ...] | None:
        armature = state.armature_of(context)
        colour = core.colours_of(armature).get(slot) if armature else None
        return tuple(core.parse_colour(colour)) if colour else None

    def write(context: Context, colour: Sequence[float]) -> None:
        red, green, blue = colour
        core.recolour(state.required_armature(context), {slot: core.to_hex((red, green, blue))})

    options = {"subtype": "COLOR_GAMMA", "min": 0.0, "max": 1.0, "default": (0.0, 0.0, 0.0)}
    text = f"The colour of this character's {slot}"
    make = partial(live, FloatVectorProperty, slot.capitalize(), text, read, write, **options)
    return made_to_measure(("colour", slot), make)


def _field(
    kind: Kind, field: str, name: str, text: str, read: Callable[[Description], Any], **options: Any
) -> str:
    def changed(who: Description, value: Any) -> Description:
        return replace(who, **{field: round(value, 2) if kind is FloatProperty else value})

    return made_to_measure(
        field, partial(live, kind, name, text, _read(read), _write(changed), **options)
    )


def _read(read: Callable[[Description], Any]) -> Callable[[Context], Any]:
    def of_the_active(context: Context) -> Any:
        try:
            return read(who) if (who := described(context)) else None
        except InputError:  # the panel says why
            return None

    return of_the_active


def _write(changed: Callable[[Description, Any], Description]) -> Callable[[Context, Any], None]:
    def write(context: Context, value: Any) -> None:
        if who := described(context):
            _edit(context, lambda armature: core.characters.change(armature, changed(who, value)))

    return write


def _edit(context: Context, change: Callable[[Object], list[Problem]]) -> None:
    armature = state.required_armature(context)
    if context.mode.startswith("EDIT"):  # it holds back changes to bones and meshes
        bpy.ops.object.mode_set(mode="OBJECT")
    try:
        problems = change(armature)
    except InputError as error:
        problems = list(error.problems)
    _said.clear()
    _said[armature.session_uid, core.description_of(armature)] = problems
