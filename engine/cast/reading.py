"""Reads a character pack. docs/characters.md describes its fields."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from pathlib import Path

import numpy as np

from ..arrays import Floats
from ..files.decoding import decode, read_limited
from ..files.fields import Fields
from ..files.json_text import load_json
from ..problems import InputError
from .bones import LIMBS, body_bones
from .colours import parse_colour, to_hex
from .design import Character, Eyes, Mark, Marking, Mouth, Paint, Part
from .faces import FACE_PAINTS
from .shapes import Blob, Tube
from .solids import Ball, Beyond, Rod, rotation, unit

VERSION = 1
_LEGS: dict[str, int] = {"two legs": 2, "four legs": 4, "no legs": 0}
_LARGEST = 10.0  # metres; a mesh's triangles grow with its size
_SMALLEST_SIZE = 1e-4
_LINE = 0.007
_PARALLEL = 0.995
_MAX_BONES_A_PART = 4  # what game engines read for a vertex
_FLIP = np.array([-1.0, 1.0, 1.0])


def read_character(path: Path) -> Character:
    source = str(path)
    try:
        data = load_json(decode(read_limited(path), source), source)
        return _character(Fields(data), path.stem)
    except InputError as error:
        raise error.within(source) from None


def _character(pack: Fields, name: str) -> Character:
    pack.version(VERSION, "character")
    pack.only("v", "kind", "description", "body", "palettes", "paints", "joints", "parts", "face")
    pack.one_of("kind", ["character"])
    legs = _LEGS[pack.one_of("body", _LEGS)]
    palettes = _palettes(pack.children("palettes", least=1))
    paints = {slot: Paint(slot) for slot in palettes[0]} | FACE_PAINTS
    own = pack.child("paints")
    paints |= {key: _paint(own.needed(key), palettes[0]) for key, _ in own.items()}
    joints = _joints(pack.needed("joints"), legs)
    bones = [bone.name for bone in body_bones(joints)]
    parts = tuple(_part(each, paints, bones) for each in pack.children("parts", least=1))
    face = pack.needed("face").only("on", "eyes", "mouth", "marks")
    blobs = {part.name: part.shape for part in parts if isinstance(part.shape, Blob)}
    return Character(
        name,
        pack.text("description") or "",
        legs,
        palettes,
        paints,
        joints,
        parts,
        blobs[face.one_of("on", blobs)],
        _eyes(face.needed("eyes"), paints),
        _mouth(face.needed("mouth")) if face.name("mouth") or "jaw" not in joints else None,
        tuple(_mark(each, paints) for each in face.children("marks")),
    )


def _colour(fields: Fields, name: str) -> str:
    return to_hex(parse_colour(fields.needed(name).raw(), fields.at(name)))


def _point(fields: Fields, name: str) -> Floats:
    return fields.numbers(name, (3,), -_LARGEST, _LARGEST)


def _angles(fields: Fields, name: str, count: int) -> Floats:
    return fields.numbers(name, (count,), -360, 360)


def _sizes(fields: Fields, name: str, count: int) -> Floats:
    """One number may stand for all."""
    shape = (count,) if isinstance(fields.raw(name), list) else ()
    return fields.numbers(name, shape, _SMALLEST_SIZE, _LARGEST) * np.ones(count)


def _palettes(palettes: list[Fields]) -> tuple[dict[str, str], ...]:
    slots = dict(palettes[0].items()) | {"eyes": None}
    return tuple({slot: _colour(each.only(*slots), slot) for slot in slots} for each in palettes)


def _paint(paint: Fields, slots: Collection[str]) -> Paint:
    paint.only("slot", "tint", "share", "flat")
    slot, share = paint.one_of("slot", slots, ""), paint.number("share", low=0, high=1)
    return Paint(slot, _colour(paint, "tint"), share or 0.0, paint.flag("flat"))


def _joints(given: Fields, legs: int) -> dict[str, Floats]:
    needed = ["hips", "torso", "head", *LIMBS["torso"], *(LIMBS["hips"] if legs else ())]
    given.only(*needed, "jaw", "tail", "ear")
    joints = {name: _point(given, name)[None] for name in (*needed, *filter(given.name, ["jaw"]))}
    joints |= {name: _path(given, name, 3) for name in filter(given.name, ("tail", "ear"))}
    for bone in body_bones(joints):
        if not bone.length > 1e-3:
            raise given.refuse(f"bone {bone.name} has no length", "move its two joints apart")
    return joints


def _path(fields: Fields, name: str, columns: int) -> Floats:
    fields.listed(name, least=2)
    path = fields.numbers(name, (-1, columns), -_LARGEST, _LARGEST)
    if not (path[:, 3:] > 0).all():
        fix = "give each point as [x, y, z, radius]"
        raise fields.refuse("a radius is not positive", fix, name)
    return _apart(path, fields.needed(name))


def _apart(path: Floats, owner: Fields) -> Floats:
    if np.linalg.norm(np.diff(path[:, :3], axis=0), axis=1).min() < 1e-3:
        raise owner.refuse("two points in a row are in one place", "move them apart")
    return path


def _part(part: Fields, paints: Collection[str], bones: Collection[str]) -> Part:
    own = ("blob", "melt") if part.name("blob") else ("tube", "flat", "thin")
    shared = ("name", "paint", "bones", "soft", "patches", "opening", "mirror", "outline", "detail")
    part.only(*own, *shared)
    chain = tuple(bone.choice(bones) for bone in part.children("bones", least=1))
    if len(set(chain)) != len(chain) or len(chain) > _MAX_BONES_A_PART:
        fix = f"name up to {_MAX_BONES_A_PART} bones, each once"
        raise part.refuse("a part cannot follow these bones", fix, "bones")
    return Part(
        part.needed_text("name"),
        _shape(part),
        part.one_of("paint", paints),
        chain,
        part.number("soft", low=1e-3, high=_LARGEST) or 0.05,
        tuple(_patch(each, paints) for each in part.children("patches")),
        _region(part.children("opening")),
        part.flag("mirror"),
        part.flag("outline", default=True),
    )


def _shape(part: Fields) -> Blob | Tube:
    detail = part.number("detail", low=0.25, high=4) or 1.0
    if part.name("blob"):
        solids = tuple(solid for each in part.children("blob", least=1) for solid in _solids(each))
        return Blob(solids, part.number("melt", low=0, high=_LARGEST) or 0.0, detail)
    path = _path(part, "tube", 4)
    steps = unit(np.diff(path[:, :3], axis=0))
    thin = np.eye(3)[np.abs(steps).max(axis=0).argmin()]  # any way across will do for a round one
    if part.name("thin", "flat"):
        thin = _direction(part, "thin") if part.name("thin") else np.eye(3)[0]
    if np.abs(steps @ thin).max() > _PARALLEL:
        raise part.refuse("`thin` runs along this tube", "give it a direction across the tube")
    return Tube(path, thin, part.number("flat", low=0.05, high=4) or 1.0, detail)


def _direction(fields: Fields, name: str) -> Floats:
    length = float(np.linalg.norm(way := _point(fields, name)))
    if length < 1e-6:
        raise fields.wrong((name,), "a direction, such as [0, 0, 1]")
    return way / length


def _patch(patch: Fields, paints: Collection[str]) -> Marking:
    region = _region(patch.only("paint", "in", "line").children("in", least=1))
    return Marking(region, patch.one_of("paint", paints), _LINE if patch.flag("line") else 0.0)


def _region(given: list[Fields]) -> tuple[Ball | Rod | Beyond, ...]:
    region: list[Ball | Rod | Beyond] = []
    for each in given:
        if each.name("toward"):
            each.only("at", "toward")
            region.append(Beyond(_point(each, "at"), _direction(each, "toward")))
        else:
            region += _solids(each)
    return tuple(region)


def _solids(solid: Fields) -> Iterator[Ball | Rod]:
    solid.only("at", "size", "mirror", solid.name("to") or "turn")
    at = _point(solid, "at")
    for flip in (np.ones(3), _FLIP)[: 1 + solid.flag("mirror")]:
        if solid.name("to"):
            ends = _apart(np.array([at, _point(solid, "to")]), solid)
            yield Rod(ends * flip, _sizes(solid, "size", 2))
        else:
            axes = rotation(_angles(solid, "turn", 3) if solid.name("turn") else np.zeros(3))
            yield Ball(at * flip, _sizes(solid, "size", 3), axes * flip[:, None] * flip)


def _eyes(eyes: Fields, paints: Collection[str]) -> Eyes:
    eyes.only("centre", "radius", "toward", "size", "iris", "lid", "brow", "brow size", "lashes")
    return Eyes(
        _point(eyes, "centre"),
        eyes.needed_number("radius", low=0.01, high=_LARGEST),
        _angles(eyes, "toward", 2),
        _sizes(eyes, "size", 2),
        eyes.needed_number("iris", low=0.1, high=0.9),
        eyes.one_of("lid", paints),
        eyes.one_of("brow", paints),
        _sizes(eyes, "brow size", 3),
        eyes.flag("lashes"),
    )


def _mouth(mouth: Fields) -> Mouth:
    mouth.only("centre", "up", "size", "cleft", "teeth")
    return Mouth(
        _point(mouth, "centre"),
        mouth.needed_number("up", low=-60, high=60),
        _sizes(mouth, "size", 2),
        mouth.number("cleft", low=0, high=_LARGEST) or 0.0,
        mouth.one_of("teeth", ("row", "fangs", "none"), "none"),
    )


def _mark(mark: Fields, paints: Collection[str]) -> Mark:
    mark.only("toward", "size", "paint")
    return Mark(_angles(mark, "toward", 2), _sizes(mark, "size", 2), mark.one_of("paint", paints))
