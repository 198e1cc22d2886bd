"""A rig as the pose step needs it: links in body space, where it faces -Y and stands on z = 0."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Floats
from ..playback.motion import REFERENCE_LEG
from .face import Face
from .links import ARMS, LEGS, Link, LinkLayout, hosts
from .rotations import cross, dot, norm, rotate, unit
from .skeleton import BoneMap, Skeleton
from .stance import with_neutral_stance

_HIGHEST_HOVER = 0.5  # of the body's own height
_ON_THE_FLOOR = 0.02
_MOST_ROOT_LEAN, _MOST_HIPS_LEAN = np.radians([1, 25])


@dataclass(frozen=True, eq=False)
class Rig:
    skeleton: Skeleton
    bone_map: BoneMap
    face: Face | None
    links: Mapping[str, Link]  # each after its parent
    to_armature: Floats  # 4x4, from body space; both have the armature's units
    height: float
    rise: float = 0.0  # how far clips hold it above a rest pose that is sunk into the floor

    @property
    def to_rest(self) -> Floats:
        """From body space to where the same points are in the armature's rest pose."""
        return self.raised(-self.rise).to_armature

    def raised(self, rise: float) -> Rig:
        matrix = self.to_armature.copy()
        matrix[:3, 3] += rise * matrix[:3, 2]
        return replace(self, to_armature=matrix, rise=self.rise + rise)

    @property
    def legs(self) -> int:
        return self.bone_map.legs

    @cached_property
    def standing(self) -> dict[str, Floats]:
        """Each link's joint when no channel is set, with the feet as high as they were."""
        places: dict[str, Floats] = {}
        for name, link in self.links.items():
            places[name] = link.joint
            if link.parent:
                parent = self.links[link.parent]
                offset = rotate(parent.neutral, link.joint - parent.joint)[0]
                places[name] = places[link.parent] + offset
        drops = [self.links[foot].joint - places[foot] for _, _, foot in self.hind_legs]
        rise = np.mean(drops, axis=0) if drops else np.zeros(3)
        return {name: place + rise for name, place in places.items()}

    @cached_property
    def hind_legs(self) -> list[tuple[str, ...]]:
        return self._whole(LEGS) if self.legs else []

    @cached_property
    def front_legs(self) -> list[tuple[str, ...]]:
        return self._whole(ARMS) if self.legs == 4 else []

    @cached_property
    def leg_length(self) -> float:
        """From hip to ankle, standing. A body with no legs has the reference body's share."""
        spans = [norm(self.standing[hip] - self.standing[foot]) for hip, _, foot in self.hind_legs]
        return float(np.mean(spans)) if spans else self.height * REFERENCE_LEG

    @property
    def is_reference(self) -> bool:
        """Whether these are the legs that moves are written for, which show their exact angles."""
        spans = [np.diff([self.standing[name] for name in leg], axis=0) for leg in self.hind_legs]
        half = [0, 0, -self.height * REFERENCE_LEG / 2]
        return self.legs == 2 and all(
            np.allclose(each, half, atol=0.01 * self.height) for each in spans
        )

    @cached_property
    def can_squash(self) -> bool:
        """Whether its bones can show a squash and still keep its feet on the floor."""
        bones = {bone.name: bone for bone in self.skeleton.bones}
        root = self.bone_map.parts.get("root", ())
        hips = self.links["hips"].bones
        above = hosts(hips[0], bones, self.bone_map) if hips and not root else ()
        if set(above) & set(self.bone_map.parts.get("tail", ())):
            return False  # the top bone wags
        # A bone scales along its own axes, so the top one needs an axis that is upright.
        for name in (root or hips)[:1]:
            lean = np.arccos(
                min(np.abs(self.to_armature[:3, 2] @ bones[name].rest[:3, :3]).max(), 1)
            )
            if lean > (_MOST_ROOT_LEAN if root else _MOST_HIPS_LEAN):
                return False
        feet = (self.links[part].bones for limb in self.hind_legs for part in limb)
        line = {
            it
            for names in feet
            for name in names
            for it in (name, *hosts(name, bones, self.bone_map))
        }
        below = (bones[name] for name in line if bones[name].parent is not None)
        return all(bone.inherits_scale and bone.inherits_rotation for bone in below)

    def _whole(self, limbs: tuple[tuple[str, ...], ...]) -> list[tuple[str, ...]]:
        return [limb for limb in limbs if all(part in self.links for part in limb)]


def build_rig(skeleton: Skeleton, bone_map: BoneMap, face: Face | None = None) -> Rig:
    to_body = np.eye(4)
    up = unit(np.array(bone_map.up))
    back = -unit(np.array(bone_map.forward) - up * dot(up, np.array(bone_map.forward)))
    to_body[:3, :3] = [cross(back, up), back, up]
    origin, height = _footing(skeleton, bone_map, to_body[:3, :3])
    to_body[:3, 3] = -origin

    layout = LinkLayout(skeleton, bone_map, to_body)
    skins = layout.skins()
    links = {
        name: replace(link, skin=skins.get(name, link.joint[None]))
        for name, link in layout.links.items()
    }
    links = with_neutral_stance(links, bone_map.legs)
    return Rig(skeleton, bone_map, face, links, np.linalg.inv(to_body), height)


def _footing(skeleton: Skeleton, bone_map: BoneMap, axes: Floats) -> tuple[Floats, float]:
    """The point of the floor under the body, and the body's height above it."""
    heads = {bone.name: axes @ bone.head for bone in skeleton.bones}
    points = np.concatenate([bone.skin for bone in skeleton.bones]) @ axes.T
    if len(points) == 0:
        mapped = {
            name for part, names in bone_map.parts.items() if part != "root" for name in names
        }
        bones = [bone for bone in skeleton.bones if {bone.name, bone.parent} & mapped]
        points = np.array([axes @ end for bone in bones for end in (bone.head, bone.tail)])
    low, high = points.min(axis=0), points.max(axis=0)
    reach = (_ON_THE_FLOOR if bone_map.legs else _HIGHEST_HOVER) * (high[2] - low[2])
    floor = 0.0 if -_ON_THE_FLOOR * (high[2] - low[2]) <= low[2] <= reach else low[2]

    def joints(*parts: str) -> list[Floats]:
        return [heads[bone_map.parts[part][0]] for part in parts if bone_map.parts.get(part)]

    roots = [root for root in joints("root") if (low[:2] <= root[:2]).all()]
    roots = [root for root in roots if (root[:2] <= high[:2]).all()]
    supports = joints("leg.L", "leg.R", *(("arm.L", "arm.R") if bone_map.legs == 4 else ()))
    centre = np.mean(roots or supports or [(low + high) / 2], axis=0)
    return np.array([centre[0], centre[1], floor]), max(float(high[2] - floor), 1e-6)
