"""What a character's name says about it: "Mum" and "Mr Jones" do, and a given name never does."""

from __future__ import annotations

import re

from .terms import terms_of
from .vocabulary import inverted, meanings, phrase_of, phrases
from .wishes import wishes_in

_NUMBERED = re.compile(r"[\s#]+(?:\d+|[a-z])$|(?<=[a-z]{2})\d+$")
_INTRODUCED = re.compile(r"^(?:.*(?:\bthe|['’]s)\s+)")  # "Rex the Dog", "Mia's Mum"


def suggested_by(name: str) -> str:
    """A description, which is empty for most names."""
    name = name.lower().strip()
    called = _NUMBERED.sub("", _INTRODUCED.sub("", name))
    terms = terms_of(called)
    if terms and terms[-1].is_someone:
        *before, last = terms
        is_given = last.phrase in phrases("also given names") and not _INTRODUCED.match(name)
        if not is_given and all(each.means.size or each.means.age for each in before):
            return called
    title, _, rest = phrase_of(name).partition(" ")
    return inverted("titles").get(title, "") if rest else ""


def is_a_name(text: str) -> bool:
    """By its capitals, which a misspelt word and the words of a direction lack."""
    words = [word for word in text.split() if word != "the"]
    return 0 < len(words) <= 3 and not any(word[0].islower() for word in words)


def is_all_description(text: str) -> bool:
    """Not "happy", "pets the dog" or "to the dog", which may stand in the same brackets."""
    terms, wishes = terms_of(text), wishes_in(text)
    if wishes.is_empty or wishes.doubts:
        return False
    return not terms[0].means.role or terms[0].phrase in ("a", "an")


def is_mostly_description(text: str) -> bool:
    """As "a small, cheeky dog" is, and "I want a dog" is not."""
    terms = [term for term in terms_of(text) if not term.means.role]
    is_known = [not term.is_unknown for term in terms]
    return not wishes_in(text).is_empty and 2 * sum(is_known) > len(terms)


def describing_words(prose: str) -> str:
    """The parts of an introduction that say how someone looks, without their unknown words."""
    kept = []
    for part in prose.split(","):
        terms = terms_of(part)
        if terms and (terms[0].is_unknown or len(terms) == 1 or not terms[-1].is_unknown):
            terms = [term for term in terms if not term.is_unknown]
        else:  # "long face" says nothing of hair
            terms = terms[: next((at for at, it in enumerate(terms) if it.is_unknown), None)]
            while terms and not (
                terms[-1].is_someone or terms[-1].is_thing or terms[-1].means.setting
            ):
                terms.pop()
        words = " ".join(part[term.start : term.end] for term in terms)
        if not (wishes := wishes_in(words)).is_empty and not wishes.doubts:
            kept.append(words)
    return ", ".join(kept)


def body_called(word: str) -> str | None:
    """The body that is meant by "the puppy" or "the teacher"."""
    terms = terms_of(word)
    if len(terms) != 1 or not terms[0].is_someone:
        return None
    inner = terms_of(meanings()[terms[0].phrase].look or word)
    return next((each.means.body for each in inner if each.means.body), "person")
