"""The frames at which to record, so that no key and no jump of what plays is missed."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator

import bpy
import numpy as np

from ...engine.arrays import Bools, Floats
from ...scene import compat
from ...scene.bulk import read_all
from .nla import playing_tracks, strips_in

# A game blends between keys, so a snap is two keys this many seconds apart. Blender's importers
# would merge a pair that was much closer.
_SNAP_SECONDS = 1 / 1200
_SAME_FRAME = 0.005
_CONSTANT = 0
_NONE = np.zeros(0)


def key_frames(
    animations: Iterable[bpy.types.AnimData], start: float, end: float, fps: float
) -> tuple[Floats, Bools]:
    """Each whole frame, each key between frames, both sides of each snap, and the exact end.

    The second array is true at the frames that a snap arrives at.
    """
    margin = _SAME_FRAME
    gap = max(_SNAP_SECONDS * fps, 2 * margin)
    marks = [each for data in animations for each in _marks(data, start, end)]
    keys, snaps, edges = map(np.concatenate, zip((_NONE, _NONE, _NONE), *marks, strict=True))
    # On the edge of a strip Blender may show either side, so a jump can come before it or after.
    snaps = np.concatenate([snaps, edges, edges + gap])
    keys, snaps = (_apart(e[(e > start + margin) & (e < end + margin)]) for e in (keys, snaps))
    whole = start + np.arange(np.floor(end - start + margin) + 1)
    frame_before = whole[np.searchsorted(whole, snaps - margin) - 1]
    held = np.maximum(snaps - gap, frame_before)
    inside_a_snap = np.searchsorted(held, keys, "right") > np.searchsorted(snaps, keys, "right")
    frames = snaps  # first, since a frame just short of a snap would have the old value
    for more in (whole, np.array([end]), held, keys[~inside_a_snap]):
        frames = np.union1d(frames, more[_distance(more, frames) > margin])
    return frames, np.isin(frames, snaps)


def _marks(
    data: bpy.types.AnimData, start: float, end: float
) -> Iterator[tuple[Floats, Floats, Floats]]:
    """The scene frames of the keys, the snaps and the edges of each thing that plays."""
    if data.action is not None:
        ends = _NONE if data.action_extrapolation == "HOLD" else np.array(data.action.frame_range)
        yield *_keys_and_snaps(data.action), ends
    for strip in strips_in(playing_tracks(data)):
        in_range = strip.frame_start <= end and strip.frame_end >= start
        if in_range and strip.action and not strip.mute:
            yield _strip_marks(strip, *_keys_and_snaps(strip.action))


def _strip_marks(
    strip: bpy.types.NlaStrip, keys: Floats, snaps: Floats
) -> tuple[Floats, Floats, Floats]:
    first, last = strip.action_frame_start, strip.action_frame_end
    length = strip.frame_end - strip.frame_start
    rounds = np.arange(math.ceil(strip.repeat))[:, None] * (last - first) * strip.scale

    def in_scene(frames: Floats) -> Floats:
        shown = frames[(frames >= first) & (frames <= last)]
        along: Floats = (rounds + (shown - first) * strip.scale).ravel()
        along = along[along < length + _SAME_FRAME]
        return strip.frame_end - along if strip.use_reverse else strip.frame_start + along

    edges = in_scene(np.array([first])), [strip.frame_start, strip.frame_end]
    if strip.use_reverse:
        return in_scene(keys), _NONE, np.concatenate([*edges, in_scene(snaps)])
    return in_scene(keys), in_scene(snaps), np.concatenate(edges) if len(keys) else _NONE


def _keys_and_snaps(action: bpy.types.Action) -> tuple[Floats, Floats]:
    keys, snaps = _NONE, _NONE
    for curve in compat.fcurves(action):
        points = read_all(curve.keyframe_points, "co", 2)
        kinds = read_all(curve.keyframe_points, "interpolation", kind=np.int32)
        keys = np.union1d(keys, points[:, 0])
        snaps = np.union1d(snaps, points[1:, 0][kinds[:-1] == _CONSTANT])
    return keys, snaps


def _apart(frames: Floats) -> Floats:
    """In order, with only the last of those that nearly coincide."""
    frames = np.sort(frames)
    return frames[np.diff(frames, append=np.inf) > _SAME_FRAME]


def _distance(values: Floats, marks: Floats) -> Floats:
    fenced = np.concatenate([[-np.inf], marks, [np.inf]])
    after = np.searchsorted(fenced, values)
    return np.asarray(np.minimum(fenced[after] - values, values - fenced[after - 1]))
