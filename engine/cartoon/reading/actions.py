"""One character's blocks for a clause, by the kind of its verb."""

from __future__ import annotations

from collections.abc import Callable

from .. import model
from ..model import SceneBody
from . import handling, moving
from .acting import Part
from .phrases import Phrase
from .story import Misfit

_PAUSE = 1.0


def _wait(part: Part) -> SceneBody:
    if part.story.is_prose and part.opens_the_scene:
        return moving.stand(part)
    part.someone("for", "to")
    there = moving.stand(part) if moving.names_a_spot(part) else ()
    return (*there, model.SceneWait(part.phrase.seconds or _PAUSE))


def _no_verb(part: Part) -> SceneBody:
    phrase = part.phrase
    if moving.names_a_spot(part) and not phrase.look:
        return moving.stand(part)
    if phrase.look:
        target = part.aim(("at", "to", "with"))
        return (model.FaceToward(part.who, target, part.side),) if target else ()
    if phrase.find(("thing",), ("on", "at")) and (seated := moving.is_seated(part)):
        return seated
    is_here = phrase.take(("place",), ("in", "on")) or phrase.has_manner or not phrase.mentions
    if is_here and part.opens_the_scene and not phrase.unknown and part.story.is_prose:
        return moving.stand(part)
    if phrase.has_manner and not phrase.unknown:
        return ()
    raise Misfit


_ACTIONS: dict[str, Callable[[Part], SceneBody]] = {
    "": _no_verb,
    "wait": _wait,
    "move": moving.move,
    "face": moving.face,
    "wake": moving.wake,
    "hold": handling.hold,
    "carry": handling.carry,
    **dict.fromkeys(("enter", "exit", "flee"), moving.travel),
    **dict.fromkeys(("pick_up", "take"), handling.take),
    **dict.fromkeys(("put_down", "drop", "give", "throw"), handling.part_with),
    **dict.fromkeys(("eat", "drink"), handling.consume),
    **dict.fromkeys(("open", "shut"), handling.swing),
    **dict.fromkeys(handling.GESTURES, handling.touch),
}


def act(part: Part) -> SceneBody:
    """Takes from the phrase each mention that it acts."""
    phrase = part.phrase
    mood = (model.Mood(part.who, phrase.look, strength=phrase.strength),) if phrase.look else ()
    held = handling.brought_along(part)
    if held and not (phrase.kind or phrase.mentions or phrase.side):
        return (*mood, *held)
    return (*mood, *held, *_ACTIONS[phrase.kind](part))


def leftovers(phrase: Phrase) -> tuple[list[str], list[str]]:
    """What no action took: the verb's own objects, and the other words."""
    scenery = ("in", "on", "of", "across", "through")
    left = [it for it in phrase.mentions if not (it.kind == "place" and it.preposition in scenery)]
    left = [it for it in left if not (it.kind in ("self", "everyone") and it.preposition)]
    # A lone word that we do not know is an object only where it comes straight after the verb.
    is_direct = not (phrase.fillers or phrase.unknown) or phrase.verb == "stop"
    objects = [it for it in left if not it.preposition]
    objects = [it for it in objects if it.kind != "unknown" or it.article or is_direct]
    others = [it.written for it in left if it not in objects]
    return [it.written for it in objects], [*others, *phrase.unknown]
