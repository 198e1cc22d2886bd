"""A character's colour slots: checking a choice of colours, and choosing for the user."""

from __future__ import annotations

from collections.abc import Mapping

from ..problems import InputError, Problem
from ..suggest import did_you_mean, quote
from .characters import load_character
from .colours import parse_colour, to_hex

# Any of these words names whichever of them a character has, so one choice suits a mixed cast.
_SYNONYMS = (("skin", "fur", "feathers"), ("clothes", "shirt", "top", "collar", "scarf"))
_WORN = ("clothes", "trousers", "shoes")


def slot_named(word: str, slots: Mapping[str, str]) -> str | None:
    word = word.strip().lower()
    meanings = next((group for group in _SYNONYMS if word in group), ())
    return next((slot for slot in (word, *meanings) if slot in slots), None)


def with_colours(current: Mapping[str, str], changes: Mapping[str, str] | None) -> dict[str, str]:
    """Every slot's hex colour after the changes. It reports all that are wrong at once."""
    colours, problems = dict(current), list[Problem]()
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
    return colours


def palette_for(character: str, number: int) -> dict[str, str]:
    """Colours that go together, always the same for the same number.

    Number 0 is the default. Numbers differ until every palette has worn every outfit.
    """
    palettes = load_character(character).palettes
    lap, index = divmod(number, len(palettes))
    outfit = palettes[(index + lap) % len(palettes)]
    return {**palettes[index], **{slot: outfit[slot] for slot in _WORN if slot in outfit}}
