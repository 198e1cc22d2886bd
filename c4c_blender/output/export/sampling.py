"""Plays a clip on the double and records what Blender evaluates, constraints and all."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...engine.arrays import Bools, Floats
from ...scene import compat
from ...scene.actions import shape_actions
from .clips import GameClip
from .tracks import Placement, Take, placement_of
from .working_copy import WorkingCopy

# A game blends between keys, so a snap is two keys this many seconds apart. Blender's importers
# would merge a pair that was much closer.
_SNAP_SECONDS = 1 / 1200
_SAME_FRAME = 0.005
_CONSTANT = 0


def record(
    double: WorkingCopy, clip: GameClip, name: str, fps: float, parents: Mapping[str, str | None]
) -> Take:
    frames, snaps = _key_frames(clip, fps)
    names = [bone.name for bone in double.armature.pose.bones]
    rows = [names.index(each) for each in parents]
    world = np.empty((len(frames), 4, 4))
    poses = np.empty((len(frames), len(rows), 4, 4), np.float32)
    buffer = np.empty((len(names), 4, 4), np.float32)
    keys = {mesh: found for mesh in double.meshes if (found := double.shape_keys(mesh))}
    values = {mesh: np.empty((len(frames), len(found))) for mesh, found in keys.items()}

    double.play(clip.action)
    for index, frame in enumerate(frames.tolist()):
        double.go_to(frame)
        depsgraph = double.depsgraph()
        posed = double.armature.evaluated_get(depsgraph)
        posed.pose.bones.foreach_get("matrix", buffer.ravel())
        poses[index] = buffer[rows].transpose(0, 2, 1)
        world[index] = posed.matrix_world
        for mesh in keys:
            values[mesh][index] = double.shape_values(mesh, depsgraph)

    times = (frames - clip.start_frame) / fps
    times[0], times[-1] = 0.0, clip.seconds
    bones, skew = _under_parents(poses, double.armature.data.bones, parents)
    shapes = {
        mesh.name: {key.name: column for key, column in zip(found, values[mesh].T, strict=True)}
        for mesh, found in keys.items()
    }
    return Take(name, fps, times, snaps, placement_of(world, world[0]), bones, shapes, skew)


def _key_frames(clip: GameClip, fps: float) -> tuple[Floats, Bools]:
    """Each whole frame, each key between frames, both sides of each snap, and the exact end."""
    start, end = clip.start_frame, clip.start_frame + clip.seconds * fps
    keys, snaps = _keys_and_snaps(clip.action)
    margin = _SAME_FRAME
    keys, snaps = (each[(each > start + margin) & (each < end + margin)] for each in (keys, snaps))
    whole = start + np.arange(np.floor(end - start + margin) + 1)
    frame_before = whole[np.searchsorted(whole, snaps - margin) - 1]
    held = np.maximum(snaps - _SNAP_SECONDS * fps, frame_before)
    inside_a_snap = np.searchsorted(held, keys, "right") > np.searchsorted(snaps, keys, "right")
    frames = snaps  # first, since a frame just short of a snap would have the old value
    for more in (whole, np.array([end]), held, keys[~inside_a_snap]):
        frames = np.union1d(frames, more[_distance(more, frames) > margin])
    return frames, np.isin(frames, snaps)


def _distance(values: Floats, marks: Floats) -> Floats:
    fenced = np.concatenate([[-np.inf], marks, [np.inf]])
    after = np.searchsorted(fenced, values)
    return np.asarray(np.minimum(fenced[after] - values, values - fenced[after - 1]))


def _keys_and_snaps(action: Any) -> tuple[Floats, Floats]:
    keys, snaps = np.zeros(0), np.zeros(0)
    for each in (action, *(shapes for _, shapes in shape_actions(action))):
        for curve in compat.fcurves(each):
            count = len(curve.keyframe_points)
            points, kinds = np.empty((count, 2), np.float32), np.empty(count, np.int32)
            curve.keyframe_points.foreach_get("co", points.ravel())
            curve.keyframe_points.foreach_get("interpolation", kinds)
            keys = np.union1d(keys, points[:, 0])
            snaps = np.union1d(snaps, points[1:, 0][kinds[:-1] == _CONSTANT])
    return keys, snaps


def _under_parents(
    poses: Floats, rest_bones: Any, parents: Mapping[str, str | None]
) -> tuple[dict[str, Placement], float]:
    """Each bone is placed under its parent as stored, so a skew that is lost moves no joint."""
    stored: dict[str | None, Floats] = {None: np.eye(4)[None]}
    rests: dict[str | None, Floats] = {None: np.eye(4)}
    placements, skew = {}, 0.0
    for row, (name, parent) in enumerate(parents.items()):
        pose = poses[:, row].astype(float)
        rests[name] = np.array(rest_bones[name].matrix_local)
        placements[name] = placement_of(
            _local(pose, stored[parent]), np.linalg.inv(rests[parent]) @ rests[name]
        )
        stored[name] = stored[parent] @ placements[name].matrices()
        skew = max(skew, float(np.abs(stored[name] - pose)[:, :3, :3].max()))
    return placements, skew


def _local(pose: Floats, parent: Floats) -> Floats:
    inverse = np.linalg.pinv(parent[:, :3, :3])  # a hidden part has a scale of 0
    local = pose.copy()
    local[:, :3, 3] -= parent[:, :3, 3]
    local[:, :3] = inverse @ local[:, :3]
    return local
