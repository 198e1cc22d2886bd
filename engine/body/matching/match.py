"""From a skeleton, and the clips that came with it, to its bone map."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ...arrays import Floats
from ..chains import ARM, LEG, SIDES, pair_parts
from ..skeleton import Bend, BoneMap, OwnClip, Skeleton
from .anatomy import read_anatomy
from .blades import Hull, main_bones
from .carriers import find_riders, find_root
from .doubts import (
    facing_doubt,
    leg_doubts,
    lying_doubt,
    spare_limb_doubts,
    travel_doubt,
    wing_doubt,
)
from .facing import find_forward
from .footing import Footing, best_footing
from .forelimbs import find_forelimbs
from .gaits import knee_of
from .grafts import graft_loose_pieces, root_at_hips
from .head import find_ears
from .joints import Joint
from .leg_joints import fit_legs
from .limbs import Limbs
from .standing import OwnPoses, stood
from .symmetry import find_mirror, find_pairs, named_alike, unit
from .travel import find_travel
from .trunk import Trunk

_NEARLY, _SQUARE = np.cos(np.radians([30, 5]))


def match_bones(skeleton: Skeleton, clips: Sequence[OwnClip] = ()) -> BoneMap:
    """The best guess at the body. The skeleton must have a bone that is not mechanism."""
    clips = [it for it in clips if all(np.isfinite(move).all() for move in it.moves.values())]
    saved = _as_it_rests(skeleton, clips)
    poses, axes, up = OwnPoses(skeleton, clips), _world_axes(skeleton), np.array(saved.up)
    upright = bool(saved.legs and up @ axes[2] > _NEARLY)
    if upright and poses.is_on_floor(up):
        return saved
    if np.abs(axes).max(axis=1).min() > _NEARLY:  # the user's tilt of the object is not the clips'
        axes = np.sign(axes) * (np.abs(axes) > _NEARLY)
    if (stance := poses.turned(axes)) is not None:
        found = _as_it_rests(*stood(skeleton, clips, stance))
        if poses.keep_to_floor(axes[2]) or (clips[0].name and not (found.legs or upright)):
            return replace(found, stance=tuple(map(_rounded, stance[:3])))
    if saved.legs and poses.keep_to_floor(up) and not poses.is_on_floor(up):
        return replace(saved, stance=tuple(map(_rounded, poses.lift(up)[:3])))
    if saved.legs > 2 and max(np.abs(up).max(), up @ axes[2]) < _SQUARE:  # no one lays it so
        stance = poses.upright(up, axes[2])
        found = _as_it_rests(*stood(skeleton, clips, stance))
        doubts = (*lying_doubt(up, axes[2]), *found.doubts)
        return replace(found, stance=tuple(map(_rounded, stance[:3])), doubts=doubts)
    return saved


def _world_axes(skeleton: Skeleton) -> Floats:
    return np.array([unit(axis) for axis in np.linalg.pinv(skeleton.to_world[:3, :3]).T])


def _as_it_rests(skeleton: Skeleton, clips: Sequence[OwnClip]) -> BoneMap:
    with_skin = sum(len(bone.skin) > 0 for bone in skeleton.bones)
    deforming = sum(bone.deforms for bone in skeleton.bones)
    found = _match(skeleton, clips, skinned=with_skin > 0)
    whole = {"leg.L", "head"} <= found.parts.keys() and found.parts.keys() & {"arm.L", "wing.L"}
    if not with_skin or with_skin >= 0.8 * deforming or whole or not _has_bare_limbs(skeleton):
        return found
    by_bones = _match(skeleton, clips, skinned=False)
    return by_bones if len(by_bones.parts) > len(found.parts) + 1 else found


def _has_bare_limbs(skeleton: Skeleton) -> bool:
    """The meshes may cover only a part of the body. Lone bare bones are only ends and controls."""
    bare = {bone.name: bone for bone in skeleton.bones if bone.deforms and not len(bone.skin)}
    second = {
        name for name, bone in bare.items() if bone.parent in bare and bare[bone.parent].parent
    }
    return sum(bone.parent in second for bone in bare.values()) > 1


def _match(skeleton: Skeleton, clips: Sequence[OwnClip], skinned: bool) -> BoneMap:
    world = _world_axes(skeleton)
    for by_name in (True, False):
        anatomy = read_anatomy(skeleton, skinned, clips, by_name)
        mirror = find_mirror(anatomy, world)
        if not any(bone.mechanism for bone in skeleton.bones):
            graft_loose_pieces(anatomy, mirror)
        pairs = find_pairs(anatomy, mirror)
        if named_alike(pairs):
            break
    paired = {joint for pair in pairs for top in pair for joint in top.family()}
    centre = [joint for joint in anatomy.joints if joint not in paired]

    footing = best_footing(Hull(anatomy, centre, mirror, world[2]), pairs)
    hull, up = Hull(anatomy, centre, mirror, footing.up), footing.up
    spare = [pair for pair in pairs if pair not in [legs.pair for legs in footing.legs]]
    others = find_forelimbs(hull, spare, footing.legs)
    forward, votes = find_forward(hull, footing, others)
    legs = _from_the_back(footing, hull, forward)
    arms = legs.pop() if len(legs) > 1 else others.arms
    shoulders = arms or next(iter(others.wings), None)

    hind = next(iter(legs), None)
    if hind:
        root_at_hips(centre, hind, shoulders)
    parts = Trunk(hull, hind, shoulders, forward, others.fins).parts()
    sides = SIDES if np.cross(up, forward) @ mirror.normal > 0 else SIDES[::-1]
    jointed = [(LEG, number, pair) for number, pair in enumerate(legs, 1)]
    jointed += [(ARM, 1, arms)] if arms else []
    knees: dict[str, Bend] = {}
    for stems, number, pair in jointed:
        is_leg = pair is not others.arms
        knee = knee_of(anatomy, pair, forward) if is_leg else None
        for side, chain, choice in zip(sides, pair.chains, pair.choices, strict=True):
            names = pair_parts(stems, number, side)
            parts.update(zip(names, chain.bones(choice, up if is_leg else None), strict=True))
            knees |= {names[1]: knee} if knee else {}
    skull = parts["head"][-1] if parts.get("head") else None
    # What spreads from the head is ears or hair, and from the tail's end, feathers.
    ends = {skull, *parts.get("tail", ())}
    wings = [it for it in others.wings if it is shoulders or not ends & {*it.pair[0].ancestors()}]
    fins = sorted(others.fins, key=lambda it: -float(it.top @ forward))
    for stem, blades in (("wing", wings), ("fin", fins)):
        parts.update(_blade_parts(stem, blades, sides))
    used = {joint for joints in parts.values() for joint in joints}
    spare = [pair for pair in spare if used.isdisjoint(pair[0].family())]
    ears = find_ears(spare, skull, hind, forward, up) if skull else []
    parts.update({f"ear{side}": ear for side, ear in zip(sides, ears, strict=False)})
    named = {part: tuple(each.name for each in joints) for part, joints in parts.items() if joints}
    named = named or {"hips": (anatomy.tops[0].name,)}
    travel, margin = find_travel(hull, parts, others)
    doubts = (
        *lying_doubt(up, world[2]),
        *facing_doubt(votes, forward, bool(pairs) or hull.is_level),
        *wing_doubt(others, sides),
        *leg_doubts(hull, footing, others, parts),
        *spare_limb_doubts(spare, parts, hull, sides),
        *travel_doubt(travel, margin),
    )
    return BoneMap(
        2 * len(footing.legs),
        {**find_root(skeleton, anatomy, named), **named},
        _as_tuple(mirror.squared(forward, world)),
        _as_tuple(mirror.squared(up, world)),
        riders=find_riders(anatomy, parts, [arms, *wings] if arms else wings),
        travel=travel,
        knees=knees,
        doubts=doubts,
    )


def _from_the_back(footing: Footing, hull: Hull, forward: Floats) -> list[Limbs]:
    """The legs in order, each fitted again now that its place on the body is known."""
    legs = sorted(footing.legs, key=lambda it: float((it.top + it.chains[0].points[-1]) @ forward))
    if len(legs) == 1:
        return legs
    return [
        fit_legs(
            it.chains, hull.mirror, hull.up, -forward if it is legs[-1] else forward, len(legs) > 2
        )
        for it in legs
    ]


def _blade_parts(
    stem: str, blades: Sequence[Limbs], sides: Sequence[str]
) -> Iterator[tuple[str, list[Joint]]]:
    for number, pair in enumerate(blades, 1):
        for side, chain, choice in zip(sides, pair.chains, pair.choices, strict=True):
            yield pair_parts((stem,), number, side)[0], main_bones(chain, choice[0])


def _rounded(vector: Floats) -> tuple[float, ...]:
    return tuple(round(float(value), 6) + 0.0 for value in vector)


def _as_tuple(vector: Floats) -> tuple[float, float, float]:
    x, y, z = _rounded(vector)
    return x, y, z
