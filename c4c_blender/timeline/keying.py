"""Makes a list of entries a character's timeline: the one place where its keys are written."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from fractions import Fraction

import bpy
import numpy as np
from bpy.types import Action, Object

from ..engine.body.clip import Clip
from ..engine.body.rig import Rig
from ..engine.problems import Problem, refuse, warning
from ..engine.timeline.acted import ActedArrangement
from ..engine.timeline.arrangement import Arrangement, digest
from ..engine.timeline.entries import LAST_FRAME, Entry, in_order, is_acted
from ..engine.timeline.expression import Partners
from ..engine.timeline.overdub import Overdub
from ..engine.timeline.plain import PlainArrangement
from ..engine.timeline.recipe_text import recipe_text
from ..engine.timeline.recipes import KeysRecipe, MoveRecipe, PathRecipe, RestRecipe
from ..scene.actions import blank_like, copy_action, remove_action, write_action
from ..scene.fingerprints import is_hand_edited, mark_as_edited, remember_keys
from ..scene.rigs.own_clips import own_actions
from ..scene.rigs.own_state import remember_state
from ..scene.rigs.reading import read_rig
from ..scene.stage.visibility import show_character
from ..scene.timing import scene_of, scene_rate
from ..scene.typed import custom_properties
from . import stored, tracks
from .actors import armatures_by_key, arrangement_for, key_of, remember_mount
from .path_edits import path_edits, remember_path
from .recent_rig import recent_rig
from .stored import KeyedEntry, actions_of_others, entries_of, let_go
from .strips import name_strips

_LAYOUT = "c4c_layout"  # on the armature: where its strips were when it was last keyed
_SIGNPOST = 0.125  # seconds: the length of a strip that has no keys


@dataclass
class Outcome:
    focus: Action | None = None  # of the entry that the change was about
    baked: list[Action] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)


def apply(
    armature: Object,
    entries: Sequence[Entry],
    focus: Entry | None = None,
    again: Collection[Entry] = (),
    take_over: bool = False,
    everything: bool = False,
    rig: Rig | None = None,
    partners: Partners | None = None,
) -> Outcome:
    """Makes these entries the character's timeline, baking what has changed, or `everything`.

    Keys that were edited by hand are never written over. Such an entry waits, unless it is in
    `again`: then its edited action is set aside. `take_over` lets `focus` replace an active action
    of the user's. Everything that can be refused is refused before the file is changed.
    With `partners`, the caller keys the rest of the cast itself.
    """
    before = {entry.action for entry in entries_of(armature)}
    fps = scene_rate(scene_of(armature))
    rig, warnings = (rig, []) if rig else read_rig(armature)
    entries = in_order(entries, first=focus)
    entries, plain, acted = _arranged(armature, entries, rig, partners, again)
    shared = actions_of_others(armature) if before else set()
    lips = None if acted else Overdub([e for e in entries if e.is_lip_sync], plain, rig, fps)
    makers = {e: lips if lips and e.is_lip_sync else _maker_of(e, plain, acted) for e in entries}
    jobs = [_Job(e, makers[e], fps, shared, e in again, everything) for e in entries]
    clips: dict[Entry, Clip] = {}
    for maker in filter(None, (plain, acted, lips)):
        clips |= maker.clips([job.entry for job in jobs if job.bakes and job.maker is maker])

    if rig.bone_map.stance or (not before and own_actions(armature)):
        remember_state(armature)
    outcome = Outcome(warnings=list(warnings) if clips else [])
    number = max((entry.number for entry in entries if entry.number < math.inf), default=0)
    placed, model = [], None
    for job in jobs:
        number += job.entry.number == math.inf
        if (clip := clips.get(job.entry)) and job.edits:
            clip = job.edits.over(clip, job.entry.start, fps, entries)
        placed.append(job.run(armature, clip, number, outcome, model))
        if job.entry in clips and not isinstance(job.entry.recipe, PathRecipe):
            model = model or placed[-1].action
        if job.entry is focus:
            outcome.focus = placed[-1].action
    if armature.override_library is not None:  # or its tracks would be gone after a reload
        armature.override_library.is_system_override = False
    outcome.warnings += tracks.show(
        armature, placed, before, outcome.baked, outcome.focus, take_over
    )
    for action in before - {entry.action for entry in placed} - shared:
        if name := let_go(action):
            says = f"the keys that were edited by hand are kept in the action `{name}`"
            outcome.warnings.append(warning("kept", says, "delete it if they are not wanted"))
    for job, entry in zip(jobs, placed, strict=True):
        if job.renames and entry.recipe.slug not in bpy.data.actions:  # it may be free only now
            entry.action.name = entry.recipe.slug
        if job.entry in clips and isinstance(entry.recipe, PathRecipe):
            remember_path(entry.action, clips[job.entry], fps, placed)
    name_strips(armature, {e.action for job, e in zip(jobs, placed, strict=True) if job.renames})
    remember_mount(armature, any(isinstance(entry.recipe, PathRecipe) for entry in placed))
    show_character(armature, acted.frames_on_stage() if acted else None)
    custom_properties(armature)[_LAYOUT] = _layout(placed)
    if partners is None and any(isinstance(entry.recipe, PathRecipe) for entry in clips):
        _rebake_partners(armature)
    return outcome


def was_rearranged(armature: Object) -> bool:
    """Whether strips were dragged, stretched, duplicated or deleted since the last bake."""
    layout = custom_properties(armature).get(_LAYOUT)
    return layout is not None and layout != _layout(entries_of(armature))


@contextmanager
def trial_keys(
    armature: Object, entries: Sequence[Entry], rig: Rig
) -> Iterator[dict[Entry, Action]]:
    """The action that each move would have in a timeline of these entries, for the block only.

    An entry whose own action already holds those keys, or was edited by hand, keeps it.
    """
    fps = scene_rate(scene_of(armature))
    plain = PlainArrangement(entries, rig, fps)
    jobs = [_Job(entry, plain, fps) for entry in entries if isinstance(entry.recipe, MoveRecipe)]
    clips = plain.clips([job.entry for job in jobs if job.bakes])
    made = {}
    for entry, clip in clips.items():
        start = entry.action.frame_range[0] if isinstance(entry, KeyedEntry) else entry.start
        made[entry] = write_action(armature, clip, entry.recipe.slug, fps, start)
    try:
        yield {job.entry: job.action for job in jobs if job.action} | made
    finally:
        for action in made.values():
            remove_action(action)


def _arranged(
    armature: Object,
    entries: list[Entry],
    rig: Rig,
    partners: Partners | None,
    again: Collection[Entry],
) -> tuple[list[Entry], PlainArrangement, ActedArrangement | None]:
    """The entries with their path and rests brought up to date, and what makes their clips."""
    fps, own = scene_rate(scene_of(armature)), [e for e in entries if not e.is_automatic]
    if not is_acted(own):
        return own, PlainArrangement(own, rig, fps), None
    acted = arrangement_for(armature, own, rig, partners)
    like = next(entry.recipe for entry in own if not entry.muted)
    old = [e for e in entries if isinstance(e, KeyedEntry) and e.is_automatic and not e.duplicate]
    places = {(entry.recipe, entry.start) for entry in acted.automatic(like)}
    rests = (e for e in old if isinstance(e.recipe, RestRecipe) and e not in again and not e.muted)
    edited = [e for e in rests if (e.recipe, e.start) not in places and is_hand_edited(e.action)]
    spare = {_slot(entry): entry for entry in old if entry not in edited}
    automatic = []
    for entry in acted.automatic(like, edited):
        same = spare.get(_slot(entry), entry)
        fits = (same.recipe, same.start, same.muted) == (entry.recipe, entry.start, False)
        moved = replace(same, recipe=entry.recipe, start=entry.start, muted=False)
        automatic.append(same if fits else moved)
    spares = PlainArrangement([entry for entry in own if entry.muted], rig, fps)
    return in_order([*own, *edited, *automatic]), spares, acted


def _slot(entry: Entry) -> int | None:
    """An actor has one path, and a rest is known by its start."""
    return None if isinstance(entry.recipe, PathRecipe) else entry.start


def _maker_of(entry: Entry, plain: Arrangement, acted: Arrangement | None) -> Arrangement | None:
    if acted is not None and not entry.muted:
        return acted if entry.recipe.has_keys else None
    return plain if isinstance(entry.recipe, MoveRecipe) else None


class _Job:
    """What has to be done for one entry. With no `maker` its action only marks its place."""

    def __init__(
        self,
        entry: Entry,
        maker: Arrangement | None,
        fps: Fraction,
        shared: Collection[Action] = (),
        again: bool = False,
        outdated: bool = False,
    ) -> None:
        self.entry, self.maker, self._fps = entry, maker, fps
        if not -LAST_FRAME <= entry.start <= LAST_FRAME - (maker.frames(entry) if maker else 0):
            says = f"`{entry.recipe.slug}` would end after frame {LAST_FRAME:,}, Blender's last"
            raise refuse("too-long", says, "start it earlier, or make it shorter")
        old = entry.action if isinstance(entry, KeyedEntry) else None
        was = custom_properties(old) if old else {}
        self._text = recipe_text(entry.recipe)
        self._signature = maker.signature(entry) if maker else ""
        self._outdated = outdated and maker is not None
        self._stale = self._outdated or (
            maker is not None and was.get(stored.SIGNATURE) != self._signature
        )
        moved = old is None or round(old.frame_range[0]) != entry.start
        # Keys that we cannot make again, as those of a muted walk, stay as they are.
        frozen = isinstance(entry.recipe, KeysRecipe) or (entry.recipe.has_keys and not maker)
        borrowed = old in shared or (isinstance(entry, KeyedEntry) and entry.duplicate)
        self._is_copy = isinstance(entry, KeyedEntry) and entry.duplicate
        wanted = old is None or (not frozen and (again or self._stale or moved or self._is_copy))
        edited = wanted and old is not None and is_hand_edited(old)
        self.edits = path_edits(old) if old and edited and not again else None
        edited = edited and self.edits is None
        self.bakes = wanted and (again or not edited)
        changed = self._text != was.get(stored.RECIPE)
        self._is_copy = not self.bakes and (self._is_copy or (borrowed and changed))
        self.action = None if self.bakes and (edited or borrowed) else old
        self.renames = self.action is None or (changed and not isinstance(entry.recipe, MoveRecipe))

    def run(
        self,
        armature: Object,
        clip: Clip | None,
        number: float,
        outcome: Outcome,
        model: Action | None,
    ) -> KeyedEntry:
        entry, action = self.entry, self.action
        if self.bakes or action is None:
            if clip and action is None and model and not isinstance(entry.recipe, PathRecipe):
                action = blank_like(model, entry.recipe.slug)
            clip = clip or Clip(np.array([0.0, _SIGNPOST]), np.zeros(2, bool), ())
            action = write_action(armature, clip, entry.recipe.slug, self._fps, entry.start, action)
            remember_keys(action, clip)
            if self.edits:
                mark_as_edited(action)
            outcome.baked.append(action)
        elif self._is_copy:
            action = copy_action(action)
        kept, waits = custom_properties(action), self._stale and not self.bakes
        if waits and not kept.get(stored.WAITING):
            says = f"the keys of `{action.name}` were edited by hand, so it was not re-baked"
            outcome.warnings.append(warning("edited", says, "choose Re-bake in the Moves panel"))
        number = min(entry.number, number)
        facts = {stored.RECIPE: self._text, stored.WAITING: waits, stored.NUMBER: int(number)}
        facts |= {stored.DELAY: entry.delay, stored.ORIGIN: entry.origin}
        if self.bakes or self._outdated:
            facts[stored.SIGNATURE] = self._signature if self.bakes else ""
        for name, value in facts.items():
            if kept.get(name) != value:
                kept[name] = value
        first, last = action.frame_range[:]
        place = (entry.recipe, entry.start, entry.muted, entry.delay, number, entry.origin)
        return KeyedEntry(*place, action=action, length=last - first)


def _layout(entries: Sequence[KeyedEntry]) -> str:
    return digest(sorted((e.number, e.start, round(e.length, 2)) for e in entries))


def _rebake_partners(armature: Object) -> None:
    """Those who watch or touch an actor depend on its path. Their own stay, so this ends here."""
    key = key_of(armature)
    for other in armatures_by_key(scene_of(armature)).values():
        if other == armature or other.library is not None:
            continue
        entries = entries_of(other)
        if any(
            key in (getattr(e.recipe, "target", ""), getattr(e.recipe, "other", ""))
            for e in entries
        ):
            apply(other, entries, rig=recent_rig(other))
