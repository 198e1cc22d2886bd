"""Reads a character's timeline from the file: our actions, their recipes and their strips.

A recipe is kept on its action, and its place is where its strip is. So the NLA editor can move,
stretch, duplicate, mute and delete entries, and a library override needs nothing special.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace

import bpy
from bpy.types import Action, NlaStrip, NlaTrack, Object

from ..engine.problems import InputError
from ..engine.timeline.entries import Entry, in_order
from ..engine.timeline.recipe_text import read_recipe
from ..engine.timeline.recipes import MoveRecipe, Recipe
from ..scene.actions import remove_action, shape_actions
from ..scene.fingerprints import is_hand_edited
from ..scene.timing import scene_of, scene_rate
from ..scene.typed import custom_properties
from .migration import recipe_for_bare_keys
from .strips import SPARE_TRACK, is_stretched, our_strips

RECIPE = "c4c_recipe"
SIGNATURE = "c4c_signature"  # of all that the keys were baked from
WAITING = "c4c_waiting"  # that has changed, and hand-edited keys stand in the way
NUMBER, DELAY, ORIGIN = "c4c_number", "c4c_delay", "c4c_origin"  # as in Entry


@dataclass(frozen=True, eq=False)
class KeyedEntry(Entry):
    """An entry that is in the file."""

    action: Action = field(kw_only=True)
    length: float = field(kw_only=True)  # in frames, as its strip plays it
    duplicate: bool = field(kw_only=True, default=False)  # of another strip, whose keys it shares

    @property
    def end(self) -> int:
        """The first whole frame at which its keys have all played."""
        return self.start + max(math.ceil(self.length - 1e-3), 1)

    def without_keys(self) -> Entry:
        return Entry(self.recipe, self.start, self.muted, self.delay, self.number, self.origin)

    @property
    def waiting(self) -> bool:
        return bool(custom_properties(self.action).get(WAITING))


def is_ours(action: Action | None) -> bool:
    return action is not None and RECIPE in custom_properties(action) and action.library is None


def entries_of(armature: Object) -> list[KeyedEntry]:
    """The character's timeline, in order of time."""
    data = armature.animation_data
    active = data.action if data and not data.use_tweak_mode else None
    entries = [
        _entry(armature, action, track, strip, active)
        for action, track, strip in our_strips(armature, is_ours)
    ]
    if active and not any(entry.action == active for entry in entries):
        recipe = _recipe_on(active) if is_ours(active) else recipe_for_bare_keys(armature, active)
        entries += [_unplaced(active, recipe)] if recipe else []
    entries = _with_duplicates_marked(entries)
    return in_order(entries, first=next((e for e in entries if e.action == active), None))


def has_timeline(armature: Object) -> bool:
    """Whether any entry plays. It reads no recipe, so it never refuses."""
    active = armature.animation_data.action if armature.animation_data else None
    strips = our_strips(armature, is_ours)
    if is_ours(active) or any(not (track.mute or strip.mute) for _, track, strip in strips):
        return True
    return bool(active and recipe_for_bare_keys(armature, active))


def actions_of_others(armature: Object) -> set[Action]:
    """Our actions that other objects play, as a linked duplicate of the character does."""
    found: set[Action] = set()
    for other in bpy.data.objects:
        if other.type == "ARMATURE" and other != armature and (data := other.animation_data):
            strips = (strip.action for track in data.nla_tracks for strip in track.strips)
            found.update(filter(None, (data.action, *strips)))
    return found


def let_go(action: Action) -> str | None:
    """Deletes an action that has left its timeline.

    One that was edited by hand, or that the user has a use for, stays as an ordinary action. Gives
    the name that edited keys are kept under.
    """
    edited = is_hand_edited(action)
    if not edited and not action.users:
        remove_action(action)
        return None
    for key in (RECIPE, SIGNATURE, WAITING, NUMBER, DELAY, ORIGIN):
        custom_properties(action).pop(key, None)
    if not edited:
        return None
    action.use_fake_user = True
    action.name = f"{action.name} (edited)"
    for _, shapes in shape_actions(action):
        shapes.use_fake_user = True
    return action.name


def _unplaced(action: Action, recipe: Recipe) -> KeyedEntry:
    (first, last), stored = action.frame_range[:], custom_properties(action)
    delay, number, origin = stored.get(DELAY, 0.0), stored.get(NUMBER, 0), stored.get(ORIGIN, "")
    return KeyedEntry(
        recipe, round(first), False, delay, number, origin, action=action, length=last - first
    )


def _entry(
    armature: Object, action: Action, track: NlaTrack, strip: NlaStrip, active: Action | None
) -> KeyedEntry:
    entry = _unplaced(action, _recipe_on(action))
    # A spare clip that the user has made the active action is playing.
    muted = (track.mute or strip.mute) and not (
        action == active and track.name.startswith(SPARE_TRACK)
    )
    recipe, length = entry.recipe, entry.length
    resized = length >= 1 and abs(strip.action_frame_end - action.frame_range[1]) > 1e-3
    if (is_stretched(strip) or resized) and recipe.cues and not is_hand_edited(action):
        length = strip.frame_end - strip.frame_start
        seconds = length / float(scene_rate(scene_of(armature)))
        recipe = _stretched(recipe, strip.scale, strip.repeat, seconds, resized)
    return replace(entry, recipe=recipe, start=round(strip.frame_start), muted=muted, length=length)


def _stretched(
    recipe: Recipe, scale: float, repeat: float, seconds: float, resized: bool
) -> Recipe:
    """A strip's scale is a speed. Its repeats and its end are a length, or more passes."""
    cues = tuple(
        replace(cue, speed=round(cue.speed / scale, 6), seconds=cue.seconds and cue.seconds * scale)
        for cue in recipe.cues
    )
    if not isinstance(recipe, MoveRecipe):
        return replace(recipe, cues=cues)
    if len(cues) == 1 and (resized or (abs(repeat - 1) > 1e-3 and recipe.loops(2))):
        return replace(recipe, cues=(replace(cues[0], seconds=round(seconds, 6)),))
    return replace(recipe, cues=cues * max(round(repeat), 1))


def _with_duplicates_marked(entries: list[KeyedEntry]) -> list[KeyedEntry]:
    """A copy of a strip has its original's number, and the original is the one that stayed put."""
    originals: dict[float, KeyedEntry] = {}
    for entry in sorted(entries, key=lambda each: round(each.action.frame_range[0]) != each.start):
        originals.setdefault(entry.number, entry)
    return [
        e if originals[e.number] is e else replace(e, duplicate=True, number=math.inf, origin="")
        for e in entries
    ]


def _recipe_on(action: Action) -> Recipe:
    try:
        return read_recipe(str(custom_properties(action)[RECIPE]))
    except InputError as error:
        raise error.within(action.name) from None
