"""A character's joints as bones, and the weights that tie skin to them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

import numpy as np

from ..arrays import Floats
from ..body.skeleton import Bone
from .solids import Field, unit

JAW = "face.jaw"
LIMBS = {"torso": ("arm", "forearm", "hand"), "hips": ("leg", "shin", "foot")}
_DOWN, _UP, _FORWARD = np.array([(0.0, 0.0, -1.0), (0.0, 0.0, 1.0), (0.0, -1.0, 0.0)])
_END_LENGTH = 0.12


def rest_matrix(head: Floats, axes: Floats | None = None) -> Floats:
    matrix = np.eye(4)
    matrix[:3, :3] = np.eye(3) if axes is None else axes
    matrix[:3, 3] = head
    return matrix


def body_bones(joints: Mapping[str, Floats]) -> tuple[Bone, ...]:
    """Every bone but those of the eyes and mouth, each after its parent."""
    spine = [joints[name][0] for name in ("hips", "torso", "head")]
    bones = [Bone("root", None, np.eye(4), 0.3)]
    bones += _chain(("hips", "torso", "head"), "root", [*spine, spine[-1] + 0.3 * _UP])
    if "tail" in joints:
        bones += _chain(_numbered("tail", "", joints["tail"]), "torso", list(joints["tail"]))
    for side, flip in ((".L", np.ones(3)), (".R", np.array([-1.0, 1.0, 1.0]))):
        for parent, limb in LIMBS.items():
            if limb[0] in joints:
                points = [joints[name][0] * flip for name in limb]
                tip = points[-1] + _END_LENGTH * (_FORWARD if limb[-1] == "foot" else _DOWN)
                bones += _chain([name + side for name in limb], parent, [*points, tip])
        if "ear" in joints:
            points = list(joints["ear"] * flip)
            bones += _chain(_numbered("ear", side, joints["ear"]), "head", points)
    if "jaw" in joints:
        bones.append(Bone(JAW, "head", rest_matrix(joints["jaw"][0]), _END_LENGTH))
    return tuple(bones)


def parts_of(bones: Sequence[Bone]) -> dict[str, tuple[str, ...]]:
    """The bones of each part: `tail.2` belongs to `tail`, and `ear.2.L` to `ear.L`."""
    parts: dict[str, tuple[str, ...]] = {}
    for bone in bones:
        if not bone.name.startswith("face."):
            part = ".".join(word for word in bone.name.split(".") if not word.isdigit())
            parts[part] = (*parts.get(part, ()), bone.name)
    return parts


def chain_weights(
    points: Floats, chain: Sequence[Bone], soft: float, along: Field | None = None
) -> dict[str, Floats]:
    """Each bone hands the skin on to the next at the next one's joint.

    `along` measures distance down a tube; without it, a plane through the joint divides the two.
    """
    weights = {chain[0].name: np.ones(len(points))}
    for before, bone in pairwise(chain):
        joint = bone.head
        if along:
            past = along(points) - along(joint[None])
        else:
            past = (points - joint) @ unit(joint - before.head)
        share = np.clip(0.5 + past / (2 * soft), 0.0, 1.0)
        weights[bone.name] = weights[before.name] * share * share * (3 - 2 * share)
        weights[before.name] = weights[before.name] - weights[bone.name]
    return weights


def _numbered(part: str, side: str, points: Floats) -> list[str]:
    return [part + side, *(f"{part}.{number}{side}" for number in range(2, len(points)))]


def _chain(names: Sequence[str], parent: str, points: Sequence[Floats]) -> Iterator[Bone]:
    for name, (head, tail) in zip(names, pairwise(points), strict=True):
        along = unit(tail - head)
        # X stays as near to the character's left as it can, so that it is the axis of a swing.
        across = unit(np.array([1.0, 0.0, 1e-3 * (abs(along[0]) > 0.999)]) - along[0] * along)
        axes = np.stack([across, along, np.cross(across, along)], axis=1)
        yield Bone(name, parent, rest_matrix(head, axes), float(np.linalg.norm(tail - head)))
        parent = name
