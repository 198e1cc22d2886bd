"""Puts the bones that a user chose for a chain in order, and shares them among its parts."""

from __future__ import annotations

from collections.abc import Callable, Sequence, Set

import numpy as np

from ...arrays import Floats
from ..chains import Chain, stem_of
from ..rotations import cross, norm, unit
from ..skeleton import BoneMap, Skeleton

_HIGHEST_ANKLE = 0.22  # of the limb's highest joint
_COLLAR = 0.45  # how far out from the middle it starts, against the joint after it
_STRAIGHT = np.cos(np.radians(0.5))
# The parts that each chain of the trunk is measured from. The first that has a bone is used.
_ANCHORS = {
    "tail": ("hips", "torso", "head"),
    "neck": ("hips", "torso", "tail"),
    "spine": ("head", "tail", "leg.L"),
}


class Standing:
    """The bones' joints as the body stands: to its left, behind it, and above its lowest point."""

    def __init__(self, skeleton: Skeleton, bone_map: BoneMap) -> None:
        self.bones = {bone.name: bone for bone in skeleton.bones}
        self.parts = bone_map.parts
        up, back = unit(np.array(bone_map.up)), -unit(np.array(bone_map.forward))
        turn = np.array([cross(back, up), back, up]) @ np.array(bone_map.stance or np.eye(3))[:, :3]
        heads = np.array([bone.head for bone in skeleton.bones]) @ turn.T
        skin = np.concatenate([bone.skin for bone in skeleton.bones]) @ turn.T
        body = skin if len(skin) else heads
        heads -= (np.median(heads[:, 0]), 0, body[:, 2].min())
        self.heads: dict[str, Floats] = dict(zip(self.bones, heads, strict=True))

    def line_to(self, name: str) -> list[str]:
        """The bone and its ancestors, from the top down."""
        line = [name]
        while (parent := self.bones[line[-1]].parent) is not None:
            line.append(parent)
        return line[::-1]

    def gap(self, one: str, other: str) -> float:
        return float(norm(self.heads[one] - self.heads[other]))

    def length(self, way: list[str]) -> float:
        return sum(map(self.gap, way, way[1:]))

    def reach(self, way: list[str]) -> float:
        """How far its tip is from its start. A wing's ribs are long, but turn back."""
        start, last = self.bones[way[0]].head, self.bones[way[-1]]
        return float(norm((last.skin if len(last.skin) else last.tail) - start).max())

    def others(self, parts: Sequence[str], chosen: Set[str]) -> list[str]:
        return [it for part in parts for it in self.parts.get(part, ()) if it not in chosen]


def divided(body: Standing, chain: Chain, chosen: Set[str]) -> list[list[str]]:
    """The bones of each of the chain's parts. Fingers, toes and side branches are left to ride."""
    names = [name for name in body.bones if name in chosen]
    if not names or chain.role == "root":
        return [names for _ in chain.parts]
    if chain.role in _ANCHORS:
        line = _along_trunk(body, names, chain.role)
        return [line[:1], line[1:]] if chain.role == "spine" else [line]
    if len(chain.parts) == 1:
        return [_main_line(body, names, body.reach)]
    line = _main_line(body, names, body.length)
    collar = stem_of(chain.parts[0]) == "arm" and len(line) > 3 and _is_collar(body, line)
    return _limb(body, line[collar:], names, chain.role == "leg")


def _along_trunk(body: Standing, names: list[str], role: str) -> list[str]:
    """By steps through the hierarchy, as a trunk may curl, and hang from any of its bones."""
    anchors = body.others(_ANCHORS[role], set(names))
    if not anchors:
        return names
    above = set(body.line_to(anchors[0]))
    joined = all(names[0] in body.line_to(name) for name in names)

    def remoteness(name: str) -> tuple[int, float]:
        return len(above ^ set(body.line_to(name))) * joined, body.gap(name, anchors[0])

    from_head = role == "spine" and anchors[0] in body.parts.get("head", ())
    return sorted(names, key=remoteness, reverse=from_head)


def _main_line(body: Standing, names: list[str], size: Callable[[list[str]], float]) -> list[str]:
    """The largest way out through the bones. Loose pieces are joined on, the nearest first."""
    chosen = set(names)
    ways = [[each for each in body.line_to(name) if each in chosen] for name in names]
    inner = {name for way in ways for name in way[:-1]}
    pieces: dict[str, list[list[str]]] = {}
    for way in ways:
        if way[-1] not in inner:
            pieces.setdefault(way[0], []).append(way)
    left = [max(ways, key=lambda way: (size(way), len(way))) for ways in pieces.values()]
    near = body.others(("hips", "torso", "head"), chosen) or [
        max(names, key=lambda name: body.heads[name][2])
    ]
    line: list[str] = []
    while left:
        piece = min(left, key=lambda way: min(body.gap(way[0], it) for it in line[-1:] or near))
        left.remove(piece)
        line += piece
    return line


def _limb(body: Standing, line: list[str], names: list[str], is_leg: bool) -> list[list[str]]:
    joints = np.array([body.heads[name] for name in line])
    parents = [body.bones[name].parent for name in names]

    def is_end(name: str) -> bool:
        if is_leg:
            return bool(body.heads[name][2] < _HIGHEST_ANKLE * joints[:, 2].max())
        fingers = [it for it in names if body.bones[it].parent == name and it in parents]
        return len(fingers) > 1 or parents.count(name) > 2

    if len(line) < 3:
        loose = line[0] not in body.line_to(line[-1])
        end = 1 if loose or is_end(line[-1]) else 2
    else:
        last = len(line) - 1 if is_leg else _wrist(joints)
        end = next((at for at in range(2, len(line)) if is_end(line[at])), last)
    knee = _bend(joints[: end + 1]) or _middle(joints[: end + 1])
    ends = line[end : end + 1]
    if ends and is_leg:
        carried = set(names) - {body.bones[ends[0]].parent}
        beside = (it for it in names if body.bones[it].parent not in carried)
        ends += [name for name in beside if name not in line[: end + 1] and is_end(name)]
    return [line[:knee], line[knee:end], ends]


def _is_collar(body: Standing, line: list[str]) -> bool:
    """A short bone from the middle of the body out to the limb's first joint."""
    start, joint = (body.heads[name] for name in line[:2])
    out, _, down = np.abs(joint - start)
    is_short = body.gap(*line[:2]) < 0.5 * body.gap(line[1], line[-1])
    return bool(is_short and out > down and abs(start[0]) < _COLLAR * abs(joint[0]))


def _bend(joints: Floats) -> int | None:
    """The first joint that is not straight. Twist bones lie in line."""
    ways = unit(np.diff(joints, axis=0))
    bent = np.flatnonzero((ways[1:] * ways[:-1]).sum(axis=1) < _STRAIGHT)
    return 1 + int(bent[0]) if len(bent) else None


def _middle(joints: Floats) -> int:
    return (
        1 + int(norm(joints[1:-1] - joints[[0, -1]].mean(axis=0)).argmin())
        if len(joints) > 2
        else 1
    )


def _wrist(joints: Floats) -> int:
    """The joint that is as far from the elbow as the shoulder is. A sword may lie beyond it."""
    elbow = _bend(joints) or _middle(joints)
    spans = norm(joints - joints[elbow])
    return elbow + 1 + int(np.abs(spans[elbow + 1 :] - spans[0]).argmin())
