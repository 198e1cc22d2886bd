"""One character's blocks for a clause, by the kind of its verb."""

from __future__ import annotations

from collections.abc import Callable

from ... import model
from ...model import SceneBody
from .. import vocabulary as english
from . import handling, moving, postures, touching
from .acting import Part
from .phrases import Phrase
from .story import Misfit
from .verbs import is_listed, move_verbs

_PAUSE = 1.0
_PLAINLY_MEANT = english.listed("plainly meant")
_ASIDE = {"at", "to", "with", "for", "beside", "behind", "before"}
_SCENERY = ("in", "on", "of", "across", "through")


def pause_in(phrase: Phrase) -> model.SceneWait:
    return model.SceneWait(phrase.seconds or _PAUSE * (2 if "long" in phrase.verb else 1))


def _wait(part: Part) -> SceneBody:
    part.someone("for", "to")
    if part.story.is_prose and part.opens_the_scene:
        return postures.stand(part)
    there = postures.stand(part) if part.names_a_spot() else ()
    return (*there, pause_in(part.phrase))


def _no_verb(part: Part) -> SceneBody:
    """As in "is sad", "is next to Bo" and "is on the sofa"."""
    phrase = part.phrase
    if phrase.look:
        target = part.aim(("at", "to", "with", "beside"))
        return (model.FaceToward(part.who, target, part.side),) if target or part.side else ()
    if phrase.unknown or any(not it.preposition for it in phrase.mentions):
        raise Misfit
    if phrase.find(("thing",), ("on", "at", "in")):
        return postures.be_at(part)
    if part.names_a_spot():
        return postures.stand(part)
    is_here = phrase.take(("place",), ("in", "on", "at"))
    is_named = part.story.is_prose and not phrase.mentions and not phrase.fillers - {"is", "are"}
    if (is_here or is_named) and part.opens_the_scene:
        return postures.stand(part)
    if is_here or is_named or phrase.has_manner:
        return ()
    raise Misfit


_ACTIONS: dict[str, Callable[[Part], SceneBody]] = {
    "": _no_verb,
    "wait": _wait,
    "move": moving.move,
    "face": moving.face,
    "wake": postures.wake,
    "hold": handling.hold,
    "carry": handling.carry,
    "put_down": handling.put_down,
    "drop": handling.drop,
    "give": handling.give,
    "throw": handling.throw,
    **dict.fromkeys(("enter", "exit", "flee"), moving.travel),
    **dict.fromkeys(("pick_up", "take"), handling.take),
    **dict.fromkeys(("eat", "drink"), handling.consume),
    **dict.fromkeys(("open", "shut"), handling.swing),
    **dict.fromkeys(touching.GESTURES, touching.touch),
}


def act(part: Part) -> SceneBody:
    """Takes from the phrase each mention that it acts."""
    phrase = part.phrase
    phrase.mentions = [part.story.as_meant(it) for it in phrase.mentions]
    mood = (model.Mood(part.who, phrase.look, strength=phrase.strength),) if phrase.look else ()
    held = handling.brought_along(part)
    if held and not (phrase.kind or phrase.mentions or phrase.side):
        return (*mood, *held)
    return (*mood, *held, *_ACTIONS[phrase.kind](part))


def may_mean_something_else(phrase: Phrase, is_prose: bool) -> bool:
    """Whether the words that no action took put the verb itself in doubt: "flips out the tray"."""
    if phrase.kind == "move" and not phrase.named and not is_listed(phrase.verb):
        return phrase.move in move_verbs().values()  # "rolls with it" is not the move Roll
    if not is_prose:
        return False
    goes = phrase.kind in ("enter", "exit", "flee") or phrase.verb in _PLAINLY_MEANT
    after = {it.preposition for it in phrase.mentions}
    return bool(phrase.unknown or "" in after or not phrase.kind or (after - _ASIDE and not goes))


def leftovers(phrase: Phrase) -> tuple[list[str], list[str]]:
    """What no action took: the verb's own objects, and the other words."""
    left = [it for it in phrase.mentions if not (it.kind == "place" and it.preposition in _SCENERY)]
    left = [it for it in left if not (it.kind in ("self", "everyone") and it.preposition)]
    # A lone word that we do not know is an object only where it comes straight after the verb.
    is_direct = not (phrase.fillers or phrase.unknown) or phrase.verb == "stop"
    objects = [it for it in left if not it.preposition]
    objects = [it for it in objects if it.kind != "unknown" or it.article or is_direct]
    others = [it.written for it in left if it not in objects]
    return [it.written for it in objects], [*others, *phrase.unknown]
