"""What a character's name says about it: "Mum" and "Mr Jones" do, and a given name never does."""

from __future__ import annotations

import re

from .terms import terms_of
from .vocabulary import inverted, meanings, phrase_of, phrases

_NUMBERED = re.compile(r"[\s#]+(?:\d+|[a-z])$|(?<=[a-z]{2})\d+$")
_INTRODUCED = re.compile(r"^(?:.*(?:\bthe|['’]s)\s+)")  # "Rex the Dog", "Mia's Mum"


def suggested_by(name: str) -> str:
    """A description, which is empty for most names."""
    name = name.lower().strip()
    called = _NUMBERED.sub("", _INTRODUCED.sub("", name))
    terms = terms_of(called)
    if terms and terms[-1].is_someone:
        *before, last = terms
        is_a_name = last.phrase in phrases("also given names") and not _INTRODUCED.match(name)
        if not is_a_name and all(each.means.size or each.means.age for each in before):
            return called
    title, _, rest = phrase_of(name).partition(" ")
    return inverted("titles").get(title, "") if rest else ""


def body_called(word: str) -> str | None:
    """The body that is meant by "the puppy" or "the teacher"."""
    terms = terms_of(word)
    if len(terms) != 1 or not terms[0].is_someone:
        return None
    inner = terms_of(meanings()[terms[0].phrase].look or word)
    return next((each.means.body for each in inner if each.means.body), "person")
