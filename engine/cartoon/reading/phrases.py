"""Takes one clause of a direction apart: its verb, and what the other words say about it."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache

from ...language.library import library
from ..model import CAMERA, EVERYONE
from . import vocabulary as english
from .builder import MOVE_SUFFIXES, CartoonBuilder, key_of

_WORD = re.compile(
    r"\w+=-?[\w.]+|(?<![\w-])[-−]\d[\w.]*|[\w/\\:]+(?:[-'’.][\w/\\]+)*|[^\w\s\"'“”‘’*_]"
)
_NUMBER = re.compile(r"(\d{1,9}(?:\.\d+)?)(s|secs?|x)?")
_SECONDS = {"s": 1, "sec": 1, "secs": 1, "second": 1, "seconds": 1, "minute": 60, "minutes": 60}
_LONGEST_PHRASE = 4


@dataclass
class Phrase:
    kind: str = ""  # "move" or a key of STAGE_VERBS; empty with no verb
    verb: str = ""  # in its plain form
    move: str = ""  # a library move's slug, or a file
    by_name: bool = False  # the move was called by a name that is none of its verbs
    look_word: str = ""  # a key of LOOK_WORDS
    degree: str = ""  # a key of STRENGTHS
    names: list[str] = field(default_factory=list)
    side: str | None = None
    seat: float | None = None
    seconds: float | None = None
    times: int = 1
    speed: float = 1.0
    mirror: bool = False
    backward: bool = False
    settings: dict[str, str | float] = field(default_factory=dict)
    fillers: set[str] = field(default_factory=set)
    unknown: list[str] = field(default_factory=list)

    @property
    def look(self) -> str | None:
        return english.LOOK_WORDS.get(self.look_word)

    @property
    def strength(self) -> float:
        return english.STRENGTHS.get(self.degree, english.MILD_LOOKS.get(self.look_word, 1.0))


def split_words(text: str, builder: CartoonBuilder) -> list[str]:
    """Words and marks. A name of several words, such as "Dr. Fox", comes out as one."""
    text = re.sub(r"(?i)\b(up|back) and (down|forth)\b", r"\1-and-\2", text)
    text = re.sub(r"(?<=\d),(?=\d{1,2}\b)", ".", re.sub(r"\s*=\s*", "=", text))
    long_names = sorted((n for n in builder.names if not _WORD.fullmatch(n)), key=len, reverse=True)
    spelled = (re.escape(n).replace(r"\ ", r"\s+").replace("'", "['’]") for n in long_names)
    pattern = "".join(rf"(?<!\w){each}(?!\w)|" for each in spelled) + _WORD.pattern
    return [word.rstrip(":") or word for word in re.findall(pattern, text, re.IGNORECASE)]


@cache
def _names() -> dict[str, str]:
    names = ((name, move.slug) for move in library() for name in (move.slug, move.name))
    return {key_of(name).replace("_", " "): slug for name, slug in names}


@cache
def _listed_verbs() -> dict[str, str]:
    """The slug that each verb plays, which is empty for a stage verb."""
    moves = (move for move in library() if move.verbs)
    verbs = {key_of(verb): move.slug for move in moves for verb in move.verbs.split(",")}
    return verbs | dict.fromkeys(english.STAGE_VERBS, "")


@cache
def _verbs() -> dict[str, str]:
    return _names() | _listed_verbs()


def _is_a_verb_and_a_way(name: str) -> bool:
    """As in "turns left" and "walks back", which are directions before they are moves."""
    verb, _, way = name.partition(" ")
    is_way = way in english.SIDES or way == "back"
    return is_way and verb in _listed_verbs() and name not in _listed_verbs()


def _match(words: list[str], table: Mapping[str, object]) -> tuple[str, int]:
    """The longest phrase of the table that the words start with, and how many words it takes."""
    for count in range(min(len(words), _LONGEST_PHRASE), 0, -1):
        for form in english.plain_forms(words[0].lower()):
            phrase = " ".join([form, *words[1:count]]).lower()
            for spelling in (phrase, re.sub("[-_]", " ", phrase)):
                if spelling in table:
                    return spelling, count
    return "", 0


def read_phrase(words: list[str], builder: CartoonBuilder) -> Phrase:
    """Reads what follows a clause's subject."""
    phrase = Phrase()
    words = [word for word in words if word.lower() not in english.OWNERS]
    while words:
        verb_may_come = not phrase.unknown or all(w.endswith("ly") for w in phrase.unknown)
        taken = (
            (verb_may_come and phrase.kind in ("", "does") and _take_verb(words, phrase, builder))
            or _take_amount(words, phrase)
            or _take_degree(words, phrase)
            or _take_word(words, phrase, builder)
        )
        words = words[taken:]
    if phrase.kind == "does":
        phrase.kind = ""
    return phrase


def _take_verb(words: list[str], phrase: Phrase, builder: CartoonBuilder) -> int:
    first = words[0].lower()
    if first.endswith(MOVE_SUFFIXES) or first.startswith("c4c:"):
        phrase.kind, phrase.move = "move", words[0]
        return 1
    found, count = _match(words, _verbs())
    if count > 1 and phrase.kind != "does" and _is_a_verb_and_a_way(found):
        found, count = _match(words[:1], _verbs())
    mood, mood_count = _match(words, english.LOOK_WORDS)
    if count <= 1 and len(words) > 1 and _is_lead_in(first):
        return 0
    if not found or mood_count > count or (phrase.fillers and builder.known(first)):
        return 0
    # "Does sit" plays the move of that name, where "sits" sits down.
    phrase.move = (phrase.kind == "does" and _names().get(found)) or _verbs()[found]
    unlisted = found not in _listed_verbs() and phrase.move in _listed_verbs().values()
    phrase.by_name = unlisted and phrase.kind != "does"
    if phrase.move and phrase.kind != "does" and phrase.seat is None:
        phrase.seat = english.SEATS["ground"]  # unless a seat is named after the verb
    phrase.kind, phrase.verb = english.STAGE_VERBS.get(found, "move"), found
    phrase.backward = found in ("back", "retreat")
    if mood_count == count:  # "startled" is a move and a face
        phrase.look_word = mood
    return count


def _is_lead_in(word: str) -> bool:
    return any(form in english.LEAD_INS for form in english.plain_forms(word))


def _take_amount(words: list[str], phrase: Phrase) -> int:
    """Reads "2.5 s", "a few seconds", "twice" and "3 times"."""
    first = words[0].lower()
    if first in ("once", "twice", "thrice"):
        phrase.times = ("once", "twice", "thrice").index(first) + 1
        return 1
    spelled, count = _match(words, english.NUMBERS)
    digits = _NUMBER.fullmatch(first)
    if not spelled and not digits:
        return 0
    value, count = (float(digits[1]), 1) if digits else (english.NUMBERS[spelled], count)
    joined = digits[2] if digits else None
    unit = joined or (words[count].lower() if count < len(words) else "")
    if unit in _SECONDS and value > 0:
        phrase.seconds = value * _SECONDS[unit]
    elif unit in ("times", "time", "x") and value >= 1:
        phrase.times = int(value)
    else:
        return 0
    return count + (0 if joined else 1)


def _take_degree(words: list[str], phrase: Phrase) -> int:
    """Reads "slightly" or "a bit", where it is about a look and not about a move."""
    degree, count = _match(words, english.STRENGTHS)
    if not degree or not (phrase.look or _match(words[count:], english.LOOK_WORDS)[0]):
        return 0
    phrase.degree = phrase.degree or degree
    return count


def _take_word(words: list[str], phrase: Phrase, builder: CartoonBuilder) -> int:
    word = words[0].lower()
    mood, count = _match(words, english.LOOK_WORDS)
    key = builder.known(word) or builder.known(re.sub("['’]s$", "", word))
    if key and not (words[0] == word and word in english.FILLERS):
        phrase.names.append(key)
    elif mood:
        phrase.look_word = mood
        return count
    elif word in ("camera", "audience", "us", "viewer", "viewers", "front"):
        phrase.names.append(CAMERA)
    elif word in ("everyone", "everybody"):
        phrase.names.append(EVERYONE)
    elif word in english.SHARES:
        phrase.side = word
    elif word in english.SEATS:
        phrase.seat = english.SEATS[word]
    elif word in english.SPEEDS:
        phrase.speed = english.SPEEDS[word]
    elif word == "mirrored":
        phrase.mirror = True
    elif "=" in word.strip("="):
        name, _, value = words[0].partition("=")
        phrase.settings[name] = value
    elif word in english.FILLERS or _is_lead_in(word) or not any(c.isalnum() for c in word):
        phrase.fillers.add(word)
    else:
        phrase.unknown.append(words[0])
    return 1
