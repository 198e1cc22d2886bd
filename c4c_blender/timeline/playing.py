"""A character's bones as Blender plays them, whoever keyed it, at little cost."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import bpy
import numpy as np
from bpy.types import Object, Scene

from ..engine.arrays import Floats, Ints
from ..engine.body.rig import Rig
from ..scene.measure import evaluate_at
from ..scene.typed import bones_of, pose_bones_of
from .stored import is_ours
from .strips import our_strips

_FEW_STRIPS, _FEW_FRAMES = 24, 32


def played(
    scene: Scene, armature: Object, frames: Ints, bones: Sequence[str]
) -> tuple[Floats, Floats]:
    """The world matrix on each frame, and these bones' within it, as (frames, bones, 4, 4)."""
    rows = [pose_bones_of(armature).find(name) for name in bones]
    # Alone in a scene, the armature is played with no skin to deform, which is most of the cost.
    bare = bpy.data.scenes.new("Outline")
    try:
        bare.render.fps, bare.render.fps_base = scene.render.fps, scene.render.fps_base
        worlds, poses = zip(*_played(bare, armature, frames.tolist(), rows), strict=True)
    finally:
        bpy.data.scenes.remove(bare)
    return np.array(worlds), np.array(poses).swapaxes(2, 3)


def from_body_space(armature: Object, rig: Rig, bone: str) -> Floats:
    """To the space of a bone, for points of the rest pose that ride on it."""
    return np.asarray(np.linalg.pinv(np.array(bones_of(armature)[bone].matrix_local)) @ rig.to_rest)


def _played(
    bare: Scene, armature: Object, frames: list[int], rows: list[int]
) -> Iterator[tuple[Floats, Floats]]:
    """The world matrix and these bones' on each frame.

    Blender goes over every strip on every frame, so each half of a long timeline is played by a
    copy that has only the strips near it.
    """
    if len(frames) > _FEW_FRAMES and len(list(our_strips(armature, is_ours))) > _FEW_STRIPS:
        for half in (frames[: len(frames) // 2], frames[len(frames) // 2 :]):
            copy = armature.copy()
            try:
                _drop_far_strips(copy, half[0], half[-1])
                yield from _played(bare, copy, half, rows)
            finally:
                bpy.data.objects.remove(copy)
        return
    bare.collection.objects.link(armature)
    matrices = np.empty((len(pose_bones_of(armature)), 4, 4), np.float32)
    for frame in frames:
        posed = armature.evaluated_get(evaluate_at(bare, frame))
        pose_bones_of(posed).foreach_get("matrix", matrices.ravel())
        yield np.array(posed.matrix_world), matrices[rows]


def _drop_far_strips(copy: Object, first: int, last: int) -> None:
    """The nearest one on each side stays, as its pose may hold."""
    strips = list(our_strips(copy, is_ours))
    for track in {track for _, track, _ in strips}:
        own = [strip for _, home, strip in strips if home == track]
        earlier = [strip for strip in own if strip.frame_end < first]
        later = [strip for strip in own if strip.frame_start > last]
        for strip in (*earlier[:-1], *later[1:]):
            track.strips.remove(strip)


def carriers(rig: Rig) -> list[str]:
    """The bone that moves each link's skin: its own, or that of the link above."""
    top = (*rig.bone_map.parts.get("root", ()), rig.skeleton.bones[0].name)[0]
    found: dict[str | None, str] = {None: top}
    for name, link in rig.links.items():
        found[name] = link.bones[0] if link.bones else found[link.parent]
    return [found[name] for name in rig.links]
