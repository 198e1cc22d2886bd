"""From a skeleton to its bone map."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import numpy as np

from ...arrays import Floats
from ..skeleton import BoneMap, Skeleton
from .anatomy import Anatomy, Joint, read_anatomy
from .facing import find_forward
from .grafts import graft_loose_pieces
from .limb_joints import paw_leg_cost
from .limbs import Limbs, Pair, Stance, find_arms, find_stance, fit
from .names import role_of
from .symmetry import Mirror, find_mirror, mirrored_branches, unit
from .trunk import Trunk

_ARM, _LEG = ("arm", "forearm", "hand"), ("leg", "shin", "foot")
_UPRIGHT = 0.6  # the merit that a body gets for standing on the world's floor
_CLEARLY_LEGS = 1.55
_BEST_LEGS = 2.6


def match_bones(skeleton: Skeleton) -> BoneMap:
    """The best guess at the body. The skeleton must have a bone that is not mechanism."""
    with_skin = sum(len(bone.skin) > 0 for bone in skeleton.bones)
    deforming = sum(bone.deforms for bone in skeleton.bones)
    if not with_skin:
        return _match(skeleton, skinned=False)
    by_skin = _match(skeleton, skinned=True)
    if with_skin >= 0.8 * deforming or {"leg.L", "arm.L", "head"} <= by_skin.parts.keys():
        return by_skin
    # The meshes may cover only a part of the body.
    by_bones = _match(skeleton, skinned=False)
    return by_bones if len(by_bones.parts) > len(by_skin.parts) + 1 else by_skin


def _match(skeleton: Skeleton, skinned: bool) -> BoneMap:
    anatomy = read_anatomy(skeleton, skinned)
    world = np.array([unit(axis) for axis in np.linalg.pinv(skeleton.to_world[:3, :3]).T])
    mirror = find_mirror(anatomy, world)
    if not any(bone.mechanism for bone in skeleton.bones):
        graft_loose_pieces(anatomy, mirror)
    pairs = list(mirrored_branches(anatomy, mirror))
    paired = {joint for pair in pairs for top in pair for joint in top.family()}
    centre = [joint for joint in anatomy.joints if joint not in paired]

    stance = _best_stance(anatomy, pairs, mirror, world[2])
    legs = stance.legs[0] if stance.legs else None
    arms = find_arms(pairs, mirror, stance.up, legs) if len(stance.legs) < 2 else None
    forward = find_forward(anatomy, centre, stance, arms, mirror)
    if len(stance.legs) == 2:
        back, front = sorted(stance.legs, key=lambda limbs: float(limbs.top @ forward))
        legs = fit(back.chains, partial(paw_leg_cost, stance.up, forward, mirror))
        arms = fit(front.chains, partial(paw_leg_cost, stance.up, -forward, mirror))

    trunk = Trunk(anatomy, centre, legs, arms, forward, stance.up)
    parts = trunk.parts()
    sides = (".L", ".R") if np.cross(stance.up, forward) @ mirror.normal > 0 else (".R", ".L")
    parts.update(_limb_parts(arms, _ARM, sides))
    parts.update(_limb_parts(legs, _LEG, sides))
    others = [pair for pair in pairs if arms is None or pair != arms.pair]
    if parts.get("head") and (ears := trunk.ears(others, parts["head"][-1])):
        parts.update({f"ear{side}": ear for side, ear in zip(sides, ears, strict=True)})
    named = {part: tuple(each.name for each in joints) for part, joints in parts.items() if joints}
    if not named:
        named = {"hips": (anatomy.tops[0].name,)}
    return BoneMap(
        2 * len(stance.legs),
        {**_root(skeleton, anatomy, named), **named},
        _as_tuple(forward),
        _as_tuple(stance.up),
        riders=_riders(anatomy, named),
    )


def _best_stance(anatomy: Anatomy, pairs: Sequence[Pair], mirror: Mirror, sky: Floats) -> Stance:
    """The world's up, unless the object is tilted or laid down and the legs show it."""

    def in_mirror(way: Floats) -> Floats:
        return way - mirror.normal * (way @ mirror.normal)

    axes = (sign * axis for axis in np.eye(3)[::-1] for sign in (1.0, -1.0))
    own = [unit(in_mirror(axis)) for axis in axes if abs(axis @ mirror.normal) < 0.05]
    usual = next(unit(it) for it in map(in_mirror, (sky, *np.eye(3)[::-1])) if it @ it > 0.1)
    upright = find_stance(anatomy, pairs, mirror, usual)
    # An object that is square to the world most likely stands on its floor.
    to_beat = upright.merit + (_UPRIGHT if any(axis @ sky > 0.9999 for axis in own) else -0.25)
    if to_beat > _BEST_LEGS:
        return upright
    rivals = (find_stance(anatomy, pairs, mirror, up) for up in own if up @ usual < 0.9999)
    rival = max(rivals, key=lambda it: it.merit + 0.2 * float(it.up @ usual), default=upright)
    if rival.merit > max(to_beat, _CLEARLY_LEGS if rival.up @ usual < 0.75 else 0.0):
        return rival
    return upright


def _limb_parts(
    limbs: Limbs | None, names: tuple[str, ...], sides: tuple[str, str]
) -> Iterator[tuple[str, list[Joint]]]:
    if limbs is not None:
        for side, chain, choice in zip(sides, limbs.chains, limbs.choices, strict=True):
            yield from zip((name + side for name in names), chain.bones(choice), strict=True)


def _root(
    skeleton: Skeleton, anatomy: Anatomy, parts: Mapping[str, tuple[str, ...]]
) -> dict[str, tuple[str, ...]]:
    """A bone that plays no other part and really carries all the rest."""
    taken = {name for names in parts.values() for name in names}
    body = taken | {joint.name for joint in anatomy.joints if len(joint.skin)}
    carried: dict[str | None, int] = dict.fromkeys(
        (None, *(each.name for each in skeleton.bones)), 0
    )
    for bone in reversed(skeleton.bones):
        carried[bone.name] += bone.name in body
        carried[bone.parent] += carried[bone.name]
    able = [
        bone.name
        for bone in skeleton.bones
        if carried[bone.name] == len(body)
        and not (bone.name in taken or bone.mechanism or bone.connected)
    ]
    named = [name for name in able if role_of(name) == "root"]
    return {"root": ((named or able)[0],)} if able else {}


def _riders(anatomy: Anatomy, parts: Mapping[str, tuple[str, ...]]) -> dict[str, str]:
    """The loose pieces that play no part, and so would be left behind."""
    taken = {name for names in parts.values() for name in names}
    riders = {}
    for joint in anatomy.joints if anatomy.skinned else ():
        if joint.name in anatomy.grafts and joint.name not in taken:
            on_face = joint.role in ("face", "ear") and "head" in parts
            riders[joint.name] = parts["head"][-1] if on_face else anatomy.grafts[joint.name]
    return riders


def _as_tuple(vector: Floats) -> tuple[float, float, float]:
    x, y, z = (round(float(value), 6) + 0.0 for value in vector)
    return x, y, z
