"""A character's joints as bones, and the weights that tie skin to them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

import numpy as np

from ..arrays import Floats
from ..body.drapes import BACK, FRONT, MANE, SPINE
from ..body.skeleton import DRAPE, Bone
from ..language.curves import smoothstep
from .solids import Field, unit

JAW = "face.jaw"
LIMBS = {"torso": ("arm", "forearm", "hand"), "hips": ("leg", "shin", "foot")}
MOST_BONES = 4  # what game engines read for a vertex
FINGERS = ("thumb", "index", "middle", "little")
# What may hang from a body, with the bone that carries it. A chain on a side is paired.
CHAINS = {
    "tail": "torso",
    "ear": "head.L",
    **dict.fromkeys(FINGERS, "hand.L"),
    **dict.fromkeys((MANE, SPINE), "torso"),
    "drape.tail": "head",
    "drape.bunch": "head.L",
    **dict.fromkeys((FRONT, BACK), "leg.L"),
}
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
    hanging = {name: CHAINS[name] for name in CHAINS if name in joints}
    for name in (it for it in hanging if not hanging[it].endswith(".L")):
        bones += _chain(_numbered(name, "", joints[name]), hanging[name], list(joints[name]))
    for side, flip in ((".L", np.ones(3)), (".R", np.array([-1.0, 1.0, 1.0]))):
        for parent, limb in LIMBS.items():
            if limb[0] in joints:
                points = [joints[name][0] * flip for name in limb]
                tip = points[-1] + _END_LENGTH * (_FORWARD if limb[-1] == "foot" else _DOWN)
                bones += _chain([name + side for name in limb], parent, [*points, tip])
        for name in (it for it in hanging if hanging[it].endswith(".L")):
            parent = hanging[name].replace("head.L", "head").replace(".L", side)
            bones += _chain(_numbered(name, side, joints[name]), parent, list(joints[name] * flip))
    if "jaw" in joints:
        bones.append(Bone(JAW, "head", rest_matrix(joints["jaw"][0]), _END_LENGTH))
    return tuple(bones)


def parts_of(bones: Sequence[Bone]) -> dict[str, tuple[str, ...]]:
    """The bones of each part: `tail.2` belongs to `tail`, and `ear.2.L` to `ear.L`."""
    parts: dict[str, tuple[str, ...]] = {}
    for bone in bones:
        if not bone.name.startswith(("face.", DRAPE, *FINGERS)):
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
        if bone.name == SPINE:  # its tip, half way down the back, lifts the skin round it
            hump = smoothstep(1 - np.abs(points[:, 1] - bone.tail[1]) / soft)
            weights |= {SPINE: 0.49 * hump, before.name: weights[before.name] - 0.49 * hump}
            continue
        if along:
            past = along(points) - along(joint[None])
        elif bone.name == MANE:  # it takes over below its joint
            past = joint[2] + soft / 2 - points[:, 2]
        else:
            past = (points - joint) @ unit(joint - before.head)
        weights[bone.name] = weights[before.name] * smoothstep(0.5 + past / (2 * soft))
        weights[before.name] = weights[before.name] - weights[bone.name]
    return weights


def skirt_weights(
    points: Floats, waist: Mapping[str, Floats], hips: Floats, width: Floats
) -> dict[str, Floats]:
    """Its four quarters hang from the thighs, below the weights that it has at the `waist`.

    `width` is half its width and half its depth.
    """
    x, y, z = (points - hips).T
    free = smoothstep(0.35 - z / width[1])
    left, front = smoothstep(0.5 + x / (1.3 * width[0])), smoothstep(0.5 - y / (1.3 * width[1]))
    quarters = {
        panel + side: free * along * across
        for panel, along in ((FRONT, front), (BACK, 1 - front))
        for side, across in ((".L", left), (".R", 1 - left))
    }
    every = np.array([*((1 - free) * each for each in waist.values()), *quarters.values()])
    np.put_along_axis(every, np.argsort(every, axis=0)[:-MOST_BONES], 0.0, axis=0)
    return dict(zip((*waist, *quarters), every / every.sum(axis=0), strict=True))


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
