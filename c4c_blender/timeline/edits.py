"""Edits to a character's timeline. An entry is named by its action."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TypedDict, Unpack

from bpy.types import Action, Object

from ..engine.body.pose import PoseOptions
from ..engine.problems import refuse
from ..engine.timeline import recipes
from ..engine.timeline.entries import Entry, is_acted
from ..engine.timeline.plain import PlainArrangement
from ..engine.timeline.recipes import MoveRecipe, Recipe
from ..scene.actions import remove_action
from ..scene.cast.record import character_of
from ..scene.rigs.reading import bone_map_of, has_stored_map, store_bone_map
from ..scene.timing import scene_of, scene_rate
from ..scene.typed import animation_for, custom_properties
from .actors import KEY, key_of, mark_here
from .keying import Outcome, apply
from .recent_rig import recent_rig
from .stored import KeyedEntry, entries_of

_ON_A_PATH = recipes.WalkRecipe | recipes.TurnRecipe | recipes.ExitRecipe | recipes.MarkRecipe


class EntryChanges(TypedDict, total=False):
    recipe: Recipe
    start: int
    muted: bool


def options_for(armature: Object) -> PoseOptions:
    """What a new entry takes: a character's entries share their options, or they would not join."""
    entries = entries_of(armature)
    if entries:
        return entries[0].recipe.options
    return PoseOptions(facing="stage" if character_of(armature) else "keep")


def span_of(armature: Object) -> tuple[int, int] | None:
    """The frames in which it plays, but for a lone loop's last, which repeats its first."""
    playing = [entry for entry in entries_of(armature) if not entry.muted]
    if not playing:
        return None
    first, seamless = playing[0].start, len(playing) == 1 and playing[0].action.use_cyclic
    return first, max(max(entry.end for entry in playing) - seamless, first)


def add(armature: Object, recipe: Recipe, start: int) -> Outcome:
    """Bakes an entry at a frame, with the character's options, and makes it the active action.

    It replaces its like there. Another move that starts at that frame is muted, and stays as a
    spare clip. A first walk or turn also adds a mark where the character stands.
    """
    entries, recipe = entries_of(armature), replace(recipe, options=options_for(armature))
    same = next((entry for entry in entries if _is_same(entry, recipe, start)), None)
    new = replace(same, recipe=recipe, muted=False) if same else Entry(recipe, start)
    others: list[Entry] = [entry for entry in entries if entry is not same]
    if not isinstance(recipe, MoveRecipe):
        others += _to_act(armature, entries, recipe, start)
    return apply(armature, [*others, new], focus=new, again=[new], take_over=True)


def add_clips(armature: Object, clips: Sequence[MoveRecipe], alone: bool = False) -> Outcome:
    """Bakes clips that all start at frame 1. The first plays, and the others are spares.

    So are the entries that were there, unless the new ones are to be `alone`.
    """
    new = [Entry(recipe, 1, muted=number > 0) for number, recipe in enumerate(clips)]
    earlier = [replace(entry, muted=True) for entry in entries_of(armature) if not alone]
    for track in animation_for(armature).nla_tracks if alone else ():
        track.mute = True
    return apply(armature, [*new, *earlier], focus=new[0], take_over=True)


def add_spares(armature: Object, clips: Sequence[MoveRecipe]) -> Outcome:
    """Bakes clips for an export. They replace spares of their names, and what plays goes on."""
    names, options, old = {clip.slug for clip in clips}, options_for(armature), entries_of(armature)
    kept = [entry for entry in old if not (entry.muted and entry.recipe.slug in names)]
    playing = {entry.recipe for entry in kept if not entry.muted}
    wanted = (replace(clip, options=options) for clip in clips)
    new = [Entry(it, 1, muted=True) for it in wanted if it not in playing]
    if not playing:
        new[0] = replace(new[0], muted=False)
    return apply(armature, [*kept, *new], focus=None if playing else new[0], take_over=not playing)


def change(armature: Object, action: Action, **changes: Unpack[EntryChanges]) -> Outcome:
    entries, old = _find(armature, action)
    new = replace(old, **changes)
    others = [entry for entry in entries if entry is not old]
    if "recipe" in changes:
        others = _rippled(armature, others, old, new)
    return apply(armature, [new, *others], focus=new, rig=recent_rig(armature))


def swap_move(armature: Object, action: Action, recipe: Recipe) -> Outcome:
    """Puts another move in an entry's place."""
    entries, old = _find(armature, action)
    new = Entry(recipe, old.start, delay=old.delay, origin=old.origin)
    others = _rippled(armature, [entry for entry in entries if entry is not old], old, new)
    return apply(armature, [new, *others], focus=new, take_over=True)


def change_options(armature: Object, focus: Action, options: PoseOptions) -> Outcome:
    entries = [replace(e, recipe=replace(e.recipe, options=options)) for e in entries_of(armature)]
    return apply(armature, entries, focus=_with(entries, focus))


def select(armature: Object, action: Action | None) -> Outcome:
    """Makes an entry's action the active one, where that leaves the motion as it is.

    Like every edit, it also bakes whatever the NLA editor has put out of date.
    """
    entries = entries_of(armature)
    return apply(armature, entries, focus=_with(entries, action))


def rebake(armature: Object, focus: Action | None = None) -> Outcome:
    """Bakes every entry again, as after a change of rig. Those that were edited by hand wait."""
    entries = entries_of(armature)
    return apply(armature, entries, _with(entries, focus), everything=True)


def rebake_edited(armature: Object, action: Action, keep_copy: bool = True) -> Outcome:
    entries, entry = _find(armature, action)
    outcome = apply(armature, entries, entry, again=[entry])
    if not keep_copy and outcome.focus != action and action.users == action.use_fake_user:
        remove_action(action)
        outcome.warnings = [each for each in outcome.warnings if each.code != "kept"]
    return outcome


def remove(armature: Object, action: Action) -> Outcome:
    entries, old = _find(armature, action)
    own = [entry for entry in entries if entry is old or not entry.is_automatic]
    after, before = own[own.index(old) + 1 :], own[: own.index(old)]
    entries.remove(old)
    return apply(armature, entries, next(iter(after or reversed(before)), None))


def reorder(armature: Object, action: Action, step: int) -> Outcome:
    """Swaps a base move with the one before (-1) or after (1). The two fill the same frames."""
    entries, moved = _find(armature, action)
    bases = [each for each in entries if each.is_base]
    number = bases.index(moved) + step if moved.is_base else -1
    if not 0 <= number < len(bases):
        return Outcome(action)
    first, second = sorted((moved, bases[number]), key=lambda entry: entry.start)
    gap = max(second.start - first.end, 0)
    starts = {second: first.start, first: first.start + second.end - second.start + gap}
    entries = [replace(each, start=starts[each]) if each in starts else each for each in entries]
    return apply(armature, entries, focus=_with(entries, action))


def _find(armature: Object, action: Action) -> tuple[list[KeyedEntry], KeyedEntry]:
    entries = entries_of(armature)
    return entries, _with(entries, action) or entries[0]


def _with(entries: Sequence[KeyedEntry], action: Action | None) -> KeyedEntry | None:
    same = (entry for entry in entries if entry.action == action)
    return min(same, key=lambda entry: entry.duplicate, default=None)


def _is_same(entry: Entry, recipe: Recipe, start: int) -> bool:
    old = entry.recipe
    alike = old.slug == recipe.slug or not isinstance(recipe, MoveRecipe)
    return alike and (entry.start, old.kind, old.is_layer) == (start, recipe.kind, recipe.is_layer)


def _to_act(armature: Object, entries: Sequence[Entry], recipe: Recipe, start: int) -> list[Entry]:
    """Readies a character for its first entry that is not a move, and gives the mark it needs."""
    playing = [entry for entry in entries if not entry.muted]
    if any(isinstance(entry.recipe, recipes.KeysRecipe) for entry in playing):
        says = f"`{armature.name}` plays keys that have no recipe, and would hide this"
        raise refuse("bare-keys", says, "import its script again, or mute those keys")
    custom_properties(armature)[KEY] = key_of(armature)
    marked = any(isinstance(entry.recipe, recipes.MarkRecipe) for entry in playing)
    if marked or not isinstance(recipe, _ON_A_PATH):
        return []
    if not has_stored_map(armature):  # matching looks at the way it faces, which will now change
        store_bone_map(armature, bone_map_of(armature))
    mark = replace(mark_here(armature, recent_rig(armature)), options=recipe.options)
    first = min(start, scene_of(armature).frame_start, *(entry.start for entry in playing))
    is_first = isinstance(recipe, recipes.MarkRecipe) and (first == start or recipe.appears)
    return [] if is_first else [Entry(mark, first)]


def _rippled(
    armature: Object, others: list[KeyedEntry], old: Entry, new: Entry
) -> list[KeyedEntry]:
    """Moves that followed straight on from an entry still do, when its length changes.

    An actor's stay, because they are timed against the rest of the cast.
    """
    following = next((each for each in others if each.is_base and each.start > old.start), None)
    if following is None or not (old.is_base and new.is_base) or is_acted(others):
        return others
    both = PlainArrangement([old, new], recent_rig(armature), scene_rate(scene_of(armature)))
    if following.start != old.start + both.frames(old):
        return others
    shift = both.frames(new) - both.frames(old)
    return [
        replace(each, start=each.start + shift) if each.start >= following.start else each
        for each in others
    ]
