"""A user's corrections to a bone map: a chain's bones, the legs, the facing and the knees."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

import numpy as np

from ...arrays import Floats
from ...limits import MAX_LEG_PAIRS
from ...problems import refuse
from ...suggest import did_you_mean, quote
from ..chains import ARM, LEG, SIDES, Chain, chains_of, pair_count, pair_parts
from ..rotations import unit
from ..skeleton import Bend, BoneMap, Skeleton, Travel
from .dividing import Standing, divided
from .parts import answered, with_part

MOST_LEGS = 2 * MAX_LEG_PAIRS
AXES = {
    "-Y": (0.0, -1.0, 0.0),
    "+Y": (0.0, 1.0, 0.0),
    "-X": (-1.0, 0.0, 0.0),
    "+X": (1.0, 0.0, 0.0),
    "-Z": (0.0, 0.0, -1.0),
    "+Z": (0.0, 0.0, 1.0),
}
_SHORT_LABELS = {"neck": "neck and head", "head": "neck and head"}

Pair = tuple[str, ...]  # the parts of a left limb, then those of the right one


def chain_named(bone_map: BoneMap, label: str) -> Chain:
    """It may be a chain that the body would have only with another number of legs."""
    counts = (bone_map.legs, 2, MOST_LEGS)
    known = {
        chain.label: chain
        for legs in reversed(counts)
        for chain in chains_of(replace(bone_map, legs=legs), spare=True)
    }
    typed = " ".join(label.casefold().split())
    if chain := known.get(_SHORT_LABELS.get(typed, typed)):
        return chain
    labels = [chain.label for chain in chains_of(bone_map, spare=True)]
    fix = did_you_mean(label, known, did_you_mean(label, labels))
    raise refuse("unknown-chain", f"there is no chain called {quote(label)}", fix)


def spare_chains(bone_map: BoneMap) -> list[Chain]:
    """Those with no bones yet, and the next pair of legs."""
    more = replace(bone_map, legs=min(bone_map.legs // 2 * 2 + 2, MOST_LEGS))
    own = chains_of(bone_map, spare=True)
    roles = {(chain.role, chain.parts) for chain in own}
    legs = [it for it in chains_of(more, spare=True) if (it.role, it.parts) not in roles]
    return [chain for chain in own if not chain.bones] + legs


def with_chain(
    bone_map: BoneMap, skeleton: Skeleton, label: str, bones: Collection[str]
) -> BoneMap:
    """The map with `bones`, in any order, as that chain. Other chains give them up."""
    chain, standing = chain_named(bone_map, label), Standing(skeleton, bone_map)
    for name in bones:
        if name not in standing.bones:
            fix = did_you_mean(name, standing.bones, "use the name of one of its bones")
            raise refuse("unknown-bone", f"the armature has no bone {quote(name)}", fix)
    same = set(bones) == set(chain.bones)  # which still answers the doubts about it
    first = bone_map.parts.get(chain.parts[0], ()) if same else list(bones)
    changed = with_part(bone_map, chain.parts[0], first)
    if not same:
        for part, names in zip(chain.parts, divided(standing, chain, set(bones)), strict=True):
            changed = with_part(changed, part, names)
    if bones and chain.role == "leg":
        # A pair that gave its bones to another keeps its place, as the two may be changing places.
        return replace(changed, legs=max(changed.legs, _legs_with(chain, changed.legs)))
    if bones and chain.role == "arm" and changed.legs >= 4:
        if pair_count(changed, "leg") > 1:
            says = f"a body with {changed.legs} legs has front legs in place of arms"
            raise refuse("bad-bone-map", says, "set the number of legs to 2 first")
        changed = replace(changed, legs=2)
    return _without_emptied_legs(changed, bone_map)


def with_legs(bone_map: BoneMap, legs: int) -> BoneMap:
    """Pairs that the body has no room for lose their bones. The hindmost may stay, and dangle."""
    if not 0 <= legs <= MOST_LEGS:
        fix = f"give a number from 0 to {MOST_LEGS}"
        raise refuse("bad-bone-map", f"a body cannot have {legs} legs", fix)
    kept = max((legs + 1) // 2 - (legs >= 4), 1)
    spare = (_pair(LEG, number) for number in range(kept + 1, pair_count(bone_map, "leg") + 1))
    gone = {part: "" for pair in spare for part in pair}
    changed = answered(replace(_renamed(bone_map, gone), legs=legs), "legs")
    return answered(changed, "travel") if legs else changed


def with_travel(bone_map: BoneMap, travel: Travel) -> BoneMap:
    return answered(replace(bone_map, travel=travel), "travel")


def nearest_axis(bone_map: BoneMap) -> str:
    return nearest_axis_to(np.array(bone_map.forward))


def nearest_axis_to(way: Floats) -> str:
    return max(AXES, key=lambda name: float(way @ AXES[name]))


def with_facing(bone_map: BoneMap, skeleton: Skeleton, axis: str) -> BoneMap:
    """A body that is turned round swaps its sides, and a level one also swaps its ends."""
    forward, was, up = AXES[axis], *(unit(np.array(way)) for way in (bone_map.forward, bone_map.up))
    if abs(up @ forward) > 0.5:
        raise refuse("bad-bone-map", "that axis points up or down", "choose another")
    turned = answered(replace(bone_map, forward=forward), "facing")
    if was @ forward > -0.75:
        return turned
    sided = (part for part in (*turned.parts, *turned.knees) if part.endswith(SIDES))
    turned = _renamed(turned, {part: part[:-2] + SIDES[part.endswith(".L")] for part in sided})
    spine = chain_named(bone_map, "spine").bones
    heads = Standing(skeleton, bone_map).heads
    _, along, upward = np.abs(heads[spine[-1]] - heads[spine[0]]) if spine else np.zeros(3)
    if bone_map.legs < 4 and along <= upward:
        return turned
    pairs = _leg_pairs(turned) if turned.legs % 2 == 0 else []
    turned = _renamed(turned, {"head": "tail", "tail": "head", **_matched(pairs, pairs[::-1])})
    return with_part(with_part(turned, "hips", spine[-1:]), "torso", spine[-2::-1])


def with_knee(bone_map: BoneMap, label: str, bend: Bend | None) -> BoneMap:
    """With no `bend`, the joint goes the usual way for its limb."""
    chain = chain_named(bone_map, label)
    if chain.role not in ("arm", "leg"):
        says = f"the {chain.label} has no knee or elbow"
        raise refuse("bad-bone-map", says, "name a leg or an arm")
    knees = {**bone_map.knees, chain.parts[1]: bend}
    return replace(bone_map, knees={part: way for part, way in knees.items() if way})


def _pair(stems: tuple[str, ...], number: int) -> Pair:
    return tuple(part for side in SIDES for part in pair_parts(stems, number, side))


def _leg_pairs(bone_map: BoneMap) -> list[Pair]:
    """From the back forward."""
    front = [_pair(ARM, 1)] if bone_map.legs >= 4 else []
    behind = (bone_map.legs + 1) // 2 - len(front)
    return [*(_pair(LEG, number + 1) for number in range(behind)), *front]


def _legs_with(chain: Chain, legs: int) -> int:
    """The fewest legs that a body with this one has. An odd leg is a left one."""
    if chain.parts[0] in _pair(ARM, 1):
        return 4
    number = pair_count(BoneMap(0, {chain.parts[0]: ("",)}), "leg")
    count = 2 * number + 2 * (number > 1 and legs != 3)
    return count - (legs % 2 if chain.parts[0].endswith(".L") else 0)


def _without_emptied_legs(bone_map: BoneMap, before: BoneMap) -> BoneMap:
    """A pair that has lost its last bone no longer counts, and the others close up."""
    pairs = _leg_pairs(bone_map)
    kept = [
        pair
        for pair in pairs
        if any(map(bone_map.parts.get, pair)) or not any(map(before.parts.get, pair))
    ]
    if kept == pairs:
        return bone_map
    fewer = replace(bone_map, legs=2 * len(kept))
    gone = {part: "" for pair in pairs for part in pair}
    return _renamed(fewer, gone | _matched(kept, _leg_pairs(fewer)))


def _matched(old: Iterable[Pair], new: Iterable[Pair]) -> dict[str, str]:
    return {a: b for pairs in zip(old, new, strict=True) for a, b in zip(*pairs, strict=True)}


def _renamed(bone_map: BoneMap, names: Mapping[str, str]) -> BoneMap:
    """A part whose new name is empty is dropped."""
    parts = {new: it for part, it in bone_map.parts.items() if (new := names.get(part, part))}
    knees = {new: it for part, it in bone_map.knees.items() if (new := names.get(part, part))}
    return replace(bone_map, parts=parts, knees=knees)
