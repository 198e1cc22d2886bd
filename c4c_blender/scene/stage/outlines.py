"""Where characters are over time, measured from what Blender plays, whoever keyed it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import bpy
import numpy as np
from bpy.types import Object, Scene

from ...engine.arrays import Floats, Ints
from ...engine.body.rig import Rig
from ...engine.staging.cameras import Outline
from ..measure import evaluate_at
from ..timing import scene_rate
from ..typed import bones_of, pose_bones_of
from .visibility import is_seen

_HEAD = ("head", "ear.L", "ear.R")


def outlines_of(scene: Scene, rigs: Mapping[Object, Rig], frames: Ints) -> dict[Object, Outline]:
    """Each one's outline on those of the frames on which it is seen, if there are any."""
    seen = {each: np.array(is_seen(each, frames.tolist())) for each in rigs}
    rows = {each: _bone_rows(each, rig) for each, rig in rigs.items()}
    worlds: dict[Object, list[Floats]] = {each: [] for each in rigs}
    poses: dict[Object, list[Floats]] = {each: [] for each in rigs}
    # Alone in a scene, the armatures are played with no skin to deform, which is most of the cost.
    bare = bpy.data.scenes.new("Outlines")
    try:
        bare.render.fps, bare.render.fps_base = scene.render.fps, scene.render.fps_base
        for armature in rigs:
            bare.collection.objects.link(armature)
        for index, frame in enumerate(frames.tolist()):
            depsgraph = evaluate_at(bare, frame)
            for armature in (each for each in rigs if seen[each][index]):
                posed = armature.evaluated_get(depsgraph)
                matrices = np.empty((len(pose_bones_of(posed)), 4, 4), np.float32)
                pose_bones_of(posed).foreach_get("matrix", matrices.ravel())
                poses[armature].append(matrices[rows[armature]])
                worlds[armature].append(np.array(posed.matrix_world))
    finally:
        bpy.data.scenes.remove(bare)
    times = (frames - 1) / float(scene_rate(scene))
    return {
        each: _outline(each, rig, times[seen[each]], np.array(worlds[each]), np.array(poses[each]))
        for each, rig in rigs.items()
        if worlds[each]
    }


def _bone_rows(armature: Object, rig: Rig) -> list[int]:
    return [pose_bones_of(armature).find(name) for name in _carriers(rig)]


def _carriers(rig: Rig) -> list[str]:
    """The bone that moves each link's skin: its own, or that of the link above."""
    top = (*rig.bone_map.parts.get("root", ()), rig.skeleton.bones[0].name)[0]
    found: dict[str | None, str] = {None: top}
    for name, link in rig.links.items():
        found[name] = link.bones[0] if link.bones else found[link.parent]
    return [found[name] for name in rig.links]


def _outline(armature: Object, rig: Rig, times: Floats, worlds: Floats, poses: Floats) -> Outline:
    boxes = {}
    for index, (link, bone) in enumerate(zip(rig.links.values(), _carriers(rig), strict=True)):
        to_bone = np.linalg.pinv(np.array(bones_of(armature)[bone].matrix_local)) @ rig.to_rest
        moved = worlds @ poses[:, index].transpose(0, 2, 1) @ to_bone
        skin = moved[:, :3, :3] @ link.skin.T + moved[:, :3, 3:]
        boxes[link] = np.stack([skin.min(axis=2), skin.max(axis=2)], axis=1)
    body = _union(list(boxes.values()))
    heads = [box for link, box in boxes.items() if link.part in _HEAD and rig.legs]
    stands = worlds @ rig.to_armature
    heading = np.degrees(np.arctan2(stands[:, 1, 0], stands[:, 0, 0]))
    height = float(f"{rig.height * np.linalg.norm(stands[0, :3, 2]):.4g}")
    still = np.abs(np.diff(stands[:, :2, 3], axis=0)).max(axis=1) < 1e-4 * height
    standing = np.append(still, still[-1:].all()) | np.append(still[:1].all(), still)
    return Outline(
        times, body, _union(heads or [body]), heading, standing, np.ones_like(standing), height
    )


def _union(boxes: Sequence[Floats]) -> Floats:
    every = np.stack(boxes)
    return np.stack([every[:, :, 0].min(axis=0), every[:, :, 1].max(axis=0)], axis=1)
