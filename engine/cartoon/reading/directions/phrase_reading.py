"""Takes the words of one clause apart."""

from __future__ import annotations

import re
from dataclasses import replace

from .. import vocabulary as english
from ..builder import MOVE_SUFFIXES, CartoonBuilder
from . import verbs
from .mentions import is_adverb, read_mention
from .phrases import Phrase, fit_verb_to_object
from .recordings import names_a_recording
from .rewording import reworded
from .words import is_lead_in, is_negation

_NUMBER = re.compile(r"(\d{1,9}(?:\.\d+)?|\.\d+)(s|secs?|x)?")
_NUMBERS, _UNITS, _SPEEDS = map(english.amounts, ("numbers", "units", "speeds"))
_HARMLESS, _VOICES, _BEING = map(english.listed, ("harmless", "voices", "being"))
_STATES, _SLEEPING = english.listed("states"), english.listed("sleeping")
_ALSO_STATES = _STATES | english.listed("also states")
_EACH_OTHER, _CLOSE = ("each other", "one another"), ("beside", "behind", "before", "at")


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
        self._fillers_before: set[str] = set()  # that preposition
        self._reworded = False
        self._first = words[0].lower() if words else ""

    def read(self) -> Phrase:
        phrase = self.phrase
        steps = (self._verb, self._amount, self._degree, self._how, self._small_word, self._noun)
        while self.words:
            taken = next(filter(None, (step() for step in steps)))
            self.words = self.words[taken:]
        if phrase.kind == "does":
            phrase.kind = ""
        fit_verb_to_object(phrase, self._first)
        return phrase

    def _verb(self) -> int:
        phrase, words = self.phrase, self.words
        first = words[0].lower()
        if not self._may_be_the_verb(first):
            return 0
        is_a_file = first.endswith(MOVE_SUFFIXES) or names_a_recording(first, phrase.kind == "does")
        if is_a_file or first.startswith("c4c:"):
            phrase.kind, phrase.move, phrase.named = "move", words[0], True
            return 1
        if phrase.kind == "does" and first in english.ARTICLES and verbs.is_verb(words[1:]):
            return 1
        found, count = english.match(words, verbs.all_verbs())
        if count > 1 and phrase.kind != "does" and verbs.is_a_verb_and_a_way(found):
            found, count = english.match(words[:1], verbs.all_verbs())
        if (other_sense := english.match(words, verbs.OTHER_SENSES)[1]) > count:
            phrase.negated = True
            return other_sense
        leads = count <= 1 and len(words) > 1 and is_lead_in(first) and first != "a"
        if leads or self._is_no_verb(count):
            return 0
        is_a_name = phrase.kind == "does" and found in verbs.move_names()
        if not (self._reworded or is_a_name):
            self._note_its_form(found, count)
            if plain := reworded(words, found, count, self.builder):
                self.words, self._reworded, self._preposition = plain, True, ""
                return self._verb()
        return self._take_verb(found, count) if found else 0

    def _may_be_the_verb(self, word: str) -> bool:
        phrase = self.phrase
        if phrase.kind not in ("", "does") or phrase.unknown or phrase.mentions or phrase.negated:
            return False
        if phrase.fillers and self.builder.known(word):
            return False
        if word in english.FILLERS and (phrase.look or self._is_being()):  # "smiles back"
            return False
        if word == "a" and self._preposition == "with":  # "with a sigh"
            return True
        return self._preposition in ("", "to") or (
            self._preposition == "on" and word.endswith("ing")
        )

    def _is_being(self) -> bool:
        return any(not _BEING.isdisjoint(english.plain_forms(it)) for it in self.phrase.fillers)

    def _note_its_form(self, found: str, count: int) -> None:
        """Tells "is sitting" and "is pushed" from "sits" and "pushes"."""
        phrase, words = self.phrase, self.words
        first = words[0].lower()
        phrase.is_state = (self._is_being() and first.endswith("ing")) or found in _STATES
        is_past = first != found.partition(" ")[0] and not first.endswith(("s", "ing"))
        gets = not phrase.fillers.isdisjoint(("get", "gets"))
        is_done_to = self._is_being() or gets or words[count : count + 1] == ["by"]
        is_a_mood = english.match(words, english.LOOK_WORDS)[1] >= count
        if found and is_past and is_done_to and not is_a_mood:
            phrase.is_state |= found in _ALSO_STATES
            phrase.is_passive = found not in _ALSO_STATES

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

    def _take_verb(self, found: str, count: int) -> int:
        phrase, names = self.phrase, verbs.move_names()
        # "Does sit" plays the move of that name, where "sits" sits down.
        phrase.named = phrase.kind == "does" and found in names
        listed = verbs.move_verbs().get(found, "")
        phrase.move = names[found] if phrase.named else listed or names.get(found, "")
        phrase.kind = "move" if phrase.named else verbs.STAGE_VERBS.get(found, "move")
        phrase.verb, self._preposition = found, ""
        mood, mood_count = english.match(self.words, english.LOOK_WORDS)
        if mood_count == count and found not in _SLEEPING:  # "startled" is a move and a face
            phrase.look_word = mood
        return count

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
        elif word == "without" or (word == "not" and self.spoken and not phrase.kind):
            return self._what_is_not_done()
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

    def _what_is_not_done(self) -> int:
        """There is nothing to act in "without looking up", or in "(not moving)" before a line."""
        is_an_act = self.words[1:] and self.words[1].endswith("ing") and not self.strict
        if is_an_act or self.words[0].lower() == "without":
            self.phrase.has_manner = True
        else:
            self.phrase.negated = True
        return len(self.words)

    def _is_an_adjective(self) -> bool:
        """As in "drinks cold milk", or "a little ball"."""
        mention, count = read_mention(self.words, self.builder)
        manner = english.match(self.words, _HARMLESS)[1]
        return count > manner and mention is not None and mention.kind != "unknown"

    def _small_word(self) -> int:
        phrase, words = self.phrase, self.words
        word = words[0].lower()
        is_small = (word in english.FILLERS or is_lead_in(word)) and word not in english.ARTICLES
        is_common = words[0] == word and (word in english.FILLERS or word in english.PREPOSITIONS)
        if (self.builder.known(word) and not is_common) or english.match(words, _EACH_OTHER)[1]:
            return 0
        preposition, count = english.match(words, english.PREPOSITIONS, inflected=False)
        if preposition:
            self._preposition = english.PREPOSITIONS[preposition]
            self._fillers_before = set(phrase.fillers)
            # "Out" and "off" mean "from" only before a noun.
            is_away = self._preposition == "from"
            phrase.fillers |= (
                {*preposition.split()} if is_away else {preposition, self._preposition}
            )
            return count
        if word in english.SHARES and not verbs.BODY_PARTS.keys().isdisjoint(words[1:2]):
            return 0
        if word in english.SHARES:
            self._side(word)
        elif is_small or not any(c.isalnum() for c in word):
            phrase.fillers.add(word)
        else:
            return 0
        return 1

    def _side(self, word: str) -> None:
        following = english.match(self.words[1:], english.PREPOSITIONS, inflected=False)[0]
        only_stresses = word == "right" and not self._preposition  # "right next to Bo"
        if not (only_stresses and english.PREPOSITIONS.get(following) in _CLOSE):
            self.phrase.side = word
        self._preposition = ""

    def _noun(self) -> int:
        phrase = self.phrase
        mention, count = read_mention(self.words, self.builder)
        if mention is None:
            if self.words[0].lower() not in english.ARTICLES:
                phrase.unknown.append(self.words[0])
            return count
        phrase.mirror |= mention.kind == "part" and "left" in mention.adjectives
        if mention.kind == "part" and self._preposition:  # "in his mouth" is not coming in
            phrase.fillers = self._fillers_before
        is_face = mention.kind == "part" and mention.noun == "face"
        looks = [it for it in (*mention.adjectives, mention.noun) if it in english.LOOK_WORDS]
        if mention.kind == "seeming" or (looks and (is_face or mention.noun in looks)):
            phrase.look_word = looks[0] if looks else phrase.look_word
            phrase.has_manner = True
        else:
            phrase.mentions.append(replace(mention, preposition=self._preposition))
        self._preposition = ""
        return count
