"""Bakes a character's moves in time: an action and an NLA strip for each, kept up to date."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

import bpy

from ..api.baking import LAST_FRAME, Baked, bake
from ..engine.body.pose import PoseOptions
from ..engine.body.rig import Rig
from ..engine.playback.mix import perform
from ..engine.problems import Problem, refuse, warning
from ..engine.timeline.recipes import Recipe, recipe_text
from ..engine.timeline.segments import Entry, Planner, Segment
from ..scene.actions import assign
from ..scene.cast.record import character_of
from ..scene.fingerprints import is_hand_edited, remember_keys
from ..scene.rigs.reading import read_rig
from ..scene.timing import current_scene, scene_rate
from .stored import (
    NUMBER,
    RECIPE,
    SIGNATURE,
    WAITING,
    actions_of_others,
    entries_of,
    in_order,
    is_ours,
    let_go,
)
from .strips import (
    LAYER_TRACK,
    MOVES_TRACK,
    SPARE_TRACK,
    Strip,
    first_strips,
    lay_out,
    shape_owners,
    users_spans,
)


@dataclass
class Outcome:
    focus: Any = None  # the action of the entry that the change was about
    bakes: dict[Any, Baked] = field(default_factory=dict)  # by action, for those that were baked
    warnings: list[Problem] = field(default_factory=list)


def options_for(armature: Any) -> PoseOptions:
    """What a new move takes: a character's moves share their options, or they would not join."""
    entries = entries_of(armature)
    if entries:
        return entries[0].recipe.options
    return PoseOptions(facing="stage" if character_of(armature) else "keep")


def add_move(armature: Any, recipe: Recipe, start: int) -> Outcome:
    """Bakes a move at a frame, and makes it the active action.

    It replaces the same move there. Another that starts at that frame is muted, and stays as a
    spare clip.
    """
    entries = entries_of(armature)
    same = next((entry for entry in entries if _is_same(entry, recipe, start)), None)
    new = Entry(recipe, start, action=same.action if same else None)
    others = [entry for entry in entries if entry is not same]
    return apply(armature, [*others, new], focus=new, again=[new], take_over=True)


def add_clips(armature: Any, recipes: Sequence[Recipe], start: int = 1) -> Outcome:
    """Bakes clips that all start at one frame. The first plays, alone; the others are spares."""
    new = [Entry(recipe, start, muted=number > 0) for number, recipe in enumerate(recipes)]
    earlier = [replace(entry, muted=True) for entry in entries_of(armature)]
    return apply(armature, [*new, *earlier], focus=new[0], take_over=True)


def apply(
    armature: Any,
    entries: Sequence[Entry],
    focus: Entry | None = None,
    again: Collection[Entry] = (),
    take_over: bool = False,
    everything: bool = False,
    rig: Rig | None = None,
) -> Outcome:
    """Makes these entries the character's timeline, baking what has changed, or `everything`.

    Keys that were edited by hand are never written over. Such an entry waits, unless it is in
    `again`: then its edited action is set aside. `take_over` lets `focus` replace an active action
    of the user's. Everything that can be refused is refused before the file is changed.
    """
    before = [entry.action for entry in entries_of(armature)]
    entries = in_order(entries, first=focus)
    fps = scene_rate(current_scene())
    rig, warnings = (rig, []) if rig else read_rig(armature)
    planner = Planner(entries, fps, rig.legs)
    shared = actions_of_others(armature) if before else set()
    jobs = [
        _Job(entry, planner.segment(entry), fps, shared, entry in again, everything)
        for entry in entries
    ]
    _check(jobs, planner, fps, rig.legs)

    outcome = Outcome(warnings=list(warnings) if any(job.bakes for job in jobs) else [])
    number = max((action.get(NUMBER, 0) for action in before), default=0)
    # The one job that `_check` left to `bake` goes first.
    for job in sorted(jobs, key=lambda job: not job.bakes):
        job.run(armature, rig, outcome)
        if job.entry is focus:
            outcome.focus = job.action
    for job in jobs:
        if NUMBER not in job.action:
            job.action[NUMBER] = number = number + 1
    if armature.override_library is not None:  # or its tracks would be gone after a reload
        armature.override_library.is_system_override = False
    placed = [replace(job.entry, action=job.action) for job in jobs]
    _show(armature, placed, before, outcome, take_over)
    _clear_away(set(before) - {job.action for job in jobs} - shared, outcome)
    for job in jobs:
        job.take_name()
    return outcome


def release_moved_action(armature: Any) -> None:
    """Once its strip is moved or muted in the NLA editor, the active action would play as well."""
    data = armature.animation_data
    if data is None or data.use_tweak_mode or not is_ours(data.action):
        return
    track, strip = first_strips(armature, is_ours).get(data.action, (None, None))
    if strip is None or track.name.startswith(SPARE_TRACK):
        return
    moved = abs(strip.frame_start - strip.action_frame_start) > 1e-3
    if moved or track.mute or strip.mute or abs(strip.scale * strip.repeat - 1) > 1e-3:
        _activate(armature, None, "HOLD")


@contextmanager
def keeping_active_action(armature: Any) -> Iterator[None]:
    """Lets the block play other actions, at every frame, and then puts back the one that was."""
    data = armature.animation_data_create()
    action, extrapolation = data.action, data.action_extrapolation
    saved = action is not None and action.use_fake_user
    data.action_extrapolation = "HOLD"
    try:
        yield
    finally:
        _activate(armature, action, extrapolation)
        if action is not None and action.library is None:
            action.use_fake_user = saved


class _Job:
    """What has to be done for one entry."""

    def __init__(
        self,
        entry: Entry,
        segment: Segment,
        fps: Fraction,
        shared: set[Any],
        again: bool,
        stale: bool,
    ) -> None:
        self.entry, self.segment, self._fps = entry, segment, fps
        self._signature = segment.signature(entry.recipe, fps)
        self._text = recipe_text(entry.recipe)
        old = self.action = entry.action
        self._stale = stale or old is None or old.get(SIGNATURE) != self._signature
        wanted = again or self._stale or round(old.frame_range[0]) != entry.start
        edited = wanted and old is not None and is_hand_edited(old)
        self.bakes = wanted and (again or not edited)
        self._copies = old in shared and not self.bakes and self._text != old[RECIPE]
        if self.bakes and (edited or old in shared):
            self.action = None
        self._is_new, self._outdated = self.action is None, stale

    def run(self, armature: Any, rig: Rig, outcome: Outcome) -> None:
        recipe = self.entry.recipe
        if self._copies:
            self.action = self.action.copy()
        if self.bakes:
            baked = bake(
                armature,
                self.segment.cues,
                name=recipe.slug,
                start_frame=self.entry.start,
                options=recipe.options,
                keys=recipe.keys,
                fps=self._fps,
                action=self.action,
                activate=False,
                seconds=self.segment.seconds,
                keep=self.segment.keep,
                rig=rig,
            )
            self.action, outcome.bakes[baked.action] = baked.action, baked
            self.action[SIGNATURE] = self._signature
            remember_keys(self.action, baked.clip)
        elif self._outdated:
            self.action[SIGNATURE] = ""
        self.action[RECIPE] = self._text
        waited = self.action.get(WAITING)
        self.action[WAITING] = self._stale and not self.bakes
        if self.action[WAITING] and not waited:
            says = f"the keys of `{self.action.name}` were edited by hand, so it was not re-baked"
            outcome.warnings.append(warning("edited", says, "choose Re-bake in the Moves panel"))

    def take_name(self) -> None:
        """The action that this one replaced may have held its name until now."""
        if self._is_new and self.entry.recipe.slug not in bpy.data.actions:
            self.action.name = self.entry.recipe.slug


def _is_same(entry: Entry, recipe: Recipe, start: int) -> bool:
    old = entry.recipe
    return (entry.start, old.slug, old.is_layer) == (start, recipe.slug, recipe.is_layer)


def _check(jobs: list[_Job], planner: Planner, fps: Fraction, legs: int) -> None:
    for job in jobs:
        if not -LAST_FRAME <= job.entry.start <= LAST_FRAME - planner.frames(job.entry):
            says = f"`{job.entry.recipe.slug}` would end after frame {LAST_FRAME:,}, Blender's last"
            raise refuse("too-long", says, "start it earlier, or make it shorter")
    # `bake` refuses before it writes, which covers the first.
    for job in [job for job in jobs if job.bakes][1:]:
        perform(job.segment.cues, fps, legs, job.segment.seconds)


def _show(
    armature: Any, entries: list[Entry], before: list[Any], outcome: Outcome, take_over: bool
) -> None:
    data = armature.animation_data_create()
    data.use_tweak_mode = False
    users = data.action is not None and not is_ours(data.action)
    strips = _strips(entries, users_spans(armature, is_ours))
    if take_over or not users:
        _activate(armature, None, "HOLD")
    lay_out(armature, strips, before)
    focus = next((entry for entry in entries if entry.action == outcome.focus), None)
    if focus and (take_over or not users) and (reach := _reach(focus, entries, strips)):
        _activate(armature, focus.action, reach)
    playing = sum(not entry.muted for entry in entries)
    if playing > (data.action is not None):
        data.use_nla = True
    if playing and (solo := next((track for track in data.nla_tracks if track.is_solo), None)):
        says = f"only the NLA track `{solo.name}` plays, because it is starred"
        outcome.warnings.append(warning("solo", says, "clear its star in the NLA editor"))
    if playing and armature.data.pose_position == "REST":
        says = f"`{armature.name}` is in Rest Position, so it will not move"
        outcome.warnings.append(warning("rest", says, "choose Pose Position in its data tab"))


def _strips(entries: list[Entry], users: list[tuple[float, float]]) -> list[Strip]:
    strips: list[Strip] = []
    bases = [entry for entry in entries if entry.is_base]
    limits = dict(zip(bases, (*(base.start for base in bases[1:]), math.inf), strict=False))
    layers: list[tuple[float, int]] = []  # each one's end, and its track's number
    for entry in entries:
        first, last = map(float, entry.action.frame_range)
        end, track, reach = entry.start + last - first, MOVES_TRACK, "NOTHING"
        if entry.muted:
            track = f"{SPARE_TRACK} {1 + sum(s.track.startswith(SPARE_TRACK) for s in strips)}"
        elif entry.recipe.is_layer:
            level = 1 + max((level for stop, level in layers if stop >= entry.start), default=0)
            layers.append((end, level))
            track = f"{LAYER_TRACK} {level}"
        elif not any(stop > end and begin < limits[entry] for begin, stop in users):
            # A pose holds until the next move, but never over the user's own strips.
            leads = entry is bases[0] and not any(begin < entry.start for begin, _ in users)
            reach = "HOLD" if leads else "HOLD_FORWARD"
        limit = limits.get(entry, math.inf)
        strips.append(Strip(entry.action, track, entry.start, limit, reach, (first, last)))
    return strips


def _reach(entry: Entry, entries: list[Entry], strips: list[Strip]) -> str | None:
    """How the entry extrapolates as the active action; None if that would change what plays."""
    own = strips[entries.index(entry)]
    end = own.span[1]
    if entry.muted or own.span[0] != entry.start or end > own.limit + 1e-3:
        return None
    playing = [(each, strip) for each, strip in zip(entries, strips, strict=True) if not each.muted]
    above = [
        (strip.start, strip.start + strip.span[1] - strip.span[0])
        for each, strip in playing
        if each.recipe.is_layer and (entry.is_base or entries.index(each) > entries.index(entry))
    ]
    if any(first <= end and last >= entry.start for first, last in above):
        return None
    if len(playing) == 1:
        return own.extrapolation
    is_last = own.limit == math.inf and not any(last > end for _, last in above)
    return "HOLD_FORWARD" if is_last and own.extrapolation != "NOTHING" else "NOTHING"


def _activate(armature: Any, action: Any, extrapolation: str) -> None:
    leaving = armature.animation_data.action
    assign(armature, action)
    keys = [keys for each in (leaving, action) if each for keys, _ in shape_owners(each)]
    for owner in (armature, *keys):
        data = owner.animation_data_create()
        data.action_extrapolation = extrapolation
        if action is not None:
            data.action_blend_type, data.action_influence = "REPLACE", 1.0


def _clear_away(actions: set[Any], outcome: Outcome) -> None:
    for action in actions:
        if name := let_go(action):
            says = f"the keys that were edited by hand are kept in the action `{name}`"
            outcome.warnings.append(warning("kept", says, "delete it if they are not wanted"))
