"""The places that a shot can be set in, read from their packs."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import Floats
from ..cast.colours import parse_colour
from ..files.decoding import decode, read_limited
from ..files.json_text import load_json
from ..packs_folder import PACKS
from ..problems import InputError, Where, refuse
from ..suggest import nearest
from . import contours
from .painting import Band, Fill, Motif, Patch

VERSION = 1
_LAYERS = ("sky", "ground", "scenery")
_SHAPES = ("oval", "box", "polygon", "blob", "line", "band", "prop")
_FIELDS = {*_SHAPES, "fill", "round", "width", "turn", "waves", "at", "every", "rows"}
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
    try:
        return _place(load_json(decode(read_limited(path), source), source), path.stem)
    except InputError as error:
        raise error.within(source) from error


@cache
def _library() -> tuple[Place, ...]:
    return tuple(map(read_place, sorted((PACKS / "places").glob("*.json"))))


def _place(data: Any, name: str) -> Place:
    if not isinstance(data, dict) or data.get("kind") != "place":
        raise _bad("kind", "this is not a place", 'a place file has "kind": "place"')
    if data.get("v") != VERSION:
        says = f"this place has version {data.get('v')!r}, and only {VERSION} is known"
        raise _bad("v", says, "update c4c-blender, or correct the version")
    _check_fields(data, {"v", "kind", "description", "aliases", "props", *_LAYERS}, "")
    props: dict[str, tuple[Patch, ...]] = {}
    for prop, shapes in _typed(data.get("props", {}), dict, "props").items():
        props[prop] = _prop(shapes, props, f"props.{prop}")
    sky, ground, scenery = (
        tuple(
            _piece(piece, props, f"{layer}[{index}]")
            for index, piece in enumerate(_typed(data.get(layer, []), list, layer))
        )
        for layer in _LAYERS
    )
    aliases = tuple(map(str, _typed(data.get("aliases", []), list, "aliases")))
    return Place(name, aliases, sky, ground, scenery)


def _prop(shapes: Any, props: Props, path: str) -> tuple[Patch, ...]:
    patches: list[Patch] = []
    for index, shape in enumerate(_typed(shapes, list, path)):
        piece = _piece(shape, props, f"{path}[{index}]")
        if isinstance(piece, Band) or piece.every or piece.rows:
            says = "a prop cannot hold a band or a repeat"
            raise _bad(f"{path}[{index}]", says, "move it to sky, ground or scenery")
        patches += piece.patches
        _check_size(len(patches), path)
    if not patches:
        raise _bad(path, "this prop is empty", "give it a shape")
    return tuple(patches)


def _piece(data: Any, props: Props, path: str) -> Motif | Band:
    _check_fields(_typed(data, dict, path), _FIELDS, f"{path}.")
    kinds = [kind for kind in _SHAPES if kind in data]
    if len(kinds) != 1:
        raise _bad(path, "this is not one shape", f"give one of {', '.join(_SHAPES)}")
    if "band" in data:
        return _band(data, path)
    if "prop" in data:
        patches = _copies(data, props, path)
    else:
        patches = (Patch(_outline(data, kinds[0], path), _fill(data, path)),)
    every = float(_numbers(data, "every", (), path)) if "every" in data else 0.0
    rows = _numbers(data, "rows", (2,), path) if "rows" in data else None
    if ("every" in data and every < _CLOSEST_REPEAT) or (
        rows is not None and abs(rows[1]) < _CLOSEST_REPEAT
    ):
        raise _bad(path, "these repeats are too close", f"space them {_CLOSEST_REPEAT} or more")
    return Motif(patches, every, None if rows is None else (float(rows[0]), float(rows[1])))


def _outline(data: dict[str, Any], kind: str, path: str) -> Floats:
    if kind == "oval":
        points = contours.oval(*_numbers(data, kind, (4,), path))
    elif kind == "box":
        left, bottom, right, top = _numbers(data, kind, (4,), path)
        radius = float(_numbers({"round": 0, **data}, "round", (), path))
        points = contours.box(left, bottom, right, top, radius)
    else:
        points = _numbers(data, kind, (-1, 2), path)
        if len(points) < (2 if kind == "line" else 3):
            raise _bad(f"{path}.{kind}", f"this {kind} has too few points", "add more")
    if kind == "line":
        shape = (-1,) if isinstance(data.get("width"), list) else ()
        points = contours.stroke(points, np.atleast_1d(_numbers(data, "width", shape, path)))
    elif kind == "blob":
        points = contours.blob(points)
    return contours.turned(points, float(_numbers({"turn": 0, **data}, "turn", (), path)))


def _copies(data: dict[str, Any], props: Props, path: str) -> tuple[Patch, ...]:
    patches = props.get(str(data["prop"]))
    if patches is None:
        raise _bad(f"{path}.prop", f"there is no prop {data['prop']!r}", "define it earlier")
    spots = _numbers(data, "at", (-1, 3), path)
    _check_size(len(spots) * len(patches), path)
    # A negative size mirrors the copy.
    return tuple(
        Patch(patch.points * (size, abs(size)) + (x, y), patch.fill)
        for x, y, size in spots
        for patch in patches
    )


def _band(data: dict[str, Any], path: str) -> Band:
    edges = _typed(data["band"], list, f"{path}.band")
    heights = _numbers(
        {"band": [0 if edge is None else edge for edge in edges]}, "band", (2,), path
    )
    low, high = (None if edges[i] is None else float(heights[i]) for i in (0, 1))
    waves = _numbers(data, "waves", (-1, 3), path) if "waves" in data else np.zeros((0, 3))
    if (waves[:, 1] <= 0).any():
        raise _bad(f"{path}.waves", "a wave has no length", "write [height, length, x of a crest]")
    return Band(low, high, _fill(data, path), tuple(map(tuple, waves.tolist())))


def _fill(data: dict[str, Any], path: str) -> Fill:
    given = data.get("fill")
    pair = given if isinstance(given, list) else [given, given]
    fix = 'write a colour such as "#88cc66", or two: the bottom and the top'
    if len(pair) != 2 or not all(isinstance(each, str) for each in pair):
        raise _bad(f"{path}.fill", "this shape has no colour", fix)
    try:
        return parse_colour(pair[0]), parse_colour(pair[1])
    except InputError as error:
        raise _bad(f"{path}.fill", error.problems[0].says, fix) from error


def _numbers(data: dict[str, Any], field: str, shape: tuple[int, ...], path: str) -> Floats:
    """A field as an array. A -1 in its shape is any count but none."""
    if not _has_shape(data.get(field), shape):
        wanted = " lists of ".join("some" if count < 0 else str(count) for count in shape)
        fix = f"write {wanted} numbers" if shape else "write a number"
        raise _bad(f"{path}.{field}", f"{field} is missing or malformed", fix)
    return np.array(data[field], dtype=float)


def _has_shape(value: Any, shape: tuple[int, ...]) -> bool:
    if not shape:
        return isinstance(value, int | float) and abs(value) <= _FARTHEST
    if not isinstance(value, list) or not value or shape[0] not in (-1, len(value)):
        return False
    return all(_has_shape(each, shape[1:]) for each in value)


def _typed(value: Any, kind: type, path: str) -> Any:
    if not isinstance(value, kind):
        wanted = "a list" if kind is list else "an object"
        raise _bad(path, f"this is not {wanted}", f"write {wanted}")
    return value


def _check_fields(data: dict[str, Any], known: set[str], prefix: str) -> None:
    for field in data:
        if field not in known:
            fix = f"use one of {', '.join(sorted(known))}"
            raise _bad(prefix + field, f"{field!r} is not a field", fix)


def _check_size(patches: int, path: str) -> None:
    if patches > _MAX_PATCHES:
        raise _bad(path, f"this has more than {_MAX_PATCHES} shapes", "use every or rows")


def _bad(path: str, says: str, fix: str) -> InputError:
    return refuse("bad-place", says, fix, Where(path=path))
