"""Directions that handle a thing: hold, carry, take, put down, give, throw, eat and open."""

from __future__ import annotations

from dataclasses import replace

from ... import model
from ...model import Handle, Handling, SceneBody
from .. import vocabulary as english
from . import moving
from .acting import NEAR, SOMEONE, SOMETHING, Part
from .story import Misfit, Story
from .verbs import OBJECTS, move_verbs

_USES = {"eat": "food", "drink": "drink"}
_VAGUE = english.listed("only with our props")  # "has a cold" and "raises an army" hold nothing
_MOST_BITES = 20


def _portable(part: Part, *prepositions: str, brought: bool = True) -> str | None:
    """The thing after the first of these that has one."""
    mentions = part.phrase.mentions
    found = (it for each in prepositions for it in mentions if it.preposition == each)
    if (mention := next((it for it in found if it.may_be_a_thing), None)) is None:
        return None
    mentions.remove(mention)
    if mention.kind == "it":
        return part.story.portable_it(part.who, brought)
    key = part.thing(mention, brought)
    if part.story.is_furniture(key):
        raise Misfit(f'"{mention.written}" is furniture, which nobody can lift')
    return key


def _needed(thing: str | None) -> str:
    if thing is None:
        raise Misfit
    return thing


def _holding(part: Part, key: str) -> SceneBody:
    part.story.hand(key, part.who)
    return (Handle(part.who, "hold", key),)


def _in_hand(part: Part) -> None:
    """Takes "in her hand", "under his arm" and the like."""
    anywhere = ("in", "with", "under", "to", "at", "on", "across", *NEAR)
    while part.phrase.take(("part",), anywhere):
        pass


def _as_a_move(part: Part) -> SceneBody:
    """With nothing named, "throws" and "eats" are the library's moves."""
    phrase = part.phrase
    phrase.move = phrase.move or move_verbs().get(phrase.kind, "")
    phrase.kind = "move"
    if not phrase.move:
        raise Misfit("it does not say what")
    return moving.move(part)


def brought_along(part: Part) -> SceneBody:
    """Takes the cup in "comes in with a cup", and the flag in "waves a flag"."""
    phrase = part.phrase
    direct = ("",) if phrase.verb in OBJECTS["held thing"] else ()
    mention = phrase.find(("thing",), ("with", *direct))
    prop = mention and part.prop_of(mention)
    if mention is None or (prop and not prop.carry):
        return ()
    phrase.mentions.remove(mention)
    _in_hand(part)
    return _holding(part, part.thing(mention, brought=True))


def hold(part: Part) -> SceneBody:
    phrase = part.phrase
    if phrase.verb in _VAGUE and not phrase.find((*SOMETHING, "picture"), ("", "from")):
        raise Misfit
    thing = _needed(_portable(part, "", "from", "to", "on"))
    phrase.take(("unknown", "thing"), ("from",))  # a pocket or a bag
    _in_hand(part)
    held = _holding(part, thing)
    shown_to = part.aim(("to", "at", "for")) or part.someone("")
    return (*held, model.FaceToward(part.who, shown_to)) if shown_to else held


def carry(part: Part) -> SceneBody:
    phrase = part.phrase
    thing = _portable(part, "", "in", "from", "across")
    if thing is None:
        return _as_a_move(part)
    _in_hand(part)
    held = _holding(part, thing)
    if given_to := part.someone(""):  # "brings Bo a cup"
        return (*held, _leaves_the_hand(part, "give", thing, given_to))
    if not (phrase.side or part.says("to", "in", "out", "off", "away", "across", "through", *NEAR)):
        return held
    phrase.kind = "move"
    return (*held, *moving.travel(part))


def take(part: Part) -> SceneBody:
    """Picks a thing up, or takes it from whoever has it."""
    phrase, story = part.phrase, part.story
    if phrase.verb == "take" and phrase.find((*SOMEONE, *SOMETHING), ("to",)):
        return carry(part)
    other = part.someone("from")
    shot = phrase.find(("picture",), ("",))
    if phrase.verb == "take" and shot and shot.article != "the" and not part.says("from", "out"):
        raise Misfit  # "takes another photo"
    if other and (named := phrase.find(("thing", "unknown"), ("",))):
        phrase.mentions[phrase.mentions.index(named)] = replace(named, owner=other)
    says_it, owned = phrase.find(("it",), ("",)), phrase.find(("thing", "unknown"), ("",))
    thing = _portable(part, "", brought=False)
    if thing is None:
        if says_it and other:
            return (Handle(part.who, "take", None, other),)
        return _as_a_move(part)
    _in_hand(part)
    surface = part.surface("from", "on")
    is_own = phrase.take(("unknown", "thing"), ("from",)) or part.says("out")  # of a pocket
    other = other or story.holders.get(thing)
    if other == part.who or (is_own and not other and thing not in story.laid):
        return _holding(part, thing)
    laid = [model.Lay(thing, surface)] if surface and not other and thing not in story.laid else []
    story.hand(thing, part.who)
    if owner := other or (owned and story.other_owner(owned, part.who)):
        story.had[thing] = owner
    return (*laid, Handle(part.who, "take" if other else "pick_up", thing, other))


def _parted_with(part: Part) -> str | None:
    """None is whatever the character holds."""
    says_it = part.phrase.find(("it",), ("", "of"))
    thing = _portable(part, "", "across", "of", *["from"] * part.says("out"))
    return thing if says_it else _needed(thing)


def _leaves_the_hand(part: Part, action: Handling, thing: str | None, other: str | None) -> Handle:
    story = part.story
    if other == part.who:
        raise Misfit("it does not name two characters")
    if key := thing or next(iter(story.held_by(part.who)), None):
        is_given = other in story.builder.cast
        story.hand(key, other if is_given else None, None if action == "throw" else other)
    return Handle(part.who, action, thing, other)


def put_down(part: Part, action: Handling = "put_down") -> SceneBody:
    thing = _parted_with(part)
    if part.says("on") and not any(it.preposition == "on" for it in part.phrase.mentions):
        raise Misfit("nobody can put clothes on")
    surface = part.surface("on", "in")
    part.needs_its_target("in", "on", "under")
    part.phrase.take((*SOMEONE, *SOMETHING, "part"), (*NEAR, "at"))
    return (_leaves_the_hand(part, action, thing, surface),)


def drop(part: Part) -> SceneBody:
    return put_down(part, "drop")


def give(part: Part) -> SceneBody:
    thing, story = _parted_with(part), part.story
    other = part.someone("to", "")
    part.needs_its_target("to")
    if part.says("back") and thing and story.had.get(thing) != part.who:
        other = other or story.had.get(thing)
    other = other or story.called("them", (part.who, *story.subjects))
    return (_leaves_the_hand(part, "give", thing, other),)


def throw(part: Part) -> SceneBody:
    names_nothing = not any(it.may_be_a_thing for it in part.phrase.mentions if not it.preposition)
    if names_nothing and not part.story.held_by(part.who):
        return _as_a_move(part)
    thing = None if names_nothing else _parted_with(part)
    if part.phrase.take(("ground",), ("on", "to")):
        return (_leaves_the_hand(part, "drop", thing, None),)
    other = (None if names_nothing else part.someone("")) or part.target(("to", "at", "for"))
    block = _leaves_the_hand(part, "throw", thing, other)
    return (replace(block, side=None if other else part.side),)


def consume(part: Part) -> SceneBody:
    phrase, story = part.phrase, part.story
    action: Handling = "eat" if phrase.kind == "eat" else "drink"
    for at, it in enumerate(phrase.mentions):  # "eats couscous" needs no article
        is_bare = not (it.article or it.preposition or phrase.fillers or story.is_prose)
        if it.kind == "unknown" and is_bare:
            phrase.mentions[at] = replace(it, article="a")
    if action == "drink" and phrase.find(("thing",), ("from",)):
        phrase.take(("thing", "unknown"), ("",))
    thing = _portable(part, "", "from", "of")
    if thing is None and (mention := phrase.find(SOMETHING, ("on", "at", "in"))):
        prop = part.prop_of(mention)
        thing = _portable(part, mention.preposition) if not prop or prop.carry else None
    held = (key for key in story.held_by(part.who) if _serves(story, key, action))
    if (thing := thing or next(held, None)) is None:
        return _as_a_move(part)
    if not _serves(story, thing, action):
        raise Misfit(f'"{story.things.by_key[thing].name}" is nothing to {action}')
    story.hand(thing, part.who)
    block = Handle(part.who, action, thing, seconds=phrase.seconds)
    return (block,) * min(phrase.times, _MOST_BITES)


def _serves(story: Story, key: str, action: str) -> bool:
    prop = story.things.prop(key)
    return prop is None or prop.use == _USES[action]


def swing(part: Part) -> SceneBody:
    door = _needed(part.door(""))
    part.phrase.take(("self", *SOMEONE), ("behind", "for"))
    opens = part.phrase.kind == "open"
    part.story.opened = (door, None) if opens else None
    return (model.Swing(part.who, door, opens),)
