"""Plays a clip on the working copy and records what Blender evaluates, constraints and all."""

from __future__ import annotations

from collections.abc import Mapping

import bpy
import numpy as np

from ...engine.arrays import Floats
from ...scene.bulk import read_all
from ...scene.typed import bones_of, pose_bones_of
from .clips import GameClip
from .key_frames import key_frames
from .tracks import Placement, Take, placement_of
from .working_copy import WorkingCopy


def record(
    copy: WorkingCopy, clip: GameClip, name: str, fps: float, parents: Mapping[str, str | None]
) -> Take:
    copy.play(clip)
    end = clip.start_frame + clip.seconds * fps
    frames, snaps = key_frames(copy.animations, clip.start_frame, end, fps)
    names = [bone.name for bone in pose_bones_of(copy.armature)]
    rows = [names.index(each) for each in parents]
    world = np.empty((len(frames), 4, 4))
    poses = np.empty((len(frames), len(rows), 4, 4), np.float32)
    keys = {mesh: found for mesh in copy.meshes if (found := copy.shape_keys(mesh))}
    values = {mesh: np.empty((len(frames), len(found))) for mesh, found in keys.items()}

    # A strip maps time in float32, and could round a snap between frames to just before it.
    shown = frames + (snaps & (frames % 1 > 0)) * 2 * np.abs(np.spacing(frames.astype(np.float32)))
    for index, frame in enumerate(shown.tolist()):
        copy.go_to(frame)
        depsgraph = copy.depsgraph()
        posed = copy.armature.evaluated_get(depsgraph)
        poses[index] = read_all(pose_bones_of(posed), "matrix", 4, 4)[rows].transpose(0, 2, 1)
        world[index] = posed.matrix_world
        for mesh in keys:
            values[mesh][index] = copy.shape_values(mesh, depsgraph)

    times = (frames - clip.start_frame) / fps
    times[0], times[-1] = 0.0, clip.seconds
    bones, skew = _under_parents(poses, bones_of(copy.armature), parents)
    shapes = {
        mesh.name: {key.name: column for key, column in zip(found, values[mesh].T, strict=True)}
        for mesh, found in keys.items()
    }
    place = placement_of(world, world[0])
    return Take(name, fps, times, snaps, place, bones, shapes, skew, clip.fewest)


def _under_parents(
    poses: Floats, rest_bones: bpy.types.ArmatureBones, parents: Mapping[str, str | None]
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
