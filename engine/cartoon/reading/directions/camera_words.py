"""Directions to the camera: cuts, moves and fades."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from ....cast.describing.colour_words import colour_from
from ....problems import Where
from ... import model
from ...model import CutKind
from .. import vocabulary as english
from .mentions import Mention, read_mention
from .phrase_reading import read_amount
from .story import Misfit, Story

SHOTS: dict[str, CutKind] = english.meanings("shots")
CAMERA_MOVES, _TRANSITIONS = english.meanings("camera moves"), english.meanings("transitions")
_CAMERAS, _NEEDS_A_CAMERA = english.listed("cameras"), english.listed("only with the camera")
_ANNOUNCING, _SHOT_WORDS = english.listed("announcing a cut"), english.listed("shot words")
_SPEEDS = english.amounts("speeds")
_SMALL = {*english.FILLERS, *english.PREPOSITIONS, *english.ARTICLES, *_SHOT_WORDS, "bit"}
WAYS: dict[str, Literal["left", "right", "up", "down"]]
WAYS = {"left": "left", "right": "right", "up": "up", "down": "down"}
_SHOWN = ("character", "pronoun", "thing", "it", "part", "everyone", "place")
_FADE_SECONDS = {0.7: 2.0, 1.4: 0.4}  # for "slowly" and "quickly"
_AT_ONCE = 0.05


@dataclass
class _Rest:
    """What a camera direction says besides its verb."""

    shots: list[CutKind] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)
    ways: list[Literal["left", "right", "up", "down"]] = field(default_factory=list)
    seconds: float | None = None
    speed: float = 1.0
    colour: str = ""


def read_camera(
    words: list[str], story: Story, where: Where, announced: bool = False
) -> model.SceneBlock | None:
    """None for what is not about the camera. `announced` words come after "Cut:"."""
    words = [part for word in words for part in _unhyphenated(word, story)]
    lower = [word.lower() for word in words]
    if not words or (story.builder.known(words[0]) and not announced and lower[0] not in SHOTS):
        return None
    start = 0
    while start < len(words) - 1 and lower[start] in (*_CAMERAS, *_SPEEDS, "the", "a", "then"):
        start += 1
    named = announced or not _CAMERAS.isdisjoint(lower)
    fade, fade_count = english.match(words[start:], _TRANSITIONS)
    verb, count = english.match(words[start:], CAMERA_MOVES)
    try:
        if fade and (rest := _rest(words[:start] + words[start + fade_count :], story, True)):
            return None if rest.mentions else _transition(fade, rest, where)
        if verb and (named or verb not in _NEEDS_A_CAMERA):
            rest = _rest(words[:start] + words[start + count :], story)
            if rest and (named or rest.mentions or verb not in ("follow", "track")):
                side = rest.ways[0] if rest.ways and CAMERA_MOVES[verb] == "pan" else None
                on = _keys(rest, story, where)
                return model.CameraMove(
                    CAMERA_MOVES[verb], on, side, rest.seconds, rest.speed, where=where
                )
        return _cut(words, story, where, announced)
    except Misfit:
        return None


def _unhyphenated(word: str, story: Story) -> list[str]:
    return [word] if story.builder.known(word) or word[0] == "-" else word.split("-")


def _transition(fade: str, rest: _Rest, where: Where) -> model.Transition:
    seconds = rest.seconds or _FADE_SECONDS.get(rest.speed)
    if fade.startswith(("cut", "smash", "black")):
        seconds = _AT_ONCE
    return model.Transition(_TRANSITIONS[fade], seconds, rest.colour or "#000000", where=where)


def _cut(words: list[str], story: Story, where: Where, announced: bool) -> model.Cut | None:
    if (rest := _rest(words, story)) is None:
        return None
    lower = [word.lower() for word in words]
    opener = english.match(words, _ANNOUNCING, inflected=False)[0]
    opens = opener and (words[0].isupper() or opener not in ("on", "back to"))
    is_a_cut = rest.shots or "cut" in lower[:2] or lower == ["back", "to", "scene"]
    # Not "A long table", or "Two cups".
    is_a_thing = any(it.kind == "thing" for it in rest.mentions) and not (announced or opens)
    if is_a_thing and {"shot", "up", "on", "of", "to"}.isdisjoint(lower):
        return None
    is_elsewhere = any(it.kind == "place" for it in rest.mentions) and not rest.shots
    if is_elsewhere or not (is_a_cut or (rest.mentions and (announced or opens))):
        return None
    on = _keys(rest, story, where)
    by_count: dict[int, CutKind] = {1: "close", 2: "two"}
    usual = by_count.get(len(on), "wide") if rest.mentions else "auto"
    return model.Cut(rest.shots[0] if rest.shots else usual, on, where=where)


def _keys(rest: _Rest, story: Story, where: Where) -> tuple[str, ...]:
    keys = []
    for it in rest.mentions:
        if it.kind in ("thing", "it"):
            keys.append(story.thing(it, "", where))
        elif it.kind in ("character", "pronoun"):
            keys.append(story.character(it, ""))
        elif it.kind == "part":
            keys.append(
                it.owner if it.owner in story.builder.cast else story.called(it.owner) or ""
            )
    return tuple(dict.fromkeys(filter(None, keys)))


def _rest(words: list[str], story: Story, coloured: bool = False) -> _Rest | None:
    rest, at = _Rest(), 0
    while at < len(words):
        word, (seconds, _, count) = words[at].lower(), read_amount(words[at : at + 4])
        mention, length = read_mention(words[at : at + 12], story.builder)
        is_named = mention is not None and (mention.kind == "character" or mention.owner != "")
        is_small = word in _SMALL or not any(c.isalnum() for c in word)
        if seconds:
            rest.seconds = seconds
        elif word in SHOTS and not (is_named and at):
            rest.shots.append(SHOTS[word])
        elif word in _SPEEDS:
            rest.speed = _SPEEDS[word]
        elif word in WAYS:
            rest.ways.append(WAYS[word])
        elif coloured and not is_small and (colour := screen_colour(word)):
            rest.colour = colour
        elif mention and mention.kind in _SHOWN and (is_named or mention.noun not in _SHOT_WORDS):
            rest.mentions += [mention] * (words[at - 1].lower() != "from")  # "pan from Ann to Bo"
            count = length
        elif not is_small:
            return None
        at += count or 1
    return rest


def screen_colour(name: str) -> str | None:
    """Black and white are pure here, as they are not on clothes."""
    pure = {"black": "#000000", "white": "#ffffff"}.get(name.lower())
    return pure or colour_from(name.lower().split(), "anything")
