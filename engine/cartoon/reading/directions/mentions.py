"""Reads a noun with the words that go with it: "Bo", "her red ball" or "a slice of cake"."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import Literal

from ....cast.describing.colour_words import colour_from
from .. import vocabulary as english
from ..builder import CartoonBuilder
from ..settings import place_named
from ..things import prop_called
from .verbs import BODY_PARTS

Kind = Literal[
    "character", "pronoun", "everyone", "each other", "self", "thing", "it", "part", "viewer",
    "picture", "overhead", "ground", "doorway", "place", "seeming", "unknown",
]  # fmt: skip
SEATS = english.amounts("seats")
_PICTURES = english.listed("pictures")
_NOUNS: dict[str, Kind] = {
    **dict.fromkeys(english.listed("surroundings"), "place"),
    **dict.fromkeys(english.listed("overhead"), "overhead"),
    **dict.fromkeys(english.listed("doorways"), "doorway"),
    **dict.fromkeys(english.listed("viewers"), "viewer"),
    **dict.fromkeys(_PICTURES, "picture"),
    **dict.fromkeys(english.listed("ways of seeming"), "seeming"),
    **dict.fromkeys(BODY_PARTS, "part"),
    **{word: "ground" for word, seat in SEATS.items() if seat != 1},
}
_ALONE: dict[str, Kind] = {
    **dict.fromkeys(english.listed("selves"), "self"),
    **dict.fromkeys(english.meanings("object pronouns"), "pronoun"),
    **dict.fromkeys(("everyone", "everybody", "the others", "everyone else"), "everyone"),
    **dict.fromkeys(("each other", "one another", "each other's"), "each other"),
    "it": "it",
}
_PORTIONS = english.listed("portions")
_NOT_THINGS = english.listed("not things")
_ADJECTIVES = english.listed("adjectives")
_COUNTS = {word: n for word, n in english.amounts("numbers").items() if n > 1}
_ENDS_A_NOUN = english.FILLERS - {"big", "little", "very", "own", "other", "one", "really"}
_AFTER_A_NOUN = english.listed("harmless") | english.amounts("speeds").keys()
_NO_NOUNS = {"once", "twice", "thrice", "mirrored", "who", "which", "where"}
_NO_NOUNS |= english.meanings("subject pronouns").keys()
_MOST_WORDS = 6


@dataclass(frozen=True)
class Mention:
    kind: Kind
    noun: str  # for a character, its key
    written: str = ""
    preposition: str = ""  # its meaning in the words' pack; empty for a verb's own object
    article: str = ""  # "a", "another", "the" or "own"
    owner: str = ""  # a character's key, or "his", "her" or "their"
    adjectives: tuple[str, ...] = ()
    count: int = 1

    @property
    def colour(self) -> str:
        words = " ".join(self.adjectives).replace("-", " ").split()
        runs = (words[at : at + n] for n in (3, 2, 1) for at in range(len(words) - n + 1))
        return next(filter(None, (colour_from(run, "anything") for run in runs)), "")

    @property
    def may_be_a_thing(self) -> bool:
        """Whether a hand could hold it, for all that the words say."""
        if self.kind in ("thing", "it"):
            return True
        if self.kind in ("viewer", "picture"):
            return bool(prop_called(self.noun)) or (self.kind == "picture" and bool(self.article))
        is_listed = not _NOT_THINGS.isdisjoint((self.noun, *self.noun.split()[-1:]))
        is_abstract = is_listed or re.search("(tion|sion|ness|ity|ence|ance)s?$", self.noun)
        is_a_noun = self.article or self.noun.endswith("s")
        return (
            self.kind == "unknown"
            and bool(is_a_noun)
            and not is_abstract
            and self.noun not in _ADJECTIVES
        )


def is_adverb(word: str) -> bool:
    return len(word) > 4 and word.endswith("ly") and not prop_called(word)


def is_adjective(word: str) -> bool:
    is_a_participle = len(word) > 5 and word.endswith("ed")
    return word in _ADJECTIVES or is_a_participle or colour_from([word], "anything") is not None


def read_mention(words: list[str], builder: CartoonBuilder) -> tuple[Mention | None, int]:
    """What the words start with, and how many it takes. An article alone takes one."""
    mention, count = _mention(words, builder)
    return mention and replace(mention, written=" ".join(words[:count])), count


def _mention(words: list[str], builder: CartoonBuilder) -> tuple[Mention | None, int]:
    first = words[0].lower()
    is_common = words[0] == first and (first in english.FILLERS or first in english.ARTICLES)
    if (key := builder.known(first)) and not is_common:
        return Mention("character", key), 1
    named = builder.known(re.sub("['’]s$", "", first)) if re.search("['’]s$", first) else None
    if first == "the" and words[1:] and (key := builder.known(words[1])):
        return Mention("character", key), 2
    article = "own" if named else english.ARTICLES.get(first, "")
    number = int(_COUNTS.get(first) or (first if re.fullmatch("[2-9]", first) else 1))
    start = 1 if article or number > 1 else 0
    run = _run_of(words[start:], builder, bool(start))
    alone, count = english.match(words, _ALONE, inflected=False)
    if alone and not (alone == "her" and run and _is_owned(run, builder)):
        return Mention(_ALONE[alone], alone), count
    if not run:
        return (Mention("character", named) if named else None), 1
    mention = _noun(run, builder, "a" if number > 1 else article)
    mention = replace(mention, owner=named or first * (article == "own"), count=number)
    if number > 1 and mention.kind == "thing":
        singulars = (it for it in english.plain_forms(mention.noun)[1:] if _is_a_thing(it, builder))
        mention = replace(mention, noun=next(singulars, mention.noun))
    used = start + len(run)
    if words[used : used + 1] == ["of"] and words[used + 1 :]:
        return _with_of(mention, words[used + 1 :], builder, used)
    return mention, used


def _with_of(
    first: Mention, words: list[str], builder: CartoonBuilder, used: int
) -> tuple[Mention, int]:
    """As in "a cup of tea", which is a cup, and "a piece of cake", which is cake."""
    second, count = _mention(words, builder)
    if second is None or second.kind == "character":
        return first, used
    if _is_a_thing(whole := f"{first.noun} of {second.noun}", builder):
        return replace(first, kind="thing", noun=_shortest(whole, builder)), used + 1 + count
    if not first.article and first.noun not in _PORTIONS:  # "signs of life"
        return replace(first, kind="unknown", noun=whole), used + 1 + count
    if _PORTIONS.isdisjoint(english.plain_forms(first.noun)) or second.kind == "place":
        return first, used + 1 + count
    return replace(second, article=second.article or first.article), used + 1 + count


def _run_of(words: list[str], builder: CartoonBuilder, after_article: bool) -> list[str]:
    """The adjectives and the noun."""
    run: list[str] = []
    lower = [word.lower().replace("’", "'") for word in words[:_MOST_WORDS]]
    if lower[1:] and lower[0] in english.SIDES and lower[1] in BODY_PARTS:
        return lower[:2]
    for word in lower:
        opens = after_article and not run
        is_own = opens and (word in BODY_PARTS or _is_a_thing(word, builder))
        is_small = word in _ENDS_A_NOUN or word in english.PREPOSITIONS or word in english.SHARES
        is_next = word in english.ARTICLES or word in _ALONE or word.partition("'")[0] in _NO_NOUNS
        if (is_small and not is_own) or is_next or not re.fullmatch(r"[^\W\d][\w'’-]*", word):
            break
        if builder.known(word) and not after_article:
            break
        says_how = word in _AFTER_A_NOUN or word in english.LOOK_WORDS
        if run and (is_adverb(word) or (says_how and _noun(run, builder, "the").kind != "unknown")):
            break
        run.append(word)
    return run


def _is_owned(run: list[str], builder: CartoonBuilder) -> bool:
    """Whether "her" before these words says whose they are, and is not the one in "hugs her"."""
    word = run[0]
    says_how = word in _AFTER_A_NOUN or word in english.LOOK_WORDS or is_adverb(word)
    return not says_how or _noun(run, builder, "own").kind != "unknown"


def _shortest(name: str, builder: CartoonBuilder) -> str:
    """The one word that names the same prop: "cup" for "cup of tea", "cake" for "birthday cake"."""
    prop = None if name in builder.things or " " not in name else prop_called(name)
    words = name.split()
    ends = (words[0], words[-1]) if "of" in words and words[0] not in _PORTIONS else words[-1:]
    return next((word for word in ends if prop and prop_called(word) is prop), name)


def _is_a_thing(name: str, builder: CartoonBuilder) -> bool:
    return name in builder.things or prop_called(name) is not None


def _noun(run: list[str], builder: CartoonBuilder, article: str) -> Mention:
    for start in range(len(run)):
        noun, adjectives = " ".join(run[start:]), tuple(run[:start])
        kind = _NOUNS.get(noun) or ("picture" if noun[:-1] in _PICTURES else None)
        if article == "the" or (article == "own" and kind is None):
            key = builder.known(noun) or builder.known(f"the {noun}")
            key = key or (None if noun in builder.things else builder.called(noun))
            if key:
                return Mention("character", key)
        if noun in builder.things or (kind in (None, "overhead", "doorway") and prop_called(noun)):
            is_far = kind == "overhead" and article == "the" and noun not in builder.things
            kind = kind if is_far else "thing"
        elif kind is None and article and place_named(noun):
            kind = "place"
        if kind:
            return Mention(kind, _shortest(noun, builder), article=article, adjectives=adjectives)
    told = (at + 1 for at, word in enumerate(run[:-1]) if is_adjective(word))
    start = max((*told, len(run) - 2, 0))
    return Mention("unknown", " ".join(run[start:]), article=article, adjectives=tuple(run[:start]))
