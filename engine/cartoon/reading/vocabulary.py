"""The English that scripts are written in, from `packs/words/script`. Verbs are in plain form."""

from __future__ import annotations

import json
import re
from collections.abc import Container, Sequence
from functools import lru_cache
from typing import Any

from ...packs_folder import PACKS
from ..model import Side

_PACKS = (json.loads(it.read_bytes()) for it in (PACKS / "words" / "script").glob("[!.]*.json"))
_TABLES: dict[str, Any] = {name: table for pack in _PACKS for name, table in pack.items()}
_LONGEST_PHRASE = 5


def listed(name: str) -> frozenset[str]:
    return frozenset(_TABLES[name].split(", "))


def meanings(name: str) -> dict[str, Any]:
    """A table that lists phrases under each meaning, by phrase."""
    return {each: key for key, text in _TABLES[name].items() for each in text.split(", ")}


def amounts(name: str) -> dict[str, float]:
    return {phrase: float(amount) for phrase, amount in meanings(name).items()}


def groups(name: str) -> dict[str, frozenset[str]]:
    """The phrases under each key. A key may be several, with commas."""
    rows = _TABLES[name].items()
    return {key: frozenset(text.split(", ")) for keys, text in rows for key in keys.split(", ")}


LOOK_WORDS: dict[str, str] = meanings("looks")
MILD_LOOKS = amounts("mild looks")
STRENGTHS = amounts("strengths")
SHARES = amounts("shares")
SIDES: dict[str, Side] = {"left": "left", "right": "right"}
FILLERS = listed("fillers")  # they add nothing to a direction whose verb is understood
PREPOSITIONS: dict[str, str] = meanings("prepositions")
ARTICLES: dict[str, str] = meanings("articles")
EVERYONE_WORDS = listed("everyone")
THE_OTHERS = listed("the others")
PLURALS = listed("plurals")  # of bodies
NOT_PEOPLE = listed("not people")  # "Rain falls" is not about someone new called Rain
FIRST_NAMES: dict[str, str] = meanings("first names")  # "female" or "male"
_OWNERS = frozenset(("his", "her", "their", "its"))
_IRREGULAR: dict[str, str] = meanings("irregular")


@lru_cache(maxsize=4096)
def plain_forms(word: str) -> tuple[str, ...]:
    """What the word may be a form of, itself first: "hopping" gives "hop", among others."""
    forms = [word, _IRREGULAR.get(word, word)]
    for ending in ("s", "es", "ing", "ed"):
        stem = word.removesuffix(ending)
        if stem != word and len(stem) > 1:
            forms += [stem + "e", stem] if ending != "s" else [stem]
            if stem[-1] == stem[-2]:
                forms.append(stem[:-1])
            if stem[-1] == "i":
                forms.append(stem[:-1] + "y")
    return tuple(dict.fromkeys(forms))


def match(words: Sequence[str], table: Container[str], inflected: bool = True) -> tuple[str, int]:
    """The longest phrase of the table that the words start with, and how many words it takes.

    "Shakes her head" is the phrase "shake head".
    """
    lower = [word.lower().replace("’", "'") for word in words[:_LONGEST_PHRASE]]
    for count in range(len(lower), 0, -1):
        if count > 1 and lower[count - 1] in _OWNERS:
            continue
        rest = [word for word in lower[1:count] if word not in _OWNERS]
        for form in plain_forms(lower[0]) if inflected else lower[:1]:
            phrase = " ".join([form, *rest])
            for spelling in (phrase, phrase.replace("-", " ").replace("_", " ")):
                if spelling in table:
                    return spelling, count
    return "", 0


def plain_words(text: str) -> str:
    """As the tables hold it: "On-screen text" is `on screen text`."""
    return " ".join(re.findall(r"[^\W_]+(?:'[^\W_]+)*", text.casefold().replace("’", "'")))
