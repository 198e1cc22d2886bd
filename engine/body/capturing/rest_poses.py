"""A rest pose for a bare skeleton, whose file may give none that a body could stand in."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ...arrays import Floats
from ..chains import SIDES
from ..matching.match import match_bones
from ..matching.names import role_of, says_of_finger, side_of
from ..rig import build_rig
from ..rotations import X, Y, Z, between, cross, norm, to_matrices, unit
from ..skeleton import BoneMap, Skeleton

Moves = Mapping[str, Floats]  # as in a Performance

_MOMENTS, _TRIED_FRAMES = 200, 6
_LOPSIDED = 0.07  # of the height
_ONWARD, _STUB = 0.2, 0.3  # a last bone that points aside goes on for this share of the one before
_LONGEST_END = 0.6  # of the skeleton's size
_BENT, _ROLLED = np.sin(np.radians([12, 17]))
_LIMB = {"leg": ("leg", "shin", "foot"), "arm": ("arm", "forearm", "hand")}
_WHOLE = {stem + side for stems in _LIMB.values() for stem in stems[:2] for side in SIDES}
_TO_THE_BALL = unit(np.array([0.0, -1.0, -0.45]))


def heads_of(skeleton: Skeleton, moves: Moves) -> Floats:
    """(frames, bones, 3)"""
    return np.stack([moves[it.name][:, :3] @ it.rest[:, 3] for it in skeleton.bones], axis=1)


def some_of(moves: Moves, start: int = 0) -> Moves:
    return {name: it[start :: len(it) // _MOMENTS + 1] for name, it in moves.items()}


def posed(skeleton: Skeleton, pose: Moves) -> Skeleton:
    """`pose` has one matrix for each bone."""
    bones = tuple(replace(it, rest=pose[it.name] @ it.rest) for it in skeleton.bones)
    return replace(skeleton, bones=bones)


def placed(skeleton: Skeleton, world: Floats) -> Skeleton:
    """In world space, with each bone pointing on: an importer's tails may point anywhere."""
    heads = {it.name: world[:3] @ it.rest[:, 3] for it in skeleton.bones}
    bones, size = [], np.ptp(list(heads.values()), axis=0).max()
    for bone in skeleton.bones:
        head = heads[bone.name]
        span = world[:3, :3] @ (bone.tail - bone.head)
        if ends := [heads[it.name] for it in skeleton.bones if it.parent == bone.name]:
            span = np.mean(ends, axis=0) - head
        elif bone.parent and norm(span) > _LONGEST_END * size:  # a glTF's, in centimetres
            span = (head - heads[bone.parent]) * _STUB
        elif bone.parent and unit(onward := head - heads[bone.parent]) @ unit(span) < _ONWARD:
            span = onward * min(_STUB, float(norm(span) / (norm(onward) + 1e-9)))
        rest = np.eye(4)
        rest[:3, :3], rest[:3, 3] = to_matrices(between(Y, span))[0], head
        bones.append(replace(bone, rest=rest, length=max(float(norm(span)), 1e-6)))
    return Skeleton(tuple(bones))


def from_pose(moves: Moves, pose: Moves) -> Moves:
    return {name: it @ np.linalg.pinv(pose[name]) for name, it in moves.items()}


def levelled(skeleton: Skeleton, pose: Moves) -> Moves:
    """The pose, turned to face -Y if the names of its bones tell its sides."""
    # Where limbs start stays level however they are posed. A collar may start in the middle.
    places = {it.name: (pose[it.name] @ it.rest)[:3, 3] for it in skeleton.bones}
    starts: dict[str | None, bool] = {}
    for it in (it for it in skeleton.bones if it.parent):
        is_midway = it.parent in starts and not starts[it.parent]
        if side_of(it.name) and (is_midway or not side_of(it.parent or "")):
            starts[it.name] = not np.allclose(places[it.name], places[it.parent or ""], atol=1e-4)
    heads = [(side_of(name), at) for name, at in places.items() if starts.get(name)]
    sides = [[at for side, at in heads if side == wanted] for wanted in (1, -1)]
    if not all(sides):
        return pose
    across = np.mean(sides[0], axis=0) - np.mean(sides[1], axis=0)
    # A Z-up file lies along Y once it is read, so there a turn of the body lifts one side.
    aside = 2 if abs(across[2]) > max(2 * abs(across[1]), _ROLLED * norm(across)) else 1
    angle, plane = np.arctan2(across[aside], across[0]), np.ix_([0, aside], [0, aside])
    turn = np.eye(4)
    turn[plane] = [[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]
    return {name: turn @ it for name, it in pose.items()}


def matched(skeleton: Skeleton) -> BoneMap:
    """With no sole to go by, a foot that points down passes for shin, unless its name tells."""
    found = match_bones(skeleton)
    parts = dict(found.parts)
    for side in SIDES if found.legs == 2 else ():
        *shin, last = parts.get(f"shin{side}", ("",))
        if shin and role_of(last) == "foot" and role_of(shin[-1]) in ("shin", "leg"):
            parts |= {f"shin{side}": tuple(shin), f"foot{side}": (last,)}
    return replace(found, parts=parts)


def stands(skeleton: Skeleton, bone_map: BoneMap, moves: Moves) -> bool:
    """Whether it rests on its legs, alike on both sides, with knees that the motion bends back."""
    if not bone_map.legs or not {"leg.L", "leg.R"} <= bone_map.parts.keys():
        return False
    rig = build_rig(skeleton, bone_map)
    joints = {name: it.joint for name, it in rig.links.items() if it.bones}
    pairs = [(at, joints.get(name[:-1] + "R")) for name, at in joints.items() if name[-2:] == ".L"]
    apart = [left - right for left, right in pairs if right is not None]
    if np.abs(np.array(apart)[:, 1:]).max() > _LOPSIDED * rig.height:
        return False
    if any(
        joints[leg[0]][2] < rig.links[leg[2]].joint[2] for leg in rig.all_legs if leg[0] in joints
    ):
        return False
    if bone_map.legs > 2 or "shin.L" not in joints:
        return True
    if joints.get("head", joints["leg.L"])[2] < joints["leg.L"][2] - 0.2 * rig.height:
        return False
    thigh, shin = (moves[rig.links[it].bones[0]][:, :3, :3] for it in ("leg.L", "shin.L"))
    axes = rig.to_rest[:3, :3]
    down = unit(rig.links[rig.hind_legs[0][2]].joint - joints["shin.L"])
    bent = (np.linalg.pinv(thigh @ axes) @ shin @ axes @ down).mean(axis=0) - down
    return not (rig.is_humanlike and norm(bent[:2]) > _BENT and bent[1] < 0.5 * abs(bent[0]))


def pose_from_motion(skeleton: Skeleton, moves: Moves) -> Moves | None:
    """An A-pose for two legs, and the usual pose for more. None if no pose shows a body."""
    usual = _mean_pose(skeleton, moves)
    for pose in _trial_poses(skeleton, moves, usual):
        bone_map = matched(posed(skeleton, pose))
        if bone_map.legs and bone_map.parts.keys() >= _WHOLE:
            return usual if bone_map.legs > 2 else _Straightener(skeleton, usual, bone_map).pose
    return None


def _trial_poses(skeleton: Skeleton, moves: Moves, usual: Moves) -> Iterator[Moves]:
    """The mean, and then the frames in which it is tallest or most spread out."""
    yield usual
    heads = heads_of(skeleton, moves)
    ranked = np.argsort(-heads.var(axis=1).sum(axis=1))
    for frame in ranked[: len(ranked) // 2 + 1 : len(ranked) // (2 * _TRIED_FRAMES) + 1]:
        yield levelled(skeleton, {name: it[frame] for name, it in moves.items()})


def _mean_pose(skeleton: Skeleton, moves: Moves) -> Moves:
    pose: dict[str, Floats] = {}
    top = _top_of_the_body(skeleton)
    middle = int(np.argsort(heads_of(skeleton, moves).var(axis=1).sum(axis=1))[-1])
    for bone in skeleton.bones:
        if bone.parent is None or bone.name in top:
            pose[bone.name] = moves[bone.name][middle]
            continue
        own = np.linalg.pinv(moves[bone.parent]) @ moves[bone.name]
        left, _, right = np.linalg.svd(own[:, :3, :3].mean(axis=0))
        mean = np.eye(4)
        mean[:3, :3] = left @ np.diag([1, 1, np.linalg.det(left @ right)]) @ right
        mean[:3, 3] = np.median(own[:, :3] @ bone.rest[:, 3], axis=0) - mean[:3, :3] @ bone.head
        pose[bone.name] = pose[bone.parent] @ mean
    return levelled(skeleton, pose)


def _top_of_the_body(skeleton: Skeleton) -> list[str]:
    """Down to the first bone that branches. Any of them may be the one that turns it round."""
    line = [skeleton.bones[0].name]
    while len(below := [it.name for it in skeleton.bones if it.parent == line[-1]]) == 1:
        line += below
    return line


class _Straightener:
    """Stands a posed biped up straight, bone by bone, with the least twist that it can."""

    def __init__(self, skeleton: Skeleton, pose: Moves, bone_map: BoneMap) -> None:
        self.pose, self._parts = dict(pose), bone_map.parts
        self._bones = {it.name: it for it in skeleton.bones}
        self._children: dict[str | None, list[str]] = {it: [] for it in (None, *self._bones)}
        for bone in skeleton.bones:
            self._children[bone.parent].append(bone.name)
        self._trunk()
        for side, outward in zip(SIDES, (X, -X), strict=True):
            self._limb([self._parts.get(it + side, ()) for it in _LIMB["leg"]], -Z, Y, _TO_THE_BALL)
            way = unit(outward - Z)
            self._limb([self._parts.get(it + side, ()) for it in _LIMB["arm"]], way, -Y, way)
        middle = (self._head(self._parts["leg.L"][0]) + self._head(self._parts["leg.R"][0])) / 2
        for name in self._parts.get("root", ()):
            if self._parts.get("hips"):
                self.pose[name] = np.eye(4)
                floor = min(self._head(it)[2] for it in self._bones if it != name)
                self.pose[name][:3, 3] = middle * (X + Y) + floor * Z - self._bones[name].head

    def _head(self, name: str) -> Floats:
        return np.asarray(self.pose[name][:3] @ self._bones[name].rest[:, 3])

    def _span(self, name: str) -> Floats:
        """To the middle of its children, or to its own end."""
        ends = [self._head(it) for it in self._children[name] if says_of_finger(it) != "thumb"]
        tail = self.pose[name][:3] @ np.append(self._bones[name].tail, 1)
        return np.asarray(np.mean(ends or [tail], axis=0) - self._head(name))

    def _family(self, name: str | None) -> list[str]:
        family = [name] if name else list(self._children[None])
        for member in family:
            family += self._children[member]
        return family

    def _turn(
        self, name: str | None, start: Floats, end: Floats, about: Floats | None = None
    ) -> None:
        """The bone and all below it. With `about`, only a twist round that axis."""
        turn = np.eye(4)
        if about is None:
            turn[:3, :3] = to_matrices(between(start, end))[0]
        else:
            before, after = (unit(cross(about, it)) for it in (start, end))
            frames = [np.array([about, it, cross(about, it)]) for it in (before, after)]
            turn[:3, :3] = frames[1].T @ frames[0]
        pivot = self._head(name) if name else np.zeros(3)
        turn[:3, 3] = pivot - turn[:3, :3] @ pivot
        for member in self._family(name):
            self.pose[member] = turn @ self.pose[member]

    def _across(self, stem: str) -> Floats:
        return self._head(self._parts[f"{stem}.L"][0]) - self._head(self._parts[f"{stem}.R"][0])

    def _trunk(self) -> None:
        spine = [*self._parts.get("torso", ()), *self._parts.get("head", ())]
        hips = self._head(self._parts["leg.R"][0]) + self._across("leg") / 2
        shoulders = self._head(self._parts["arm.R"][0]) + self._across("arm") / 2
        length = norm(shoulders - hips)
        rises = (self._head(it) - hips for it in spine)
        rise = next((it for it in rises if norm(it) > 0.25 * length), shoulders - hips)
        across = unit(self._across("leg"))
        self._turn(None, rise - across * (rise @ across), Z)
        self._turn(None, self._across("leg"), X, about=Z)
        for name, onward in pairwise([*spine, ""]):
            span = self._head(onward) - self._head(name) if onward else self._span(name)
            if norm(span) > 0.05 * length and (onward or unit(span)[2] > 0.7):
                self._turn(name, span, Z)
        for name in self._parts.get("torso", ())[:1]:
            self._turn(name, self._across("arm"), X, about=Z)

    def _limb(self, parts: list[tuple[str, ...]], way: Floats, bends: Floats, last: Floats) -> None:
        upper, lower, end = (it[0] if it else "" for it in parts)

        def lower_span() -> Floats:
            return self._head(end) - self._head(lower) if end else self._span(lower)

        self._turn(upper, self._head(lower) - self._head(upper), way)
        if norm(cross(unit(lower_span()), way)) > _BENT:
            self._turn(upper, lower_span(), bends, about=way)
        self._turn(lower, lower_span(), way)
        thumbs = {
            it for top in self._bones if says_of_finger(top) == "thumb" for it in self._family(top)
        }
        for name in self._family(end) if end else ():
            wanted = last if name == end else unit(last * (X + Y)) if way[2] == -1 else last
            if name not in thumbs and unit(span := self._span(name)) @ wanted > 0:
                self._turn(name, span, wanted)
