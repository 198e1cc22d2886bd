"""A character's colour slots: checking a choice of colours, and choosing for the user."""

from __future__ import annotations

import math
from collections.abc import Mapping

from ..problems import InputError, Problem
from ..suggest import did_you_mean, quote
from .characters import described, load_character
from .colours import parse_colour, to_hex
from .description import Description

# Any of these words names whichever of them a character has, so one choice suits a mixed cast.
_SYNONYMS = (("skin", "fur", "feathers"), ("clothes", "shirt", "top", "collar", "scarf"))
_ALIKE, _FAIR, _DARKEST_HAIR = 0.25, 1.8, "#30283c"
_WORN = ("clothes", "trousers", "shoes")


def slot_named(word: str, slots: Mapping[str, str]) -> str | None:
    word = word.strip().lower()
    meanings = next((group for group in _SYNONYMS if word in group), ())
    return next((slot for slot in (word, *meanings) if slot in slots), None)


def colours_for(who: str | Description) -> dict[str, str]:
    asked = described(who)
    palette = palette_for(asked, asked.palette)
    chosen = dict(asked.colours)
    # Hair that no one chose must not vanish against the skin that was.
    if "skin" in chosen and "hair" in palette:
        skin, hair = parse_colour(chosen["skin"]), parse_colour(palette["hair"])
        if math.dist(skin, hair) < _ALIKE and sum(skin) < _FAIR:
            chosen.setdefault("hair", _DARKEST_HAIR)
    return with_colours(palette, chosen, load_character(asked).follows)


def with_colours(
    current: Mapping[str, str],
    changes: Mapping[str, str] | None,
    follows: Mapping[str, str] | None = None,
) -> dict[str, str]:
    """Every slot's hex colour after the changes. It reports all that are wrong at once.

    A slot that `follows` another changes with it, until it is given a colour of its own.
    """
    colours, problems = dict[str, str](), list[Problem]()
    for word, colour in (changes or {}).items():
        slot = slot_named(word, current)
        if slot is None:
            says = f"this character has no colour called {quote(word)}"
            problems.append(Problem("unknown-colour", says, did_you_mean(word, current)))
            continue
        try:
            colours[slot] = to_hex(parse_colour(colour))
        except InputError as error:
            problems += [Problem(p.code, f"{slot}: {p.says}", p.fix) for p in error.problems]
    if problems:
        raise InputError(problems)
    led = {
        slot: colours[leader]
        for slot, leader in (follows or {}).items()
        if leader in colours and current.get(slot) == current[leader]
    }
    return {**current, **led, **colours}


def palette_for(character: str | Description, number: int) -> dict[str, str]:
    """Colours that go together, always the same for the same number.

    Number 0 is the default. Numbers differ until every palette has worn every outfit.
    """
    palettes = load_character(character).palettes
    lap, index = divmod(number, len(palettes))
    outfit = palettes[(index + lap) % len(palettes)]
    return {**palettes[index], **{slot: outfit[slot] for slot in _WORN if slot in outfit}}
