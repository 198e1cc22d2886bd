"""A character's bones as Blender plays them, whoever keyed it, at little cost."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import bpy
import numpy as np
from bpy.types import Object, Scene

from ..engine.arrays import Floats, Ints
from ..engine.body.rig import Rig
from ..scene.measure import evaluate_at
from ..scene.typed import bones_of, pose_bones_of
from .near_strips import NearStrips, has_many_strips

_AT_A_TIME = 48  # frames that are played with one choice of strips


def played(
    scene: Scene, armature: Object, frames: Ints, bones: Sequence[str]
) -> tuple[Floats, Floats]:
    """The world matrix on each frame, and these bones' within it, as (frames, bones, 4, 4)."""
    rows = [pose_bones_of(armature).find(name) for name in bones]
    matrices = np.empty((len(pose_bones_of(armature)), 4, 4), np.float32)
    worlds, poses = np.empty((len(frames), 4, 4)), np.empty((len(frames), len(rows), 4, 4), "f")
    with _alone(scene, armature) as (bare, player):
        strips = NearStrips([player] if player != armature else [])
        for row, frame in enumerate(frames.tolist()):
            if row % _AT_A_TIME == 0:
                coming = frames[row : row + _AT_A_TIME]
                strips.keep([(coming.min(), coming.max())])
            posed = player.evaluated_get(evaluate_at(bare, frame))
            pose_bones_of(posed).foreach_get("matrix", matrices.ravel())
            worlds[row], poses[row] = posed.matrix_world, matrices[rows]
    return worlds, poses.swapaxes(2, 3)


def from_body_space(armature: Object, rig: Rig, bone: str) -> Floats:
    """To the space of a bone, for points of the rest pose that ride on it."""
    return np.asarray(np.linalg.pinv(np.array(bones_of(armature)[bone].matrix_local)) @ rig.to_rest)


@contextmanager
def _alone(scene: Scene, armature: Object) -> Iterator[tuple[Scene, Object]]:
    """A scene with no skin to deform, and the armature in it, or a copy if it has many strips."""
    bare = bpy.data.scenes.new("Outline")
    player = armature.copy() if has_many_strips(armature) else armature
    try:
        bare.render.fps, bare.render.fps_base = scene.render.fps, scene.render.fps_base
        bare.collection.objects.link(player)
        yield bare, player
    finally:
        bpy.data.scenes.remove(bare)
        if player != armature:
            bpy.data.objects.remove(player)


def carriers(rig: Rig) -> list[str]:
    """The bone that moves each link's skin: its own, or that of the link above."""
    top = (*rig.bone_map.parts.get("root", ()), rig.skeleton.bones[0].name)[0]
    found: dict[str | None, str] = {None: top}
    for name, link in rig.links.items():
        found[name] = link.bones[0] if link.bones else found[link.parent]
    return [found[name] for name in rig.links]
