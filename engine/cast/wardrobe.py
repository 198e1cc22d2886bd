"""The garments that any character can wear. Hair, beards and glasses count as garments."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ..files.fields import Fields
from ..packs_folder import PACKS
from ..problems import InputError

VERSION = 1
# A character wears one garment on each of these spots, or none.
SPOTS = (
    *("hair", "beard", "moustache", "glasses", "hat", "top", "bottom", "shoes", "neck"),
    *("hands", "skin"),
)
NOTHING = "none"
_FIELDS = (
    *("v", "kind", "description", "spot", "words", "colours", "paints", "with", "joints", "parts"),
    *("covers", "usual colours", "under a hat"),
)


@dataclass(frozen=True, eq=False)
class Garment:
    name: str
    spot: str
    description: str
    words: tuple[str, ...]  # what people call it; with none, it is a body's own and is not offered
    colours: Mapping[str, str]  # its slots, the main one first, each with a colour or another slot
    goes_with: Mapping[str, str]  # by spot, where nothing else was asked for
    frames: frozenset[str]  # that a body needs, to wear it
    pack: Fields
    source: str


@cache
def wardrobe() -> Mapping[str, Garment]:
    garments = map(_read, sorted((PACKS / "wardrobe").glob("*/[!.]*.json")))
    return {garment.name: garment for garment in garments}


def garments_for(spot: str) -> list[Garment]:
    """Those that a user can choose."""
    return [each for each in wardrobe().values() if each.spot == spot and each.words]


def worn_in(fields: Fields) -> dict[str, str]:
    """Reads an object of spots, each with a garment or `none`."""
    return {
        spot: fields.one_of(
            spot, [*(k for k, it in wardrobe().items() if it.spot == spot), NOTHING]
        )
        for spot, _ in fields.only(*SPOTS).items()
    }


def _read(path: Path) -> Garment:
    try:
        pack = Fields(json.loads(path.read_bytes()))
        pack.version(VERSION, "garment")
        pack.only(*_FIELDS).one_of("kind", ["garment"])
        framed = [*pack.children("parts"), pack.child("joints")]
        return Garment(
            path.stem,
            pack.one_of("spot", SPOTS),
            pack.needed_text("description"),
            tuple(word.needed_text() for word in pack.children("words")),
            dict(pack.child("colours").items()),
            dict(pack.child("with").items()),
            frozenset(filter(None, (each.text("in") for each in framed))),
            pack,
            str(path),
        )
    except InputError as error:
        raise error.within(str(path)) from None
