"""Takes one clause of a direction apart: its verb, and what the other words say about it."""

from __future__ import annotations

import re
from collections.abc import Container
from dataclasses import dataclass, field, replace

from . import verbs
from . import vocabulary as english
from .builder import MOVE_SUFFIXES, CartoonBuilder
from .mentions import Mention, is_adverb, read_mention
from .words import is_lead_in, is_negation

_NUMBER = re.compile(r"(\d{1,9}(?:\.\d+)?|\.\d+)(s|secs?|x)?")
_NUMBERS, _UNITS, _SPEEDS = map(english.amounts, ("numbers", "units", "speeds"))
_HARMLESS, _VOICES, _BEING = map(english.listed, ("harmless", "voices", "being"))
_LIGHT_VERBS, _SLEEPING = english.listed("light verbs"), english.listed("sleeping")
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

    def find(self, kinds: Container[str], prepositions: Container[str]) -> Mention | None:
        fitting = (it for it in self.mentions if it.kind in kinds)
        return next((it for it in fitting if it.preposition in prepositions), None)

    def take(self, kinds: Container[str], prepositions: Container[str]) -> Mention | None:
        """Whatever no action takes is what was not understood."""
        if found := self.find(kinds, prepositions):
            self.mentions.remove(found)
        return found


def read_phrase(
    words: list[str], builder: CartoonBuilder, spoken: bool = False, strict: bool = False
) -> Phrase:
    """Reads what follows a clause's subject.

    `spoken` words go with a line. If `strict`, they may be part of it, so adverbs must be known.
    """
    return _PhraseReader(list(words), builder, spoken, strict).read()


def read_amount(words: list[str]) -> tuple[float | None, int | None, int]:
    """The seconds or times in "2.5 s", "a few seconds" or "twice", and how many words they take."""
    first = words[0].lower()
    if first in ("once", "twice", "thrice"):
        return None, ("once", "twice", "thrice").index(first) + 1, 1
    spelled, count = english.match(words, _NUMBERS, inflected=False)
    digits = _NUMBER.fullmatch(first)
    if not spelled and not digits:
        return None, None, 0
    value, count = (float(digits[1]), 1) if digits else (_NUMBERS[spelled], count)
    joined = digits[2] if digits else None
    unit = joined or (words[count].lower() if count < len(words) else "")
    count += 0 if joined else 1
    if unit in _UNITS and value > 0:
        return value * _UNITS[unit], None, count
    return (
        (None, int(value), count)
        if unit in ("times", "time", "x") and value >= 1
        else (None, None, 0)
    )


class _PhraseReader:
    def __init__(self, words: list[str], builder: CartoonBuilder, spoken: bool, strict: bool):
        self.words, self.builder, self.spoken, self.strict = words, builder, spoken, strict
        self.phrase = Phrase()
        self._preposition = ""
        self._reworded = False

    def read(self) -> Phrase:
        phrase = self.phrase
        steps = (self._verb, self._amount, self._degree, self._how, self._small_word, self._noun)
        while self.words:
            taken = next(filter(None, (step() for step in steps)))
            del self.words[:taken]
        if phrase.kind == "does":
            phrase.kind = ""
        self._fit_verb_to_object()
        return phrase

    def _verb(self) -> int:
        phrase, words = self.phrase, self.words
        if phrase.kind not in ("", "does") or phrase.unknown or phrase.mentions or phrase.negated:
            return 0
        first = words[0].lower()
        if first.endswith(MOVE_SUFFIXES) or first.startswith("c4c:"):
            phrase.kind, phrase.move, phrase.named = "move", words[0], True
            return 1
        if self._preposition not in ("", "to") or (phrase.fillers and self.builder.known(first)):
            return 0
        found, count = english.match(words, verbs.all_verbs())
        if count > 1 and phrase.kind != "does" and verbs.is_a_verb_and_a_way(found):
            found, count = english.match(words[:1], verbs.all_verbs())
        if (
            not found
            and phrase.kind == "does"
            and first in english.ARTICLES
            and verbs.is_verb(words[1:])
        ):
            return 1
        other_sense = english.match(words, verbs.OTHER_SENSES)[1]
        if other_sense > count and not self._goes_on_to_a_thing(other_sense):
            phrase.negated = True
            return other_sense
        if (count <= 1 and len(words) > 1 and is_lead_in(first)) or self._is_no_verb(count):
            return 0
        is_a_name = phrase.kind == "does" and found in verbs.move_names()
        if not self._reworded and not is_a_name and self._reword(found, count):
            return self._verb()
        return self._take_verb(found, count) if found else 0

    def _goes_on_to_a_thing(self, count: int) -> bool:
        """As "sets out a cup" does, and "sets out" and "puts on a hat" do not."""
        rest, particle = self.words[count:], self.words[count - 1].lower()
        mention = read_mention(rest, self.builder)[0] if rest and particle == "out" else None
        return mention is not None and mention.kind == "thing" and self.words[0][:3] == "set"

    def _is_no_verb(self, count: int) -> bool:
        """Whether a mood or a manner takes more of the words, as in "drops his voice"."""
        words, alone = self.words, len(self.words) == count
        manner = english.match(words, _HARMLESS)[1]
        voice = english.match(words, _VOICES)[1] if self.spoken and alone else 0
        if voice and english.match(words, verbs.move_verbs())[0] not in ("", "lie"):
            voice = 0
        is_plain = english.match(words, _HARMLESS, inflected=False)[1] and self.spoken and alone
        longer = max(english.match(words, english.LOOK_WORDS)[1], manner)
        return longer > count or bool(voice or is_plain) or read_amount(words)[2] > max(count, 1)

    def _reword(self, found: str, count: int) -> bool:
        """Puts plain words in place of an idiom, or of "gives Bo a big hug"."""
        words, phrase = self.words, self.phrase
        if found in verbs.IDIOMS:
            plain = verbs.IDIOMS[found].split()
            phrase.is_state = self._is_state(words[0]) or (found != "sit" and not self._is_act())
            words[:count] = plain
        elif not self._reword_light_verb(count):
            return False
        self._reworded = True
        return True

    def _is_act(self) -> bool:
        return (
            not self.words[0].lower().endswith(("seated", "asleep"))
            and "asleep" not in self.words[:2]
        )

    def _is_state(self, word: str) -> bool:
        is_being = any(not _BEING.isdisjoint(english.plain_forms(it)) for it in self.phrase.fillers)
        return is_being and word.lower().endswith("ing")

    def _reword_light_verb(self, verb_count: int) -> bool:
        words = self.words
        start = english.match(words, _LIGHT_VERBS)[1]
        whom: list[str] = []
        if start and words[start:] and words[start].lower() not in ("a", "an", "another"):
            mention, count = read_mention(words[start:], self.builder)
            if mention is None or mention.kind not in ("character", "pronoun", "each other"):
                return False
            whom = ["at", *words[start : start + count]]
        article = start + max(len(whom) - 1, 0)
        if not start or [it.lower() for it in words[article : article + 1]] not in (
            ["a"],
            ["an"],
            ["another"],
        ):
            return False
        for at in range(article + 1, min(article + 4, len(words))):
            act, count = english.match(words[at:], verbs.ACTS, inflected=False)
            after = words[at + count : at + count + 1]
            is_last = (
                not after or read_mention(after, self.builder)[0] is None or is_adverb(after[0])
            )
            if act and is_last and at + count > verb_count:
                how = [it for it in words[article + 1 : at] if it.lower() in english.LOOK_WORDS]
                plain = {"breath": "breathe", "bite": "eat"}.get(act, act).split()
                words[: at + count] = [*plain, *whom, *how]
                return True
            if words[at].lower() in english.PREPOSITIONS:
                break
        return False

    def _take_verb(self, found: str, count: int) -> int:
        phrase, names = self.phrase, verbs.move_names()
        # "Does sit" plays the move of that name, where "sits" sits down.
        phrase.named = phrase.kind == "does" and found in names
        listed = verbs.move_verbs().get(found, "")
        phrase.move = names[found] if phrase.named else listed or names.get(found, "")
        phrase.kind = "move" if phrase.named else verbs.STAGE_VERBS.get(found, "move")
        phrase.verb, self._preposition = found, ""
        phrase.is_state = phrase.is_state or self._is_state(self.words[0])
        mood, mood_count = english.match(self.words, english.LOOK_WORDS)
        if mood_count == count and found not in _SLEEPING:  # "startled" is a move and a face
            phrase.look_word = mood
        if found.split()[-1] in ("out", "up") and phrase.kind == "hold":
            phrase.fillers.add(found.split()[-1])
        return count

    def _fit_verb_to_object(self) -> None:
        phrase = self.phrase
        thing = phrase.find(("thing", "it"), ("",))
        someone = phrase.find(("character", "pronoun"), ("",))
        if (meant := verbs.WITH_AN_OBJECT.get(phrase.verb)) and not phrase.named:
            kind = verbs.STAGE_VERBS.get(meant, "move")
            if thing or (someone and kind == "move"):
                phrase.kind, phrase.verb = kind, meant
                phrase.move = verbs.move_verbs().get(meant, "")
        hand = phrase.find(("part",), ("",))
        if hand and hand.noun in ("hand", "paw") and phrase.verb in _WITH_HANDS:
            phrase.kind = _WITH_HANDS[phrase.verb]
        if phrase.kind == "hold" and phrase.verb == "hold" and not phrase.mentions:
            phrase.kind = "wait"
        if phrase.kind == "move" and not phrase.move:
            phrase.negated = True

    def _amount(self) -> int:
        if english.match(self.words, _HARMLESS, inflected=False)[1] > 1:  # "a second time"
            return 0
        seconds, times, count = read_amount(self.words)
        phrase = self.phrase
        bare = _NUMBER.fullmatch(self.words[0]) if not count and len(self.words) == 1 else None
        if bare and float(bare[1]) > 0 and phrase.verb in ("wait", "pause", "hold", "beat"):
            seconds, count = float(bare[1]), 1
        phrase.seconds, phrase.times = seconds or phrase.seconds, times or phrase.times
        self._preposition *= not count
        return count

    def _degree(self) -> int:
        """Reads "slightly" or "a bit", where it is about a look and not about a move."""
        degree, count = english.match(self.words, english.STRENGTHS)
        following = english.match(self.words[count:], english.LOOK_WORDS)[0]
        if not degree or not (self.phrase.look or following):
            return 0
        self.phrase.degree = self.phrase.degree or degree
        return count

    def _how(self) -> int:
        phrase, words = self.phrase, self.words
        word = words[0].lower()
        if self.builder.known(word) and not words[0].islower():
            return 0
        mood, count = english.match(words, english.LOOK_WORDS)
        manner = english.match(words, _HARMLESS)[1]
        if self.spoken and not phrase.kind:
            manner = max(manner, english.match(words, _VOICES)[1])
        if mood and count >= manner:
            phrase.look_word = mood
            return count
        if manner and not (
            self._is_an_adjective() or english.match(words, english.PREPOSITIONS)[1] > manner
        ):
            phrase.has_manner, self._preposition = True, ""
            return manner
        if word in _SPEEDS:
            phrase.speed, phrase.has_manner = _SPEEDS[word], True
        elif word == "mirrored":
            phrase.mirror = True
        elif "=" in word.strip("="):
            name, _, value = words[0].partition("=")
            phrase.settings[name] = value
        elif is_negation(words):
            phrase.negated = True
        elif (
            is_adverb(word)
            and not self.strict
            and word not in english.FILLERS
            and not is_lead_in(word)
        ):
            phrase.has_manner = True
        else:
            return 0
        return 1

    def _is_an_adjective(self) -> bool:
        """As in "drinks cold milk", or "a little ball"."""
        mention, count = read_mention(self.words, self.builder)
        manner = english.match(self.words, _HARMLESS)[1]
        return count > manner and mention is not None and mention.kind != "unknown"

    def _small_word(self) -> int:
        phrase, words = self.phrase, self.words
        word = words[0].lower()
        if self.builder.known(word) and (word != words[0] or word not in english.FILLERS):
            return 0 if word not in english.PREPOSITIONS or word != words[0] else self._prep()
        if count := self._prep():
            return count
        if word in english.SHARES:
            stresses = english.match(words[1:], english.PREPOSITIONS, inflected=False)[0]
            if (
                word != "right"
                or self._preposition
                or english.PREPOSITIONS.get(stresses) not in ("beside", "behind", "before", "at")
            ):
                phrase.side = word
            self._preposition = "with" if words[1:2] and words[1] in verbs.BODY_PARTS else ""
            return 1
        is_pair = english.match(words, ("each other", "one another"))[1]
        is_small = word in english.FILLERS or (is_lead_in(word) and word not in english.ARTICLES)
        if (is_small and not is_pair) or not any(c.isalnum() for c in word):
            phrase.fillers.add(word)
            return 1
        return 0

    def _prep(self) -> int:
        found, count = english.match(self.words, english.PREPOSITIONS, inflected=False)
        if found:
            self._preposition = english.PREPOSITIONS[found]
            self.phrase.fillers |= {*found.split()} if count > 1 and "out" in found else {found}
            if self._preposition != "from":
                self.phrase.fillers.add(self._preposition)
        return count

    def _noun(self) -> int:
        phrase = self.phrase
        mention, count = read_mention(self.words, self.builder)
        if mention is None:
            if self.words[0].lower() not in english.ARTICLES:
                phrase.unknown.append(self.words[0])
            return count
        is_face = mention.kind == "part" and mention.noun == "face"
        looks = [it for it in (*mention.adjectives, mention.noun) if it in english.LOOK_WORDS]
        if mention.kind == "seeming" or (looks and (is_face or mention.noun in looks)):
            phrase.look_word = looks[0] if looks else phrase.look_word
            phrase.has_manner = True
        else:
            phrase.mentions.append(replace(mention, preposition=self._preposition))
        self._preposition = ""
        return count
