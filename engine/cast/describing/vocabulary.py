"""What each word and phrase of a description can mean, from `packs/words` and the wardrobe."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from ...packs_folder import PACKS
from ..characters import character_names
from ..colours import NAMED
from ..wardrobe import wardrobe

WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
COLOUR_TABLES = ("skin", "hair", "eyes", "fur", "anything")


@dataclass(frozen=True)
class Size:
    build: float = 0.0
    stature: float = 0.0
    scale: float = 1.0  # takes the place of both, for what is not a person


@dataclass(frozen=True)
class Meaning:
    """A phrase may have several: "short" is a size and a hairstyle."""

    role: str = ""  # in the sentence: one of grammar.json's, or `colon`
    body: str = ""
    look: str | None = None  # a description that it stands for
    template: str = ""  # the same, but it is also somebody's name
    garment: str = ""
    hair: str = ""  # a hairstyle, as an adjective
    part: str = ""  # a colour slot
    colour: bool = False
    size: Size | None = None
    age: float | None = None
    setting: tuple[str, float] | None = None  # a field of a Description, or `years`


def phrase_of(text: str) -> str:
    """As the tables hold it: "T-shirt" is `t shirt`."""
    return " ".join(WORD.findall(text.lower()))


def table(name: str) -> Any:
    return _tables()[name]


@cache
def phrases(name: str) -> frozenset[str]:
    return frozenset(split(table(name)))


@cache
def garments(name: str) -> tuple[str, ...]:
    return tuple(table(name).split(", "))


@cache
def inverted(name: str) -> Mapping[str, str]:
    """A table that lists phrases under each of its keys, by phrase."""
    return by_phrase(table(name))


def by_phrase(listed: Mapping[str, str]) -> dict[str, str]:
    return {phrase: key for key, text in listed.items() for phrase in split(text)}


def split(text: str) -> list[str]:
    return [phrase_of(each) for each in text.split(",")]


@cache
def meanings() -> Mapping[str, Meaning]:
    found: dict[str, Meaning] = {}
    for phrase, field, value in _entries():
        found[phrase] = replace(found.get(phrase, Meaning()), **{field: value})
    return found


@cache
def _tables() -> dict[str, Any]:
    packs = (json.loads(path.read_bytes()) for path in (PACKS / "words").glob("[!.]*.json"))
    return {name: value for pack in packs for name, value in pack.items()}


def _entries() -> Iterator[tuple[str, str, Any]]:
    yield from ((phrase, "role", role) for phrase, role in inverted("roles").items())
    yield from ((phrase, "role", "filler") for phrase in inverted("degrees"))
    bodies = {**{name: name for name in character_names()}, **inverted("bodies")}
    yield from ((phrase, "body", it) for phrase, it in bodies.items() if it in character_names())
    for words, look in table("looks").items():
        yield from ((phrase, "look", look) for phrase in split(words))
    yield from ((phrase, "template", look) for phrase, look in table("templates").items())
    yield from ((phrase, "age", float(age)) for phrase, age in inverted("ages").items())
    for phrase, legs in inverted("legs").items():
        yield phrase, "setting", ("upright", legs == "2")
    yield from _garments()
    yield from _sizes()
    own = (by_phrase(parts) for parts in table("own parts").values())
    parts = {phrase: phrase for each in own for phrase in each}
    parts |= {**{slot: slot for slot in table("parts")}, **inverted("parts")}
    yield from ((phrase, "part", slot) for phrase, slot in parts.items())
    run_together = (tint + name for tint in ("light", "pale", "dark") for name in NAMED)
    named = (phrase for name in (*COLOUR_TABLES, "tints") for phrase in inverted(name))
    yield from ((phrase, "colour", True) for phrase in (*NAMED, *run_together, *named))


def _garments() -> Iterator[tuple[str, str, str]]:
    offered = [each for each in wardrobe().values() if each.words]
    own = {phrase_of(word): each.name for each in offered for word in (*each.words, each.name)}
    adjectives = phrases("hair adjectives") | phrases("adjectives only with hair")
    for phrase, name in {**inverted("garments"), **own}.items():
        if name in wardrobe():
            yield phrase, "hair" if phrase in adjectives else "garment", name


def _sizes() -> Iterator[tuple[str, str, Size]]:
    degrees = {"": 1.0} | {word: float(times) for word, times in inverted("degrees").items()}
    for row in table("sizes"):
        for degree, times in degrees.items():
            build, stature = (round(row.get(name, 0) * times, 2) for name in ("build", "stature"))
            size = Size(build, stature, row.get("scale", 1.0) ** times)
            yield from ((f"{degree} {word}".strip(), "size", size) for word in split(row["words"]))
