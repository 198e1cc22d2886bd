"""The bones that play no part but must go along: the root, and the riders."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ..skeleton import Skeleton
from .joints import Anatomy, Joint, distance_to_segment
from .limbs import Limbs
from .names import role_of


def find_root(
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


def find_riders(
    anatomy: Anatomy, parts: Mapping[str, list[Joint]], forelimbs: Sequence[Limbs]
) -> dict[str, str]:
    """The pieces that play no part and would be left behind, each with its host."""
    taken = {joint for joints in parts.values() for joint in joints}
    torso, head, hips = (parts.get(part, []) for part in ("torso", "head", "hips"))
    riders = {}
    for joint in anatomy.joints if anatomy.skinned else ():
        if joint.grafted and joint not in taken:
            on_face = joint.role in ("face", "ear") and head
            riders[joint.name] = head[-1].name if on_face else anatomy.grafts[joint.name]
    for joint in anatomy.joints if hips else ():  # a pelvis or a rump beside the hips
        above = [joint, *joint.ancestors()]
        free = not any(it in taken or it.grafted for it in above) and len(joint.skin)
        if free and not any(it.flesh for it in above[1:]):
            family = joint.family()
            if not taken.isdisjoint(family) and {*hips, *torso}.isdisjoint(family):
                riders[joint.name] = hips[0].name
    for pair in forelimbs if torso else ():  # collar bones that hang from the hips
        if {*torso, *head}.isdisjoint(pair.pair[0].ancestors()):
            gaps = {it.name: distance_to_segment(pair.top, it.head, it.tip) for it in torso}
            host = min(gaps, key=gaps.__getitem__)
            riders |= {top.name: host for top in pair.pair if top not in taken}
    return riders
