"""Directions that move a body: library moves, postures, walks, entrances and turns."""

from __future__ import annotations

from dataclasses import replace

from ...language.library import usual_move
from ...language.program import Move
from ...playback.traits import traits_of
from .. import model
from ..model import DOWN, UP, SceneBody, Spot
from . import vocabulary as english
from .acting import NEAR, SOMEONE, SOMETHING, Part
from .builder import set_up
from .mentions import SEATS
from .story import Misfit
from .verbs import BODY_PARTS, OBJECTS, move_verbs

_BACKING, _SLEEPING = english.listed("backing"), english.listed("sleeping")
_OFF = ("off", "out", "away", "offstage", "offscreen", "outside", "upstairs", "downstairs")
_TOWARD = ("at", "to", "with", "for", "after")
_CHAIR = 1.0


def face(part: Part) -> SceneBody:
    phrase = part.phrase
    _take_body_part(part)
    target = part.aim(("at", "to", "from", "across", "on")) or _up_or_down(part)
    part.needs_its_target("at", "to", "in", "from", "through", "under")
    if phrase.look and not (target or part.side):
        return ()  # "looks happy"
    if not (target or part.side or part.says("around", "round", "away", "back")):
        if phrase.verb == "turn" and not phrase.mentions:
            return (model.FaceToward(part.who),)
        raise Misfit("it does not say where to look")
    return (model.FaceToward(part.who, target, part.side, part.says("away")),)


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


def stand(part: Part) -> SceneBody:
    """With no verb, or one of standing: "is next to Bo"."""
    spot = part.spot("with", "at")
    if door := part.door("in"):
        spot = Spot(door)
    if part.opens_the_scene:
        return (model.Put(part.who, spot),)
    return (model.Go(part.who, spot, usual_move("walking")),) if spot != Spot() else ()


def names_a_spot(part: Part) -> bool:
    phrase = part.phrase
    near = phrase.find((*SOMEONE, *SOMETHING), NEAR) or phrase.find(SOMEONE, ("with",))
    return bool(phrase.side or near or phrase.find(("doorway",), ("in",)))


def travel(part: Part, named: Move | None = None) -> SceneBody:
    phrase, who = part.phrase, part.who
    gait = named or usual_move("fleeing" if phrase.kind == "flee" else "walking")
    phrase.take(("viewer",), ("to", "from"))
    place = phrase.take(("place",), ("in", "from", "across", "through", "on"))
    place = place or phrase.take(("place",), ("",) if phrase.verb in OBJECTS["place"] else ())
    backs = phrase.verb in _BACKING or part.says("backward", "backwards")
    backs = backs or (phrase.verb == "step" and part.says("back", "away"))
    comes = phrase.kind == "enter" or (phrase.kind == "move" and not backs and _comes_on(part))
    if comes:
        door = part.door("through", "in", "from", "at", "beside")
        spot = replace(part.spot("to", "with"), x=None)
        return (model.Enter(who, gait, part.side, spot, phrase.speed, door),)
    through = part.door(
        "through", *["from", "beside"] * (part.says("out") or phrase.kind != "move")
    )
    aimed = phrase.find((*SOMEONE, *SOMETHING), ("to", "from", *NEAR))
    leaves = part.says(*_OFF) and not aimed and (not backs or part.says("out", "offstage"))
    if phrase.kind in ("exit", "flee") or leaves or through:
        phrase.take(SOMEONE, ("from",))
        phrase.take(("place",), ("to",))
        return (model.Exit(who, gait, part.side, phrase.speed, through),)
    away = backs or part.says("away") or (part.says("back") and not part.says("to"))
    spot = part.spot("to", "at", "with", "for", *["from"] * away, *["under"] * part.says("after"))
    part.needs_its_target("to", "in", "on", *NEAR)
    if named and phrase.seconds and spot == Spot():
        return (model.Does(who, gait, phrase.seconds, speed=phrase.speed),)
    if backs and gait.purpose in ("walking", "backing"):
        gait = usual_move("backing")
    away = away and not (backs and part.says("to"))
    return (model.Go(who, replace(spot, away=away), gait, phrase.speed),)


def _comes_on(part: Part) -> bool:
    if part.phrase.find(SOMETHING, ("on",)) or part.says("out", "off"):
        return False
    inside = part.phrase.find((*SOMETHING, "unknown", "ground"), ("in", "on"))
    prop = part.prop_of(inside) if inside and inside.kind in SOMETHING else None
    if inside and not (prop and prop.is_door) and part.phrase.verb != "carry":
        return False
    if part.phrase.find(SOMEONE, ("to", *NEAR)) and not part.says("from"):
        return part.says("in")
    return part.says("in", "on", "onstage", "indoors") or bool(part.side and part.says("from"))


def move(part: Part) -> SceneBody:
    phrase = part.phrase
    chosen = part.story.builder.move(_slug(part), part.where)
    chosen = set_up(chosen, phrase.settings, part.where)
    traits = traits_of(chosen)
    with_a_part = _take_body_part(part)
    if (traits.travels or (chosen.purpose == "backing" and not phrase.named)) and not with_a_part:
        return travel(part, chosen)
    does = model.Does(part.who, chosen, phrase.seconds, phrase.times, phrase.speed, phrase.mirror)
    if traits.sits_down or traits.seated or traits.lies_down:
        return _settle(part, does, lies=traits.lies_down)
    if traits.stands_up:
        phrase.take((*SOMETHING, "ground"), ("from",))
        part.story.postures.pop(part.who, None)
        only_stands = phrase.verb == "stand" and part.opens_the_scene and not phrase.named
        if names_a_spot(part) or phrase.find(SOMETHING, ("at",)) or only_stands:
            return stand(part)
        return (_on_seat(part, does, None if phrase.named else 0.0),)
    if part.side and not with_a_part and not part.says("hand", "arm"):
        return (model.FaceToward(part.who, side=part.side), does)
    toward = part.aim(_TOWARD) or (_up_or_down(part) if traits.aims else None)
    if traits.aims:
        part.needs_its_target("at", "to")
    phrase.take(("ground",), ("on", "to", "in"))
    return (replace(does, toward=toward, mirror=does.mirror != (part.side == "left")),)


def _slug(part: Part) -> str:
    """Whoever is lying down, or is given a bed, falls asleep there and not on their feet."""
    phrase = part.phrase
    furniture = phrase.find(SOMETHING, ("on", "in"))
    prop = furniture and part.prop_of(furniture)
    posture = part.story.postures.get(part.who)
    if phrase.verb in _SLEEPING and not phrase.named:
        if posture == "lying" or (posture is None and prop and prop.bed):
            return move_verbs()["sleep"]
        if posture == "sitting" and phrase.is_state:
            return move_verbs()["doze"]
    return phrase.move


def _settle(part: Part, does: model.Does, lies: bool) -> SceneBody:
    """Sits or lies down, on whatever is named."""
    phrase, seat, on = part.phrase, None if part.phrase.named else 0.0, None
    if ground := phrase.take(("ground",), ("on", "in", "to", "")):
        seat = SEATS[ground.noun]
    if mention := phrase.find(SOMETHING, ("on", "in", "at", "behind", "across")):
        prop = part.prop_of(mention)
        is_own = prop is None and mention.kind == "thing"
        if mention.preposition in ("on", "in"):
            fits = is_own or (prop is not None and bool(prop.seats or prop.bed))
        else:
            fits = prop is not None and bool(prop.top) and not lies
        if fits:
            phrase.mentions.remove(mention)
            seat, on = _CHAIR, part.thing(mention)
        elif mention.preposition in ("on", "in"):
            raise Misfit(f'"{mention.written}" is nothing to {"lie" if lies else "sit"} on')
    opens = part.story.is_prose and part.opens_the_scene and phrase.verb in ("sit", "lie", "sleep")
    already = phrase.is_state or (opens and not part.says("down"))
    part.story.postures[part.who] = "lying" if lies else "sitting"
    does = replace(_on_seat(part, does, seat), on=on, already=already)
    if on or not names_a_spot(part):
        if on:  # "on the sofa next to Bo" is where Bo sits
            phrase.take(SOMEONE, ("beside", "with", "before"))
        return (does,)
    spot = part.spot("with")
    if already and part.opens_the_scene:
        return (model.Put(part.who, spot), does)
    return (model.Go(part.who, spot, usual_move("walking")), replace(does, already=False))


def _on_seat(part: Part, does: model.Does, seat: float | None) -> model.Does:
    if seat is None or "on" not in does.move.program.values or "on" in part.phrase.settings:
        return does
    return replace(does, move=set_up(does.move, {"on": seat}, part.where))


def wake(part: Part) -> SceneBody:
    if part.story.postures.get(part.who) != "lying":
        return (model.Mood(part.who, "normal"),)
    del part.story.postures[part.who]
    return (model.Does(part.who, usual_move("getting up")),)


def is_seated(part: Part) -> SceneBody:
    """As in "is on the sofa" and "is at her desk"."""
    part.phrase.is_state = True
    does = model.Does(part.who, usual_move("sitting down"))
    body = _settle(part, does, lies=False)
    return body if any(isinstance(it, model.Does) and it.on for it in body) else ()
