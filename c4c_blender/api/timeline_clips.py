"""A character's timeline as clips that stand alone, for a game or a sprite sheet."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import Any

from ..engine.body.pose import PoseOptions
from ..engine.playback.mix import Cue
from ..engine.problems import Problem, refuse, warning
from ..engine.timeline.recipes import Recipe
from ..engine.timeline.segments import Entry, Planner
from ..scene.actions import remove_action
from ..scene.fingerprints import is_hand_edited
from ..scene.rigs.reading import read_rig
from ..scene.timing import current_scene, scene_rate
from ..timeline.stored import entries_of
from .baking import Baked, bake
from .export import GameClip, export_clips


def export_timeline(
    armature: Any, path: str | os.PathLike[str], options: PoseOptions, chain: bool = False
) -> list[Problem]:
    """Writes a clip for each move, muted or not, or with `chain` one of all that plays.

    A strip fades in from its neighbour and may be cut short, so each move is baked afresh. One
    whose keys were edited by hand goes out as it is.
    """
    entries, legs = entries_of(armature), read_rig(armature)[0].legs
    edited = [entry for entry in entries if is_hand_edited(entry.action)]
    with ExitStack() as bakes:
        if chain:
            playing = playing_entries(armature)
            baked, _ = bakes.enter_context(whole_bake(armature, playing[0].start, options))
            name = "_".join(entry.recipe.slug for entry in playing)[:56]
            clips = [GameClip(baked.action, name, baked.clip.seconds, baked.clip.loops)]
            notes = [_left_out(entry) for entry in edited if not entry.muted]
            return notes + export_clips(armature, path, clips)
        clips, seen = [], set()
        for entry in entries:
            if entry in edited:
                clips.append(_as_it_is(entry, legs))
            elif (recipe := alone(entry.recipe, options)) not in seen:
                seen.add(recipe)
                baked = bakes.enter_context(lone_bake(armature, recipe, legs))
                loops = recipe.loops(legs)
                clips.append(GameClip(baked.action, recipe.slug, baked.clip.seconds, loops))
        notes = [_not_changed(entry) for entry in edited if entry.recipe.options != options]
        return notes + export_clips(armature, path, clips)


def playing_entries(armature: Any) -> list[Entry]:
    playing = [entry for entry in entries_of(armature) if not entry.muted]
    if not playing:
        says = f"`{armature.name}` has no move that plays"
        raise refuse("no-clips", says, "bake one, or tick one in the Moves panel")
    return playing


def alone(recipe: Recipe, options: PoseOptions) -> Recipe:
    """With no neighbour to fade from, two entries that differ only in their fade are one clip."""
    return replace(recipe.with_cue(0, fade=0.0), options=options)


@contextmanager
def lone_bake(armature: Any, recipe: Recipe, legs: int) -> Iterator[Baked]:
    """A bake from frame 1, whose action lasts only as long as the block."""
    cues = recipe.placed(legs)
    baked = bake(armature, cues, options=recipe.options, keys=recipe.keys, activate=False)
    try:
        yield baked
    finally:
        remove_action(baked.action)


@contextmanager
def whole_bake(
    armature: Any, origin: int, options: PoseOptions | None = None
) -> Iterator[tuple[Baked, tuple[Cue, ...]]]:
    """Like `lone_bake`, of all that plays from the frame `origin` on, and its cues."""
    playing = playing_entries(armature)
    whole = Planner(playing, scene_rate(current_scene()), read_rig(armature)[0].legs).whole(origin)
    options = options or playing[0].recipe.options
    baked = bake(armature, whole.cues, options=options, activate=False, seconds=whole.seconds)
    try:
        yield baked, whole.cues
    finally:
        remove_action(baked.action)


def _as_it_is(entry: Entry, legs: int) -> GameClip:
    first, last = map(float, entry.action.frame_range)
    seconds = (last - first) / float(scene_rate(current_scene()))
    return GameClip(entry.action, entry.recipe.slug, seconds, entry.recipe.loops(legs), first)


def _left_out(entry: Entry) -> Problem:
    says = f"the keys of `{entry.action.name}` were edited by hand, and one clip cannot hold that"
    return warning("edited", says, "export a clip for each move to keep the edits")


def _not_changed(entry: Entry) -> Problem:
    says = f"`{entry.action.name}` was edited by hand, so it keeps its own facing and travel"
    return warning("edited", says, "set those in the Moves panel before you edit its keys")
