"""Turns a direction such as "Mia and Leo run to Sam, then bow" into blocks."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from ...problems import Where
from .. import model
from ..model import EVERYONE, SceneBody
from . import handling
from . import vocabulary as english
from .acting import NEAR, SOMEONE, SOMETHING, Part
from .actions import act, leftovers
from .builder import quoted
from .camera_words import read_camera
from .mentions import Mention
from .phrases import Phrase, read_phrase
from .story import Misfit, Story
from .subjects import Subject, SubjectReader
from .words import Clause, clauses_of, split_words

_EXAMPLES = 'write it like "Mia waves", "Mia gives Leo the cup", "Mia is sad" or "close on Mia"'
_PAUSE = 1.0
_LYING_THERE, _BEING = english.listed("lying there"), english.listed("being")
_SENTENCE_ENDS = frozenset((".", ";", "!", "then"))


@dataclass
class Direction:
    body: SceneBody = ()
    to: str | None = None  # whom the speaker talks to
    understood: bool = False
    meanwhile: bool = False  # plays along with whatever came before it


@dataclass
class _Reading:
    """One direction, while it is read."""

    where: Where
    speaker: str | None
    strict: bool
    direction: Direction = field(default_factory=Direction)
    steps: list[list[SceneBody]] = field(default_factory=list)
    last: Phrase | None = None  # of the clause before, in the same sentence
    doubts: list[tuple[str, str, str]] = field(default_factory=list)
    but: tuple[str, ...] = ()
    lost: bool = False  # the clause before had a subject that was not understood


class DirectionReader:
    def __init__(self, story: Story) -> None:
        self.story, self.builder = story, story.builder
        self._opened: tuple[str, Where] | None = None  # a door, by nobody so far

    def read(
        self,
        text: str,
        where: Where,
        speaker: str | None = None,
        strict: bool = False,
        but: tuple[str, ...] = (),
    ) -> Direction:
        """`strict` is for brackets that may be part of a spoken line."""
        reading = _Reading(where, speaker, strict, but=but)
        if speaker:
            self.story.subjects = [self.story.name(speaker)]
        words = split_words(text, self.builder)
        if not any(c.isalnum() for c in text):
            self._doubt(reading, [text])
        for sentence in _sentences(words):
            if block := read_camera(sentence, self.story, where):
                reading.steps.append([(block,)])
                reading.direction.understood = True
            else:
                self._sentence(reading, sentence)
        for code, says, fix in reading.doubts[: 1 if self.story.is_prose else None]:
            self.builder.warn(code, says, fix, where)
        body = tuple(block for step in reading.steps for block in model.side_by_side(step))
        return replace(reading.direction, body=body)

    def hear(self, speakers: Iterable[str]) -> None:
        for key in speakers:
            self.story.name(key)

    def close(self) -> None:
        """At the end of a scene."""
        if self._opened:
            says = "a door that opens by itself is acted only when somebody then enters"
            self.builder.warn("unknown-direction", says, "say who opens it", self._opened[1])
        self._opened = None

    def _sentence(self, reading: _Reading, words: list[str]) -> None:
        subjects = SubjectReader(self.story, reading.speaker)
        clauses = clauses_of(words, self.builder)
        if not reading.steps and clauses and "while" in clauses[0].joiners:
            reading.direction.meanwhile = True
        reading.last, at = None, 0
        while at < len(clauses):
            clause = clauses[at]
            before = self.story.subjects
            subject, used = subjects.read(clauses, at, reading.last is not None)
            at += used
            only_leads = at < len(clauses) and "to" in clauses[at].joiners
            try:
                body = self._clause(reading, clause, subject, only_leads)
            except Misfit as misfit:
                reading.lost = reading.lost or (subject.is_unknown and not reading.speaker)
                self._doubt(reading, subject.written, str(misfit))
                continue
            body = tuple(replace(block, where=reading.where) for block in body)
            reading.direction.understood = True
            self.story.note(body)
            self._add(reading, clause, body, set(before).isdisjoint(self.story.subjects))

    def _add(self, reading: _Reading, clause: Clause, body: SceneBody, others: bool) -> None:
        steps, joiners = reading.steps, clause.joiners
        goes_with = bool(
            steps and joiners & {"and", "comma", "ing", "with"} and "then" not in joiners
        )
        is_meanwhile = bool(steps and "while" in joiners and "then" not in joiners)
        leaves = steps and any(isinstance(it, model.Exit) for each in steps[-1] for it in each)
        describes = "and" not in joiners and not others
        if not body:
            return
        if goes_with and describes and (leaves or all(map(_is_held, body))):
            steps.insert(-1, [body])  # "comes in, carrying a bag" has it from the start
        elif is_meanwhile or (goes_with and others):
            steps[-1].append(body)
        elif goes_with and all(isinstance(block, model.Mood) for block in body):
            steps.insert(-1, [body])  # "waves and smiles" smiles while waving
        else:
            steps.append([body])

    def _clause(
        self, reading: _Reading, clause: Clause, subject: Subject, only_leads: bool
    ) -> SceneBody:
        story, words = self.story, subject.rest
        if "with" in clause.joiners:  # "with a sigh"
            words = ["give", *words]
        phrase = read_phrase(words, self.builder, reading.speaker is not None, reading.strict)
        if subject.things:
            return self._about_things(reading, subject, phrase)
        if self._repeats(reading, clause, subject, phrase) and reading.last:
            phrase = _with_objects(reading.last, phrase.mentions)
        self._adopt_new_names(reading, phrase)
        last, reading.last = reading.last, replace(phrase, mentions=list(phrase.mentions))
        if phrase.negated or (reading.lost and not subject.names):
            raise Misfit
        if not subject.names and (body := self._about_nobody(reading, phrase, last)) is not None:
            self._check(reading, subject, phrase)
            return body
        names = subject.names or self._named_after_verb(reading, phrase)
        if not names and not story.subjects:
            raise Misfit
        keys = [n if n == EVERYONE else self.builder.character(n, reading.where) for n in names]
        if keys:
            story.subjects, reading.but = list(dict.fromkeys(keys)), subject.but
            reading.lost = False
        if phrase.kind in handling.GESTURES and story.subjects == [EVERYONE]:
            is_pair = subject.is_pronoun or len(self.builder.cast) == 2
            story.subjects = story.named[1::-1] if is_pair and story.named[1:] else story.subjects
        for key in reversed(story.subjects):
            story.name(key)
        if only_leads and not phrase.mentions and not phrase.side and _only_sets_off(phrase):
            return ()
        return self._for_each_subject(reading, subject, phrase)

    def _for_each_subject(self, reading: _Reading, subject: Subject, phrase: Phrase) -> SceneBody:
        branches = []
        for who in self.story.subjects:
            own = replace(phrase, mentions=list(phrase.mentions))
            part = Part(who, own, self.story, reading.where, reading.speaker is not None)
            blocks = (self._finished(reading, block) for block in act(part))
            branches.append(tuple(blocks))
            self._check(reading, subject, own)
        if phrase.kind in handling.GESTURES:  # nobody can hug two at once
            return tuple(block for branch in branches for block in branch)
        return model.side_by_side(branches)

    def _finished(self, reading: _Reading, block: model.SceneBlock) -> model.SceneBlock:
        if isinstance(block, model.Acted) and block.who == EVERYONE:
            block = replace(block, but=reading.but)
        if isinstance(block, model.Enter) and self._opened:
            block, self._opened = replace(block, through=self._opened[0]), None
        return replace(block, where=reading.where)

    def _repeats(self, reading: _Reading, clause: Clause, subject: Subject, phrase: Phrase) -> bool:
        """Whether this is the second object in "hugs Bo and Cy"."""
        if phrase.kind or phrase.look or subject.names or not phrase.mentions:
            return False
        first, last = phrase.mentions[0], reading.last
        is_an_object = not first.preposition and (first.kind != "unknown" or first.article)
        return bool(is_an_object and clause.joiners & {"and", "comma"} and last and last.mentions)

    def _about_nobody(
        self, reading: _Reading, phrase: Phrase, last: Phrase | None
    ) -> SceneBody | None:
        """A pause, a manner, or whom a line is for. None for anything else."""
        if phrase.kind == "wait" or (phrase.seconds and not phrase.kind and not phrase.look):
            seconds = phrase.seconds or _PAUSE * (2 if "long" in phrase.verb else 1)
            return (model.SceneWait(seconds),)
        if phrase.kind:
            return None
        if reading.speaker:
            part = Part(reading.speaker, phrase, self.story, reading.where, True)
            to = part.aim(("to", "at")) if phrase.find((*SOMEONE, "viewer"), ("to", "at")) else None
            to = (
                to
                or part.someone("")
                or (model.CAMERA if phrase.take(("viewer",), ("",)) else None)
            )
            to_nobody = phrase.take(("self", "everyone"), ("to",)) or (
                "to" in phrase.fillers and "all" in phrase.fillers
            )
            reading.direction.to = reading.direction.to or to
            phrase.has_manner = phrase.has_manner or bool(to or to_nobody)
        is_manner = phrase.has_manner and not (phrase.look or phrase.mentions or phrase.side)
        return () if is_manner and not phrase.unknown else None

    def _named_after_verb(self, reading: _Reading, phrase: Phrase) -> list[str]:
        """As in "Enter Mia"."""
        if reading.speaker or phrase.kind not in ("enter", "exit"):
            return []
        if "all" in phrase.fillers or phrase.take(("everyone",), ("",)):
            return [EVERYONE]
        found = phrase.take(("character",), ("",))
        return [found.noun] if found else []

    def _adopt_new_names(self, reading: _Reading, phrase: Phrase) -> None:
        """Leo joins the cast in "walks to Leo" and "Enter Leo", but not in "walks to the Sea"."""
        for at, it in enumerate(phrase.mentions):
            follows = it.preposition in ("to", "at") or (
                not it.preposition and phrase.kind in ("enter", *handling.GESTURES)
            )
            is_a_name = it.kind == "unknown" and not it.article and it.written.istitle()
            if phrase.kind and follows and is_a_name and not self.story.is_prose:
                key = self.builder.character(it.written, reading.where)
                phrase.mentions[at] = replace(it, kind="character", noun=key)

    def _about_things(self, reading: _Reading, subject: Subject, phrase: Phrase) -> SceneBody:
        first = subject.things[0]
        part = Part("", phrase, self.story, reading.where)
        prop = part.prop_of(first) if first.kind in SOMETHING else None
        if prop and prop.is_door and "open" in (phrase.kind, *(it.noun for it in phrase.mentions)):
            self._opened = (part.thing(first), reading.where)
            return ()
        is_there = any(not _BEING.isdisjoint(english.plain_forms(it)) for it in phrase.fillers)
        is_placed = phrase.side or phrase.find(
            (*SOMEONE, "thing", "ground", "place"), ("on", "in", *NEAR)
        )
        lies = phrase.verb in _LYING_THERE or (not phrase.kind and (is_placed or subject.is_there))
        if (
            phrase.negated
            or phrase.look
            or not lies
            or (is_there and not is_placed and phrase.mentions)
        ):
            raise Misfit
        blocks: SceneBody = ()
        for thing in subject.things:
            own = replace(phrase, mentions=list(phrase.mentions))
            if leftovers(own)[0] and not own.find(SOMETHING, ("",)):
                raise Misfit
            blocks += handling.lay(thing, own, self.story, reading.where)
            self._check(reading, subject, own)
        return blocks

    def _check(self, reading: _Reading, subject: Subject, phrase: Phrase) -> None:
        """An object that the verb cannot take stops it. Other words are only left out."""
        objects, others = leftovers(phrase)
        if objects:
            raise Misfit(f'"{phrase.verb}" does not go with "{objects[0]}"' if phrase.verb else "")
        if others:
            says = f"{quoted(' '.join(others))} in {quoted(' '.join(subject.written))} is not "
            says += "understood, and only the rest is acted"
            fix = "take those words out, or name a character, a thing, a side or a time instead"
            reading.doubts.append(("unknown-words", says, fix))

    def _doubt(self, reading: _Reading, words: list[str], why: str = "") -> None:
        says = f"the direction {quoted(' '.join(words))} is not understood, and is not acted"
        reading.doubts.append(("unknown-direction", f"{says}: {why}" if why else says, _EXAMPLES))


def _sentences(words: list[str]) -> list[list[str]]:
    sentences: list[list[str]] = [[]]
    for word in words:
        if word.lower() in _SENTENCE_ENDS:
            sentences.append([])
        else:
            sentences[-1].append(word)
    return [sentence for sentence in sentences if sentence]


def _with_objects(phrase: Phrase, objects: list[Mention]) -> Phrase:
    """The same act, done to another."""
    is_someone = objects[0].kind in SOMEONE
    alike = [it for it in phrase.mentions if (it.kind in SOMEONE) == is_someone]
    if not alike:
        raise Misfit
    kept = [it for it in phrase.mentions if it is not alike[-1]]
    new = replace(objects[0], preposition=alike[-1].preposition)
    return replace(phrase, mentions=[*kept, new, *objects[1:]], unknown=[])


def _is_held(block: model.SceneBlock) -> bool:
    if isinstance(block, model.SceneTogether):
        return all(_is_held(each) for branch in block.branches for each in branch)
    return isinstance(block, model.Handle) and block.action == "hold"


def _only_sets_off(phrase: Phrase) -> bool:
    """The first verb of "turns to leave" and "goes to sit down" adds nothing to the second."""
    comes_or_goes = phrase.fillers & {"in", "out", "off", "away", "back"}
    return phrase.verb in ("turn", "go", "come", "move", "walk", "crouch") and not comes_or_goes
