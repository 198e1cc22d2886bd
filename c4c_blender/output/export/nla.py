"""What a character's NLA tracks and active actions play, and arranging a copy's for a clip."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import zip_longest

import bpy
from bpy.types import Action, AnimData, NlaStrip, NlaTrack

from ...engine.timeline.entries import LAST_FRAME
from ...scene import compat
from ...scene.actions import shape_actions
from ...scene.rigs.skin import meshes_of
from ...scene.typed import animation_of, shape_keys_of
from ...timeline.stored import is_ours
from ...timeline.strips import is_our_track


class Stack:
    """The animation of one part of a copy. It can always go back to playing as the original."""

    def __init__(
        self, owner: bpy.types.ID, ours: Collection[Action], detached: Callable[[Action], Action]
    ) -> None:
        self._owner, self._ours, self._detached = owner, ours, detached
        self.data = data = owner.animation_data_create()
        data.use_tweak_mode = False
        self._tracks, self._users_tracks = playing_tracks(data), _tracks_over(data, ours)
        data.action = self._active = _playing_action(data)
        strips = list(strips_in(data.nla_tracks))
        self._strips = [(strip, strip.mute, strip.action in ours) for strip in strips]
        users: list[AnimData | NlaStrip] = [data, *strips]
        self._actions = [(each, each.action, compat.slot_of(each)) for each in users if each.action]
        for track in [track for track in data.nla_tracks if track.is_solo]:
            track.is_solo = False
        data.use_nla = True
        self._lone = data.nla_tracks.new(prev=next(filter(is_our_track, data.nla_tracks), None))

    @property
    def actions(self) -> set[Action]:
        return {action for _, action, _ in self._actions if action}

    def play_own(self, action: Action, track: str, start_frame: float, is_body: bool) -> None:
        """One that the rig came with. Its other parts share it, or have a track of its name."""
        same = self.data.nla_tracks.get(track)
        on_track: list[NlaStrip] = [] if is_body or same is None else list(same.strips)
        parts = ((it, slot) for user, it, slot in self._actions if it == action or user in on_track)
        part, slot = next(parts, (action if is_body else None, None))
        self.play_one(part, start_frame, under_users=False, slot=slot)

    def play_all(self, swaps: Mapping[Action, Action | None]) -> None:
        self._arrange(self._tracks, swaps, mute_ours=False)

    def play_one(
        self, action: Action | None, start_frame: float, under_users: bool, slot: object = None
    ) -> None:
        self._arrange(self._users_tracks if under_users else (), {}, mute_ours=True)
        if not under_users or self._active in (action, *self._ours):
            self.data.action = None
        if action is not None:
            first = math.floor(start_frame) - 1  # so that the strip's edge is outside the clip
            strip = self._lone.strips.new("Clip", first, self._detached(action))
            compat.set_action(strip, strip.action, slot)
            strip.action_frame_end, strip.action_frame_start = LAST_FRAME, first
            self._lone.mute = False

    def _arrange(
        self, tracks: Collection[NlaTrack], swaps: Mapping[Action, Action | None], mute_ours: bool
    ) -> None:
        for strip in list(self._lone.strips):
            self._lone.strips.remove(strip)
        for track in self.data.nla_tracks:
            track.mute = track not in tracks
        for strip, mute, is_our_strip in self._strips:
            strip.mute = mute or (mute_ours and is_our_strip)
        for user, action, slot in self._actions:
            played = swaps.get(action, action)
            played = played and self._detached(played)
            compat.set_action(user, played, slot if played == action else None)
        self._owner.update_tag()


def users_actions_over(
    armature: bpy.types.Object, first_frame: float, last_frame: float
) -> list[Action]:
    """The user's own actions that play over our tracks, on bones or shape keys, in these frames."""
    ours = our_actions(armature)
    owners = (armature, *map(shape_keys_of, meshes_of(armature)))
    found = (
        action
        for data in filter(None, map(animation_of, owners))
        for action, start, end in _reaches(data, ours)
        if action not in ours and start <= last_frame and end >= first_frame
    )
    return [action for action in dict.fromkeys(found) if compat.fcurves(action)]


def our_actions(armature: bpy.types.Object) -> set[Action]:
    """The timeline's, muted or not, with those for shape keys."""
    bakes = {action for action in actions_on(armature) if is_ours(action)}
    return bakes | {shapes for action in bakes for _, shapes in shape_actions(action)}


def actions_on(owner: bpy.types.ID) -> list[Action]:
    data = animation_of(owner)
    users: list[AnimData | NlaStrip] = [data, *strips_in(data.nla_tracks)] if data else []
    return [each.action for each in users if each.action]


def playing_tracks(data: AnimData) -> list[NlaTrack]:
    solo = [track for track in data.nla_tracks if track.is_solo]
    return (solo or [track for track in data.nla_tracks if not track.mute]) if data.use_nla else []


def strips_in(holders: Iterable[NlaTrack | NlaStrip]) -> Iterator[NlaStrip]:
    """Also those inside meta strips."""
    for holder in holders:
        yield from holder.strips
        yield from strips_in(holder.strips)


def _playing_action(data: AnimData) -> Action | None:
    return None if any(track.is_solo for track in playing_tracks(data)) else data.action


def _tracks_over(data: AnimData, ours: Collection[Action]) -> list[NlaTrack]:
    tracks = list(data.nla_tracks)
    with_no_track = len(tracks) if data.action in ours else 0
    lowest = next((row for row, each in enumerate(tracks) if is_our_track(each)), with_no_track)
    playing = playing_tracks(data)
    return [track for track in tracks[lowest:] if track in playing and not is_our_track(track)]


def _reaches(data: AnimData, ours: Collection[Action]) -> Iterator[tuple[Action, float, float]]:
    """Each action over our tracks, with the first and last frame that it plays or holds."""
    for track in _tracks_over(data, ours):
        strips = [strip for strip in track.strips if not strip.mute]
        for strip, following in zip_longest(strips, strips[1:]):
            holds_back = strip.extrapolation == "HOLD" and strip == strips[0]
            start = -math.inf if holds_back else strip.frame_start
            held_to = following.frame_start if following else math.inf
            end = strip.frame_end if strip.extrapolation == "NOTHING" else held_to
            yield from ((e.action, start, end) for e in (strip, *strips_in([strip])) if e.action)
    if (action := _playing_action(data)) and data.action_influence:
        start = -math.inf if data.action_extrapolation == "HOLD" else action.frame_range[0]
        end = action.frame_range[1] if data.action_extrapolation == "NOTHING" else math.inf
        yield action, start, end
