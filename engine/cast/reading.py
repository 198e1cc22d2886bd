"""Reads a character pack. docs/characters.md describes its fields."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from pathlib import Path

import numpy as np

from ..arrays import Floats
from ..body.skeleton import Legs
from ..files.decoding import decode, read_limited
from ..files.json_text import load_json
from ..problems import InputError, Where
from .bones import LIMBS, body_bones
from .colours import INK, parse_colour, to_hex
from .design import Character, Eyes, Mark, Marking, Mouth, Paint, Part
from .entries import Entry
from .shapes import Blob, Tube
from .solids import Ball, Beyond, Rod, rotation, unit

VERSION = 1
_LEGS: dict[str, Legs] = {"two legs": 2, "four legs": 4, "no legs": 0}
_FACE_PAINTS = {
    "ink": Paint(tint=to_hex(INK), flat=True),
    "eye white": Paint(tint="#ffffff", flat=True),
    "iris": Paint("eyes", flat=True),
    "mouth": Paint(tint="#6e1f3a", flat=True),
    "tongue": Paint(tint="#ff7d8f", flat=True),
}
_LINE = 0.007
_PARALLEL = 0.995
_MAX_BONES_A_PART = 4  # what game engines read for a vertex
_FLIP = np.array([-1.0, 1.0, 1.0])


def read_character(path: Path) -> Character:
    source = str(path)
    try:
        data = load_json(decode(read_limited(path), source), source)
        return _character(Entry(data), path.stem)
    except InputError as error:
        raise error.within(source) from None


def _character(pack: Entry, name: str) -> Character:
    pack["v"].version(VERSION)
    pack.only("v", "kind", "description", "body", "palettes", "paints", "joints", "parts", "face")
    pack["kind"].choice(["character"])
    legs = _LEGS[pack["body"].choice(_LEGS)]
    palettes = _palettes(pack["palettes"])
    paints = {slot: Paint(slot) for slot in palettes[0]} | _FACE_PAINTS
    paints |= {key: _paint(each, palettes[0]) for key, each in pack["paints"].fields().items()}
    joints = _joints(pack["joints"], legs)
    bones = [bone.name for bone in body_bones(joints)]
    parts = tuple(_part(each, paints, bones) for each in pack["parts"].items(1))
    face = pack["face"].only("on", "eyes", "mouth", "marks")
    blobs = {part.name: part.shape for part in parts if isinstance(part.shape, Blob)}
    return Character(
        name,
        pack["description"].text(),
        legs,
        palettes,
        paints,
        joints,
        parts,
        blobs[face["on"].choice(blobs)],
        _eyes(face["eyes"], paints),
        _mouth(face["mouth"]) if "mouth" in face or "jaw" not in joints else None,
        tuple(_mark(each, paints) for each in face.get("marks", []).items()),
    )


def _colour(entry: Entry) -> str:
    return to_hex(parse_colour(entry.value, Where(path=entry.path)))


def _palettes(entry: Entry) -> tuple[dict[str, str], ...]:
    palettes = entry.items(1)
    slots = dict.fromkeys([*palettes[0].fields(), "eyes"])
    return tuple({slot: _colour(each.only(*slots)[slot]) for slot in slots} for each in palettes)


def _paint(entry: Entry, slots: Collection[str]) -> Paint:
    entry.only("slot", "tint", "share", "flat")
    return Paint(
        entry["slot"].choice(slots) if "slot" in entry else "",
        _colour(entry["tint"]),
        entry.get("share", 0).number(0, 1),
        entry.get("flat", False).flag(),
    )


def _joints(entry: Entry, legs: Legs) -> dict[str, Floats]:
    needed = ["hips", "torso", "head", *LIMBS["torso"], *(LIMBS["hips"] if legs else ())]
    entry.only(*needed, "jaw", "tail", "ear")
    single = [*needed, *(["jaw"] if "jaw" in entry else [])]
    joints = {name: entry[name].numbers(3)[None] for name in single}
    joints |= {name: _path(entry[name], 3) for name in ("tail", "ear") if name in entry}
    for bone in body_bones(joints):
        if not bone.length > 1e-3:
            raise entry.wrong(f"bone {bone.name} has no length", "move its two joints apart")
    return joints


def _path(entry: Entry, columns: int) -> Floats:
    path = np.array([row.numbers(columns) for row in entry.items(2)])
    if np.linalg.norm(np.diff(path[:, :3], axis=0), axis=1).min() < 1e-3:
        raise entry.wrong("two points in a row are in one place", "move them apart")
    if not (path[:, 3:] > 0).all():
        raise entry.wrong("a radius is not positive", "give each point as [x, y, z, radius]")
    return path


def _part(entry: Entry, paints: Collection[str], bones: Collection[str]) -> Part:
    own = ("blob", "melt") if "blob" in entry else ("tube", "flat", "thin")
    shared = ("name", "paint", "bones", "soft", "patches", "opening", "mirror", "outline", "detail")
    entry.only(*own, *shared)
    chain = tuple(bone.choice(bones) for bone in entry["bones"].items(1))
    if len(set(chain)) != len(chain) or len(chain) > _MAX_BONES_A_PART:
        fix = f"name up to {_MAX_BONES_A_PART} bones, each once"
        raise entry["bones"].wrong("a part cannot follow these bones", fix)
    return Part(
        entry["name"].text(),
        _shape(entry),
        entry["paint"].choice(paints),
        chain,
        entry.get("soft", 0.05).number(1e-3),
        tuple(_patch(each, paints) for each in entry.get("patches", []).items()),
        _region(entry.get("opening", [])),
        entry.get("mirror", False).flag(),
        entry.get("outline", True).flag(),
    )


def _shape(part: Entry) -> Blob | Tube:
    detail = part.get("detail", 1).number(0.25, 4)
    if "blob" in part:
        solids = tuple(solid for each in part["blob"].items(1) for solid in _solids(each))
        return Blob(solids, part.get("melt", 0).number(0), detail)
    path = _path(part["tube"], 4)
    steps = unit(np.diff(path[:, :3], axis=0))
    thin = np.eye(3)[np.abs(steps).max(axis=0).argmin()]  # any way across will do for a round one
    if "thin" in part or "flat" in part:
        thin = _direction(part.get("thin", [1, 0, 0]))
    if np.abs(steps @ thin).max() > _PARALLEL:
        raise part.wrong("`thin` runs along this tube", "give it a direction across the tube")
    return Tube(path, thin, part.get("flat", 1).number(0.05, 4), detail)


def _direction(entry: Entry) -> Floats:
    length = float(np.linalg.norm(entry.numbers(3)))
    if length < 1e-6:
        raise entry.wrong("this points nowhere", "give a direction, such as [0, 0, 1]")
    return entry.numbers(3) / length


def _patch(entry: Entry, paints: Collection[str]) -> Marking:
    entry.only("paint", "in", "line").get("in", []).items(1)
    line = _LINE if entry.get("line", False).flag() else 0.0
    return Marking(_region(entry["in"]), entry["paint"].choice(paints), line)


def _region(entry: Entry) -> tuple[Ball | Rod | Beyond, ...]:
    region: list[Ball | Rod | Beyond] = []
    for each in entry.items():
        if "toward" in each:
            each.only("at", "toward")
            region.append(Beyond(each["at"].numbers(3), _direction(each["toward"])))
        else:
            region += _solids(each)
    return tuple(region)


def _solids(entry: Entry) -> Iterator[Ball | Rod]:
    entry.only("at", "size", "mirror", "to" if "to" in entry else "turn")
    at = entry["at"].numbers(3)
    for flip in (np.ones(3), _FLIP)[: 1 + entry.get("mirror", False).flag()]:
        if "to" in entry:
            ends = _path(Entry([entry["at"].value, entry["to"].value], entry.path), 3)
            yield Rod(ends * flip, entry["size"].sizes(2))
        else:
            axes = rotation(entry.get("turn", [0, 0, 0]).angles(3))
            yield Ball(at * flip, entry["size"].sizes(3), axes * flip[:, None] * flip)


def _eyes(entry: Entry, paints: Collection[str]) -> Eyes:
    entry.only("centre", "radius", "toward", "size", "iris", "lid", "brow", "brow size", "lashes")
    return Eyes(
        entry["centre"].numbers(3),
        entry["radius"].number(0.01),
        entry["toward"].angles(2),
        entry["size"].sizes(2),
        entry["iris"].number(0.1, 0.9),
        entry["lid"].choice(paints),
        entry["brow"].choice(paints),
        entry["brow size"].sizes(3),
        entry.get("lashes", False).flag(),
    )


def _mouth(entry: Entry) -> Mouth:
    entry.only("centre", "up", "size", "cleft", "teeth")
    return Mouth(
        entry["centre"].numbers(3),
        entry["up"].number(-60, 60),
        entry["size"].sizes(2),
        entry.get("cleft", 0).number(0),
        entry.get("teeth", "none").choice(("row", "fangs", "none")),
    )


def _mark(entry: Entry, paints: Collection[str]) -> Mark:
    entry.only("toward", "size", "paint")
    return Mark(entry["toward"].angles(2), entry["size"].sizes(2), entry["paint"].choice(paints))
