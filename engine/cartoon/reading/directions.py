"""Turns a direction such as "Mia and Leo run to Sam, then bow" into blocks."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise

from ...language.library import usual_move
from ...language.program import Move
from ...playback.traits import traits_of
from ...problems import Where
from .. import model
from ..model import CAMERA, EVERYONE, SceneBody, Spot
from . import vocabulary as english
from .builder import CartoonBuilder, quoted, set_up
from .phrases import Phrase, read_phrase, split_words

_AND = frozenset((",", "and", "&", "but"))
_WHILE = frozenset(("while", "as", "whilst", "meanwhile"))
_THEN = frozenset(("then", ";", ".", "!"))
_CAMERA_WORDS = frozenset(("cut", "camera", "shot", "up", "angle", "view", "and", ",", ".", "-"))
_EXAMPLES = 'write it like "Mia waves", "Mia walks to Leo", "Mia is sad" or "close on Mia"'
_PAUSE = 1.0


@dataclass
class Direction:
    body: SceneBody = ()
    to: str | None = None  # whom the speaker talks to
    understood: bool = False
    meanwhile: bool = False  # plays along with whatever came before it


@dataclass
class _Clause:
    joiners: set[str] = field(default_factory=set)
    words: list[str] = field(default_factory=list)


class DirectionReader:
    """Remembers who acted last, which is whom "she" and "they" mean."""

    def __init__(self, builder: CartoonBuilder) -> None:
        self.builder = builder
        self.subjects: list[str] = []
        self._where = Where()
        self._speaker: str | None = None

    def read(self, text: str, where: Where, speaker: str | None = None) -> Direction:
        self._where, self._speaker = where, speaker
        if speaker:
            self.subjects = [speaker]
        if cut := self.read_cut(text, where):
            return Direction((cut,), understood=True)
        clauses = _clauses(split_words(text, self.builder))
        direction = Direction(meanwhile=bool(clauses and clauses[0].joiners & _WHILE))
        steps: list[list[SceneBody]] = []
        waiting: list[str] = []  # "Mia" in "Mia and Leo bow"
        for clause in clauses:
            if clause is not clauses[-1] and self._is_only_a_name(clause.words):
                waiting.append(" ".join(clause.words))
                continue
            before = self.subjects
            body = self._clause(clause.words, waiting, direction)
            waiting = []
            others = clause.joiners & _AND and not set(before) & set(self.subjects)
            if steps and (clause.joiners & _WHILE or others) and not clause.joiners & _THEN:
                steps[-1].append(body)
            elif steps and clause.joiners & _AND and _only_moods(body):
                steps.insert(-1, [body])  # "waves and smiles" smiles while waving
            else:
                steps.append([body])
        direction.body = tuple(block for step in steps for block in model.side_by_side(step))
        if not clauses:
            self._not_understood([text])
        return direction

    def read_cut(self, text: str, where: Where, announced: bool = False) -> model.Cut | None:
        """A camera direction. `announced` is for a line that starts with "Cut:"."""
        text = re.sub(r"(?i)\b(close|two|2|wide)-(?=up|shot)", r"\1 ", text)
        words = split_words(re.sub(r"(?i)\bzooms? (in|out)", r"zoom_\1", text), self.builder)
        kinds, names = [], []
        for index, word in enumerate(each.lower() for each in words):
            if kind := english.SHOTS.get(word.replace("_", " ")):
                kinds.append(kind)
            elif (key := self.builder.known(word)) and (announced or index):
                names.append(key)
            elif word not in _CAMERA_WORDS and word not in english.FILLERS:
                return None
        if not kinds and not (names and (announced or words[0].lower() in ("cut", "camera"))):
            return None
        shot: model.CutKind = kinds[0] if kinds else "close" if len(names) == 1 else "two"
        return model.Cut(shot, tuple(names), where=where)

    def _is_only_a_name(self, words: list[str]) -> bool:
        words = words[1:] if len(words) == 2 and words[0].lower() in ("the", "both") else words
        if len(words) != 1:
            return False
        return bool(self.builder.known(words[0])) or self._is_new_name(words[0])

    def _is_new_name(self, word: str) -> bool:
        if (
            self._speaker
            or not word[0].isupper()
            or word.lower() in english.PRONOUNS | english.NOT_PEOPLE
        ):
            return False
        return read_phrase([word], self.builder).unknown == [word]

    def _split_subject(self, words: list[str]) -> tuple[list[str], list[str]]:
        """The names that a clause starts with, and its other words."""
        first = words[0].lower()
        if first == "the" and len(words) > 1 and (key := self._the(words[1])):
            return [key], words[2:]
        article = words[0] == "a" and len(words) > 1
        if self.builder.known(first) and not article and not (self._speaker and len(words) == 1):
            return [words[0]], words[1:]
        if first in english.EVERYONE_WORDS:
            return [EVERYONE], words[1:]
        if first in english.PRONOUNS:
            plural = first in ("they", "both") and len(self.subjects) < 2
            return [EVERYONE] if plural else [], words[1:]
        count = 0
        while count < min(3, len(words) - 1) and self._is_new_name(words[count]):
            count += 1
        return ([" ".join(words[:count])] if count else []), words[count:]

    def _the(self, word: str) -> str | None:
        return self.builder.known(word) or self.builder.called(word)

    def _clause(self, words: list[str], waiting: list[str], direction: Direction) -> SceneBody:
        named, rest = self._split_subject(words)
        named = [re.sub(r"(?i)^(the|both) ", "", name) for name in waiting] + named
        phrase = read_phrase(rest, self.builder)
        if named and not rest and direction.understood:
            return ()  # the second name in "waves to Leo and Sam"
        self._adopt_new_names(phrase, rest)
        verb_first = not named and not self._speaker and "to" not in phrase.fillers
        if verb_first and phrase.kind in ("enter", "exit"):
            named, phrase.names = phrase.names, []  # "Enter Mia"
        if phrase.kind == "wait" or (phrase.seconds and not phrase.kind and not phrase.look):
            body: SceneBody = (model.SceneWait(phrase.seconds or _PAUSE, where=self._where),)
        elif self._speaker and not named and not phrase.kind and phrase.names:
            direction.to = phrase.names[0]
            body = self._blocks(self._speaker, replace(phrase, names=[]), None)
        elif _means_something(phrase) and (named or self.subjects):
            keys = [n if n == EVERYONE else self.builder.character(n, self._where) for n in named]
            self.subjects = list(dict.fromkeys(keys)) or self.subjects
            body = self._for_each_subject(phrase)
        else:
            self._not_understood([*waiting, *words])
            return ()
        if phrase.unknown:
            says = f"{quoted(' '.join(phrase.unknown))} in {quoted(' '.join(words))} is not "
            says += "understood, and only the rest is acted"
            fix = "take those words out, or name a character, a side or a time in their place"
            self.builder.warn("unknown-words", says, fix, self._where)
        direction.understood = True
        return body

    def _adopt_new_names(self, phrase: Phrase, words: list[str]) -> None:
        """Leo joins the cast in "walks to Leo" and "Enter Leo", but not in "walks to the Sea"."""
        for before, word in pairwise(words):
            follows = before.lower() in ("to", "at", "toward", "towards", "enter")
            if phrase.kind and follows and word in phrase.unknown and word.istitle():
                phrase.unknown.remove(word)
                phrase.names.append(self.builder.character(word, self._where))
            elif before.lower() == "the" and word in phrase.unknown and (key := self._the(word)):
                phrase.unknown.remove(word)
                phrase.names.append(key)

    def _for_each_subject(self, phrase: Phrase) -> SceneBody:
        mutual = {"other", "another"} & phrase.fillers and len(self.subjects) > 1
        branches = []
        for index, who in enumerate(self.subjects):
            target = self.subjects[index - 1] if mutual else next(iter(phrase.names), None)
            branches.append(self._blocks(who, phrase, None if target == EVERYONE else target))
        return model.side_by_side(branches)

    def _blocks(self, who: str, phrase: Phrase, target: str | None) -> SceneBody:
        mood: SceneBody = ()
        if phrase.look:
            passing = self._speaker is not None
            mood = (model.Mood(who, phrase.look, passing, phrase.strength, where=self._where),)
        return mood + tuple(
            replace(block, where=self._where) for block in self._action(who, phrase, target)
        )

    def _action(self, who: str, phrase: Phrase, target: str | None) -> SceneBody:
        side = english.SIDES.get(phrase.side or "")
        if phrase.kind in ("enter", "exit", "flee"):
            return self._travel(who, phrase, target)
        if phrase.kind == "move":
            return self._move(who, phrase, target)
        if phrase.kind == "face" or (phrase.look and target):
            if phrase.look and not (target or side):
                return ()  # "looks happy"
            return (model.FaceToward(who, target, side, "away" in phrase.fillers),)
        return self._travel(who, phrase, target) if _names_a_spot(phrase) else ()

    def _travel(
        self, who: str, phrase: Phrase, target: str | None, named: Move | None = None
    ) -> SceneBody:
        gait = named or usual_move("fleeing" if phrase.kind == "flee" else "walking")
        side, words = english.SIDES.get(phrase.side or ""), phrase.fillers
        target = None if target == CAMERA else target
        if phrase.kind == "enter" or (named and _comes_on(phrase)):
            return (model.Enter(who, gait, side, Spot(beside=target), phrase.speed),)
        leaves = words & {"off", "out", "away", "offstage"} and not target and not phrase.backward
        if phrase.kind in ("exit", "flee") or leaves:
            return (model.Exit(who, gait, side, phrase.speed),)
        if named and phrase.seconds and not target and not phrase.side:
            return (model.Does(who, gait, phrase.seconds, speed=phrase.speed),)
        share = english.SHARES.get(phrase.side or "")
        away = phrase.backward or "away" in words or ("back" in words and "to" not in words)
        return (model.Go(who, Spot(target, share, away=away), gait, phrase.speed),)

    def _move(self, who: str, phrase: Phrase, target: str | None) -> SceneBody:
        move = self.builder.move(phrase.move, self._where)
        settings = dict(phrase.settings)
        if phrase.seat is not None and "on" in move.program.values:
            settings.setdefault("on", phrase.seat)
        move = set_up(move, settings, self._where)
        traits = traits_of(move)
        if traits.travels:
            return self._travel(who, phrase, target, move)
        does = model.Does(who, move, phrase.seconds, phrase.times, phrase.speed, phrase.mirror)
        if (traits.sits_down or traits.stands_up) and _names_a_spot(phrase):
            there = self._travel(who, Phrase(side=phrase.side), target)
            return there if traits.stands_up else (*there, does)
        side = english.SIDES.get(phrase.side or "")
        if side and not phrase.fillers & {"hand", "arm"}:
            return (model.FaceToward(who, side=side), does)
        return (replace(does, toward=target, mirror=does.mirror != (side == "left")),)

    def _not_understood(self, words: list[str]) -> None:
        says = f"the direction {quoted(' '.join(words))} is not understood, and is not acted"
        self.builder.warn("unknown-direction", says, _EXAMPLES, self._where)


def _clauses(words: list[str]) -> list[_Clause]:
    clauses = [_Clause()]
    for word in words:
        if word.lower() not in _AND | _WHILE | _THEN:
            clauses[-1].words.append(word)
            continue
        if clauses[-1].words:
            clauses.append(_Clause())
        clauses[-1].joiners.add(word.lower())
    return [clause for clause in clauses if clause.words]


def _means_something(phrase: Phrase) -> bool:
    if {"not", "never", "no"} & {word.lower() for word in phrase.unknown}:
        return False
    if any(re.search("n['’]t$", word) for word in phrase.unknown):
        return False
    if phrase.kind == "face":  # "looks at the sea" gives nowhere to look
        aimed = phrase.names or phrase.side or phrase.look
        return bool(aimed or phrase.fillers & {"around", "round", "away", "back", "other"})
    if phrase.by_name and (phrase.names or phrase.unknown or phrase.fillers & english.BODY_PARTS):
        return False  # "hits Bob", "shakes hands" and "rolls her eyes" are not those moves
    if phrase.verb == "stop" and phrase.unknown:  # "stops dancing"
        return False
    return bool(phrase.kind or phrase.look or (_names_a_spot(phrase) and not phrase.unknown))


def _names_a_spot(phrase: Phrase) -> bool:
    near = phrase.fillers & {"next", "beside", "near", "by", "with"}
    return bool(phrase.side or (phrase.names and near))


def _comes_on(phrase: Phrase) -> bool:
    if phrase.names and "from" not in phrase.fillers:
        return "in" in phrase.fillers and CAMERA not in phrase.names
    return bool(phrase.fillers & {"in", "on"} or (phrase.side and "from" in phrase.fillers))


def _only_moods(body: SceneBody) -> bool:
    return all(isinstance(block, model.Mood) for block in body)
