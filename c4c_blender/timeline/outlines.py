"""Where characters are over time, measured from what Blender plays, whoever keyed it."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from bpy.types import Object, Scene

from ..engine.arrays import Floats, Ints
from ..engine.body.rig import Rig
from ..engine.body.rotations import headings_of
from ..engine.staging.cameras import Outline
from ..scene.stage.visibility import is_seen
from ..scene.timing import scene_rate
from .playing import carriers, from_body_space, played

_HEAD = ("head", "ear.L", "ear.R")
_HANDS = ("hand.L", "hand.R")


def outline_of(scene: Scene, armature: Object, rig: Rig, frames: Ints) -> Outline | None:
    """On those of the frames on which the character is seen, if there are any."""
    frames = frames[is_seen(armature, frames.tolist())]
    if not len(frames):
        return None
    worlds, poses = played(scene, armature, frames, carriers(rig))
    times = (frames - 1) / float(scene_rate(scene))
    return _outline(armature, rig, times, worlds, poses)


def _outline(armature: Object, rig: Rig, times: Floats, worlds: Floats, poses: Floats) -> Outline:
    boxes = {}
    for index, (link, bone) in enumerate(zip(rig.links.values(), carriers(rig), strict=True)):
        moved = worlds @ poses[:, index] @ from_body_space(armature, rig, bone)
        skin = moved[:, :3, :3] @ link.skin.T + moved[:, :3, 3:]
        boxes[link] = np.stack([skin.min(axis=2), skin.max(axis=2)], axis=1)
    body = _union(list(boxes.values()))
    heads = [box for link, box in boxes.items() if link.part in _HEAD and rig.legs]
    stands = worlds @ rig.to_armature
    heading = np.degrees(headings_of(stands))
    height = float(f"{rig.height * np.linalg.norm(stands[0, :3, 2]):.4g}")
    still = np.abs(np.diff(stands[:, :2, 3], axis=0)).max(axis=1) < 1e-4 * height
    standing = np.append(still, still[-1:].all()) | np.append(still[:1].all(), still)
    hands = [box for link, box in boxes.items() if link.part in _HANDS]
    seen = times, body, _union(heads or [body]), heading, standing, np.ones_like(standing)
    return Outline(*seen, height, np.stack(hands, axis=1) if hands else None)


def _union(boxes: Sequence[Floats]) -> Floats:
    every = np.stack(boxes)
    return np.stack([every[:, :, 0].min(axis=0), every[:, :, 1].max(axis=0)], axis=1)
