"""A skeleton reduced to the bones that make up the body, each under the one it grows from."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...arrays import Floats
from ..skeleton import OwnClip, Skeleton
from .joints import NO_POINTS, Anatomy, Joint, distance, distance_to_segment
from .names import role_of

# How far from the root each role lies. Real names seldom run against this order.
_DEPTHS = {
    role: depth
    for depth, roles in enumerate(
        [
            "root",
            "hips spine",
            "neck",
            "head collar shoulder",
            "upper_arm thigh arm wing fin",
            "forearm shin",
            "hand foot digit",
            "face ear loose tip",
        ]
    )
    for role in roles.split()
}


def read_anatomy(
    skeleton: Skeleton, skinned: bool, clips: Sequence[OwnClip] = (), named: bool = True
) -> Anatomy:
    """With `skinned`, the body is the bones that have skin; without, those marked to deform."""
    joints = _joints(skeleton, skinned)
    if not any(bone.mechanism for bone in skeleton.bones) and not (
        named and _names_make_sense(joints)
    ):
        for joint in joints:
            joint.role = ""
    tails_point_on = _tails_point_on(joints)
    _mark_flesh(joints, skinned)
    kept = {each for joint in joints if joint.flesh for each in (joint, *joint.ancestors())}
    for joint in joints:
        joint.aim = (joint.tip - joint.head) / (distance(joint.tip, joint.head) or 1.0)
        joint.aim = joint.aim if tails_point_on else None
        joint.tip = _tip(joint, kept, tails_point_on)
    for joint in joints:
        if joint not in kept:
            joint.move_under(None)
    anatomy = Anatomy([joint for joint in joints if joint in kept], skinned, clips=clips)
    _fold_helpers(anatomy)
    anatomy.size = _normalise(anatomy.joints)
    return anatomy


def _joints(skeleton: Skeleton, skinned: bool) -> list[Joint]:
    """A joint for each bone but a control rig's mechanism, whose skin goes to its control."""
    owners: dict[str | None, Joint | None] = {None: None}
    joints = []
    for bone in skeleton.bones:
        above = owners[bone.parent]
        skin = bone.skin if skinned else NO_POINTS
        flesh = len(skin) > 0 if skinned else bone.deforms
        if bone.mechanism:
            owners[bone.name] = above
            if above is not None and flesh:
                above.skin, above.flesh = np.concatenate([above.skin, skin]), True
            continue
        joint = Joint(bone.name, bone.head, bone.tail, role_of(bone.name), skin, flesh)
        joint.neighbours = bone.neighbours
        owners[bone.name] = joint
        joint.move_under(above)
        joints.append(joint)
    return joints


def _names_make_sense(joints: list[Joint]) -> bool:
    above: dict[Joint | None, frozenset[str]] = {None: frozenset()}
    steps: set[tuple[str, str]] = set()
    for joint in joints:
        above[joint] = above[joint.parent] | {joint.role}
        steps.update((role, joint.role) for role in above[joint.parent])
    rises = [
        _DEPTHS[end] - _DEPTHS[start] for start, end in steps if {start, end} <= _DEPTHS.keys()
    ]
    return sum(rise < 0 for rise in rises) < max(2, 0.2 * sum(map(bool, rises)))


def _tails_point_on(joints: list[Joint]) -> bool:
    """Whether tails run along the limbs, which importers do not promise."""
    votes = [
        any(_same_way(joint.tip - joint.head, child.head - joint.head) for child in joint.children)
        for joint in joints
        if any(distance(child.head, joint.head) > 0 for child in joint.children)
    ]
    return votes.count(True) >= 0.5 * len(votes)


def _same_way(one: Floats, other: Floats) -> bool:
    return bool(one @ other > 0.95 * np.linalg.norm(one) * np.linalg.norm(other))


def _mark_flesh(joints: list[Joint], skinned: bool) -> None:
    if not skinned:
        for joint in joints:
            is_control = joint.role == "control" or (
                joint.parent is not None and joint.parent.role == "control" and not joint.role
            )
            if is_control or (joint.role == "tip" and not joint.children):
                joint.flesh = False
    for joint in joints if skinned else ():
        # A root picks up a stray vertex or two.
        if joint.parent is None and len(joint.children) > 1 and len(joint.skin) < 4:
            joint.skin, joint.flesh = NO_POINTS, False
    if not any(joint.flesh for joint in joints):
        for joint in joints:
            joint.flesh = True


def _tip(joint: Joint, kept: set[Joint], tails_point_on: bool) -> Floats:
    carried = [child for child in joint.children if child in kept]
    limb = [child for child in carried if child.role != "twist" or child.children]
    if limb:
        return max(limb, key=lambda child: len(child.family())).head
    if (
        not carried
        and len(joint.children) == 1
        and distance(joint.children[0].head, joint.head) > 0
    ):
        return joint.children[0].head
    if len(joint.skin) > 3:
        middle: Floats = (joint.skin.min(axis=0) + joint.skin.max(axis=0)) / 2
        return 2 * middle - joint.head
    if tails_point_on:
        return joint.tip
    before = joint.parent.head if joint.parent else joint.head
    return joint.head + 0.3 * (joint.head - before)


def _fold_helpers(anatomy: Anatomy) -> None:
    """Merge twist and tweak bones into the bones that they hang from."""
    folded: set[Joint] = set()
    for joint in anatomy.joints:
        parent = joint.parent
        if parent is None or joint in folded:
            continue
        if joint.role == "twist":
            merged = [joint]
            if distance(parent.tip, joint.head) == 0:
                parent.tip = joint.tip
            for child in list(joint.children):
                child.move_under(parent)
        elif _lies_along_limb(joint, parent):
            merged = joint.family()
        else:
            continue
        parent.skin = np.concatenate([parent.skin, *(each.skin for each in merged)])
        parent.flesh |= any(each.flesh for each in merged)
        joint.move_under(None)
        folded.update(merged)
    anatomy.joints = [joint for joint in anatomy.joints if joint not in folded]


def _lies_along_limb(joint: Joint, parent: Joint) -> bool:
    """Whether this branch runs beside the limb's own bone, and stops short of the next joint."""

    def within(each: Joint, end: Floats) -> bool:
        span = distance(parent.head, end)
        return (
            each.role in ("", "twist")
            and distance_to_segment(each.head, parent.head, end) < 0.03 * span
            and distance_to_segment(each.tip, parent.head, end) < 0.6 * span
            and distance(each.head, end) > 0.05 * span
        )

    family = joint.family()
    others = (other for other in parent.children if other is not joint)
    return parent.parent is not None and any(
        all(within(each, other.head) for each in family) for other in others
    )


def _normalise(joints: list[Joint]) -> float:
    body = [joint for joint in joints if joint.flesh]
    ends = np.array([end for joint in body for end in (joint.head, joint.tip)])
    size = float(np.linalg.norm(ends - ends.mean(axis=0), axis=1).max()) * 2 or 1.0
    for joint in joints:
        joint.head, joint.tip, joint.skin = joint.head / size, joint.tip / size, joint.skin / size
    return size
