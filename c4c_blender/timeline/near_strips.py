"""Spares Blender the strips that are far from the frames being played.

On every frame it goes over each curve of each strip, whether that plays or not, so a frame of a
long timeline costs more than a frame of a short one. It also plays a copy of each action, which
doubles their memory. A strip with no action costs nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise
from math import inf

import bpy
from bpy.types import Action, NlaStrip, NlaTrack, Object, Scene

from ..scene import compat
from ..scene.rigs.rest import keyed_by
from .stored import is_ours

_FEW = 8  # strips with keys
_AHEAD = 96  # frames; each change of strips has Blender rebuild the scene's relations


@contextmanager
def only_near_strips(scene: Scene) -> Iterator[Callable[[float], None]]:
    """Gives a function to call before going to each frame. What plays there is unchanged.

    Within the block the timelines have holes, so nothing may read, edit or save them.
    """
    strips = _long_timelines(scene)
    first, last = inf, -inf

    def prepare(frame: float) -> None:
        nonlocal first, last
        if not first <= frame <= last:
            first, last = frame, frame + _AHEAD
            strips.keep([(first, last)])

    try:
        yield prepare
    finally:
        strips.restore()


@contextmanager
def only_strips_at(scene: Scene, frames: Collection[float]) -> Iterator[None]:
    """The same for a few frames that are known at the start, and the current one."""
    strips = _long_timelines(scene) if frames else NearStrips([])
    try:
        strips.keep([(frame, frame) for frame in (*frames, scene.frame_current)])
        yield
    finally:
        strips.restore()


@contextmanager
def returning_to_frame(scene: Scene) -> Iterator[None]:
    frame, subframe = scene.frame_current, scene.frame_subframe
    try:
        yield
    finally:
        with only_strips_at(scene, [frame]):
            scene.frame_set(frame, subframe=subframe)


def show_current_frame(scene: Scene) -> None:
    with only_strips_at(scene, [scene.frame_current]):
        scene.frame_set(scene.frame_current)


@contextmanager
def whole_only_when_saved(scene: Scene) -> Iterator[None]:
    """For a save. Python evaluates the scene before and after any operator, and that one too."""
    strips, handlers = _long_timelines(scene), bpy.app.handlers
    failures: list[BaseException] = []

    def thin_out(*_: object) -> None:
        strips.keep([(scene.frame_current, scene.frame_current)])

    def make_whole(*_: object) -> None:
        try:
            strips.restore()
        except BaseException as error:  # noqa: BLE001
            # Blender would swallow it, Ctrl-C too, and save the holes.
            failures.append(error)

    handlers.save_pre.insert(0, make_whole)
    handlers.save_post.append(thin_out)
    try:
        thin_out()
        yield
    finally:
        handlers.save_pre.remove(make_whole)
        handlers.save_post.remove(thin_out)
        strips.restore()
    if failures:
        raise failures[0]


def has_many_strips(armature: Object) -> bool:
    strips = (strip for track in _plain_tracks(armature) for strip in track.strips)
    return sum(_has_our_keys(strip) for strip in strips) > _FEW


@dataclass(eq=False)
class _Strip:
    strip: NlaStrip
    action: Action
    slot: object
    first: float  # of the frames on which it may show
    last: float
    channels: Hashable  # the same for two that key the same properties of one armature
    is_on: bool = True

    def switch(self, on: bool) -> None:
        if on != self.is_on:
            compat.set_action(self.strip, self.action if on else None, self.slot)
            self.is_on = on


class NearStrips:
    def __init__(self, armatures: Iterable[Object]) -> None:
        self._strips = [each for armature in armatures for each in _strips_of(armature)]

    def keep(self, spans: Iterable[tuple[float, float]]) -> None:
        """Leaves what the frames from each first to its last need."""
        near = {
            each
            for first, last in spans
            for each in self._strips
            if each.first <= last + 1 and each.last >= first - 1
        }
        # Blender resets a property that only a far strip keys, so one of each kind stays.
        kinds = {each.channels: each for each in self._strips}
        for each in near:
            kinds.pop(each.channels, None)
        near.update(kinds.values())
        for each in self._strips:
            each.switch(each in near)

    def restore(self) -> None:
        for each in self._strips:
            each.switch(True)


def _long_timelines(scene: Scene) -> NearStrips:
    armatures = (obj for obj in scene.objects if obj.type == "ARMATURE")
    return NearStrips(filter(has_many_strips, armatures))


def _plain_tracks(armature: Object) -> list[NlaTrack]:
    """Those that play and may be changed. A transition or a meta strip reads other strips."""
    data = armature.animation_data
    if data is None or data.use_tweak_mode or armature.library or armature.override_library:
        return []
    if any(track.is_solo for track in data.nla_tracks):
        return []
    tracks = (track for track in data.nla_tracks if not track.mute)
    return [track for track in tracks if all(strip.type == "CLIP" for strip in track.strips)]


def _has_our_keys(strip: NlaStrip) -> bool:
    action = strip.action
    if action is None or (getattr(action, "slots", None) and not compat.slot_of(strip)):
        return False
    return is_ours(action) and any(map(len, compat.curve_lists(action)))


def _strips_of(armature: Object) -> Iterator[_Strip]:
    for track in _plain_tracks(armature):
        for number, (strip, following) in enumerate(pairwise([*track.strips, None])):
            if strip is None or strip.action is None or not _has_our_keys(strip):
                continue
            first, last = strip.frame_start, strip.frame_end
            if strip.extrapolation != "NOTHING":
                first, last = first if number else -inf, following.frame_start if following else inf
            count = sum(map(len, compat.curve_lists(strip.action)))
            channels = armature.session_uid, count, keyed_by(strip.action)
            yield _Strip(strip, strip.action, compat.slot_of(strip), first, last, channels)
