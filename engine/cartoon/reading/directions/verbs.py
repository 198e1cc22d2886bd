"""Every verb: those of the stage, those that the library's moves answer to, and what each takes."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from ....language.library import headings
from .. import vocabulary as english
from ..builder import key_of

STAGE_VERBS: dict[str, str] = english.meanings("stage verbs")
IDIOMS: dict[str, str] = english.meanings("idioms")  # and the plain words for each
OTHER_SENSES = english.listed("other senses")  # of our verbs, which nothing acts
WITH_AN_OBJECT: dict[str, str] = english.meanings("with an object")  # "hits Bo" punches him
ACTS = english.listed("acts")  # nouns that are verbs, as in "gives a nod"
BODY_PARTS = english.groups("body parts")  # and the verbs that take each
OBJECTS = english.groups("objects")  # the verbs that take each kind


@cache
def move_names() -> dict[str, str]:
    names = ((name, move.slug) for move in headings() for name in (move.slug, move.name))
    return {key_of(name).replace("_", " "): slug for name, slug in names}


@cache
def move_verbs() -> dict[str, str]:
    """The slug that each verb of the library plays."""
    moves = (move for move in headings() if move.verbs)
    return {key_of(verb): move.slug for move in moves for verb in move.verbs.split(",")}


@cache
def all_verbs() -> frozenset[str]:
    return frozenset((*move_names(), *move_verbs(), *STAGE_VERBS, *IDIOMS, *WITH_AN_OBJECT))


def is_verb(words: Sequence[str]) -> int:
    """How many of the first words make a verb."""
    return english.match(words, all_verbs())[1]


def is_listed(verb: str) -> bool:
    return verb in move_verbs() or verb in STAGE_VERBS


def is_a_verb_and_a_way(name: str) -> bool:
    """As in "turns left" and "walks back", which are directions before they are moves."""
    verb, _, way = name.partition(" ")
    return (way in english.SIDES or way == "back") and is_listed(verb) and not is_listed(name)
