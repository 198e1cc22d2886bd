"""Rests a body on the floor in whatever pose it has: kneeling, rolling or lying down."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats
from ..language.curves import smoothstep
from ..playback.motion import Motion
from .kinematics import Pose
from .links import CLOTH, DANGLING
from .rig import Rig
from .rotations import Z, about, cross, inverse, norm, rotate, unit

_MOST_NECK, _MOST_BACK, _MOST_LIMB = np.radians([24, 40, 70])
_MOST_DROP = np.radians(22)
_LEANING, _OVER = np.cos(np.radians([35, 62]))
_FAR = 0.4  # of a chain's length; what is nearer to its joint cannot be swung clear


def toppled(motion: Motion, rig: Rig) -> Floats:
    """1 where an animal is limp or turned over, and does not meet the floor with its feet."""
    if rig.is_humanlike or not rig.legs:
        return np.zeros(1)
    pitched, rolled = (
        smoothstep((_LEANING - np.cos(np.radians(motion[f"{it}:hips"]))) / (_LEANING - _OVER))
        for it in ("pitch", "roll")
    )
    limp = smoothstep(motion["limp"] / 0.6) * (not rig.sprawl)
    loose = 1 - np.clip(motion["plant:foot.L"] + motion["level:spine"], 0, 1)
    return np.maximum(np.maximum(loose * pitched, rolled), limp)


def rest_on_floor(pose: Pose, motion: Motion) -> None:
    rig = pose.rig
    limp = np.clip(motion["limp"], 0, 1)
    weight = np.maximum(np.clip(motion["grounded"], 0, 1), limp)
    if not weight.any():
        return
    solid = [name for name, link in rig.links.items() if link.part not in (*DANGLING, CLOTH)]
    lowest = np.min([pose.lowest(name) for name in solid], axis=0)
    if rig.legs:  # a limp body lies on its trunk, and the rest of it makes way
        bearing = ["hips"] if rig.is_humanlike else rig.named("hips", "torso")
        lowest = lowest + limp * (np.min([pose.lowest(it) for it in bearing], axis=0) - lowest)
    pose.shift(-(weight * (lowest - pose.floor))[:, None] * pose.root.up)
    if not (limp.any() and rig.legs):
        return
    heads, share = rig.named("head"), smoothstep(limp / 0.15)
    _lay(pose, heads, share * (_MOST_NECK if rig.is_humanlike else _MOST_LIMB), limp)
    _lay(pose, rig.named("torso") + heads, share * _MOST_BACK, limp * rig.is_humanlike)
    for limb in rig.limbs.values():
        _lay(pose, list(rig.shapes[limb].chain), share * _MOST_LIMB, limp)


def lay_loose_parts(pose: Pose, motion: Motion) -> None:
    """The ears of a toppled body, and the tail of a limp one. In a tumble a tail would whip."""
    for part in DANGLING if pose.toppled.any() else ():
        if names := [name for name, link in pose.rig.links.items() if link.part == part]:
            share = np.clip(motion["limp"], 0, 1) if part == "tail" else 1.0
            _lay(pose, names, share * pose.toppled * _MOST_LIMB, np.zeros(1))


def _lay(pose: Pose, names: list[str], most: Floats, limp: Floats) -> None:
    """Swings a chain up out of the floor, or a little way down onto it."""
    links = [pose.rig.links[name] for name in names]
    reaches = norm(np.concatenate([link.skin for link in links]) - links[0].joint)
    if not (links[0].bones or links[-1].bones) or not reaches.any():
        return
    pivot = pose.joint(names[0])
    points = np.concatenate([pose.skin(name) for name in names], axis=1) - pivot[:, None]
    points = points[:, reaches > _FAR * reaches.max()]
    middle = unit(points.mean(axis=1))
    level = unit(middle * (1, 1, 0))
    out, up = (points * level[:, None]).sum(axis=2), points[..., 2]
    far = np.maximum(np.hypot(out, up), 1e-12)
    resting = np.arcsin(np.clip((pose.floor - pivot[:, 2])[:, None] / far, -1, 1))
    needed = resting - np.arcsin(up / far)
    needed = needed - (1 - smoothstep(out / far / 0.4)) * np.maximum(needed + _MOST_DROP, 0)
    angle = np.clip(needed.max(axis=1), -_MOST_DROP * limp, most)
    angle = angle * smoothstep(norm(middle[:, :2]) / 0.5)
    pose.swing(names[0], about(rotate(inverse(pose.root.rotation), cross(level, Z)), angle))
