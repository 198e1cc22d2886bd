"""Reads the shapes of a place's painting."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, lru_cache

import numpy as np

from ..arrays import Floats
from ..cast.colours import Colour, parse_colour
from ..files.fields import Fields
from ..packs_folder import PACKS
from ..suggest import did_you_mean
from . import contours
from .lighting import LIGHTS
from .painting import Band, Fill, Finish, Motif, Patch

_SHAPES = ("oval", "box", "polygon", "blob", "line", "band", "prop", "glow")
_FINISH = ("when", "evening", "night", "glows", "lights", "outside", "opacity")
_FIELDS = (*_SHAPES, *_FINISH, "fill", "round", "width", "turn", "waves", "swap")
_PLACING = ("at", "every", "rows")
_FARTHEST = 1e4
_CLOSEST_REPEAT = 0.02
_MAX_PATCHES = 2000
_MAX_LAYER_PATCHES = 20_000
_GLOW_SIDES = 32

Pieces = tuple[Motif | Band, ...]
_Patches = tuple[Patch, ...]
_Finder = Callable[[str], _Patches | None]


def read_layers(place: Fields, layers: tuple[str, ...]) -> list[Pieces]:
    """A place's own props hide the common ones of the same name."""
    props: dict[str, _Patches] = {}

    def find(name: str) -> _Patches | None:
        return props.get(name) or _common_prop(name)

    given = place.child("props")
    for name, _ in given.items():
        props[name] = _prop(given.needed(name), find)
    return [_layer(place, layer, find) for layer in layers]


def _layer(owner: Fields, name: str, find: _Finder) -> Pieces:
    pieces: list[Motif | Band] = []
    count = 0
    for piece in owner.children(name):
        more = _common_run(piece) if piece.name("use") else (_piece(piece, find),)
        pieces += more
        count += sum(len(each.patches) if isinstance(each, Motif) else 1 for each in more)
        _check_size(count, piece, _MAX_LAYER_PATCHES)
    return tuple(pieces)


@cache
def _common(part: str) -> Fields:
    file = PACKS / "places" / "common" / f"{part}.json"
    return Fields(json.loads(file.read_bytes())).child(part)


@lru_cache(maxsize=256)
def _common_prop(name: str) -> _Patches | None:
    props = _common("props")
    return _prop(props.needed(name), _common_prop) if name in props.raw() else None


def _common_run(piece: Fields) -> Pieces:
    runs, name = _common("runs"), piece.only("use").needed_text("use")
    if name not in runs.raw():
        raise piece.refuse(f"there is no {name!r} to use", did_you_mean(name, runs.raw()), "use")
    return _layer(runs, name, _common_prop)


def _prop(prop: Fields, find: _Finder) -> _Patches:
    patches: list[Patch] = []
    for shape in prop.children(least=1):
        piece = _piece(shape, find)
        if isinstance(piece, Band) or piece.every or piece.rows:
            says = "a prop cannot hold a band or a repeat"
            raise shape.refuse(says, "move it to sky, ground or scenery")
        patches += piece.patches
        _check_size(len(patches), prop)
    return tuple(patches)


def _piece(piece: Fields, find: _Finder) -> Motif | Band:
    kinds = list(filter(piece.only(*_FIELDS, *_PLACING).name, _SHAPES))
    if len(kinds) != 1:
        raise piece.refuse("this is not one shape", f"give one of {', '.join(_SHAPES)}")
    (kind,) = kinds
    if kind == "band":
        return _band(piece)
    if kind == "prop":
        patches = _copies(piece, find)
    else:
        finish = _finish(piece, Finish(glows=kind == "glow"))
        patches = (Patch(_outline(piece, kind), _fill(piece), finish, soft=kind == "glow"),)
    every = _number(piece, "every")
    rows = _numbers(piece, "rows", 2) if piece.name("rows") else None
    if (piece.name("every") and every < _CLOSEST_REPEAT) or (
        rows is not None and abs(rows[1]) < _CLOSEST_REPEAT
    ):
        raise piece.refuse("these repeats are too close", f"space them {_CLOSEST_REPEAT} or more")
    return Motif(patches, every, None if rows is None else (float(rows[0]), float(rows[1])))


def _outline(piece: Fields, kind: str) -> Floats:
    if kind in ("oval", "glow"):
        x, y, across, up = _numbers(piece, kind, 4)
        points = contours.oval(x, y, across, up, *[_GLOW_SIDES] * (kind == "glow"))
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


def _copies(piece: Fields, find: _Finder) -> _Patches:
    patches = find(str(piece.raw("prop")))
    if patches is None:
        raise piece.refuse(f"there is no prop {piece.raw('prop')!r}", "define it earlier", "prop")
    spots = _numbers(piece, "at", -1, 3)
    _check_size(len(spots) * len(patches), piece)
    given = piece.child("swap")
    swaps = {
        parse_colour(old, given.at(old)): parse_colour(new, given.at(old))
        for old, new in given.items()
    }
    finishes = {each: _finish(piece, each) for each in {patch.finish for patch in patches}}
    # A negative size mirrors the copy.
    return tuple(
        Patch(
            patch.points * (size, abs(size)) + (x, y),
            _swapped(patch.fill, swaps),
            finishes[patch.finish],
            patch.soft,
        )
        for x, y, size in spots
        for patch in patches
    )


def _swapped(fill: Fill, swaps: Mapping[Colour, Colour]) -> Fill:
    return swaps.get(fill[0], fill[0]), swaps.get(fill[1], fill[1])


def _band(piece: Fields) -> Band:
    edges = [each.number(low=-_FARTHEST, high=_FARTHEST) for each in piece.children("band")]
    if len(edges) != 2:
        raise piece.wrong(("band",), "its two heights, with null for one that has no end")
    waves = _numbers(piece, "waves", -1, 3) if piece.name("waves") else np.zeros((0, 3))
    if (waves[:, 1] <= 0).any():
        raise piece.refuse("a wave has no length", "write [height, length, x of a crest]", "waves")
    ripples = tuple(map(tuple, waves.tolist()))
    return Band(edges[0], edges[1], _fill(piece), ripples, _finish(piece, Finish()))


def _finish(piece: Fields, under: Finish) -> Finish:
    """What this piece says, over what the prop that it copies said."""
    if piece.name("when"):
        many = isinstance(piece.raw("when"), list)
        given = piece.children("when", least=1) if many else [piece.needed("when")]
        asked = {each.choice(LIGHTS) for each in given}
        under = replace(under, when=tuple(light for light in under.when if light in asked))
    if piece.name("opacity"):
        shape = (2,) if isinstance(piece.raw("opacity"), list) else ()
        low, high = (piece.numbers("opacity", shape, 0, 1) * under.opacity).tolist()
        under = replace(under, opacity=(low, high))
    fills = tuple((light, _fill(piece, light)) for light in LIGHTS[1:] if piece.name(light))
    return replace(
        under,
        fills=under.fills + fills,
        glows=piece.flag("glows", default=under.glows),
        lights=piece.flag("lights", default=under.lights),
        outside=piece.flag("outside", default=under.outside),
    )


def _fill(piece: Fields, name: str = "fill") -> Fill:
    given = piece.needed(name).raw()
    pair = given if isinstance(given, list) else [given, given]
    if len(pair) != 2:
        raise piece.wrong((name,), 'a colour such as "#88cc66", or two: the bottom and the top')
    return parse_colour(pair[0], piece.at(name)), parse_colour(pair[1], piece.at(name))


def _number(piece: Fields, name: str) -> float:
    return piece.number(name, low=-_FARTHEST, high=_FARTHEST) or 0.0


def _numbers(piece: Fields, name: str, *shape: int) -> Floats:
    return piece.numbers(name, shape, -_FARTHEST, _FARTHEST)


def _check_size(patches: int, owner: Fields, most: int = _MAX_PATCHES) -> None:
    if patches > most:
        raise owner.refuse(f"this makes more than {most:,} shapes", "use every or rows")
