"""The props in packs/props, by the words that people call them. Nothing here makes a mesh."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from ...files.fields import Fields
from ...packs_folder import PACKS
from ...problems import InputError
from .model import Area, Point, Prop
from .reading import aliases_in, read_prop

_FOLDER = PACKS / "props"
_PLURALS = (("s", ""), ("(?<=[sxho])es", ""), ("ies", "y"), ("ves", "f"), ("ves", "fe"))
_FILLS_A_HAND = 0.07  # the radius of the thickest thing that one hand takes
_HAND_GIRTH = 0.02


def prop_names() -> tuple[str, ...]:
    return tuple(_files())


def find_prop(word: str) -> Prop | None:
    """By its name or an alias, in any letter case, and in the plural too."""
    names = _names_by_word()
    name = next((names[each] for each in _singulars(_plain(word)) if each in names), None)
    return None if name is None else _prop(_files()[name])


def stand_in() -> Prop:
    """A plain box, for a thing that there is no prop for."""
    return _prop(_FOLDER / "stand_in.json")


def prop_for_size(size: Point, like: Prop | None = None) -> Prop:
    """How to hold a model that has no data: as the prop that it is `like`, or by its shape."""
    if like is not None:
        return _stretched(like, size)
    width, depth, height = size
    across = max(width, depth) / 2
    prop = Prop("model", size=size, carry="hand", upright=True, sip=(0.0, 0.0, height))
    if across <= _FILLS_A_HAND * 1.5 and height > 6 * across:  # a stick of some kind
        grip, girth = (0.0, 0.0, 0.2 * height), min(width / 2, depth / 2, _HAND_GIRTH)
        return replace(prop, grip=grip, girth=girth, upright=False, lies=True)
    if min(width, depth) / 2 <= _FILLS_A_HAND and across <= 2 * _FILLS_A_HAND:
        return replace(prop, grip=(0.0, 0.0, 0.4 * height), girth=min(width, depth) / 2)
    if max(min(width, depth), height) / 2 <= _FILLS_A_HAND:  # a stick that was modelled lying down
        return replace(prop, grip=(0.0, 0.0, height / 2), girth=min(size) / 2)
    return replace(prop, carry="both", grip=(0.0, 0.0, height / 2), girth=width / 2)


def _stretched(like: Prop, size: Point) -> Prop:
    x, y, z = (new / old for new, old in zip(size, like.size, strict=True))

    def point(old: Point) -> Point:
        return old[0] * x, old[1] * y, old[2] * z

    def area(old: Area | None) -> Area | None:
        return old and (old[0] * x, old[1] * y, old[2] * x, old[3] * y, old[4] * z)

    return replace(
        like,
        size=size,
        grip=point(like.grip),
        girth=like.girth * (x if like.carry == "both" else min(x, y)),
        sip=point(like.sip),
        seats=tuple(map(point, like.seats)),
        top=area(like.top),
        bed=area(like.bed),
        door=None,  # a model is one piece, with no leaf to swing
        parts=(),
    )


def _plain(words: str) -> str:
    return " ".join(re.split(r"[\s_-]+", words.casefold().replace("’", "'"))).strip()


def _singulars(words: str) -> Iterator[str]:
    """The words as they are, and then what they may be the plural of: "slices of cake"."""
    yield words
    head, of, rest = words.partition(" of ")
    for plural, singular in _PLURALS:
        yield re.sub(f"{plural}$", singular, head) + of + rest


@cache
def _files() -> dict[str, Path]:
    return dict(sorted((_plain(path.stem), path) for path in _FOLDER.glob("*/*.json")))


@cache
def _names_by_word() -> dict[str, str]:
    files = _files().items()
    aliases = {_plain(word): name for name, path in files for word in aliases_in(_fields(path))}
    return aliases | {name: name for name, _ in files}


@cache
def _fields(path: Path) -> Fields:
    """Ours are plain JSON, which is many times quicker to read than what people type."""
    return Fields(json.loads(path.read_bytes()))


@cache
def _prop(path: Path) -> Prop:
    try:
        return read_prop(_fields(path), _plain(path.stem))
    except InputError as error:
        raise error.within(str(path)) from None
