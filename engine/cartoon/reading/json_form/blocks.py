"""Reads the blocks of a scene in a cartoon's JSON."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Literal

from .... import limits
from ....files.fields import Fields
from ....language.channels import LOOKS
from ....language.library import usual_move
from ....language.program import Move
from ....language.reading import read_move, read_move_json
from ....problems import InputError, Problem, Where, refuse
from ....suggest import nearest
from ... import model
from ...model import SceneBlock, SceneBody, Spot
from .. import vocabulary as english
from ..builder import SOUND_SUFFIXES, key_of, quoted, set_up
from ..directions.postures import CHAIR
from ..voices import json_manner
from . import camera, things
from .fields import SECONDS, seconds_in, speed_in
from .names import Names, side_of
from .things import HANDLINGS

_MOVE = ("behaviour", "behavior", "move")
_TRANSITIONS: tuple[Literal["fade_in", "fade_out", "dissolve"], ...]
_TRANSITIONS = ("fade_in", "fade_out", "dissolve")
_SETTINGS = ("params", "settings", "with")
_PLACE = ("place", "name", "id", "to", "at", "where")


class SceneBlockReader:
    def __init__(self, names: Names) -> None:
        self.names, self.builder = names, names.builder
        self._depth = 0
        self._ops: dict[str, Callable[[Fields], SceneBlock]] = {
            "say": self._say,
            "does": self._does,
            "enter": self._enter,
            "exit": self._exit,
            "walk": self._walk,
            "face": self._face,
            "place": self._place,
            "cut": partial(camera.cut, names),
            "camera": partial(camera.camera, names),
            **{kind: partial(camera.transition, kind) for kind in _TRANSITIONS},
            "picture": partial(camera.picture, names),
            "text": self._text,
            **{action: partial(things.handle, action, names) for action in HANDLINGS},
            "touch": partial(things.touch, names),
            "door": partial(things.door, names),
            "lay": self._lay,
            "caption": self._caption,
            "mood": self._mood,
            "sound": self.sound,
            "wait": self._wait,
            "repeat": self._repeat,
            "together": self._together,
        }

    def body(self, items: list[Fields]) -> SceneBody:
        blocks = []
        self._depth += 1
        for item in items:
            with self.builder.noting():
                blocks.append(self._block(item))
        self._depth -= 1
        return tuple(blocks)

    def _block(self, fields: Fields) -> SceneBlock:
        if self._depth > limits.MAX_BLOCK_DEPTH:
            says = f"blocks are nested more than {limits.MAX_BLOCK_DEPTH} deep"
            raise refuse("too-deep", says, "flatten them", fields.where)
        op = fields.needed_text("op").lower()
        if op not in self._ops:
            guess = nearest(op, self._ops)
            fix = f'write "{guess}"' if guess else f"use one of: {', '.join(self._ops)}"
            raise refuse("unknown-block", f"a scene has no {quoted(op)} block", fix, fields.where)
        block = self._ops[op](fields)
        if isinstance(block, model.Acted) and block.who == model.EVERYONE:
            block = replace(block, but=self.names.listed(fields, "but", "except"))
        self.builder.problems += fields.unknown()
        return replace(block, where=fields.where)

    def _say(self, fields: Fields) -> SceneBlock:
        who = self.names.speaker(fields)
        names = ("recording", "voice", "audio", "sound", "file")
        file = fields.raw(*names)
        recording = None
        if file is not None:
            recording = self.builder.file(str(file), SOUND_SUFFIXES, fields.at(*names))
        text = (fields.text("text") or "") if recording else fields.needed_text("text")
        during: SceneBody = ()
        if fields.name("mood", "look"):
            during += (replace(_mood_of(who, fields), where=fields.where),)
        if fields.name("does", *_MOVE):
            during += (model.Does(who, self._move(fields, "does", *_MOVE), where=fields.where),)
        to, unseen = self.names.target(fields, "to"), fields.flag("off") or who == model.NARRATOR
        timed = ((0.0, during),) if during and who != model.NARRATOR else ()
        return model.Say(
            who, text, to, recording, seconds_in(fields), unseen, timed, json_manner(fields)
        )

    def _move(self, fields: Fields, *names: str) -> Move:
        value, where = fields.needed(*names).raw(), fields.at(*names)
        if isinstance(value, str) and "\n" not in value.strip():
            move = self.builder.move(fields.needed_text(*names), where)
        elif isinstance(value, str | dict):
            move = self._inline(value, where)
        else:
            raise fields.wrong(names, "a move's name, or the move itself")
        given = fields.child(*_SETTINGS)
        settings = {name: given.needed_text(name) for name, _ in given.items()}
        return set_up(move, settings, given.where)

    def _inline(self, value: object, where: Where) -> Move:
        """A move's JSON, or its listing as one string."""

        def inside(problem: Problem) -> Problem:
            path = problem.where.path or f"{where.path} (line {problem.where.line})"
            return replace(problem, where=Where(path=path), source="")

        try:
            listing = isinstance(value, str)
            move = read_move(str(value)) if listing else read_move_json(value, path=where.path)
        except InputError as error:
            raise InputError(map(inside, error.problems)) from error
        self.builder.problems += map(inside, move.warnings)
        return move

    def _does(self, fields: Fields) -> SceneBlock:
        who, move = self.names.who(fields), self._move(fields, *_MOVE)
        times = fields.whole("times", low=1, high=limits.MAX_CARTOON_BLOCKS) or 1
        mirror, toward = fields.flag("mirror"), self.names.target(fields, "to", "at")
        on = self.names.fitting(fields, ("on",), "top", "seats", "bed")
        if on and "on" in move.program.values and not fields.child(*_SETTINGS).name("on"):
            move = set_up(move, {"on": CHAIR}, fields.where)
        does = model.Does(who, move, seconds_in(fields), times, speed_in(fields), mirror, toward)
        return replace(does, on=on, already=fields.flag("already"))

    def _gait(self, fields: Fields) -> Move:
        names = ("gait", "how", *_MOVE)
        return self._move(fields, *names) if fields.name(*names) else usual_move("walking")

    def _spot(self, fields: Fields) -> Spot:
        names = ("to", "at")
        value = fields.raw(*names)
        if behind := self.names.target(fields, "behind"):
            return Spot(behind, way="behind")
        if before := self.names.target(fields, "before"):
            return Spot(before, way="before")
        if isinstance(value, dict):
            inner = fields.child(*names)
            spot = _shares(inner)
            self.builder.problems += inner.unknown()
            return spot
        if isinstance(value, int | float):
            return Spot(x=fields.number(*names, low=0, high=1))
        word = key_of(fields.text(*names) or "")
        if word in english.SHARES and not self.builder.known(word):
            return Spot(x=english.SHARES[word])
        return replace(_shares(fields), beside=self.names.target(fields, *names))

    def _enter(self, fields: Fields) -> SceneBlock:
        who, side = self.names.who(fields), side_of(fields, "from", "side")
        gait, door = self._gait(fields), self.names.fitting(fields, ("through",), "is_door")
        return model.Enter(who, gait, side, self._spot(fields), speed_in(fields), door)

    def _exit(self, fields: Fields) -> SceneBlock:
        who, names = self.names.who(fields), ("to", "side", "from")
        side = (
            side_of(fields, *names) if isinstance(fields.raw(*names), str) else self._edge(fields)
        )
        door = self.names.fitting(fields, ("through",), "is_door")
        return model.Exit(who, self._gait(fields), side, speed_in(fields), door)

    def _edge(self, fields: Fields) -> model.Side | None:
        """The side of the stage that is nearer to a spot, if one is given."""
        x = self._spot(fields).x
        return None if x is None else english.SIDES["left" if x < 0.5 else "right"]

    def _walk(self, fields: Fields) -> SceneBlock:
        who, away = self.names.who(fields), self.names.target(fields, "from")
        spot = Spot(away, away=True) if away else self._spot(fields)
        return model.Go(who, spot, self._gait(fields), speed_in(fields))

    def _face(self, fields: Fields) -> SceneBlock:
        who, word = self.names.who(fields), key_of(fields.needed_text("to"))
        if word in english.SIDES:
            return model.FaceToward(who, side=english.SIDES[word])
        return model.FaceToward(who, self.names.target(fields, "to"))

    def _place(self, fields: Fields) -> SceneBlock:
        """With `who` it stands someone somewhere; without, it changes the backdrop."""
        if not fields.name("who"):
            fields.needed_text(*(_PLACE if not fields.name("time") else ("time",)))
            return self.names.move_to(fields, *_PLACE)
        who, spot = self.names.who(fields), self._spot(fields)
        if spot == Spot() and not fields.name("y"):
            raise fields.missing("x")
        return model.Put(who, spot)

    def _lay(self, fields: Fields) -> SceneBlock:
        thing = str(self.names.thing(fields.needed("thing", "prop")))
        on = self.names.fitting(fields, ("on",), "top", "seats", "bed")
        return model.Lay(thing, on, self._spot(fields))

    def _text(self, fields: Fields) -> SceneBlock:
        return model.OnScreen(fields.needed_text("text"), seconds_in(fields))

    def _caption(self, fields: Fields) -> SceneBlock:
        return model.Caption(fields.needed_text("text"), seconds_in(fields))

    def _mood(self, fields: Fields) -> SceneBlock:
        return _mood_of(self.names.who(fields), fields)

    def sound(self, fields: Fields, volume: float = 1.0) -> model.Sound:
        given = fields.number("volume", low=0, high=10)
        name = fields.needed_text("file", "sound")
        file = self.builder.file(name, SOUND_SUFFIXES, fields.at("file", "sound"))
        return model.Sound(file, volume if given is None else given, where=fields.where)

    def _wait(self, fields: Fields) -> SceneBlock:
        longest = limits.MAX_CARTOON_SECONDS
        return model.SceneWait(fields.needed_number(*SECONDS, low=0, high=longest))

    def _repeat(self, fields: Fields) -> SceneBlock:
        body = self.body(fields.needed("body").children())
        times = fields.whole("times", "count", low=0, high=limits.MAX_CARTOON_BLOCKS)
        if times is None:
            raise fields.missing("times")
        return model.SceneRepeat(times, body)

    def _together(self, fields: Fields) -> SceneBlock:
        """A branch is a list of blocks, or one block on its own."""
        branches = fields.needed("branches", "body").children()
        bodies = (each.children() if isinstance(each.raw(), list) else [each] for each in branches)
        return model.SceneTogether(tuple(map(self.body, bodies)))


def _shares(fields: Fields) -> Spot:
    y = fields.number("y", low=0, high=1)
    return Spot(x=fields.number("x", low=0, high=1), y=model.GROUND if y is None else y)


def _mood_of(who: str, fields: Fields) -> model.Mood:
    names = ("mood", "look", "is", "to", "name", "value")
    word, strength = fields.needed_text(*names).lower(), fields.number("strength", low=0, high=1)
    if look := english.LOOK_WORDS.get(word):
        usual = english.MILD_LOOKS.get(word, 1.0)
        return model.Mood(who, look, strength=usual if strength is None else strength)
    raise fields.wrong(names, f"one of: {', '.join(LOOKS)}")
