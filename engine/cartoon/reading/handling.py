"""Directions about things and about touch: holding, giving, laying, hugging and doors."""

from __future__ import annotations

from dataclasses import replace
from typing import cast, get_args

from ...problems import Where
from ...timeline.recipes import Gesture
from .. import model
from ..model import EVERYONE, Handle, Handling, SceneBody, Spot
from . import moving
from .acting import NEAR, SOMEONE, SOMETHING, Part
from .mentions import Mention
from .phrases import Phrase
from .story import Misfit, Story
from .verbs import OBJECTS, move_verbs

_USES = {"eat": "food", "drink": "drink"}
_MOST_LAID = 6
GESTURES: tuple[Gesture, ...] = get_args(Gesture)


def _portable(part: Part, *prepositions: str, brought: bool = True) -> str | None:
    """The thing after the first of these that has one."""
    mentions = part.phrase.mentions
    found = (it for each in prepositions for it in mentions if it.preposition == each)
    if (mention := next((it for it in found if it.may_be_a_thing), None)) is None:
        return None
    mentions.remove(mention)
    if mention.kind == "it" and not part.story.seen:
        return None
    key = part.thing(mention, brought)
    if mention.kind == "it" and not brought and part.story.is_furniture(key):
        key = part.thing(mention, brought=True)
    if part.story.is_furniture(key):
        raise Misfit(f'"{mention.written}" is furniture, which nobody can lift')
    return key


def _surface(part: Part, *prepositions: str) -> str | None:
    for mention in part.phrase.mentions:
        prop = part.prop_of(mention) if mention.kind == "thing" else None
        if mention.preposition in prepositions and prop and (prop.top or prop.seats or prop.bed):
            part.phrase.mentions.remove(mention)
            return part.thing(mention)
    part.phrase.take(("ground",), (*prepositions, "to"))
    return None


def _holding(part: Part, key: str) -> SceneBody:
    part.story.hand(key, part.who)
    return (Handle(part.who, "hold", key),)


def brought_along(part: Part) -> SceneBody:
    """Takes the cup in "comes in with a cup", and the flag in "waves a flag"."""
    phrase = part.phrase
    direct = ("",) if phrase.verb in OBJECTS["held thing"] else ()
    mention = phrase.find(("thing",), ("with", *direct))
    prop = mention and part.prop_of(mention)
    if mention is None or (prop and not prop.carry):
        return ()
    phrase.mentions.remove(mention)
    _in_hand(phrase)
    return _holding(part, part.thing(mention, brought=True))


def _in_hand(phrase: Phrase) -> None:
    while phrase.take(("part",), ("in", "with", "under", "to", "on", "across", "before")):
        pass


def hold(part: Part) -> SceneBody:
    phrase = part.phrase
    if phrase.verb in ("have", "read", "use", "check", "raise") and not phrase.find(
        SOMETHING, ("",)
    ):
        raise Misfit
    thing = _portable(part, "", "from", "to", "on")
    if thing is None:
        raise Misfit
    phrase.take(("unknown", "thing"), ("from",))  # a pocket or a bag
    _in_hand(phrase)
    shown_to = part.aim(("to", "at", "for")) or part.someone("")
    return (*_holding(part, thing), *[model.FaceToward(part.who, shown_to)] * bool(shown_to))


def carry(part: Part) -> SceneBody:
    phrase = part.phrase
    thing = _portable(part, "", "in", "from", "across")
    if thing is None:
        if not phrase.move:
            raise Misfit
        phrase.kind = "move"
        return moving.move(part)
    _in_hand(phrase)
    held = _holding(part, thing)
    if given_to := part.someone(""):  # "brings Bo a cup"
        part.story.hand(thing, given_to)
        return (*held, Handle(part.who, "give", thing, given_to))
    if not (phrase.side or part.says("to", "in", "out", "off", "away", "across", "through", *NEAR)):
        return held
    phrase.kind = "move"
    return (*held, *moving.travel(part))


def take(part: Part) -> SceneBody:
    """Picks a thing up, or takes it from whoever has it."""
    phrase, story = part.phrase, part.story
    if phrase.verb == "take" and phrase.find((*SOMEONE, *SOMETHING), ("to",)):
        return carry(part)
    named = phrase.find((*SOMETHING, "unknown"), ("",))
    other = part.someone("from")
    held = story.held_by(other) if other and named else []
    alike = [key for key in held if named and story.things.by_key[key].name == named.noun]
    thing = _portable(part, "", brought=False)
    thing = alike[0] if alike else thing
    if thing is None and not (named and named.kind == "it"):
        if phrase.move and not phrase.mentions:
            return moving.move(part)
        raise Misfit
    _in_hand(phrase)
    lay_on = _surface(part, "from", "on")
    other = other or story.holders.get(thing or "")
    if thing is None:
        return (Handle(part.who, "take" if other else "pick_up", None, other),)
    if other == part.who:
        return _holding(part, thing)
    is_laid = lay_on is None or thing in story.laid or other is not None
    story.hand(thing, part.who)
    if other:
        return (Handle(part.who, "take", thing, other),)
    return (*[model.Lay(thing, lay_on)] * (not is_laid), Handle(part.who, "pick_up", thing))


def part_with(part: Part) -> SceneBody:
    """Puts down, drops, gives or throws."""
    phrase, story = part.phrase, part.story
    action = cast(Handling, "drop" if phrase.kind == "let_go" else phrase.kind)
    says_it = phrase.find(("it",), ("",)) is not None
    them = phrase.find(("pronoun",), ("",))
    if them and them.noun == "them" and not phrase.find((*SOMETHING, "unknown"), ("",)):
        phrase.mentions.remove(them)
        says_it = True
    thing = _portable(part, "", "across", "of", *["from"] * part.says("out"))
    if thing is None and not says_it:
        if action != "throw" or phrase.find((*SOMEONE, "part", "unknown"), ("",)):
            raise Misfit
        if not story.held_by(part.who):
            return moving.move(part)
    other = None
    if action in ("give", "throw"):
        other = part.someone("to", "at", "") or (
            part.target(("to", "at")) if action == "throw" else None
        )
        part.needs_its_target(*["to"] * (action == "give"))
    else:
        other = _surface(part, "on", "in")
        phrase.take((*SOMEONE, *SOMETHING), NEAR)
    if action == "give" and other is None:
        other = story.called("them", (part.who, *story.subjects))
    if key := thing or next(iter(story.held_by(part.who)), None):
        story.hand(key, other if other in story.builder.cast else None)
    side = part.side if action == "throw" and other is None else None
    return (Handle(part.who, action, thing, other, side),)


def consume(part: Part) -> SceneBody:
    phrase, story = part.phrase, part.story
    action = cast(Handling, phrase.kind)
    for at, it in enumerate(phrase.mentions):  # "eats toast" needs no article
        if it.kind == "unknown" and not it.article:
            phrase.mentions[at] = replace(it, article="a")
    vessel = phrase.find(("thing",), ("from",)) if action == "drink" else None
    if vessel:
        phrase.take(("thing", "unknown"), ("",))
    thing = _portable(part, "", "from", "of", "on", "at", "in")
    if thing is None:
        held = (key for key in story.held_by(part.who) if _serves(story, key, action))
        if (thing := next(held, None)) is None:
            phrase.move = phrase.move or move_verbs()[action]
            return moving.move(part)
    if not _serves(story, thing, action):
        raise Misfit(f'"{story.things.by_key[thing].name}" is nothing to {action}')
    story.hand(thing, part.who)
    return (Handle(part.who, action, thing, seconds=phrase.seconds),) * min(phrase.times, 20)


def _serves(story: Story, key: str, action: str) -> bool:
    prop = story.things.prop(key)
    return prop is None or prop.use == _USES[action]


def swing(part: Part) -> SceneBody:
    door = part.door("")
    if door is None:
        raise Misfit
    part.phrase.take(("self", *SOMEONE), ("behind", "for"))
    return (model.Swing(part.who, door, part.phrase.kind == "open"),)


def touch(part: Part) -> SceneBody:
    """One block plays both parts, so of "Ann and Bo hug" only the first has one."""
    phrase, story = part.phrase, part.story
    if phrase.kind == "let_go":
        only_holds = not phrase.mentions and len(story.subjects) == 1 and story.held_by(part.who)
        if phrase.find(SOMETHING, ("", "of")) or only_holds:
            phrase.mentions += [Mention("it", "it")] * bool(only_holds)
            return part_with(part)
    phrase.take(("each other",), ("", "with", "of", "at"))
    other = part.someone("", "with", "at", "of", "to")
    if limb := phrase.take(("part",), ("", "on", "of", "beside")):
        if limb.owner in story.builder.cast:
            other = other or story.name(limb.owner)
        elif (
            not other
            and limb.owner
            and phrase.kind == "pat"
            and story.could_be(part.who, limb.owner)
        ):
            raise Misfit("it is not clear who is patted")
        elif not other and limb.owner and len(story.subjects) == 1:
            other = story.called(limb.owner, (part.who,))
    if other is None and len(story.subjects) > 1:
        at = story.subjects.index(part.who)
        if at + 1 == len(story.subjects):
            return ()
        other = story.subjects[at + 1]
    if EVERYONE in (part.who, other) or other == part.who:
        raise Misfit("it does not name two characters")
    return (model.Touch(part.who, cast(Gesture, phrase.kind), other, phrase.seconds),)


def lay(subject: Mention, phrase: Phrase, story: Story, where: Where) -> SceneBody:
    """As in "A cake is on the table"."""
    part = Part("", phrase, story, where)
    on_the_ground = phrase.find(("ground",), ("on", "in")) is not None
    on = _surface(part, "on", "in")
    spot = part.spot("at", *["under"] * part.says("against"))
    if subject.kind not in SOMETHING and not (on or on_the_ground or spot != Spot()):
        raise Misfit
    blocks = []
    for number in range(min(subject.count, _MOST_LAID)):
        key = part.thing(replace(subject, article="another") if number else subject)
        if subject.article == "a" and not number and (key in story.laid or key in story.holders):
            key = part.thing(replace(subject, article="another"))
        story.hand(key, None)
        blocks.append(model.Lay(key, on, spot))
    return tuple(blocks)
