"""One clause's blocks, for each of its subjects. It is acted only if its verb takes its object."""

from __future__ import annotations

from dataclasses import replace

from ....playback.traits import traits_of
from ....problems import Where
from ... import model
from ...model import CAMERA, EVERYONE, SceneBody
from . import laying
from .acting import NEAR, SOMEONE, SOMETHING, Part
from .actions import act, leftovers, may_mean_something_else, pause_in
from .mentions import Mention
from .phrase_reading import read_phrase
from .phrases import Phrase
from .story import Misfit, Story
from .subjects import Subject
from .touching import GESTURES

_SETTING_OFF = ("turn", "go", "come", "move", "walk", "crouch")


class ClauseReader:
    def __init__(self, story: Story, where: Where, speaker: str | None, strict: bool) -> None:
        self.story, self.builder, self.where = story, story.builder, where
        self.speaker, self.strict = speaker, strict
        self.to: str | None = None  # whom the speaker talks to
        self.last: Phrase | None = None  # of the clause before, in the same sentence
        self._left_out: list[str] = []
        if speaker:
            story.subjects = [speaker]

    def read(
        self, subject: Subject, joiners: set[str], only_leads: bool
    ) -> tuple[SceneBody, list[str]]:
        """The blocks, and the words that were left out. A clause `only_leads` to a "to" clause."""
        self._left_out = []
        words = ["give", *subject.rest] if "with" in joiners else subject.rest  # "with a sigh"
        phrase = read_phrase(words, self.builder, self.speaker is not None, self.strict)
        if not subject.names and not subject.things and _is_in_hand(phrase):
            phrase = replace(phrase, kind="hold", verb="hold")
        elif self.last and not subject.names and _is_another_object(phrase, joiners, self.last):
            phrase = _with_objects(self.last, phrase.mentions)
        elif self.last and phrase.side and self.last.side and not (phrase.kind or subject.names):
            phrase = replace(self.last, side=phrase.side)  # "looks left and right"
        elif self.last and not subject.names and _is_another_target(phrase, self.last):
            phrase = replace(self.last, mentions=phrase.mentions)
        elif self.last and phrase.is_passive and phrase.verb == "follow" and not subject.names:
            subject, phrase = _follower(subject, phrase, self.last)
        is_a_fragment = self.story.is_prose and not (self.speaker or self.last or subject.names)
        self.last = phrase.copy()
        if subject.things:
            body = self._about_things(subject, phrase)
        elif phrase.negated or phrase.is_passive or subject.is_unknown:
            raise Misfit
        elif not subject.names and (own := self._about_nobody(phrase)) is not None:
            body = own
            self._check(phrase)
        elif is_a_fragment and not _has_a_finite_verb(subject.rest, phrase):
            raise Misfit
        else:
            if subject.is_pronoun and _is_a_bare_shake(subject, phrase):
                phrase.kind = "shake_hands"
            self._adopt_new_names(phrase)
            self._cast(subject, phrase)
            body = () if only_leads and _only_sets_off(phrase) else self._for_each_subject(phrase)
        return body, list(dict.fromkeys(self._left_out))

    def pass_over(self, subject: Subject) -> None:
        """A clause that is not acted still says what the next "she" or "it" is."""
        story = self.story
        known = [key for name in subject.names if (key := self.builder.known(name))]
        if not self.speaker and (subject.names or subject.things or subject.is_unknown):
            story.subjects = [story.name(key) for key in reversed(known)][::-1]
        mentions = [*subject.things, *(self.last.mentions if self.last else ())]
        for mention in mentions[::-1]:
            if mention.kind == "thing":
                story.thing(replace(mention, article="the"), "", self.where)
            elif mention.kind == "unknown" and mention.article and not mention.preposition:
                story.seen = []

    def _cast(self, subject: Subject, phrase: Phrase) -> None:
        story = self.story
        names = subject.names or self._named_after_verb(phrase)
        keys = [it if it == EVERYONE else self.builder.character(it, self.where) for it in names]
        if keys:
            story.subjects, story.but = list(dict.fromkeys(keys)), subject.but
        story.subjects = list(dict.fromkeys((*story.subjects, *self._companions(phrase))))
        if not story.subjects:
            raise Misfit("it does not say who")
        is_a_pair = subject.is_pronoun or len(self.builder.cast) == 2
        if phrase.kind in GESTURES and story.subjects == [EVERYONE] and is_a_pair:
            last_two = story.named[1::-1] if story.named[1:] else list(self.builder.cast)[:2]
            people = [key for key in story.group if key in story.named[:3]]
            story.subjects = people if len(people) == 2 else last_two
        for key in reversed(story.subjects):
            story.name(key)
        story.actors = story.subjects
        story.group = story.subjects if len(story.subjects) > 1 else story.group

    def _companions(self, phrase: Phrase) -> list[str]:
        """Bo comes too in "enters with Bo", unless he is here, and goes in "leaves with Bo"."""
        walks = (
            phrase.kind == "move" and traits_of(self.builder.move(phrase.move, self.where)).travels
        )
        comes = phrase.kind == "enter" or (walks and "in" in phrase.fillers)
        goes = phrase.kind in ("exit", "flee") or (
            walks and phrase.fillers & {"off", "out", "away"}
        )
        other = phrase.find(("character",), ("with",))
        if other and (goes or (comes and other.noun not in self.story.present)):
            phrase.mentions.remove(other)
            return [other.noun]
        return []

    def _for_each_subject(self, phrase: Phrase) -> SceneBody:
        branches = []
        for who in self.story.subjects:
            part = Part(who, phrase.copy(), self.story, self.where, self.speaker is not None)
            branches.append(tuple(map(self._finished, act(part))))
            self._check(part.phrase)
        if any(isinstance(it, model.Enter | model.Exit) for body in branches for it in body):
            self.story.opened = None
        if phrase.kind in GESTURES:  # nobody can hug two at once
            return tuple(block for branch in branches for block in branch)
        return model.side_by_side(branches)

    def _finished(self, block: model.SceneBlock) -> model.SceneBlock:
        story = self.story
        if isinstance(block, model.Acted) and block.who == EVERYONE:
            block = replace(block, but=story.left_out(story.but))
        if isinstance(block, model.Enter) and story.opened:
            block = replace(block, through=block.through or story.opened[0])
        return replace(block, where=self.where)

    def _about_nobody(self, phrase: Phrase) -> SceneBody | None:
        """A pause, a manner, or whom a line is for. None for anything else."""
        if phrase.kind == "wait" or (phrase.seconds and not phrase.kind and not phrase.look):
            return (pause_in(phrase),) if not phrase.mentions else None
        if phrase.kind:
            return None
        if self.speaker:
            self._take_listener(Part(self.speaker, phrase, self.story, self.where, True))
        is_more = phrase.look or phrase.mentions or phrase.side or phrase.unknown
        return () if phrase.has_manner and not is_more else None

    def _take_listener(self, part: Part) -> None:
        phrase = part.phrase
        to = CAMERA if phrase.take(("viewer",), ("to", "at", "in", "")) else None
        to = to or part.someone("to", "at", "")
        if phrase.take(("everyone",), ("to",)):
            to, phrase.has_manner = to or (None if self.story.is_prose else EVERYONE), True
        to_nobody = phrase.take(("self", "place"), ("to",))
        self.to = self.to or to
        phrase.has_manner |= bool(to or to_nobody or {"to", "all"} <= phrase.fillers)

    def _named_after_verb(self, phrase: Phrase) -> list[str]:
        """As in "Enter Mia"."""
        if self.speaker or phrase.kind not in ("enter", "exit"):
            return []
        if "all" in phrase.fillers or phrase.take(("everyone",), ("",)):
            return [EVERYONE]
        found = phrase.take(("character",), ("",))
        return [found.noun] if found else [EVERYONE] * (phrase.verb == "exeunt")

    def _adopt_new_names(self, phrase: Phrase) -> None:
        """Leo joins the cast in "walks to Leo" and "Enter Leo", but not in "walks to the Sea"."""
        follows = ("to", "at", "") if phrase.kind in ("enter", "give", *GESTURES) else ("to", "at")
        for at, it in enumerate(phrase.mentions if not self.story.is_prose else ()):
            is_a_name = it.kind == "unknown" and not it.article and it.written.istitle()
            if phrase.kind and it.preposition in follows and is_a_name:
                key = self.builder.character(it.written, self.where)
                phrase.mentions[at] = replace(it, kind="character", noun=key)

    def _about_things(self, subject: Subject, phrase: Phrase) -> SceneBody:
        blocks: SceneBody = ()
        for thing in subject.things:
            part = Part("", phrase.copy(), self.story, self.where)
            if not laying.opens_by_itself(thing, part):
                blocks += laying.lay(thing, part, subject.is_there)
                self._check(part.phrase)
        return blocks

    def _check(self, phrase: Phrase) -> None:
        objects, others = leftovers(phrase)
        if objects:
            raise Misfit(f'"{phrase.verb}" does not go with "{objects[0]}"' if phrase.verb else "")
        if others and may_mean_something_else(phrase, self.story.is_prose):
            raise Misfit
        self._left_out += others


def _is_a_bare_shake(subject: Subject, phrase: Phrase) -> bool:
    """As in "They shake", which is no wet dog."""
    are_several = len(subject.names) == 2 or subject.names == [EVERYONE]
    return (
        are_several
        and phrase.verb == "shake"
        and not (phrase.named or phrase.mentions or phrase.look)
    )


def _is_in_hand(phrase: Phrase) -> bool:
    """As in "enters, a letter in his hand"."""
    ways = [(it.kind, it.preposition) for it in phrase.mentions]
    is_held = ways in ([("thing", ""), ("part", "in")], [("thing", ""), ("part", "under")])
    return is_held and not phrase.kind


def _is_another_object(phrase: Phrase, joiners: set[str], last: Phrase) -> bool:
    """As Cy is in "hugs Bo and Cy"."""
    if phrase.kind or phrase.look or not phrase.mentions or joiners.isdisjoint(("and", "comma")):
        return False
    first = phrase.mentions[0]
    is_an_object = first.kind in (*SOMEONE, *SOMETHING) or (first.article and "and" in joiners)
    return bool(is_an_object and not first.preposition and last.mentions)


def _is_another_target(phrase: Phrase, last: Phrase) -> bool:
    """As Cy is in "looks at Bo, then at Cy"."""
    ways = [[it.preposition for it in each.mentions] for each in (phrase, last)]
    is_alike = ways[0] == ways[1] and ways[0] in (["at"], ["to"])
    return is_alike and last.kind in ("face", "move") and not (phrase.kind or phrase.look)


def _with_objects(phrase: Phrase, objects: list[Mention]) -> Phrase:
    """The same act, done to another."""
    is_someone = objects[0].kind in SOMEONE
    alike = [it for it in phrase.mentions if (it.kind in SOMEONE) == is_someone]
    if not alike:
        raise Misfit
    if alike[-1].preposition in NEAR:  # "next to Bo and Cy" is one spot
        return Phrase(has_manner=True)
    own = [replace(objects[0], preposition=alike[-1].preposition), *objects[1:]]
    taken = {it.preposition for it in objects[1:]}
    kept = [it for it in phrase.mentions if it is not alike[-1] and it.preposition not in taken]
    # Whoever has come in "with a cup and a plate" does not come in again.
    verb = Phrase("hold", "hold") if own[0].preposition == "with" and not is_someone else phrase
    if verb is not phrase:
        kept, own = [], [replace(own[0], preposition="")]
    return replace(verb, mentions=[*kept, *own], unknown=[])


def _follower(subject: Subject, phrase: Phrase, last: Phrase) -> tuple[Subject, Phrase]:
    """In "Ann runs in, followed by Bo", Bo runs in too."""
    follower = phrase.take(("character",), ("beside",))
    if follower is None:
        raise Misfit
    kept = [it for it in last.mentions if it.preposition != "with"]
    return replace(subject, names=[follower.noun]), replace(last, mentions=kept)


def _has_a_finite_verb(words: list[str], phrase: Phrase) -> bool:
    """As "Takes a sip" has, which is about whoever acted last, and "Sweat everywhere" has not."""
    return phrase.kind in ("enter", "exit") or any(it.endswith(("s", "ing")) for it in words[:2])


def _only_sets_off(phrase: Phrase) -> bool:
    """The first verb of "turns to leave" and "goes to sit down" adds nothing to the second."""
    says_where = phrase.mentions or phrase.side or phrase.fillers & {"in", "out", "off", "away"}
    return phrase.verb in _SETTING_OFF and not says_where
