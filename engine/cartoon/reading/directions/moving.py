"""Directions that move a body: the library's moves, walks, entrances, exits and turns."""

from __future__ import annotations

from dataclasses import replace

from ....language.library import usual_move
from ....language.program import Move
from ....playback.traits import traits_of
from ....staging.places import find_place
from ... import model
from ...model import DOWN, UP, SceneBody
from .. import vocabulary as english
from ..builder import set_up
from ..settings import place_named
from . import postures
from .acting import NEAR, SOMEONE, SOMETHING, Part
from .mentions import Mention
from .story import Misfit
from .verbs import BODY_PARTS, OBJECTS, is_listed, move_verbs

_BACKING, _SLEEPING = english.listed("backing"), english.listed("sleeping")
_WAYS_OF_GOING = english.listed("ways of going")  # whose moves stay on the spot
_OFF, _ON = english.listed("going off"), english.listed("coming on")
_ANY = (*SOMEONE, *SOMETHING)


def face(part: Part) -> SceneBody:
    phrase = part.phrase
    turns_its_back = any(it.noun == "back" for it in phrase.mentions)
    _take_body_part(part)
    phrase.take(("place",), ("across",))
    everyone = phrase.find(("everyone",), ("at", "to", ""))
    target = part.aim(("at", "to", "from", "across", "on", "in")) or _up_or_down(part)
    part.needs_its_target("at", "to", "in", "from", "through", "under", "for")
    if phrase.look and not (target or part.side):
        return ()  # "looks happy"
    turns = part.says("around", "round", "away", "back") or phrase.verb == "turn"
    if not (target or part.side or turns):
        if (everyone or phrase.verb in ("watch", "stare")) and not phrase.mentions:
            return (model.FaceToward(part.who, _last_seen(part)),)
        raise Misfit("it does not say where to look")
    return (model.FaceToward(part.who, target, part.side, turns_its_back or part.says("away")),)


def _last_seen(part: Part) -> str:
    if (key := part.story.called("them", part.story.subjects)) is None:
        raise Misfit("it does not say where to look")
    return key


def _up_or_down(part: Part) -> str | None:
    if part.says("up", "upward", "upwards"):
        return UP
    return DOWN if part.says("down", "downward", "downwards") else None


def _take_body_part(part: Part) -> bool:
    """Takes the hand in "waves her hand" and "waves with her hand"."""
    phrase = part.phrase
    mention = phrase.find(("part",), ("", "with"))
    fits = mention and (mention.preposition or phrase.verb in BODY_PARTS[mention.noun])
    if mention and fits and mention.owner not in part.story.builder.cast:
        phrase.mentions.remove(mention)
        return True
    return False


def travel(part: Part, named: Move | None = None) -> SceneBody:
    phrase = part.phrase
    gait = named or usual_move("fleeing" if phrase.kind == "flee" else "walking")
    phrase.take(("viewer",), ("to", "from"))
    if _goes_elsewhere(part):
        return (model.Exit(part.who, gait, part.side, phrase.speed, part.door("through")),)
    if phrase.kind == "move" and _follows_off(part):
        return (model.Exit(part.who, gait, part.side, phrase.speed),)
    place = phrase.take(("place",), ("in", "from", "across", "through", "on"))
    if place and place_named(place.noun) and place.preposition == "in" and phrase.verb != "come":
        phrase.fillers = phrase.fillers - {"in"} if "into" not in phrase.fillers else phrase.fillers
    phrase.take(("place",), ("",) if phrase.verb in OBJECTS["place"] else ())
    phrase.take(("ground",), ("across", "through"))
    backs = phrase.verb in _BACKING or part.says("backward", "backwards")
    backs = backs or (phrase.verb == "step" and part.says("back", "away"))
    is_here = part.who in part.story.on_stage
    goes_back = (
        phrase.verb in ("return", "come back") and is_here and part.says("to")
    )  # "returns to the table"
    if goes_back:
        return (_go(part, gait, backs=False),)
    arrives = not is_here and _arrives(part, place)
    if phrase.kind == "enter" or (phrase.kind == "move" and (arrives or _comes_on(part))):
        door = part.door("through", "in", "from", "at", "beside")
        phrase.take(SOMEONE, ("after",))
        spot = replace(part.spot("to", "with"), x=None)
        return (model.Enter(part.who, gait, part.side, spot, phrase.speed, door),)
    phrase.take(("ground",), ("on", "in"))
    is_exit = phrase.kind != "move"
    door = part.door("through", *("from", "beside") if is_exit or part.says("out") else ())
    is_off = part.says(*_OFF) and not phrase.find(_ANY, ("to", "from", *NEAR))
    if is_exit or door or (is_off and (not backs or part.says("out", "offstage"))):
        phrase.take(SOMEONE, ("from", "after"))
        phrase.take(("place",), ("to", "for"))
        part.needs_its_target(*() if is_exit else ("from",))  # "out of a cave" may be coming on
        return (model.Exit(part.who, gait, part.side, phrase.speed, door),)
    if named and phrase.seconds and not phrase.mentions and not phrase.side:
        return (model.Does(part.who, gait, phrase.seconds, speed=phrase.speed),)
    return (_go(part, gait, backs),)


def _follows_off(part: Part) -> bool:
    """As in "follows Bo out", and "runs after him" once he has left."""
    follows = part.phrase.verb in ("follow", "chase")
    led = part.phrase.find(SOMEONE, ("after", *[""] * follows))
    if led is None or part.says(*_ON):
        return False
    if part.story.character(led, part.who) not in part.story.gone and not part.says(*_OFF):
        return False
    part.phrase.mentions.remove(led)
    return True


def _goes_elsewhere(part: Part) -> bool:
    """As "goes to the garden" does in a kitchen, and "runs into another room" anywhere."""
    phrase = part.phrase
    place = phrase.find(("place",), ("to", *["in"] * part.says("into")))
    if place is None or phrase.kind == "enter" or phrase.verb == "come" or part.opens_the_scene:
        return False
    is_this_one = place.noun == "room" or place_named(place.noun) in (None, part.story.place)
    is_another = place.article in ("another", "own") or "other" in place.adjectives
    if is_this_one and not (is_another and place.noun == "room"):
        return False
    phrase.mentions.remove(place)
    return True


def _go(part: Part, gait: Move, backs: bool) -> model.Go:
    away = part.says("away") or ((backs or part.says("back")) and not part.says("to"))
    spot = part.spot("to", "at", "with", "for", "after", *["from"] * away)
    part.needs_its_target("to", "in", "on", *NEAR)
    if backs and gait.purpose == "walking":
        gait = usual_move("backing")
    return model.Go(part.who, replace(spot, away=away), gait, part.phrase.speed)


def _arrives(part: Part, place: Mention | None) -> bool:
    """As someone who is not yet seen does in "runs up" and, outdoors, "runs out of the house"."""
    if place is None:
        says_no_more = not (part.phrase.mentions or part.side) and part.story.is_prose
        return says_no_more and part.says("up")
    here, there = part.story.place, place_named(place.noun)
    is_inside = find_place(there).indoors if there else place.noun in ("house", "building")
    is_outside = place_named(here) is not None and not find_place(here).indoors
    return place.preposition == "from" and is_inside and is_outside


def _comes_on(part: Part) -> bool:
    phrase = part.phrase
    if part.says("out") and part.says("from"):  # "steps out from behind a tree"
        return True
    inside = phrase.find((*SOMETHING, "unknown", "ground"), ("in", "on"))
    if phrase.find((*SOMETHING, "doorway"), ("through",)) and not part.says(*_OFF):
        return phrase.verb == "come" or part.who not in part.story.on_stage
    if part.says("out", "off", "away") or (inside and not part.is_a_door(inside)):
        return False
    if phrase.find(SOMEONE, ("to", "in", *NEAR)) and not part.says("from"):
        return part.says("in") and not phrase.find(SOMEONE, ("in",))
    return part.says(*_ON) or bool(part.side and part.says("from"))


def move(part: Part) -> SceneBody:
    phrase = part.phrase
    chosen = set_up(part.story.builder.move(_slug(part), part.where), phrase.settings, part.where)
    traits = traits_of(chosen)
    is_a_stray_name = not (phrase.named or is_listed(phrase.verb)) and chosen.verbs
    if is_a_stray_name and part.story.is_prose:  # "(shaking)" is not the move Shake dry
        raise Misfit
    with_a_part = _take_body_part(part)
    if (traits.travels or (chosen.purpose == "backing" and not phrase.named)) and not with_a_part:
        return travel(part, chosen)
    does = model.Does(part.who, chosen, phrase.seconds, phrase.times, phrase.speed, phrase.mirror)
    if traits.sits_down or traits.seated or traits.lies_down:
        return postures.settle(part, does, lies=traits.lies_down)
    if traits.stands_up:
        return postures.stand_up(part, does)
    if phrase.verb in _WAYS_OF_GOING and not phrase.named and _goes_somewhere(part):
        (walk,) = travel(part)
        return (does, walk) if isinstance(walk, model.Exit) else (walk, does)
    if part.story.is_prose and part.says(*_ON, "out", "off") and not phrase.mentions:
        raise Misfit  # "kicks off" is no kick
    if part.side and not with_a_part:
        return (model.FaceToward(part.who, side=part.side), does)
    there = postures.stand(part) if phrase.find(_ANY, NEAR) else ()
    toward = part.aim(("at", "to", "with", "for", "after"))
    if traits.aims:
        toward = toward or _up_or_down(part)
        part.needs_its_target("at", "to")
    phrase.take(("ground",), ("on", "to", "in", *[""] * (phrase.verb in OBJECTS["thing"])))
    return (*there, replace(does, toward=toward, mirror=does.mirror != (part.side == "left")))


def _goes_somewhere(part: Part) -> bool:
    """As in "skips off", "stumbles in" and "hops over to Bo"."""
    phrase = part.phrase
    if any(it.preposition in ("in", "on", "from") and it.kind != "place" for it in phrase.mentions):
        return any(map(part.is_a_door, phrase.mentions))
    is_stressed = part.in_a_line or (part.says("on") and not part.says("stage"))  # "dances on"
    return (part.says(*_OFF, *_ON) and not is_stressed) or phrase.find(_ANY, ("to",)) is not None


def _slug(part: Part) -> str:
    """Whoever is lying down, or is given a bed, falls asleep there and not on their feet."""
    phrase = part.phrase
    posture = part.story.postures.get(part.who)
    if phrase.verb in _SLEEPING and not phrase.named:
        furniture = phrase.find(SOMETHING, ("on", "in"))
        prop = furniture and part.prop_of(furniture)
        if posture.lies if posture else prop and prop.bed:
            return move_verbs()["sleep"]
        if posture and phrase.is_state:
            return move_verbs()["doze"]
    return phrase.move
