"""From a skeleton, and the clips that came with it, to its bone map."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ...arrays import Floats
from ..chains import ARM, LEG, SIDES, pair_parts
from ..skeleton import Bend, BoneMap, OwnClip, Skeleton
from .anatomy import Anatomy, Joint, distance_to_segment, read_anatomy
from .blades import Hull, main_bones
from .doubts import facing_doubt, lying_doubt, spare_limb_doubts, travel_doubt, wing_doubt
from .facing import find_forward
from .footing import Footing, best_footing
from .forelimbs import find_forelimbs
from .gaits import knee_of
from .grafts import graft_loose_pieces
from .leg_joints import fit_legs
from .limbs import Limbs
from .names import role_of
from .standing import OwnPoses, stood
from .symmetry import find_mirror, find_pairs, unit
from .travel import find_travel
from .trunk import Trunk, root_at_hips

_NEARLY = np.cos(np.radians(30))


def match_bones(skeleton: Skeleton, clips: Sequence[OwnClip] = ()) -> BoneMap:
    """The best guess at the body. The skeleton must have a bone that is not mechanism."""
    clips = [it for it in clips if all(np.isfinite(move).all() for move in it.moves.values())]
    saved = _as_it_rests(skeleton, clips)
    poses, axes, up = OwnPoses(skeleton, clips), _world_axes(skeleton), np.array(saved.up)
    upright = bool(saved.legs and up @ axes[2] > _NEARLY)
    if not clips or (upright and poses.is_on_floor(up)):
        return saved
    if np.abs(axes).max(axis=1).min() > _NEARLY:  # the user's tilt of the object is not the clips'
        axes = np.sign(axes) * (np.abs(axes) > _NEARLY)
    mirror = find_mirror(read_anatomy(skeleton, any(len(it.skin) for it in skeleton.bones)), axes)
    if (stance := poses.turned(mirror, axes)) is not None:
        found = _as_it_rests(*stood(skeleton, clips, stance))
        if poses.keep_to_floor(axes[2]) or (clips[0].name and not (found.legs or upright)):
            return replace(found, stance=tuple(map(_rounded, stance[:3])))
    if saved.legs and poses.keep_to_floor(up) and not poses.is_on_floor(up):
        return replace(saved, stance=tuple(map(_rounded, poses.lift(up)[:3])))
    return saved


def _world_axes(skeleton: Skeleton) -> Floats:
    return np.array([unit(axis) for axis in np.linalg.pinv(skeleton.to_world[:3, :3]).T])


def _as_it_rests(skeleton: Skeleton, clips: Sequence[OwnClip]) -> BoneMap:
    with_skin = sum(len(bone.skin) > 0 for bone in skeleton.bones)
    deforming = sum(bone.deforms for bone in skeleton.bones)
    found = _match(skeleton, read_anatomy(skeleton, with_skin > 0, clips))
    whole = {"leg.L", "head"} <= found.parts.keys() and found.parts.keys() & {"arm.L", "wing.L"}
    if not with_skin or with_skin >= 0.8 * deforming or whole:
        return found
    # The meshes may cover only a part of the body.
    by_bones = _match(skeleton, read_anatomy(skeleton, False, clips))
    return by_bones if len(by_bones.parts) > len(found.parts) + 1 else found


def _match(skeleton: Skeleton, anatomy: Anatomy) -> BoneMap:
    world = _world_axes(skeleton)
    mirror = find_mirror(anatomy, world)
    if not any(bone.mechanism for bone in skeleton.bones):
        graft_loose_pieces(anatomy, mirror)
    pairs = find_pairs(anatomy, mirror)
    paired = {joint for pair in pairs for top in pair for joint in top.family()}
    centre = [joint for joint in anatomy.joints if joint not in paired]

    footing = best_footing(Hull(anatomy, centre, mirror, world[2]), pairs)
    hull, up = Hull(anatomy, centre, mirror, footing.up), footing.up
    spare = [pair for pair in pairs if pair not in [legs.pair for legs in footing.legs]]
    others = find_forelimbs(hull, spare, footing.legs)
    forward, votes = find_forward(anatomy, centre, footing, others, mirror)
    legs = _from_the_back(footing, hull, forward)
    arms = legs.pop() if len(legs) > 1 else others.arms
    shoulders = arms or next(iter(others.wings), None)

    if legs:
        root_at_hips(centre, legs[0], shoulders)
    trunk = Trunk(anatomy, centre, next(iter(legs), None), shoulders, forward, up, others.fins)
    parts = trunk.parts()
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
    for stem, blades in (("wing", wings), ("fin", others.fins)):
        parts.update(_blade_parts(stem, blades, sides))
    used = {joint for joints in parts.values() for joint in joints}
    spare = [pair for pair in spare if used.isdisjoint(pair[0].family())]
    if skull and (ears := trunk.ears(spare, skull)):
        parts.update({f"ear{side}": ear for side, ear in zip(sides, ears, strict=True)})
    named = {part: tuple(each.name for each in joints) for part, joints in parts.items() if joints}
    named = named or {"hips": (anatomy.tops[0].name,)}
    travel, margin = find_travel(hull, parts, others)
    doubts = (
        *lying_doubt(up, world[2]),
        *facing_doubt(votes, bool(pairs) or hull.is_level),
        *wing_doubt(others, sides[0]),
        *spare_limb_doubts(spare, parts, hull, sides[0]),
        *travel_doubt(travel, margin),
    )
    return BoneMap(
        2 * len(footing.legs),
        {**_root(skeleton, anatomy, named), **named},
        _as_tuple(forward),
        _as_tuple(up),
        riders=_riders(anatomy, named) | dict(_collars(parts, [arms, *wings])),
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


def _collars(
    parts: Mapping[str, list[Joint]], forelimbs: Sequence[Limbs | None]
) -> Iterator[tuple[str, str]]:
    """Collar bones that hang from the hips, each with the bone of the back that it sits on."""
    torso, taken = parts.get("torso", []), {it for joints in parts.values() for it in joints}
    for pair in filter(None, forelimbs if torso else ()):
        if {*torso, *parts.get("head", ())}.isdisjoint(pair.pair[0].ancestors()):
            gaps = {it.name: distance_to_segment(pair.top, it.head, it.tip) for it in torso}
            host = min(gaps, key=gaps.__getitem__)
            yield from ((top.name, host) for top in pair.pair if top not in taken)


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


def _rounded(vector: Floats) -> tuple[float, ...]:
    return tuple(round(float(value), 6) + 0.0 for value in vector)


def _as_tuple(vector: Floats) -> tuple[float, float, float]:
    x, y, z = _rounded(vector)
    return x, y, z
