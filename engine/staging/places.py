"""The places that a shot can be set in, read from their packs."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from ..arrays import Floats
from ..cast.colours import parse_colour
from ..files.decoding import decode, read_limited
from ..files.fields import Fields
from ..files.json_text import load_json
from ..packs_folder import PACKS
from ..problems import InputError, Problem, refuse
from ..suggest import nearest
from . import contours
from .painting import Band, Fill, Motif, Patch

VERSION = 1
_LAYERS = ("sky", "ground", "scenery")
_SHAPES = ("oval", "box", "polygon", "blob", "line", "band", "prop")
_FIELDS = (*_SHAPES, "fill", "round", "width", "turn", "waves", "at", "every", "rows")
_FARTHEST = 1e4
_CLOSEST_REPEAT = 0.02
_MAX_PATCHES = 2000

Pieces = tuple[Motif | Band, ...]
Props = Mapping[str, tuple[Patch, ...]]


@dataclass(frozen=True)
class Place:
    """A painting in metres, with the actors standing at height 0. An empty one is transparent."""

    name: str
    aliases: tuple[str, ...] = ()
    sky: Pieces = ()  # upright, behind the ground
    ground: Pieces = ()  # laid on the floor
    scenery: Pieces = ()  # upright, standing on the ground behind the actors
    warnings: tuple[Problem, ...] = ()

    @property
    def transparent(self) -> bool:
        return not (self.sky or self.ground or self.scenery)


def place_names() -> tuple[str, ...]:
    return tuple(place.name for place in _library())


def find_place(name: str) -> Place:
    """A place by its name or an alias, in any letter case, or the one in a .json file."""
    if name.lower().endswith(".json"):
        return read_place(Path(name))
    wanted = " ".join(name.casefold().split()).removeprefix("the ").removeprefix("a ")
    for place in _library():
        if wanted == place.name or wanted in place.aliases:
            return place
    guess = nearest(wanted, place_names())
    choices = f"use one of {', '.join(place_names())}"
    fix = f"did you mean {guess!r}? Otherwise {choices}" if guess else choices
    raise refuse("unknown-place", f"there is no place called {name!r}", fix)


def read_place(path: Path) -> Place:
    source = str(path)
    warnings: list[Problem] = []
    try:
        text = decode(read_limited(path), source, warnings.append)
        return replace(_place(Fields(load_json(text)), path.stem), warnings=tuple(warnings))
    except InputError as error:
        raise error.within(source) from error


@cache
def _library() -> tuple[Place, ...]:
    return tuple(map(read_place, sorted((PACKS / "places").glob("*.json"))))


def _place(place: Fields, name: str) -> Place:
    place.one_of("kind", ["place"])
    place.version(VERSION, "place")
    place.only("v", "kind", "description", "aliases", "props", *_LAYERS)
    props: dict[str, tuple[Patch, ...]] = {}
    given = place.child("props")
    for prop, _ in given.items():
        props[prop] = _prop(given.needed(prop), props)
    sky, ground, scenery = (
        tuple(_piece(piece, props) for piece in place.children(layer)) for layer in _LAYERS
    )
    aliases = tuple(str(each.raw()) for each in place.children("aliases"))
    return Place(name, aliases, sky, ground, scenery)


def _prop(prop: Fields, props: Props) -> tuple[Patch, ...]:
    patches: list[Patch] = []
    for shape in prop.children(least=1):
        piece = _piece(shape, props)
        if isinstance(piece, Band) or piece.every or piece.rows:
            says = "a prop cannot hold a band or a repeat"
            raise shape.refuse(says, "move it to sky, ground or scenery")
        patches += piece.patches
        _check_size(len(patches), prop)
    return tuple(patches)


def _piece(piece: Fields, props: Props) -> Motif | Band:
    kinds = list(filter(piece.only(*_FIELDS).name, _SHAPES))
    if len(kinds) != 1:
        raise piece.refuse("this is not one shape", f"give one of {', '.join(_SHAPES)}")
    if kinds == ["band"]:
        return _band(piece)
    if kinds == ["prop"]:
        patches = _copies(piece, props)
    else:
        patches = (Patch(_outline(piece, kinds[0]), _fill(piece)),)
    every = _number(piece, "every")
    rows = _numbers(piece, "rows", 2) if piece.name("rows") else None
    if (piece.name("every") and every < _CLOSEST_REPEAT) or (
        rows is not None and abs(rows[1]) < _CLOSEST_REPEAT
    ):
        raise piece.refuse("these repeats are too close", f"space them {_CLOSEST_REPEAT} or more")
    return Motif(patches, every, None if rows is None else (float(rows[0]), float(rows[1])))


def _outline(piece: Fields, kind: str) -> Floats:
    if kind == "oval":
        points = contours.oval(*_numbers(piece, kind, 4))
    elif kind == "box":
        left, bottom, right, top = _numbers(piece, kind, 4)
        points = contours.box(left, bottom, right, top, _number(piece, "round"))
    else:
        piece.listed(kind, least=2 if kind == "line" else 3)
        points = _numbers(piece, kind, -1, 2)
    if kind == "line":
        shape = (-1,) if isinstance(piece.raw("width"), list) else ()
        points = contours.stroke(points, np.atleast_1d(_numbers(piece, "width", *shape)))
    elif kind == "blob":
        points = contours.blob(points)
    return contours.turned(points, _number(piece, "turn"))


def _copies(piece: Fields, props: Props) -> tuple[Patch, ...]:
    patches = props.get(str(piece.raw("prop")))
    if patches is None:
        raise piece.refuse(f"there is no prop {piece.raw('prop')!r}", "define it earlier", "prop")
    spots = _numbers(piece, "at", -1, 3)
    _check_size(len(spots) * len(patches), piece)
    # A negative size mirrors the copy.
    return tuple(
        Patch(patch.points * (size, abs(size)) + (x, y), patch.fill)
        for x, y, size in spots
        for patch in patches
    )


def _band(piece: Fields) -> Band:
    edges = [each.number(low=-_FARTHEST, high=_FARTHEST) for each in piece.children("band")]
    if len(edges) != 2:
        raise piece.wrong(("band",), "its two heights, with null for one that has no end")
    waves = _numbers(piece, "waves", -1, 3) if piece.name("waves") else np.zeros((0, 3))
    if (waves[:, 1] <= 0).any():
        raise piece.refuse("a wave has no length", "write [height, length, x of a crest]", "waves")
    return Band(edges[0], edges[1], _fill(piece), tuple(map(tuple, waves.tolist())))


def _fill(piece: Fields) -> Fill:
    given = piece.needed("fill").raw()
    pair = given if isinstance(given, list) else [given, given]
    if len(pair) != 2:
        raise piece.wrong(("fill",), 'a colour such as "#88cc66", or two: the bottom and the top')
    return parse_colour(pair[0], piece.at("fill")), parse_colour(pair[1], piece.at("fill"))


def _number(piece: Fields, name: str) -> float:
    return piece.number(name, low=-_FARTHEST, high=_FARTHEST) or 0.0


def _numbers(piece: Fields, name: str, *shape: int) -> Floats:
    return piece.numbers(name, shape, -_FARTHEST, _FARTHEST)


def _check_size(patches: int, owner: Fields) -> None:
    if patches > _MAX_PATCHES:
        raise owner.refuse(f"this has more than {_MAX_PATCHES} shapes", "use every or rows")
