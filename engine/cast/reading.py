"""Reads a character's body from its pack. docs/character-files.md describes the fields."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..arrays import Floats
from ..files.decoding import decode, read_limited
from ..files.fields import Fields
from ..files.json_text import load_json
from ..packs_folder import PACKS
from ..problems import InputError
from .bones import CHAINS, LIMBS, body_bones
from .design import Character, Eyes, Mark, Mouth, Paint, Part
from .faces import FACE_PAINTS
from .frames import METRES, Frame, even, eye_frame, figure_frames, hand_frame, mouth_frame
from .part_reading import (
    LARGEST,
    PartReader,
    angles_of,
    colour_of,
    paints_of,
    path_of,
    point_of,
    sizes_of,
)
from .shapes import Blob
from .wardrobe import worn_in

VERSION = 2
_LEGS: dict[str, int] = {"two legs": 2, "four legs": 4, "no legs": 0}
_FIELDS = (
    *("v", "kind", "description", "body", "palettes", "paints", "joints", "parts", "face"),
    *("figure", "wears", "upright"),
)
_UPRIGHT = PACKS / "figures" / "upright.json"  # the trunk and limbs of an animal on two legs
_OF_THE_HEAD = ("head", "ear", "jaw", "face")
_MOST_PARTS = 200


def read_character(path: Path) -> Character:
    return character_from(decode(read_limited(path), str(path)), path.stem, str(path))


def character_from(text: str, name: str, source: str, upright: bool = False) -> Character:
    """Its body alone. It wears nothing yet."""
    try:
        return _character(Fields(load_json(text, source)), name, upright)
    except InputError as error:
        raise error.within(source) from None


def read_joints(given: Fields, frames: Mapping[str, Frame]) -> dict[str, Floats]:
    """The chains that hang from a body: each lists its joints, and then its tip."""
    frame = frames[given.one_of("in", frames)] if given.name("in") else METRES
    return {name: frame.place(path_of(given, name, 3)) for name in filter(given.name, CHAINS)}


def _character(pack: Fields, name: str, upright: bool) -> Character:
    pack.version(VERSION, "character")
    pack.only(*_FIELDS).one_of("kind", ["character"])
    legs = _LEGS[pack.one_of("body", _LEGS)]
    palettes = _palettes(pack.children("palettes", least=1))
    paints = {slot: Paint(slot) for slot in palettes[0]} | FACE_PAINTS
    paints |= paints_of(pack, palettes[0])
    joints = _joints(pack.needed("joints"), legs)
    face = pack.needed("face").only("on", "eyes", "mouth", "marks")
    eyes = _eyes(face.needed("eyes"), paints)
    mouth = _mouth(face.needed("mouth")) if face.name("mouth") or "jaw" not in joints else None
    given = pack.children("parts", least=1)
    if len(given) > _MOST_PARTS:
        raise pack.refuse("there are too many parts", f"give up to {_MOST_PARTS}", "parts")
    build, shifts = pack, dict[str, Floats]()
    wears = worn_in(pack.child("wears"))
    if upright and legs == 4:
        build, legs = Fields(load_json(_UPRIGHT.read_text("utf-8"))), 2
        joints, shifts = _stood_up(joints, eyes, build)
        eyes = replace(eyes, centre=eyes.centre + shifts["head"])
        mouth = mouth and replace(mouth, centre=mouth.centre + shifts["head"])
        given = [each for each in given if _stem_of(each) in shifts]
        wears = (
            worn_in(build.child("wears")) | wears | worn_in(pack.child("upright").child("wears"))
        )

    frames = _frames(build.child("figure"), joints, eyes)
    reader = PartReader(paints, [bone.name for bone in body_bones(joints)], frames)

    def reader_of(part: Fields) -> PartReader:
        return replace(reader, frame=even(shifts[_stem_of(part)])) if shifts else reader

    blobs = {it.needed_text("name"): it for it in given if it.name("blob") and not it.name("cap")}
    of_head = blobs[face.one_of("on", blobs)]
    head = reader_of(of_head).part(of_head)
    assert isinstance(head.shape, Blob)
    if mouth:
        frames["mouth"] = mouth_frame(
            head.shape.field, mouth.centre, eyes.radius, mouth.up, mouth.size
        )
    reader = replace(reader, head=head.shape)
    parts: list[Part] = [head if it is of_head else reader_of(it).part(it) for it in given]
    own = pack.child("upright").only("wears", "build")
    return Character(
        name,
        pack.text("description") or "",
        legs,
        palettes,
        paints,
        joints,
        tuple(parts),
        head.shape,
        eyes,
        mouth,
        tuple(_mark(each, paints) for each in face.children("marks")),
        frames,
        wears,
        build=(own.number("build", low=-1, high=1) or 0.0) if shifts else 0.0,
    )


def _stem_of(part: Fields) -> str:
    return part.children("bones", least=1)[0].needed_text().partition(".")[0]


def _stood_up(
    joints: Mapping[str, Floats], eyes: Eyes, upright: Fields
) -> tuple[dict[str, Floats], dict[str, Floats]]:
    """The joints on two legs, and how far the head's and the tail's parts move to be on them."""
    stood = _joints(upright.needed("joints"), 2)
    to_head = stood["head"][0] + eyes.radius * point_of(upright, "head") - eyes.centre
    shifts = dict.fromkeys(_OF_THE_HEAD, to_head)
    if "tail" in joints:
        shifts["tail"] = point_of(upright, "tail") - joints["tail"][0]
    return {name: joints[name] + shifts[name] for name in joints if name in shifts} | stood, shifts


def _frames(figure: Fields, joints: Mapping[str, Floats], eyes: Eyes) -> dict[str, Frame]:
    figure.only("trunk", "arm", "leg", "hand", "foot")
    frames: dict[str, Frame] = {
        "head": even(eyes.centre, eyes.radius),
        "eye": eye_frame(eyes.centre, eyes.radius, eyes.toward, eyes.size),
    }
    if figure.name("hand"):
        frames["hand"] = hand_frame(joints, figure.needed_number("hand", low=0.01, high=LARGEST))
    if figure.name("trunk", "arm", "leg", "foot"):
        if "leg" not in joints:
            raise figure.refuse("a body with no legs has no such figure", "give only `hand`")
        trunk = figure.numbers("trunk", (6, 4), -LARGEST, LARGEST)
        if (np.diff(trunk[:, 0]) <= 0).any() or (trunk[:, 1:3] <= 0).any():
            fix = "give [z, half width, half depth, y] for each level, from the seat up"
            raise figure.refuse("these levels do not make a trunk", fix, "trunk")
        limbs = (sizes_of(figure, name, 3) for name in ("arm", "leg"))
        frames |= figure_frames(
            joints, trunk, next(limbs), next(limbs), sizes_of(figure, "foot", 2)
        )
    return frames


def _palettes(palettes: list[Fields]) -> tuple[dict[str, str], ...]:
    slots = dict(palettes[0].items()) | {"eyes": None}
    return tuple({slot: colour_of(each.only(*slots), slot) for slot in slots} for each in palettes)


def _joints(given: Fields, legs: int) -> dict[str, Floats]:
    needed = ["hips", "torso", "head", *LIMBS["torso"], *(LIMBS["hips"] if legs else ())]
    given.only(*needed, "jaw", *CHAINS)
    joints = {name: point_of(given, name)[None] for name in (*needed, *filter(given.name, ["jaw"]))}
    joints |= read_joints(given, {})
    for bone in body_bones(joints):
        if not bone.length > 1e-3:
            raise given.refuse(f"bone {bone.name} has no length", "move its two joints apart")
    return joints


def _eyes(eyes: Fields, paints: Collection[str]) -> Eyes:
    eyes.only("centre", "radius", "toward", "size", "iris", "lid", "brow", "brow size", "lashes")
    return Eyes(
        point_of(eyes, "centre"),
        eyes.needed_number("radius", low=0.01, high=LARGEST),
        angles_of(eyes, "toward", 2),
        sizes_of(eyes, "size", 2),
        eyes.needed_number("iris", low=0.1, high=0.9),
        eyes.one_of("lid", paints),
        eyes.one_of("brow", paints),
        sizes_of(eyes, "brow size", 3),
        eyes.flag("lashes"),
    )


def _mouth(mouth: Fields) -> Mouth:
    mouth.only("centre", "up", "size", "cleft", "teeth")
    return Mouth(
        point_of(mouth, "centre"),
        mouth.needed_number("up", low=-60, high=60),
        sizes_of(mouth, "size", 2),
        mouth.number("cleft", low=0, high=LARGEST) or 0.0,
        mouth.one_of("teeth", ("row", "fangs", "none"), "none"),
    )


def _mark(mark: Fields, paints: Collection[str]) -> Mark:
    mark.only("toward", "size", "paint")
    return Mark(
        angles_of(mark, "toward", 2), sizes_of(mark, "size", 2), mark.one_of("paint", paints)
    )
