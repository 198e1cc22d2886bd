"""Reads a cartoon's JSON: its cast, its places and a script for each scene."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ....cast.alterations import fitted
from ....cast.characters import load_character
from ....cast.describing.colour_words import colour_for
from ....cast.describing.reading import Reading
from ....cast.description import HEIGHTS
from ....cast.palettes import slot_named
from ....files.fields import Fields
from ....problems import Where, refuse
from ...model import MUSIC_VOLUME, NARRATOR, VERSION, Cartoon, CartoonScene, Member, Shape, Sound
from ..builder import (
    DEFAULT_PLACE,
    RIG_SUFFIXES,
    CartoonBuilder,
    clean_text,
    key_of,
    quoted,
)
from ..scripts.headings import shape_in
from ..voices import json_wish, split_wish
from .blocks import SceneBlockReader
from .fields import CartoonFields
from .names import Names, Setting, light_of, setting_of
from .things import read_prop

_ABOUT = ("id", "description", "version", "license", "author", "$schema")


def read_json_cartoon(data: object, builder: CartoonBuilder) -> Cartoon:
    title, scenes = "", []
    with builder.noting():
        top, title = _unwrapped(CartoonFields(data), builder)
        program = top.child("program") if top.name("program") else top
        version = max(_check_version(top), _check_version(program))
        title = top.text("title", "name") or title
        top.name(*_ABOUT)
        for field, read in (("cast", _read_member), ("props", read_prop)):
            for name, value, path in _entries(top, field):
                with builder.noting():
                    read(name, value, path, builder)
        builder.cast_is_given = bool(builder.cast)
        with builder.noting():
            builder.shape = _shape(top)
            builder.language = top.text("language") or "", top.at("language")
            builder.wish_for(NARRATOR, json_wish(top, "narrator"))
        names = Names(builder, _read_places(top, builder), version)
        names.place, light = next(iter(names.places.values()), (DEFAULT_PLACE, None))
        names.light, blocks = light or "day", SceneBlockReader(names)
        scene = CartoonScene("", names.place, (), _music(top, blocks))
        for script in program.needed("scripts").children():
            with builder.noting():
                scene = _read_scene(script, scene, blocks)
                scenes.append(scene)
        for fields in (top, program):
            builder.problems += fields.unknown()
    return builder.finish(title, scenes)


def _unwrapped(top: Fields, builder: CartoonBuilder) -> tuple[Fields, str]:
    """The cartoon, which a pack keeps under `content`, and the pack's name for it."""
    if top.name("program", "scripts") or not top.name("content"):
        return top, ""
    _check_version(top)
    top.name(*_ABOUT)
    title = top.text("title", "name") or ""
    builder.problems += top.unknown()
    return top.child("content"), title


def _check_version(fields: Fields) -> int:
    if (fields.text("kind") or "cartoon") != "cartoon":
        raise fields.wrong(("kind",), '"cartoon"')
    return fields.version(VERSION, "cartoon")


def _shape(top: Fields) -> Shape | None:
    word = top.text("format")
    if word and not shape_in(word):
        says = f"{quoted(word)} is not a shape of picture"
        raise top.refuse(says, 'write "wide", "vertical" or "square"', "format")
    return shape_in(word) if word else None


def _entries(top: Fields, field: str) -> list[tuple[str, object, str]]:
    """The name, value and path of each entry of an object, or of a list."""
    if isinstance(top.raw(field), list):
        named = [(v, v.get("id", v.get("name", "")) if isinstance(v, dict) else v, path)
                 for v, path in top.listed(field)]  # fmt: skip
        return [(str(name), value, path) for value, name, path in named]
    entries = top.child(field)
    return [(name, value, entries.path(name)) for name, value in entries.items()]


def _read_member(name: str, value: object, path: str, builder: CartoonBuilder) -> None:
    name = clean_text(name, Where(path=path))
    if isinstance(value, str):
        value = {} if value == name else {"look": value}
    fields = CartoonFields({} if value is None else value, path)
    fields.name("id")
    member = Member(key_of(name), fields.text("name") or name, where=fields.where)
    try:
        looks = [fields.child("look"), fields] if isinstance(fields.raw("look"), dict) else [fields]
        member = replace(_member_from(looks, member, builder), key=member.key)
        builder.wish_for(name, json_wish(fields))
        for look in looks:
            builder.problems += look.unknown()
    finally:
        builder.add(member)


def _member_from(looks: Sequence[Fields], named: Member, builder: CartoonBuilder) -> Member:
    """A look's fields may also stand beside it, where they overrule it."""
    rigged = next((each for each in reversed(looks) if each.text("rig")), None)
    reading = None
    for look in looks:
        for field in ("template", "look")[: 1 if isinstance(look.raw("look"), dict) else 2]:
            if text := look.text(field):
                # A template is a whole character, so the name adds nothing to it.
                name = "" if rigged or field == "template" else named.name
                text, wish = split_wish(text, look.at(field))
                builder.wish_for(named.key, wish)
                base = reading.description if reading else None
                kept = reading is not None and reading.has_palette
                reading = builder.describe(text, look.at(field), name, base)
                reading = replace(reading, has_palette=kept) if base else reading
    reading = reading or builder.describe("", named.where, "" if rigged else named.name)
    for look in looks:
        reading = _with_fields(reading, look)
    member = builder.member(named.name, reading, named.where)
    if rigged is None:
        return member
    file = builder.file(rigged.needed_text("rig"), RIG_SUFFIXES, rigged.at("rig"))
    return builder.with_rig(member, file, rigged.text("armature"), reading)


def _with_fields(reading: Reading, look: Fields) -> Reading:
    who = reading.description
    slots, colours, chosen = (
        load_character(who).colours,
        look.child("colours", "colors"),
        dict(who.colours),
    )
    given = [(colours, word) for word, _ in colours.items()]
    for owner, word in (*given, *((look, slot) for slot in slots if look.name(slot))):
        if (slot := slot_named(word, slots)) is None:
            says = f"a {who.body} has no {quoted(word)} to colour"
            raise refuse("unknown-slot", says, f"use one of: {', '.join(slots)}", owner.at(word))
        chosen[slot] = colour_for(owner.raw(word), slot, who, owner.at(word))
    height = look.number("height", low=HEIGHTS[0], high=HEIGHTS[1]) or who.height
    who = replace(who, colours=tuple(chosen.items()), height=height)
    return replace(reading, description=fitted(who))


def _read_places(top: Fields, builder: CartoonBuilder) -> dict[str, Setting]:
    """Which of our places each of the cartoon's names stands for."""
    places = {}
    for name, value, path in _entries(top, "places"):
        with builder.noting():
            fields = CartoonFields({"place": value} if isinstance(value, str) else value, path)
            look = fields.child("look")
            names = ("place", "template", "backdrop", "preset")
            own = fields.text(*names, "name", "id")
            meant = look.text(*names) or own or name
            place, light = setting_of(meant, fields.where, builder)
            places[key_of(name)] = place, light_of(fields) or light
            builder.problems += fields.unknown()
            builder.problems += look.unknown()
    return places


def _music(fields: Fields, blocks: SceneBlockReader) -> Sound | None:
    value = fields.raw("music")
    if not value:
        return None
    music = CartoonFields(
        {"file": value} if isinstance(value, str) else value, fields.path("music")
    )
    with blocks.builder.noting():
        sound = blocks.sound(music, MUSIC_VOLUME)
        blocks.builder.problems += music.unknown()
        return sound
    return None


def _read_scene(script: Fields, before: CartoonScene, blocks: SceneBlockReader) -> CartoonScene:
    """The place and the music carry on from the scene before, unless this one names its own."""
    hat = script.child("hat")
    if (hat.text("on") or "scene") not in ("scene", "start"):
        raise hat.wrong(("on",), '"scene"')
    name = hat.text("name") or ""
    names, music = blocks.names, before.music
    if own := names.places.get(key_of(name)):
        names.place, names.light = own[0], own[1] or "day"
    for fields in (hat, script):
        start = names.move_to(fields, "place")
        if fields.name("music"):
            music = _music(fields, blocks)
    body = blocks.body(script.needed("body").children())
    for fields in (hat, script):
        blocks.builder.problems += fields.unknown()
    return CartoonScene(name, start.place, body, music, start.light, where=script.where)
