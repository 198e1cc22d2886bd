"""A clause without its subject: its verb, and what the other words say about it."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import dataclass, field, replace

from .. import vocabulary as english
from . import verbs
from .mentions import Mention

_WITH_HANDS = {"shake": "shake_hands", "hold": "hold_hands", "take": "hold_hands"}


@dataclass
class Phrase:
    kind: str = ""  # "move" or a kind of stage verb; empty with no verb
    verb: str = ""  # in its plain form
    move: str = ""  # a library move's slug, or a file
    named: bool = False  # the move was asked for by name, as in "does walk_back"
    is_state: bool = False  # "is sitting", and not "sits"
    look_word: str = ""  # a key of LOOK_WORDS
    degree: str = ""  # a key of STRENGTHS
    mentions: list[Mention] = field(default_factory=list)
    side: str | None = None
    seconds: float | None = None
    times: int = 1
    speed: float = 1.0
    mirror: bool = False
    negated: bool = False
    is_passive: bool = False  # "is pushed"
    has_manner: bool = False  # words that say how, and change nothing
    settings: dict[str, str | float] = field(default_factory=dict)
    fillers: set[str] = field(default_factory=set)  # with the meaning of each preposition
    unknown: list[str] = field(default_factory=list)

    @property
    def look(self) -> str | None:
        return english.LOOK_WORDS.get(self.look_word)

    @property
    def strength(self) -> float:
        return english.STRENGTHS.get(self.degree, english.MILD_LOOKS.get(self.look_word, 1.0))

    def copy(self) -> Phrase:
        return replace(self, mentions=list(self.mentions))

    def find(self, kinds: Container[str], prepositions: Container[str]) -> Mention | None:
        fitting = (it for it in self.mentions if it.kind in kinds)
        return next((it for it in fitting if it.preposition in prepositions), None)

    def take(self, kinds: Container[str], prepositions: Container[str]) -> Mention | None:
        """Whatever no action takes is what was not understood."""
        if found := self.find(kinds, prepositions):
            self.mentions.remove(found)
        return found


def fit_verb_to_object(phrase: Phrase, first_word: str) -> None:
    """Some verbs mean another with an object: "holds" a cup, Bo, or Bo's hand."""
    thing = phrase.find(("thing", "it"), ("", "in") if phrase.verb == "bite" else ("",))
    someone = phrase.find(("character", "pronoun"), ("",))
    verb = phrase.verb or ("get" if "get" in english.plain_forms(first_word) else "")
    if (meant := verbs.WITH_AN_OBJECT.get(verb)) and not phrase.named:
        kind = verbs.STAGE_VERBS.get(meant, "move")
        if thing or (someone and kind == "move"):
            phrase.kind, phrase.verb = kind, meant
            phrase.move = verbs.move_verbs().get(meant, "")
    hand = phrase.find(("part",), ("", "beside"))
    if hand and hand.noun in ("hand", "paw") and verb in _WITH_HANDS:
        phrase.kind = _WITH_HANDS[verb]
    elif verb == "hold" and someone and not thing:
        phrase.kind = "hug"
    elif verb == "hold" and not phrase.mentions and (phrase.seconds or first_word == "hold"):
        phrase.kind = "wait"
    elif verb == "stop" and phrase.look_word:  # "stops smiling"
        phrase.kind, phrase.look_word = "", "normal"
    phrase.negated |= phrase.kind == "move" and not phrase.move
