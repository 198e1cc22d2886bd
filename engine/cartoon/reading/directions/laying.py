"""Directions whose subject is a thing: "A cake is on the table" and "The door opens"."""

from __future__ import annotations

from dataclasses import replace

from ... import model
from ...model import SceneBody, Spot
from .. import vocabulary as english
from .acting import NEAR, SOMEONE, SOMETHING, Part
from .mentions import Mention
from .story import Misfit

_LYING_THERE = english.listed("lying there")
_MOST_LAID = 6


def opens_by_itself(subject: Mention, part: Part) -> bool:
    """Such a door is the one that the next entrance comes through."""
    prop = part.prop_of(subject) if subject.kind in SOMETHING else None
    words = (part.phrase.kind, *(it.noun.split()[-1] for it in part.phrase.mentions))
    if prop is None or not prop.is_door or "open" not in words or part.phrase.negated:
        return False
    part.story.opened = (part.thing(subject), part.where)
    return True


def lay(subject: Mention, part: Part, is_there: bool) -> SceneBody:
    """`is_there` is for "There is a ball", which needs to say no more."""
    phrase, story = part.phrase, part.story
    is_placed = phrase.side or phrase.find((*SOMEONE, "thing", "ground"), ("on", "in", *NEAR))
    is_here = is_there or phrase.find(("place",), ("in",)) or phrase.verb in _LYING_THERE
    is_an_act = phrase.look or phrase.negated or phrase.verb not in ("", *_LYING_THERE)
    is_said = is_there or phrase.verb or not phrase.fillers.isdisjoint(("is", "are"))
    if subject.kind not in SOMETHING and not is_said:  # its last word may be a verb
        raise Misfit
    if is_an_act or not (is_placed or (is_here and subject.kind in SOMETHING)):
        raise Misfit
    on = part.surface("on", "in")
    spot = Spot() if on else part.spot("at")
    keys = [part.thing(subject)]
    if subject.article == "a" and (keys[0] in story.laid or keys[0] in story.holders):
        keys = []
    while len(keys) < min(subject.count, _MOST_LAID):
        keys.append(part.thing(replace(subject, article="another")))
    for key in keys:
        story.hand(key, None, on)
    return tuple(model.Lay(key, on, spot) for key in keys)
