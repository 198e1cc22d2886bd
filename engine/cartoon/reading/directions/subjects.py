"""Finds whom or what a clause is about: "Ann and Bo", "she", "everyone but Bo" or "a cake"."""

from __future__ import annotations

from dataclasses import dataclass, field

from ....cast.describing.naming import body_called
from ...model import EVERYONE
from .. import vocabulary as english
from ..things import prop_called
from .mentions import Mention, is_adverb, read_mention
from .phrase_reading import read_amount, read_phrase
from .story import Story
from .verbs import is_verb
from .words import Clause, is_lead_in

_PRONOUNS: dict[str, str] = english.meanings("subject pronouns")
_EXCEPT, _BEING = english.listed("except words"), english.listed("being")
_LYING_THERE = english.listed("lying there")
_LONGEST_THING = 9


@dataclass
class Subject:
    rest: list[str]  # the clause's other words
    names: list[str] = field(default_factory=list)  # keys, new names or EVERYONE
    but: tuple[str, ...] = ()
    things: list[Mention] = field(default_factory=list)
    is_pronoun: bool = False
    is_there: bool = False  # "There is a ball"
    is_unknown: bool = False  # there is one, and it is not understood
    written: list[str] = field(default_factory=list)  # the whole clause


class SubjectReader:
    def __init__(self, story: Story, speaker: str | None) -> None:
        self.story, self.builder, self.speaker = story, story.builder, speaker

    def read(self, clauses: list[Clause], at: int, after_a_verb: bool) -> tuple[Subject, int]:
        """The subject of the clause at `at`, and how many clauses it runs over."""
        first = subject = self._of(clauses[at].words)
        following = clauses[at + 1 : at + 2]
        if not at and following and not self.speaker and _describes(first, following[0]):
            first.names = list(self._of(following[0].words).names)
        may_be_an_object = after_a_verb and clauses[at].joiners <= {"and", "comma"}
        if may_be_an_object and not self._is_a_clause(first):
            joins = following and following[0].joiners == {"and"} and self._of(following[0].words)
            if not (joins and joins.names and first.names):
                return Subject(clauses[at].words, written=clauses[at].words), 1
        used = 1
        while not subject.rest and (first.names or first.things) and at + used < len(clauses):
            subject = self._of(clauses[at + used].words)
            if first.things and not subject.things:
                break
            if first.but:
                first.but += tuple(filter(None, map(self.builder.known, subject.names)))
            else:
                first.names += subject.names
            first.things += subject.things
            first.rest, used = subject.rest, used + 1
        first.written = [word for clause in clauses[at : at + used] for word in clause.words]
        return first, used

    def _is_a_clause(self, subject: Subject) -> bool:
        """Not just the object that follows "and" in "gives a cup and a plate to Bo"."""
        if not (subject.names or subject.things or subject.is_unknown):
            return True
        if subject.is_unknown:
            return (
                any(is_verb([word]) or is_lead_in(word) for word in subject.rest[2:])
                or subject.rest[0].lower() not in english.ARTICLES
            )
        return bool(subject.rest) and subject.rest[0].lower() not in english.PREPOSITIONS

    def _of(self, words: list[str]) -> Subject:
        lead = 0
        while lead < len(words) - 1 and self._only_leads(words[lead]):
            lead += 1
        for start in dict.fromkeys((0, lead)):
            rest = words[start:]
            if subject := self._someone(rest) or self._something(rest) or self._stranger(rest):
                subject.rest = [*words[:start], *subject.rest] if subject.rest else []
                return subject
        return Subject(words, is_unknown=self._starts_with_a_subject(words[lead:]))

    def _starts_with_a_subject(self, words: list[str]) -> bool:
        """As "The sun sets" does, and "a bit sad" and "a long pause" do not."""
        first = words[0].lower()
        if first in _PRONOUNS:
            return True
        if self.speaker or is_verb(words):
            return False
        phrase = read_phrase(words, self.builder)
        opener = phrase.mentions[0] if phrase.mentions and not phrase.kind else None
        return bool(opener and not opener.preposition and words[0] in opener.written.split()[:1])

    def _only_leads(self, word: str) -> bool:
        lower = word.lower()
        return not self.builder.known(word) and (is_adverb(lower) or lower in ("now", "both"))

    def _someone(self, words: list[str]) -> Subject | None:
        first, story = words[0].lower(), self.story
        is_article = words[0] == "a" and len(words) > 1
        if self.builder.known(first) and not is_article:
            return None if self.speaker and len(words) == 1 else Subject(words[1:], [words[0]])
        is_short_for_is = first.endswith(("'s", "’s")) and self.builder.known(first[:-2])
        is_how = words[1:] and (words[1].endswith("ing") or words[1] in english.LOOK_WORDS)
        if is_short_for_is and is_how:
            return Subject(["is", *words[1:]], [first[:-2]])
        owner = first[:-2] if is_short_for_is else first in ("his", "her") and story.called(first)
        if owner and english.match(words[1:], english.LOOK_WORDS)[1] > 1:  # "Bo's jaw drops"
            return Subject(words[1:], [owner])
        if first == "the" and words[1:] and (group := self.builder.group(words[1].lower())):
            return Subject(words[2:], group)
        for count in (2, 3, 4) if first in ("the", "his", "her", "their") else ():
            mention = read_mention(words[:count], self.builder)[0]
            if mention and mention.kind == "character":
                return Subject(words[count:], [mention.noun])
        if others := english.match(words, english.THE_OTHERS)[1]:
            but = tuple(key for key in story.subjects if key != EVERYONE)
            return Subject(words[others:], [EVERYONE], but)
        if first in english.EVERYONE_WORDS:
            return self._everyone(words[1:])
        if first in _PRONOUNS:
            return self._pronoun(first, words[1:])
        count = 0
        while count < min(3, max(len(words) - 1, 1)) and self._is_new_name(words[count]):
            count += 1
        return Subject(words[count:], [" ".join(words[:count])]) if count else None

    def _everyone(self, words: list[str]) -> Subject:
        count = english.match(words, _EXCEPT, inflected=False)[1]
        left_out = self._someone(words[count:]) if count and words[count:] else None
        if left_out and (key := self.builder.known(left_out.names[0])):
            return Subject(left_out.rest, [EVERYONE], (key,))
        return Subject(words, [EVERYONE])

    def _pronoun(self, word: str, rest: list[str]) -> Subject | None:
        story = self.story
        if _PRONOUNS[word] != "several":
            is_own = self.speaker and story.could_be(self.speaker, word)
            key = self.speaker if is_own else story.subject_called(word)
            return Subject(rest, [key], is_pronoun=True) if key else None
        names = next((it for it in (story.subjects, story.actors) if len(it) > 1), [EVERYONE])
        is_two = "both" in (word, *rest[:1]) or (story.is_prose and len(story.present) == 2)
        if is_two and len(names) != 2 and len(story.named) > 1:
            names = story.named[1::-1]
        return Subject(rest, list(names), is_pronoun=True)

    def _stranger(self, words: list[str]) -> Subject | None:
        """Someone new who has no name, as in "A cat walks in"."""
        if self.speaker or words[0].lower() not in ("a", "an") or len(words) < 3:
            return None
        return Subject(words[2:], [words[1].title()]) if body_called(words[1].lower()) else None

    def _is_new_name(self, word: str) -> bool:
        lower = word.lower()
        if self.speaker or self.story.is_prose or not word[0].isupper() or "'" in word[-2:]:
            return False
        if lower in english.NOT_PEOPLE or lower in _PRONOUNS or lower in self.builder.things:
            return False
        phrase = read_phrase([word], self.builder, strict=True)
        kinds = [it.kind for it in phrase.mentions]
        return kinds == ["unknown"]

    def _something(self, words: list[str]) -> Subject | None:
        """As in "A cake is on the table", "There is a cake" and "On the table is a cake"."""
        lower = [word.lower() for word in words]
        if self.speaker or read_amount(words)[2] or read_phrase(words, self.builder).kind == "wait":
            return None
        if lower[0] in ("there's", "there’s"):
            words, lower = ["there", "is", *words[1:]], ["there", "is", *lower[1:]]
        verb = next((at for at, word in enumerate(lower) if at and _says_where(word)), None)
        if (
            verb
            and words[verb + 1 :]
            and (lower[0] == "there" or lower[0] in english.PREPOSITIONS or lower[0] == "next")
        ):
            subject = self._something(words[verb + 1 :])
            if subject:
                subject.rest += [word for word in words[:verb] if word.lower() != "there"]
                subject.is_there = True
            return subject
        if (
            is_verb(words)
            and lower[0] not in english.ARTICLES
            and not (verb and prop_called(lower[0]))
        ):
            return None
        ends = range(1, min(len(words), _LONGEST_THING) + 1)
        end = next((at for at in ends if at == len(words) or self._ends_a_thing(words, at)), 0)
        mention, count = read_mention(words[:end], self.builder) if end else (None, 0)
        if mention and mention.kind == "unknown" and body_called(mention.noun.split()[-1]):
            return None
        if mention and mention.may_be_a_thing and (mention.article or mention.kind == "thing"):
            return Subject(words[count:], things=[mention])
        return None

    def _ends_a_thing(self, words: list[str], at: int) -> bool:
        word = words[at].lower()
        if words[at - 1].lower() in english.ARTICLES or word == "of":
            return False
        is_inflected = word.endswith("s") and is_verb(words[at:]) and not prop_called(word)
        return bool(
            _says_where(word) or is_inflected or (is_lead_in(word) and word not in ("a", "little"))
        )


def _describes(subject: Subject, following: Clause) -> bool:
    """Whether it is about the next clause's subject, as in "Holding a cup, Ann sits"."""
    if subject.names or subject.things or following.joiners != {"comma"}:
        return False
    word = subject.rest[0].lower()
    return word.endswith("ing") or word == "with" or word in english.LOOK_WORDS


def _says_where(word: str) -> bool:
    return not (_BEING | _LYING_THERE).isdisjoint(english.plain_forms(word))
