"""Reads the things that a cartoon declares: "sword (sword.glb, 80 cm), a red ball"."""

from __future__ import annotations

import re
from dataclasses import replace

from .... import limits
from ....cast.describing.colour_words import colour_from
from ....cast.describing.measures import measure_at
from ....problems import Where, refuse
from ...model import Thing
from .. import vocabulary as english
from ..builder import MODEL_SUFFIXES, CartoonBuilder, clean_text, key_of, quoted
from ..things import prop_called
from .cast_lists import pieces_of
from .lines import ScriptLine

SIZES = (0.01, 20.0)  # in metres
_FILE = re.compile(r".*\.[a-zA-Z]\w{1,4}[\"'”’]?")


def read_props(line: ScriptLine, start: int, builder: CartoonBuilder) -> None:
    for words, at, piece in pieces_of(line.marked, start):
        name, _, details = words.partition(":")
        if name.strip():
            with builder.noting():
                thing = thing_called(name, line.at(at))
                builder.things.declare(described(thing, piece[2] or details, builder))


def thing_called(name: str, where: Where) -> Thing:
    """With the colour that its name starts with."""
    words = key_of(clean_text(name, where)).split()
    words = words[1:] if words[1:] and words[0] in english.ARTICLES else words
    colour = ""
    if not prop_called(" ".join(words)):
        colours = ((colour_from(words[:n], "anything"), n) for n in (2, 1) if words[n:])
        colour, count = next(((code, n) for code, n in colours if code), ("", 0))
        words = words[count:]
    name = " ".join(words)
    if not 0 < len(name) <= limits.MAX_NAME_CHARACTERS:
        fix = f"use a name of 1 to {limits.MAX_NAME_CHARACTERS} characters"
        raise refuse("bad-name", f"{quoted(name)} is not a name", fix, where)
    prop = next(filter(None, (prop_called(" ".join(words[at:])) for at in range(len(words)))), None)
    return Thing("", name, prop.name if prop else "", colour=colour, where=where)


def described(thing: Thing, details: str, builder: CartoonBuilder) -> Thing:
    """Each detail is a model's file, a size, a colour, or the prop of ours that it is."""
    for detail in filter(None, map(str.strip, re.split(r"[;،]|,(?!\d)|(?<!\d),", details))):
        plain = re.sub(r"\s+(long|wide|across|tall|high)$", "", key_of(detail))
        measured = measure_at(plain, 0)
        if measured and measured[0][0] == "height" and measured[1] == len(plain):
            thing = sized(thing, measured[0][1], thing.where)
        elif _FILE.fullmatch(detail):
            thing = replace(thing, file=builder.file(detail, MODEL_SUFFIXES, thing.where))
        elif colour := colour_from(plain.split(), "anything"):
            thing = replace(thing, colour=colour)
        elif prop := prop_called(re.sub(r"^(like\s+)?(an?\s+)?", "", plain)):
            thing = replace(thing, model=prop.name)
        else:
            says = f"{quoted(detail)} says nothing that we know about a prop, and is left out"
            fix = 'give a colour, a size such as "80 cm", a model file, or one of our props'
            builder.warn("unknown-words", says, fix, thing.where)
    return thing


def sized(thing: Thing, metres: float, where: Where) -> Thing:
    if not SIZES[0] <= metres <= SIZES[1]:
        says = f"a prop cannot be {metres:g} m long"
        raise refuse("bad-size", says, f"give a size from {SIZES[0]:g} to {SIZES[1]:g} m", where)
    return replace(thing, size=metres)
