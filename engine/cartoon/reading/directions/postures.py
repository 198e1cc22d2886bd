"""Directions to stand, sit or lie somewhere."""

from __future__ import annotations

from dataclasses import replace

from ....language.library import usual_move
from ... import model
from ...model import SceneBody, Spot
from .. import vocabulary as english
from ..builder import set_up
from .acting import SOMEONE, SOMETHING, Part
from .mentions import SEATS, Mention
from .story import Misfit, Posture

_STATES = english.listed("postures")  # verbs that say how a screenplay's scene opens
_GROUND, CHAIR = 0.0, 1.0


def stand(part: Part) -> SceneBody:
    """Is there from the start, or else walks there."""
    door = part.door("in")
    spot = Spot(door) if door else part.spot("with", "at")
    if part.phrase.find(SOMETHING, ("on", "in")):
        raise Misfit("nobody can stand on a thing")
    if part.opens_the_scene:
        return (model.Put(part.who, spot),)
    return (model.Go(part.who, spot, usual_move("walking")),) if spot != Spot() else ()


def stand_up(part: Part, does: model.Does) -> SceneBody:
    phrase = part.phrase
    phrase.take((*SOMETHING, "ground"), ("from",))
    phrase.take(("ground",), ("on", "in"))
    was_down = part.story.postures.pop(part.who, None)
    is_there = phrase.verb == "stand" and part.opens_the_scene and not (phrase.named or was_down)
    if part.names_a_spot() or phrase.find(SOMETHING, ("at", "on")):
        return stand(part)
    if is_there and (part.story.is_prose or phrase.is_state):
        return stand(part)
    return (_on_seat(part, does, None),)


def be_at(part: Part) -> SceneBody:
    """As in "is on the sofa", "is at her desk", "is in bed" and "is at the door"."""
    mention = part.phrase.find(("thing",), ("on", "at", "in"))
    prop = mention and part.prop_of(mention)
    if not mention or not prop or (mention.preposition == "at" and not prop.top) or prop.is_door:
        return stand(part)
    lies = mention.preposition == "in" and bool(prop.bed) and prop.name == mention.noun
    part.phrase.is_state = not part.says("get", "gets")
    return settle(
        part, model.Does(part.who, usual_move("lying down" if lies else "sitting down")), lies
    )


def settle(part: Part, does: model.Does, lies: bool) -> SceneBody:
    """Sits or lies down, on whatever is named."""
    phrase, story = part.phrase, part.story
    ground = phrase.take(("ground",), ("on", "in", "to", ""))
    feet = phrase.find(("part",), ("at", "beside"))
    if feet and feet.noun == "feet" and (owner := _owner_of(feet, part)):
        phrase.mentions[phrase.mentions.index(feet)] = Mention("character", owner, "", "beside")
    on, before = _furniture(part, lies), story.postures.get(part.who)
    part.needs_its_target("on", *["to"] * lies)
    if before and not (on or ground or part.names_a_spot()) and (before.lies or before.is_a_bed):
        on = before.on  # "sits up" in bed, and "falls asleep" there
    seat = CHAIR if on else SEATS[ground.noun] if ground else None
    opens = story.is_prose and part.opens_the_scene and phrase.verb in _STATES
    does = replace(_on_seat(part, does, seat), on=on, already=phrase.is_state or opens)
    does = replace(does, toward=model.CAMERA if phrase.take(("viewer",), ("to",)) else None)
    prop = story.things.prop(on) if on else None
    story.postures[part.who] = Posture(lies, on, bool(prop and prop.bed))
    if on:  # "on the sofa next to Bo" is where Bo sits
        phrase.take(SOMEONE, ("beside", "with", "before"))
    if on or not part.names_a_spot():
        is_open = seat is None and not (lies or phrase.named or phrase.settings)
        return (replace(does, any_seat=is_open),)
    spot = part.spot("with")
    beside = story.postures.get(spot.beside or "")
    shared = story.things.prop(beside.on) if beside and beside.on else None
    if (
        beside
        and shared
        and not feet
        and spot.way == "beside"
        and (len(shared.seats) > 1 or shared.top)
    ):
        story.postures[part.who] = replace(beside, lies=lies)  # on the same sofa
        return (replace(_on_seat(part, does, CHAIR), on=beside.on),)
    if does.already and part.opens_the_scene:
        return (model.Put(part.who, spot), does)
    return (model.Go(part.who, spot, usual_move("walking")), replace(does, already=False))


def _owner_of(feet: Mention, part: Part) -> str | None:
    if feet.owner in part.story.builder.cast:
        return feet.owner
    return part.story.called(feet.owner, (part.who,)) if feet.owner else None


def _furniture(part: Part, lies: bool) -> str | None:
    """What is sat or lain on, or the table that is sat at."""
    found = None
    while mention := part.phrase.find(SOMETHING, ("on", "in", "at", "behind", "across")):
        prop = part.prop_of(mention)
        is_under = mention.preposition in ("on", "in")
        if is_under and prop and not (prop.seats or prop.bed):
            raise Misfit(f'"{mention.written}" is nothing to {"lie" if lies else "sit"} on')
        if not is_under and (lies or not prop or not prop.top):
            break
        part.phrase.mentions.remove(mention)
        found = part.thing(mention) if found is None or not is_under else found
    return found


def _on_seat(part: Part, does: model.Does, seat: float | None) -> model.Does:
    """With no seat named it is the ground, unless the move was asked for by its name."""
    is_set = "on" in part.phrase.settings or (part.phrase.named and seat is None)
    if is_set or "on" not in does.move.program.values:
        return does
    return replace(does, move=set_up(does.move, {"on": seat or _GROUND}, part.where))


def wake(part: Part) -> SceneBody:
    posture = part.story.postures.get(part.who)
    if posture is None or not posture.lies:
        return (model.Mood(part.who, "normal"),)
    del part.story.postures[part.who]
    return (model.Does(part.who, usual_move("getting up")),)
