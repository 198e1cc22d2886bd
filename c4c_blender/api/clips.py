"""A character's timeline as clips that stand alone, for a game or a sprite sheet."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from fractions import Fraction

from bpy.types import Action, Object
from mathutils import Matrix

from ..engine.body.course import ON_THE_SPOT, course_of
from ..engine.body.pose import PoseOptions
from ..engine.body.rig import Rig
from ..engine.limits import MAX_CLIP_NAME_BYTES
from ..engine.playback.mix import perform
from ..engine.problems import Problem, refuse, warning
from ..engine.timeline.entries import Entry, is_acted
from ..engine.timeline.path import at_origin
from ..engine.timeline.plain import PlainArrangement
from ..engine.timeline.recipes import KeysRecipe, MoveRecipe, PathRecipe, Recipe, WalkRecipe
from ..output.export.clips import GameClip
from ..output.export.nla import users_actions_over
from ..scene.fingerprints import is_hand_edited
from ..scene.rigs.reading import read_rig
from ..scene.timing import scene_of, scene_rate
from ..timeline.actors import scale_of
from ..timeline.keying import trial_keys
from ..timeline.stored import KeyedEntry, entries_of
from .licences import notice_for_entries


@dataclass(frozen=True)
class ClipSet:
    rig: Rig
    clips: list[GameClip]
    at: Matrix | None  # where to stand the character, if not where it is
    warnings: list[Problem]
    over: list[Action]  # the user's own, which play in the clips


@contextmanager
def clips_of(
    armature: Object, options: PoseOptions | None, each: bool, whole: bool
) -> Iterator[ClipSet]:
    """A clip for `each` move, muted or not, and one of the `whole` of what plays.

    A strip fades in from its neighbour and may be cut short, so a move's clip is keyed on a
    timeline of its own, as is whatever `options` change. Keys that were edited go out as they are.
    """
    rig, entries = read_rig(armature)[0], entries_of(armature)
    playing = [entry for entry in entries if not entry.muted]
    if not (entries if each else playing):
        says = f"`{armature.name}` has no move that plays"
        raise refuse("no-clips", says, "bake one, or tick one in the Moves panel")
    moves = (e for e in entries if isinstance(e.recipe, MoveRecipe | KeysRecipe))
    edited = [entry for entry in moves if is_hand_edited(entry.action)]
    with ExitStack() as trials:
        clips = _each(armature, rig, entries, edited, options, trials) if each else []
        if playing and (whole or not clips):
            clips.insert(0, _whole(armature, rig, playing, options, trials))
        clips = [replace(clip, squashes=not options or options.squash) for clip in clips]
        changed = (e for e in edited if options and e.recipe.cues and _differs(e.recipe, options))
        warnings = [] if is_acted(entries) else list(map(_not_changed, changed))
        over = users_actions_over(armature, playing[0].start, _end(playing)) if playing else []
        warnings += (_plays_over(a) for a in over if not any(e.action == a for e in entries))
        warnings += notice_for_entries(entries if each else playing)
        on_a_path = any(isinstance(entry.recipe, PathRecipe) for entry in entries)
        at = Matrix(at_origin(rig, scale_of(armature, rig)).tolist()) if on_a_path else None
        yield ClipSet(rig, clips, at, warnings, over)


def _whole(
    armature: Object,
    rig: Rig,
    playing: Sequence[KeyedEntry],
    options: PoseOptions | None,
    trials: ExitStack,
) -> GameClip:
    first, acted = playing[0].start, is_acted(playing)
    wanted = [replace(entry, recipe=_for_export(entry.recipe, options)) for entry in playing]
    swaps: dict[Action, Action] = {}
    if not acted and any(a.recipe != b.recipe for a, b in zip(playing, wanted, strict=True)):
        actions = trials.enter_context(trial_keys(armature, wanted, rig))
        swaps = {e.action: actions[e] for e in wanted if actions.get(e, e.action) != e.action}
    name = armature.name if acted else "_".join(entry.recipe.slug for entry in playing)
    fps = scene_rate(scene_of(armature))
    seconds = round((_end(playing) - first) / float(fps), 6)
    loops = len(playing) == 1 and playing[0].action.use_cyclic
    fewest = all(entry.recipe.keys == "fewest" for entry in playing)
    course = ON_THE_SPOT if any(isinstance(e.recipe, PathRecipe) for e in playing) else None
    if not acted and all(isinstance(entry.recipe, MoveRecipe) for entry in playing):
        part = PlainArrangement(wanted, rig, fps).whole(first)
        edited = any(is_hand_edited(entry.action) for entry in playing)
        edited |= bool(users_actions_over(armature, first, _end(playing)))
        motion = perform(part.cues, fps, rig.legs, part.seconds)
        course = course_of(motion, rig, wanted[0].recipe.options, edited)
    markers = [
        (it, time + (e.start - first) / float(fps))
        for e in playing
        for it, time in _markers(e, fps)
    ]
    named = len(playing) == 1 and _is_named(playing[0].recipe)
    clip = GameClip(None, name[:MAX_CLIP_NAME_BYTES], seconds, loops, first, fps, swaps)
    return replace(clip, fewest=fewest, course=course, markers=markers, named=named)


def _each(
    armature: Object,
    rig: Rig,
    entries: Sequence[KeyedEntry],
    edited: Sequence[KeyedEntry],
    options: PoseOptions | None,
    trials: ExitStack,
) -> list[GameClip]:
    fps = scene_rate(scene_of(armature))
    alone: dict[object, tuple[KeyedEntry, Entry, bool]] = {}
    for entry in entries:
        recipe = entry.recipe
        if not isinstance(recipe, MoveRecipe | WalkRecipe | KeysRecipe):
            continue
        covered = not entry.muted and bool(users_actions_over(armature, entry.start, entry.end))
        if entry in edited:
            alone[entry] = entry, entry, covered
            continue
        move = recipe if isinstance(recipe, MoveRecipe) else MoveRecipe(recipe.cues, recipe.options)
        recipe = _for_export(move, options)
        is_move = isinstance(entry.recipe, MoveRecipe)
        lone = (
            replace(entry, recipe=recipe, muted=True)
            if is_move
            else Entry(recipe, entry.start, True)
        )
        # With no neighbour to fade from, two moves that differ only in their fade are one clip.
        alone.setdefault(entry if covered else recipe.with_cue(0, fade=0.0), (entry, lone, covered))
    fresh = [lone for entry, lone, _ in alone.values() if entry not in edited]
    actions, clips = trials.enter_context(trial_keys(armature, fresh, rig)), []
    for entry, lone, covered in alone.values():
        action, recipe = actions.get(lone, entry.action), lone.recipe
        first, last = action.frame_range[:]
        seconds, loops = (last - first) / float(fps), action.use_cyclic
        course = None
        if isinstance(recipe, MoveRecipe):
            loops = recipe.loops(rig.legs)
            motion = perform(recipe.placed(rig.legs), fps, rig.legs, recipe.seconds(rig.legs))
            course = course_of(motion, rig, recipe.options, covered or entry in edited)
            seconds = seconds if entry in edited else recipe.seconds(rig.legs)
        fewest = entry.recipe.keys == "fewest"
        clip = GameClip(action, recipe.slug, seconds, loops, first, fps, {}, covered, fewest)
        markers = _markers(entry, fps)
        clips.append(replace(clip, course=course, markers=markers, named=_is_named(recipe)))
    return clips


def _is_named(recipe: Recipe) -> bool:
    return isinstance(recipe, MoveRecipe) and bool(recipe.name)


def _markers(entry: KeyedEntry, fps: Fraction) -> list[tuple[str, float]]:
    first = entry.action.frame_range[0]
    return [(it.name, (it.frame - first) / float(fps)) for it in entry.action.pose_markers]


def _differs(recipe: Recipe, options: PoseOptions) -> bool:
    """A squash can be taken out of any keys."""
    return replace(options, squash=recipe.options.squash) != recipe.options


def _for_export(recipe: Recipe, options: PoseOptions | None) -> Recipe:
    """With every key, as a game file thins out its own and two errors would add up."""
    return replace(recipe, options=options or recipe.options, keys="every")


def _end(playing: Sequence[KeyedEntry]) -> float:
    return max(e.start + e.length for e in playing if e.recipe.has_keys or e.recipe.kind == "keys")


def _not_changed(entry: KeyedEntry) -> Problem:
    says = f"`{entry.action.name}` was edited by hand, so it keeps its own facing and travel"
    return warning("edited", says, "set those in the Moves panel before you edit its keys")


def _plays_over(action: Action) -> Problem:
    says = f"your action `{action.name}` plays over the moves, so it is in their clips too"
    return warning("users-action", says, "mute or unlink it to leave it out")
