"""The places that a shot can be set in: ours, a user's place file, or their picture."""

from __future__ import annotations

import json
import zlib
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from ..cast.colours import parse_colour
from ..files.decoding import decode, read_limited
from ..files.fields import Fields
from ..files.json_text import load_json
from ..files.pictures import PICTURE_SUFFIXES, PictureFile, read_picture_file
from ..packs_folder import PACKS
from ..problems import InputError, Problem, refuse
from ..suggest import did_you_mean, nearest
from ..timeline.scene import Light
from .lighting import split_light
from .place_shapes import Pieces, read_layers
from .props.library import find_prop, prop_names
from .props.model import Prop

VERSION = 2
_FOLDER = PACKS / "places"
_LAYERS = ("sky", "ground", "scenery")
_FIELDS = ("v", "kind", "description", "aliases", "props", "indoors", "back", "furniture")
_USUAL_BACK = 1.8
_FARTHEST, _MOST_FURNITURE = 50.0, 100


@dataclass(frozen=True)
class Furnishing:
    """A real piece of a place, which people sit on, put things on or come in by."""

    name: str  # unique in the place
    prop: str
    at: tuple[float, float]
    heading: float = 0.0  # degrees: 0 faces the camera, and more turns its front toward +X
    colour: str = ""
    glows: bool = False  # as a lamp does, so it keeps its colours after dark

    @property
    def model(self) -> Prop:
        found = find_prop(self.prop)
        assert found is not None  # as it was read
        return found


@dataclass(frozen=True)
class Place:
    """A painting in metres, with the actors standing at height 0. An empty one is transparent."""

    name: str
    aliases: tuple[str, ...] = ()
    sky: Pieces = ()  # upright, behind the ground
    ground: Pieces = ()  # laid on the floor
    scenery: Pieces = ()  # upright, standing on the ground behind the actors
    furniture: tuple[Furnishing, ...] = ()
    indoors: bool = False
    back: float = _USUAL_BACK  # the largest y at which an actor can stand
    picture: PictureFile | None = None  # in place of the painting
    checksum: int = 0  # of its file
    warnings: tuple[Problem, ...] = ()

    @property
    def transparent(self) -> bool:
        return not (self.sky or self.ground or self.scenery or self.picture)


def place_names() -> tuple[str, ...]:
    return tuple(sorted(file.stem for file in _FOLDER.glob("*.json")))


def is_place_file(name: str) -> bool:
    return name.lower().endswith((".json", *PICTURE_SUFFIXES))


def find_place(name: str) -> Place:
    """A place by its name or an alias, in any letter case, or that of a place file or a picture."""
    if name.lower().endswith(PICTURE_SUFFIXES):
        picture = read_picture_file(Path(name))
        return Place(picture.path.name, picture=picture, checksum=picture.checksum)
    if is_place_file(name):
        return read_place(Path(name))
    wanted = " ".join(name.casefold().split()).removeprefix("the ").removeprefix("a ")
    if found := _names().get(wanted):
        return _built_in(found)
    guess = nearest(wanted, place_names())
    choices = f"use one of {', '.join(place_names())}"
    fix = f"did you mean {guess!r}? Otherwise {choices}" if guess else choices
    raise refuse("unknown-place", f"there is no place called {name!r}", fix)


def find_setting(phrase: str) -> tuple[Place, Light | None]:
    """A place as an option gives it, which may end in its light: "street at night"."""
    name, light = split_light(phrase)
    return find_place(name), light


def with_full_path(phrase: str) -> str:
    """The same setting, whatever the current folder is later."""
    return str(Path(phrase).absolute()) if is_place_file(split_light(phrase)[0]) else phrase


def read_place(path: Path) -> Place:
    source = str(path)
    warnings: list[Problem] = []
    try:
        data = read_limited(path)
        place = _place(Fields(load_json(decode(data, source, warnings.append))), path.stem)
    except InputError as error:
        raise error.within(source) from error
    return replace(place, checksum=zlib.crc32(data), warnings=tuple(warnings))


@cache
def _names() -> dict[str, str]:
    """The place that each name and alias means. A painting is only read once it is used."""
    names = {name: name for name in place_names()}
    for name in place_names():
        aliases = json.loads((_FOLDER / f"{name}.json").read_bytes())["aliases"]
        names |= dict.fromkeys(aliases, name)
    return names


@cache
def _built_in(name: str) -> Place:
    return read_place(_FOLDER / f"{name}.json")


def _place(place: Fields, name: str) -> Place:
    place.one_of("kind", ["place"])
    place.version(VERSION, "place")
    place.only(*_FIELDS, *_LAYERS)
    sky, ground, scenery = read_layers(place, _LAYERS)
    aliases = tuple(str(each.raw()) for each in place.children("aliases"))
    back = place.number("back", low=0.5, high=_FARTHEST) or _USUAL_BACK
    furniture = _furniture(place)
    return Place(name, aliases, sky, ground, scenery, furniture, place.flag("indoors"), back)


def _furniture(place: Fields) -> tuple[Furnishing, ...]:
    given, counts = place.children("furniture"), Counter[str]()
    if len(given) > _MOST_FURNITURE:
        says = f"this is more than the limit of {_MOST_FURNITURE} pieces"
        raise place.refuse(says, "paint those that nobody uses", "furniture")
    pieces: dict[str, Furnishing] = {}
    for piece in given:
        prop = piece.only("name", "prop", "at", "heading", "colour", "glows").needed_text("prop")
        if (model := find_prop(prop)) is None:
            raise piece.refuse(
                f"there is no prop {prop!r}", did_you_mean(prop, prop_names()), "prop"
            )
        counts[prop] += 1
        name = piece.text("name") or (f"{prop} {counts[prop]}" if counts[prop] > 1 else prop)
        if name in pieces:
            raise piece.refuse(f"two pieces are called {name!r}", "give each a `name` of its own")
        x, y = piece.numbers("at", (2,), -_FARTHEST, _FARTHEST).tolist()
        if colour := piece.text("colour") or "":
            parse_colour(colour, piece.at("colour"))
        heading = piece.number("heading", low=-360, high=360) or 0.0
        pieces[name] = Furnishing(name, model.name, (x, y), heading, colour, piece.flag("glows"))
    return tuple(pieces.values())
