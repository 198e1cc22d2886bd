"""Directions in which two characters touch: hugs, handshakes, high fives, pats and held hands."""

from __future__ import annotations

from typing import cast, get_args

from ....timeline.recipes import Gesture
from ... import model
from ...model import EVERYONE, SceneBody
from . import handling
from .acting import SOMETHING, Part
from .mentions import Mention
from .story import Misfit

GESTURES: tuple[Gesture, ...] = get_args(Gesture)


def touch(part: Part) -> SceneBody:
    """One block plays both parts, so of "Ann and Bo hug" only the first has one."""
    phrase, subjects = part.phrase, part.story.subjects
    if phrase.kind == "let_go":
        if not phrase.mentions and len(subjects) == 1 and part.story.held_by(part.who):
            phrase.mentions.append(Mention("it", "it"))
        if phrase.find(SOMETHING, ("", "of")):
            return handling.drop(part)
    phrase.take(("each other",), ("", "with", "of", "at"))
    other = part.someone("", "with", "at", "of", "to")
    owner = _owner_of_a_limb(part, needed=other is None)
    other = other or owner
    if other is None and len(subjects) > 1:
        if part.who == subjects[-1]:
            return ()
        other = subjects[subjects.index(part.who) + 1]
    if EVERYONE in (part.who, other) or other == part.who:
        raise Misfit("it does not name two characters")
    return (model.Touch(part.who, cast(Gesture, phrase.kind), other, phrase.seconds),)


def _owner_of_a_limb(part: Part, needed: bool) -> str | None:
    """Whose hand it is in "shakes Bo's hand" and "takes her hand"."""
    story = part.story
    limb = part.phrase.take(("part",), ("", "on", "of", "beside"))
    if limb is None or not limb.owner or not needed or len(story.subjects) > 1:
        return None
    if limb.owner in story.builder.cast:
        return story.name(limb.owner)
    if part.phrase.kind == "pat" and story.could_be(part.who, limb.owner):
        raise Misfit(f'it is not clear who owns "{limb.written}"')
    return story.called(limb.owner, (part.who,))
