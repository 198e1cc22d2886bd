"""Finds the bone that opens the mouth of a user's rig, and the way that it turns."""

from __future__ import annotations

from collections.abc import Collection, Iterator

import numpy as np

from ..arrays import Floats
from .face import Jaw
from .links import hosts
from .matching.names import name_table, side_of, words_of
from .rig import Rig
from .rotations import X, unit
from .skeleton import Bone

_AHEAD = 0.2  # of its skin's reach: the least that the skin's middle is in front of the joint
_DEGREES, _ANIMALS_DEGREES = 16.0, 26.0  # a muzzle or a beak gapes further than a chin drops


def find_jaw(rig: Rig, driven: Collection[str] = ()) -> Jaw | None:
    """A bone on the head with a jaw's name, that nothing else moves, and with its skin in front."""
    head, bones = rig.bone_map.parts.get("head", ()), {it.name: it for it in rig.skeleton.bones}
    taken = {*driven, *rig.bone_map.riders, *(n for it in rig.bone_map.parts.values() for n in it)}
    to_body, skinned = np.linalg.inv(rig.to_rest), any(len(it.skin) for it in bones.values())
    for bone in _by_name(rig):
        above = set(hosts(bone.name, bones, rig.bone_map))
        if bone.name in taken or bone.mechanism or above.isdisjoint(head):
            continue
        family = [bone, *(bones[it] for it in bones if bone.name in hosts(it, bones, rig.bone_map))]
        points = np.concatenate([it.skin if skinned else it.tail[None] for it in family])
        if len(points) and _is_hinged((points - bone.head) @ to_body[:3, :3].T):
            axis = unit(np.linalg.solve((to_body @ bone.rest)[:3, :3], X))
            degrees = _DEGREES if rig.is_humanlike else _ANIMALS_DEGREES
            return Jaw(bone.name, bone.rotation_mode, axis, float(np.radians(degrees)))
    return None


def _is_hinged(skin: Floats) -> bool:
    """A bone in the middle of a drawn mouth would only tip it."""
    return bool(-skin[:, 1].mean() > _AHEAD * np.abs(skin).max())


def _by_name(rig: Rig) -> Iterator[Bone]:
    """The likeliest names first, and of those the bones nearest the skull."""
    table = name_table("lips")["jaw"]
    worded = [(bone, set(words_of(bone.name))) for bone in rig.skeleton.bones]
    for wanted in map(str.split, table["names"]):
        for bone, words in worded:
            if words.issuperset(wanted) and words.isdisjoint(table["not"]):
                yield from [bone] * (not side_of(bone.name))
