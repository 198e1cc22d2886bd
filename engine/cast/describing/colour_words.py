"""Colours by what they are the colour of: red hair is not a red hat's red."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...problems import NOWHERE, InputError, Where
from ..colours import NAMED, Colour, mix, parse_colour, to_hex
from ..description import Description
from .people import is_person
from .vocabulary import inverted, phrase_of, table

_GENERAL = "anything"


def table_for(slot: str, who: Description) -> str:
    """A robot's skin and a dog's markings come from the paint box."""
    if slot in ("eyes", "fur"):
        return slot
    if slot in ("skin", "hair", "beard") and is_person(who):
        return "skin" if slot == "skin" else "hair"
    return _GENERAL


def colour_from(words: Sequence[str], kind: str) -> str | None:
    """The hex code of tints and names, as in "dark reddish brown", by the table `kind`."""
    colour = _colour(list(words), kind)
    return colour and to_hex(colour)


def colour_for(text: object, slot: str, who: Description, where: Where = NOWHERE) -> str:
    """The hex code of a field that holds one colour."""
    words = [phrase_of(text)] if isinstance(text, str) and "#" not in text else []
    return colour_from(words, table_for(slot, who)) or to_hex(parse_colour(text, where))


def name_of(colour: str, kind: str) -> str:
    """The name that reads as this hex code, or else the code."""
    named = (name for name in _names(kind) if colour_from([name], kind) == colour)
    tinted = (
        f"{tint} {name}"
        for tint in ("light", "dark", "pale")
        for name in NAMED
        if colour_from([tint, name], kind) == colour
    )
    return next(named, None) or next(tinted, colour)


def tones(kind: str) -> dict[str, str]:
    """Each colour of a table, by its first name."""
    return {names.partition(",")[0]: colour for colour, names in table(kind).items()}


def _names(kind: str) -> Iterator[str]:
    yield from tones(kind) if kind != _GENERAL else ()
    yield from (*NAMED, *tones(_GENERAL))


def _colour(words: list[str], kind: str) -> Colour | None:
    if not words or len(words) > 4:
        return None
    phrase = " ".join(words)
    if code := inverted(kind).get(phrase) or NAMED.get(phrase) or inverted(_GENERAL).get(phrase):
        return parse_colour(code)
    if len(words) == 1:
        return _lone(words[0])
    rest, tint = _colour(words[1:], kind), inverted("tints").get(words[0])
    if rest and tint:
        return mix(rest, (float(float(tint) > 0),) * 3, abs(float(tint)))
    first = _colour(words[:1], kind)
    return first and rest and mix(first, rest, 0.5)


def _lone(word: str) -> Colour | None:
    """A code, or a name that is known only as another thing's colour: "a dark brown hat"."""
    tint, _, name = word.rpartition(" ")
    if tint in inverted("tints") and name in NAMED:
        return _colour([tint, name], _GENERAL)
    try:
        return parse_colour(word)
    except InputError:
        borrowed = inverted("hair").get(word) or inverted("eyes").get(word)
        return parse_colour(borrowed) if borrowed and word not in inverted("tints") else None
