"""The bodies that a program is fitted on and measured on."""

from __future__ import annotations

from functools import cache

import numpy as np

from ..body.rig import Rig, build_rig
from ..body.skeleton import Bone, BoneMap, Skeleton
from ..cast.characters import rig_of
from ..language.formula import body_kind

# An adult of 1.8 m, facing -Y: each bone's parent, its two ends and how thick it is.
_TRUNK = {
    "hips": (None, (0, 0, 0.95), (0, 0, 1.04), 0.09),
    "waist": ("hips", (0, 0, 1.04), (0, 0, 1.16), 0.08),
    "spine": ("waist", (0, 0, 1.16), (0, 0, 1.29), 0.08),
    "chest": ("spine", (0, 0, 1.29), (0, 0, 1.49), 0.08),
    "neck": ("chest", (0, 0, 1.49), (0, 0, 1.58), 0.04),
    "head": ("neck", (0, 0, 1.58), (0, 0, 1.73), 0.07),
}
_LEFT = {
    "arm": ("chest", (0.19, 0, 1.45), (0.48, 0, 1.45), 0.04),
    "forearm": ("arm", (0.48, 0, 1.45), (0.74, 0, 1.45), 0.03),
    "hand": ("forearm", (0.74, 0, 1.45), (0.89, 0, 1.45), 0.02),
    "leg": ("hips", (0.09, 0, 0.94), (0.09, 0, 0.52), 0.06),
    "shin": ("leg", (0.09, 0, 0.52), (0.09, 0, 0.1), 0.04),
    "foot": ("shin", (0.09, 0, 0.1), (0.09, -0.2, 0.02), 0.02),
}
_HEEL = (0.09, 0.05, 0.0)
_SPOKES = np.concatenate([np.eye(3), -np.eye(3)])
_BODIES = {2: "a figure of human proportions", 4: "the dog", 0: "the monster"}


def body_for(legs: int) -> tuple[Rig, str]:
    """And what to call it. Our person's big head and short legs would hide what a rig shows."""
    kind = body_kind(legs)
    return _figure() if kind == 2 else rig_of("dog" if kind else "monster"), _BODIES[kind]


@cache
def _figure() -> Rig:
    bones = [_bone(name, *row, 1.0) for name, row in _TRUNK.items()]
    parts: dict[str, tuple[str, ...]] = {"hips": ("hips",), "head": ("neck", "head")}
    parts["torso"] = ("waist", "spine", "chest")
    for side, sign in (".L", 1.0), (".R", -1.0):
        for name, (parent, head, tail, girth) in _LEFT.items():
            above = parent + side * (parent in _LEFT)
            bones.append(_bone(name + side, above, head, tail, girth, sign))
            parts[name + side] = (name + side,)
    return build_rig(Skeleton(tuple(bones)), BoneMap(2, parts))


def _bone(
    name: str,
    parent: str | None,
    head: tuple[float, ...],
    tail: tuple[float, ...],
    girth: float,
    sign: float,
) -> Bone:
    flip = np.array([sign, 1, 1])
    ends = np.array([head, tail]) * flip
    length = float(np.linalg.norm(ends[1] - ends[0]))
    along = (ends[1] - ends[0]) / length
    across = np.cross(along, (0, 1, 0)) / np.linalg.norm(np.cross(along, (0, 1, 0)))
    rest = np.eye(4)
    rest[:3] = np.column_stack([across, along, np.cross(across, along), ends[0]])
    skin = (ends[:, None] + girth * _SPOKES).reshape(-1, 3)
    if name.startswith("foot"):
        skin = np.vstack([skin, _HEEL * flip])
    return Bone(name, parent, rest, length, skin=skin)
