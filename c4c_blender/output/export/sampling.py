"""Plays a clip on the working copy and records what Blender evaluates, constraints and all."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from ...engine.arrays import Floats
from ...engine.body.rig import Rig
from ...scene.bulk import read_all
from ...scene.timing import metres_per_unit
from ...scene.typed import pose_bones_of
from .bones import GameSkeleton
from .clips import GameClip
from .key_frames import key_frames
from .notes import notes_on, soles_of
from .root import along_the_floor, root_moves
from .tracks import NOISE, Placement, Take, fitted_to, placement_of
from .working_copy import WorkingCopy


def record(
    copy: WorkingCopy, clip: GameClip, name: str, fps: float, skeleton: GameSkeleton, rig: Rig
) -> Take:
    copy.play(clip)
    end = clip.start_frame + clip.seconds * fps
    frames, snaps = key_frames(copy.animations, clip.start_frame, end, fps)
    rests = {bone.name: bone.rest for bone in rig.skeleton.bones}
    own_root = next(iter(rig.bone_map.parts.get("root", ())), None)
    soles = [link.bones[0] for link in soles_of(rig).values()]
    watched = [it for it in dict.fromkeys((*skeleton.parents, own_root, *soles)) if it in rests]
    # A strip maps time in float32, and could round a snap between frames to just before it.
    shown = frames + (snaps & (frames % 1 > 0)) * 2 * np.abs(np.spacing(frames.astype(np.float32)))
    world, poses, shapes = _played(copy, shown, [it for it in watched if it])

    times = (frames - clip.start_frame) / fps
    times[0], times[-1] = 0.0, clip.seconds
    moves = {it: poses[it] @ np.linalg.inv(rests[it]) for it in (own_root, *soles) if it}
    unit = np.linalg.norm(world[0, :3, :3] @ rig.to_armature[:3, 2]) * metres_per_unit(copy.scene)
    notes = notes_on(clip, rig, times, moves, float(unit))
    if skeleton.body:
        poses[skeleton.body] = poses[skeleton.root]
    if not clip.is_own:
        travel = root_moves(rig, clip.course, times, moves[own_root] if own_root else None)
        poses[skeleton.root] = travel @ skeleton.rests[skeleton.root]
    poses.setdefault(skeleton.root, np.tile(skeleton.rests[skeleton.root], (len(times), 1, 1)))
    walks = np.ptp(world, axis=0).max() > NOISE and not clip.is_own
    if walks and (walked := along_the_floor(rig, world, world[0])) is not None:
        poses = {bone: walked @ pose for bone, pose in poses.items()}
        world[:] = world[0]
    bones, skew = _under_parents(poses, skeleton, clip.squashes)
    place = placement_of(world, world[0])
    return Take(name, fps, times, snaps, place, bones, shapes, skew, clip.fewest, notes, shown)


def _played(
    copy: WorkingCopy, frames: Floats, bones: list[str]
) -> tuple[Floats, dict[str, Floats], dict[str, dict[str, Floats]]]:
    """The armature's matrix, each bone's within it, and each mesh's shape keys."""
    numbers = {bone.name: row for row, bone in enumerate(pose_bones_of(copy.armature))}
    rows = [numbers[each] for each in bones]
    world = np.empty((len(frames), 4, 4))
    poses = np.empty((len(frames), len(rows), 4, 4), np.float32)
    keys = {mesh: found for mesh in copy.meshes if (found := copy.shape_keys(mesh))}
    values = {mesh: np.empty((len(frames), len(found))) for mesh, found in keys.items()}
    for index, frame in enumerate(frames.tolist()):
        copy.go_to(frame)
        depsgraph = copy.depsgraph()
        posed = copy.armature.evaluated_get(depsgraph)
        poses[index] = read_all(pose_bones_of(posed), "matrix", 4, 4)[rows].transpose(0, 2, 1)
        world[index] = posed.matrix_world
        for mesh in keys:
            values[mesh][index] = copy.shape_values(mesh, depsgraph)
    shapes = {
        mesh.name: {key.name: column for key, column in zip(found, values[mesh].T, strict=True)}
        for mesh, found in keys.items()
    }
    return world, dict(zip(bones, poses.swapaxes(0, 1), strict=True)), shapes


def _under_parents(
    poses: Mapping[str, Floats], skeleton: GameSkeleton, squashes: bool
) -> tuple[dict[str, Placement], Floats]:
    """Each bone is placed under its parent as stored, so a skew that is lost moves no joint."""
    stored: dict[str | None, Floats] = {None: np.eye(4)[None]}
    placements, skew = {}, np.zeros(1)
    for name, parent in skeleton.parents.items():
        pose = poses[name].astype(float)
        local = _local(pose, stored[parent])
        placement = placement_of(local, skeleton.local_rest(name))
        if squashes:
            placement = fitted_to(placement, local, skeleton.spreads[name])
        elif (uneven := np.ptp(np.abs(placement.scale), axis=1) > 10 * NOISE).any():
            scale = np.where(uneven[:, None], np.sign(placement.scale), placement.scale)
            placement = Placement(placement.location, placement.rotation, scale)
        placements[name], stored[name] = placement, stored[parent] @ placement.matrices()
        skew = np.maximum(skew, np.abs(stored[name] - pose)[:, :3, :3].max(axis=(1, 2)))
    return placements, skew


def _local(pose: Floats, parent: Floats) -> Floats:
    inverse = np.linalg.pinv(parent[:, :3, :3])  # a hidden part has a scale of 0
    local = pose.copy()
    local[:, :3, 3] -= parent[:, :3, 3]
    local[:, :3] = inverse @ local[:, :3]
    return local
