"""Reads a cartoon's JSON: its cast, its places and a script for each scene."""

from __future__ import annotations

from dataclasses import replace

from ...cast.characters import character_names, load_character
from ...files.fields import Fields
from ...problems import Where
from ..model import MUSIC_VOLUME, VERSION, Backdrop, Cartoon, CartoonScene, Member, Sound, walk
from .builder import (
    DEFAULT_PLACE,
    HEIGHTS,
    RIG_SUFFIXES,
    CartoonBuilder,
    clean_text,
    key_of,
    quoted,
)
from .fields import CartoonFields
from .json_blocks import SceneBlockReader

_ABOUT = ("id", "description", "version", "license", "author", "$schema")


def read_json_cartoon(data: object, builder: CartoonBuilder) -> Cartoon:
    title, scenes = "", []
    with builder.noting():
        top, title = _unwrapped(CartoonFields(data), builder)
        program = top.child("program") if top.name("program") else top
        _check_version(top)
        _check_version(program)
        title = top.text("title", "name") or title
        top.name(*_ABOUT)
        for name, value, path in _entries(top, "cast"):
            with builder.noting():
                _read_member(name, value, path, builder)
        blocks = SceneBlockReader(builder, _read_places(top, builder))
        first_place = next(iter(blocks.places.values()), DEFAULT_PLACE)
        scene = CartoonScene("", first_place, (), _music(top, blocks))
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


def _check_version(fields: Fields) -> None:
    if (fields.text("kind") or "cartoon") != "cartoon":
        raise fields.wrong(("kind",), '"cartoon"')
    fields.version(VERSION, "cartoon")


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
        value = {} if value == name else {"template": value}
    fields = CartoonFields({} if value is None else value, path)
    fields.name("id")
    member = Member(key_of(name), fields.text("name") or name, where=fields.where)
    try:
        look = fields.child("look") if isinstance(fields.raw("look"), dict) else fields
        member = _with_look(member, look, builder)
        if look is not fields:
            member = _with_look(member, fields, builder)
            builder.problems += look.unknown()
        builder.problems += fields.unknown()
    finally:
        builder.add(member)


def _with_look(member: Member, look: Fields, builder: CartoonBuilder) -> Member:
    names = ("template",) if isinstance(look.raw("look"), dict) else ("template", "look")
    if word := look.text(*names):
        member = replace(member, template=builder.template(word) or "person")
        if not builder.template(word):
            says = f"there is no {quoted(word)} template, so {member.name} is a person"
            fix = f"use one of: {', '.join(character_names())}"
            builder.warn("unknown-body", says, fix, look.at(*names))
    if file := look.text("rig"):
        rig = builder.file(file, RIG_SUFFIXES, look.at("rig"))
        member = replace(member, rig=rig, armature=look.text("armature"))
    if height := look.number("height", low=HEIGHTS[0], high=HEIGHTS[1]):
        member = replace(member, height=height)
    colours = look.child("colours", "colors")
    given = [(colours, slot) for slot, _ in colours.items()]
    given += [(look, slot) for slot in load_character(member.template).colours if look.name(slot)]
    for owner, slot in given:
        pair = builder.colour(member.template, slot, owner.raw(slot), owner.at(slot))
        member = replace(member, colours=(*member.colours, pair))
    return member


def _read_places(top: Fields, builder: CartoonBuilder) -> dict[str, str]:
    """Which of our places each of the cartoon's names stands for."""
    places = {}
    for name, value, path in _entries(top, "places"):
        with builder.noting():
            fields = CartoonFields({"place": value} if isinstance(value, str) else value, path)
            look = fields.child("look")
            names = ("place", "template", "backdrop", "preset")
            own = fields.text(*names, "name", "id")
            meant = look.text(*names) or own or name
            places[key_of(name)] = builder.place(meant, fields.where)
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
    changes = (each.place for each in walk(before.body) if isinstance(each, Backdrop))
    place = blocks.places.get(key_of(name)) or [before.place, *changes][-1]
    music = before.music
    for fields in (hat, script):
        if named := fields.text("place"):
            place = blocks.place(named, fields.at("place"))
        if fields.name("music"):
            music = _music(fields, blocks)
    body = blocks.body(script.needed("body").children())
    for fields in (hat, script):
        blocks.builder.problems += fields.unknown()
    return CartoonScene(name, place, body, music, where=script.where)
