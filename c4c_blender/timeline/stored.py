"""Reads a character's timeline from the file: our actions, their recipes and their strips.

A recipe is kept on its action, and its place is where its strip is. So the NLA editor can move,
mute and delete moves, and a library override or a duplicate needs nothing special.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import bpy

from ..engine.problems import InputError
from ..engine.timeline.recipes import read_recipe
from ..engine.timeline.segments import Entry
from ..scene.actions import remove_action, shape_actions
from ..scene.fingerprints import is_hand_edited
from .strips import SPARE_TRACK, first_strips

RECIPE = "c4c_recipe"
SIGNATURE = "c4c_signature"  # of the segment that the keys were baked from
WAITING = "c4c_waiting"  # the recipe has changed, and hand-edited keys stand in the way
NUMBER = "c4c_number"  # orders the moves that start together


def is_ours(action: Any) -> bool:
    return action is not None and RECIPE in action and action.library is None


def entries_of(armature: Any) -> list[Entry]:
    """The character's moves, in order of time."""
    data = armature.animation_data
    active: Any = data.action if data and not data.use_tweak_mode else None
    places = {
        action: (round(strip.frame_start), _is_muted(track, strip, action == active))
        for action, (track, strip) in first_strips(armature, is_ours).items()
    }
    if is_ours(active):
        places.setdefault(active, (round(active.frame_range[0]), False))
    entries = [Entry(_recipe_on(action), *place, action) for action, place in places.items()]
    return in_order(entries, first=next((e for e in entries if e.action == active), None))


def in_order(entries: Iterable[Entry], first: Entry | None = None) -> list[Entry]:
    """By time. Of the base moves that start together, `first` plays and the others are muted."""
    entries = list(entries)
    playing: dict[int, Entry] = {}
    for entry in ([first] if first else []) + entries:
        if entry.is_base:
            playing.setdefault(entry.start, entry)
    entries = [
        Entry(e.recipe, e.start, True, e.action) if e.is_base and playing[e.start] is not e else e
        for e in entries
    ]
    return sorted(entries, key=lambda e: (e.start, e.recipe.is_layer, _age(e)))


def is_waiting(entry: Entry) -> bool:
    return bool(entry.action and entry.action.get(WAITING))


def actions_of_others(armature: Any) -> set[Any]:
    """Our actions that other objects play, as a linked duplicate of the character does."""
    found = set()
    for other in bpy.data.objects:
        if other.type == "ARMATURE" and other != armature and other.animation_data:
            found |= {*first_strips(other, is_ours), other.animation_data.action}
    return found


def let_go(action: Any) -> str | None:
    """Deletes an action that has left its timeline.

    One that was edited by hand, or that the user has a use for, stays as an ordinary action. Gives
    the name that edited keys are kept under.
    """
    edited = is_hand_edited(action)
    if not edited and not action.users:
        remove_action(action)
        return None
    for key in (RECIPE, SIGNATURE, WAITING, NUMBER):
        action.pop(key, None)
    if not edited:
        return None
    action.use_fake_user = True
    action.name = f"{action.name} (edited)"
    for _, shapes in shape_actions(action):
        shapes.use_fake_user = True
    return str(action.name)


def _recipe_on(action: Any) -> Any:
    try:
        return read_recipe(str(action[RECIPE]))
    except InputError as error:
        raise error.within(action.name) from None


def _is_muted(track: Any, strip: Any, active: bool) -> bool:
    """A spare clip that the user has made the active action is playing."""
    return bool(track.mute or strip.mute) and not (active and track.name.startswith(SPARE_TRACK))


def _age(entry: Entry) -> float:
    return float(entry.action.get(NUMBER, 0)) if entry.action else float("inf")
