"""A direction as words, and those in clauses."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import lru_cache

from .. import vocabulary as english
from ..builder import CartoonBuilder
from ..things import prop_called
from .mentions import is_adjective
from .recordings import around_recordings
from .verbs import ACTS, is_verb

_WORD = re.compile(
    r"\w+=-?[\w.]+|(?<![\w-])[-−]\d[\w.]*|[\w/\\:]+(?:[-'’.][\w/\\]+)*|[^\w\s\"'“”‘’*_]"
)
_JOINERS: dict[str, str] = english.meanings("joiners")
_JOINERS |= dict.fromkeys(",،，、", "comma") | dict.fromkeys(";.!?…—–-", "then")
_LEAD_INS, _LEAD_VERBS = english.listed("lead ins"), english.listed("lead in verbs")
_NEGATIONS = english.listed("negations")
_BEFORE_ACTS = english.listed("before acts")  # "stops dancing" is one act
_BEFORE_NOUNS = ("of", "with", "at", "under", "after", "for")
_HARMLESS = english.listed("harmless")


@dataclass
class Clause:
    # "and", "comma", "while", "then", or "to" as in "turns to leave"
    joiners: set[str] = field(default_factory=set)
    words: list[str] = field(default_factory=list)


def plain_numbers(text: str) -> str:
    """With "1,500" as 1500, and "1,5" as 1.5."""
    thousands = r"(?<![\d.,])[1-9]\d{0,2}(?:,\d{3})+(?![\d])"
    text = re.sub(thousands, lambda found: found[0].replace(",", ""), text)
    return re.sub(r"(?<=\d)[,٫](?=\d{1,3}(?!\d))", ".", text)


def split_words(text: str, builder: CartoonBuilder) -> list[str]:
    """Words and marks. A name of several words, such as "Dr. Fox", comes out as one."""
    words: list[str] = []
    for plain, recording in around_recordings(text, builder):
        words += filter(None, (*_plain_words(plain, builder), recording))
    return words


def _plain_words(text: str, builder: CartoonBuilder) -> list[str]:
    text = re.sub(r"(?i)\b(up|back) and (down|forth)\b", r"\1-and-\2", text)
    text = re.sub(r"(?i)\b(\d+) and a half\b", r"\1.5", plain_numbers(text))
    words = _pattern(builder.names).findall(re.sub(r" ?= ?", "=", " ".join(text.split())))
    return [word.rstrip(":") or word for word in words]


@lru_cache(maxsize=4)
def _pattern(names: tuple[str, ...]) -> re.Pattern[str]:
    long_names = sorted((n for n in names if not _WORD.fullmatch(n)), key=len, reverse=True)
    spelled = "|".join(re.escape(name).replace("'", "['’]") for name in long_names)
    first = rf"(?<!\w)(?:{spelled})(?:['’]s)?(?!\w)|" if long_names else ""
    return re.compile(first + _WORD.pattern, re.IGNORECASE)


def is_lead_in(word: str) -> bool:
    """Whether it may stand between a name and its verb or mood, as "starts" does."""
    return word.lower() in _LEAD_INS or not _LEAD_VERBS.isdisjoint(
        english.plain_forms(word.lower())
    )


def is_negation(words: list[str]) -> bool:
    return bool(english.match(words, _NEGATIONS)[0] or re.search("n['’]t$", words[0]))


def clauses_of(words: list[str], builder: CartoonBuilder) -> list[Clause]:
    clauses = [Clause()]
    for index, word in enumerate(words):
        before, ahead = clauses[-1].words, words[index : index + 6]
        joiner = _JOINERS.get(word.lower())
        if word.lower() == "but" and before and before[-1].lower() in english.EVERYONE_WORDS:
            joiner = None
        if joiner == "while" and english.match(ahead, _HARMLESS)[1] > 1:  # "as well"
            joiner = None
        if joiner in ("comma", "and") and _is_among_adjectives(before, ahead[1:]):
            continue
        is_one_verb = len(before) > 1 and is_verb([*before[-2:], word]) == 3  # "burst out laughing"
        if joiner is None and not is_one_verb and _has_verb(before, builder):
            joiner = _hidden_joiner(before[-1].lower(), ahead, builder)
        if joiner and before:
            clauses.append(Clause())
        if joiner:
            clauses[-1].joiners.add(joiner)
        if joiner in (None, "ing"):
            clauses[-1].words.append(word)
    return [clause for clause in clauses if clause.words]


def _is_among_adjectives(before: list[str], after: list[str]) -> bool:
    """As in "a big, red ball" and "a black and white cup"."""
    if len(before) < 2 or not after[1:] or before[-2].lower() not in english.ARTICLES:
        return False
    return (
        is_adjective(before[-1].lower())
        and not prop_called(before[-1])
        and is_adjective(after[0].lower())
    )


def _has_verb(words: list[str], builder: CartoonBuilder) -> bool:
    """Whether a second verb would start a second clause."""
    start = words[:8]
    if any(is_negation(start[at:]) for at in range(len(start))):
        return False
    verbs = (
        at for at, word in enumerate(start) if not builder.known(word) and not is_lead_in(word)
    )
    return any(is_verb(start[at:]) for at in verbs)


def _hidden_joiner(last: str, ahead: list[str], builder: CartoonBuilder) -> str | None:
    """Between the two acts in "runs in holding a cup", "turns to leave" and "sits with a sigh"."""
    word, rest = ahead[0].lower(), ahead[1:]
    if word.endswith("ing") and is_verb(ahead) and not builder.known(word):
        is_a_noun = last in english.ARTICLES or english.PREPOSITIONS.get(last) in _BEFORE_NOUNS
        goes_on = is_lead_in(last) or not _BEFORE_ACTS.isdisjoint(english.plain_forms(last))
        return None if is_a_noun or goes_on or not _is_an_act(ahead) else "ing"
    if [it.lower() for it in ahead[:3]] == ["hand", "in", "hand"]:
        return "ing"
    if word == "to" and rest and rest[0].islower() and not builder.known(rest[0]):
        is_phrase = is_verb([last, *ahead]) > 2 or is_lead_in(last) or rest[0] in english.FILLERS
        return "to" if is_verb(rest) and not is_phrase and _is_an_act(rest) else None
    if word in ("before", "after") and rest and rest[0].endswith("ing") and is_verb(rest):
        return "then" if word == "before" else None
    if word == "with" and rest[:1] == ["a"]:
        acts = (english.match(rest[at:], ACTS, inflected=False)[0] for at in (1, 2) if rest[at:])
        return "with" if any(act not in ("", "look") for act in acts) else None
    return None


def _is_an_act(words: list[str]) -> bool:
    """Not the "walking" in "holds walking stick"."""
    return len(words) == 1 or not prop_called(" ".join(words[:2]).lower())
