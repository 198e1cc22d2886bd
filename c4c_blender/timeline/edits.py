"""Edits to a character's timeline. An entry is named by its action."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..engine.timeline.recipes import Recipe
from ..engine.timeline.segments import Entry, Planner
from ..scene.actions import remove_action
from ..scene.timing import current_scene, scene_rate
from .keying import Outcome, apply
from .recent_rig import recent_rig
from .stored import entries_of


def end_of(entry: Entry) -> int:
    """The first whole frame at which the entry's keys have all played."""
    first, last = entry.action.frame_range
    return entry.start + max(math.ceil(float(last - first) - 1e-3), 1)


def span_of(armature: Any) -> tuple[int, int] | None:
    """The frames in which moves play, but for a lone loop's last, which repeats its first."""
    playing = [entry for entry in entries_of(armature) if not entry.muted]
    if not playing:
        return None
    first, seamless = playing[0].start, len(playing) == 1 and playing[0].action.use_cyclic
    return first, max(max(map(end_of, playing)) - seamless, first)


def change(armature: Any, action: Any, **changes: Any) -> Outcome:
    """Gives an entry another `recipe`, `start` or `muted`."""
    entries, old = _find(armature, action)
    new = replace(old, **changes)
    others = [entry for entry in entries if entry is not old]
    if "recipe" in changes:
        others = _rippled(armature, others, old, new)
    return apply(armature, [new, *others], focus=new, rig=recent_rig(armature))


def swap_move(armature: Any, action: Any, recipe: Recipe) -> Outcome:
    """Puts another move in an entry's place."""
    entries, old = _find(armature, action)
    new = Entry(recipe, old.start)
    others = _rippled(armature, [entry for entry in entries if entry is not old], old, new)
    return apply(armature, [new, *others], focus=new, take_over=True)


def change_options(armature: Any, focus: Any, **changes: Any) -> Outcome:
    """Changes the pose options of all the character's moves."""
    entries = [
        replace(each, recipe=replace(each.recipe, options=replace(each.recipe.options, **changes)))
        for each in entries_of(armature)
    ]
    return apply(armature, entries, focus=_with(entries, focus))


def select(armature: Any, action: Any) -> Outcome:
    """Makes an entry's action the active one, where that leaves the motion as it is."""
    entries, entry = _find(armature, action)
    return apply(armature, entries, focus=entry)


def rebake(armature: Any, focus: Any = None) -> Outcome:
    """Bakes every entry again, as after a change of rig. Those that were edited by hand wait."""
    entries = entries_of(armature)
    return apply(armature, entries, _with(entries, focus), everything=True)


def rebake_edited(armature: Any, action: Any, keep_copy: bool = True) -> Outcome:
    entries, entry = _find(armature, action)
    outcome = apply(armature, entries, entry, again=[entry])
    if not keep_copy and outcome.focus != action and action.users == action.use_fake_user:
        remove_action(action)
        outcome.warnings = [each for each in outcome.warnings if each.code != "kept"]
    return outcome


def remove(armature: Any, action: Any) -> Outcome:
    entries, old = _find(armature, action)
    number = entries.index(old)
    del entries[number]
    return apply(armature, entries, entries[min(number, len(entries) - 1)] if entries else None)


def neighbour(entries: Sequence[Entry], entry: Entry, step: int) -> Entry | None:
    """The base move before (-1) or after (1) this one."""
    bases = [each for each in entries if each.is_base]
    number = bases.index(entry) + step if entry.is_base else -1
    return bases[number] if 0 <= number < len(bases) else None


def reorder(armature: Any, action: Any, step: int) -> Outcome:
    """Swaps a base move with its neighbour. The two fill the same frames as before."""
    entries, moved = _find(armature, action)
    other = neighbour(entries, moved, step)
    if other is None:
        return Outcome(action)
    first, second = sorted((moved, other), key=lambda entry: entry.start)
    gap = max(second.start - end_of(first), 0)
    starts = {second: first.start, first: first.start + end_of(second) - second.start + gap}
    entries = [replace(each, start=starts[each]) if each in starts else each for each in entries]
    return apply(armature, entries, focus=_with(entries, action))


def _find(armature: Any, action: Any) -> tuple[list[Entry], Entry]:
    entries = entries_of(armature)
    return entries, next(entry for entry in entries if entry.action == action)


def _with(entries: Sequence[Entry], action: Any) -> Entry | None:
    return next((entry for entry in entries if entry.action == action), None)


def _rippled(armature: Any, others: list[Entry], old: Entry, new: Entry) -> list[Entry]:
    """Moves that followed straight on from an entry still do, when its length changes."""
    following = next((each for each in others if each.is_base and each.start > old.start), None)
    if following is None or not (old.is_base and new.is_base):
        return others
    planner = Planner([old, new], scene_rate(current_scene()), recent_rig(armature).legs)
    if following.start != old.start + planner.frames(old):
        return others
    shift = planner.frames(new) - planner.frames(old)
    return [
        replace(each, start=each.start + shift) if each.start >= following.start else each
        for each in others
    ]
