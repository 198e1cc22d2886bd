"""A rig as the pose step needs it: links in body space, where it faces -Y and stands on z = 0."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Floats
from ..playback.motion import REFERENCE_LEG
from .chains import SIDES
from .face import Face
from .fingers.hand import Hand, find_hands
from .layout import LinkLayout
from .limb_shapes import LimbShape, shape_of
from .links import TRUNK, Limb, Link, hosts
from .rotations import cross, dot, norm, rotate, unit
from .skeleton import BoneMap, Skeleton
from .stance import LEVEL, slope_of, with_neutral_stance

_LONG_BODY_STRIDE = 0.28  # of its length: one cycle of a gait then covers one wave of its spine
_HIGHEST_HOVER = 0.5  # of the body's own height
_ON_THE_FLOOR = 0.02
_BARE_HAND = 0.2  # of the height, from the wrist
_FROM_LINKS = ("standing", "shapes", "sprawl", "slope", "leg_length", "is_reference")
_MOST_ROOT_LEAN, _MOST_HIPS_LEAN = np.radians([1, 25])


@dataclass(frozen=True, eq=False)
class Rig:
    skeleton: Skeleton
    bone_map: BoneMap
    face: Face | None
    links: Mapping[str, Link]  # each after its parent
    limbs: Mapping[str, Limb]  # by the part at the top
    to_armature: Floats  # 4x4, from body space; both have the armature's units
    height: float
    hands: tuple[Hand, ...] = ()
    rise: float = 0.0  # how far clips hold it above a rest pose that is sunk into the floor

    @property
    def to_rest(self) -> Floats:
        """From body space to where the same points are in the armature's rest pose."""
        return np.linalg.inv(_stance(self.bone_map)) @ self.raised(-self.rise).to_armature

    def on(self, skeleton: Skeleton, bone_map: BoneMap, face: Face | None) -> Rig:
        """For the same bones and skin read again. It shares what was worked out from the links."""
        rig = replace(self, skeleton=skeleton, bone_map=bone_map, face=face)
        vars(rig).update({name: getattr(self, name) for name in _FROM_LINKS})
        return rig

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
    def hind_legs(self) -> list[Limb]:
        return self._pair("leg") if self.legs else []

    @cached_property
    def front_legs(self) -> list[Limb]:
        return self._pair("arm") if self.legs >= 4 else []

    @cached_property
    def middle_legs(self) -> list[Limb]:
        """From the back forward."""
        ends = self._pair("leg") + self._pair("arm")
        return [limb for limb in self.limbs.values() if self.legs and limb not in ends]

    @cached_property
    def all_legs(self) -> list[Limb]:
        return self.hind_legs + self.middle_legs + self.front_legs

    @cached_property
    def free_arms(self) -> list[Limb]:
        return self._pair("arm") if self.legs < 4 else []

    @cached_property
    def shapes(self) -> dict[Limb, LimbShape]:
        return {
            limb: shape_of(limb, self.links, self.standing, self.bone_map)
            for limb in self.limbs.values()
        }

    @cached_property
    def sprawl(self) -> float:
        """0 for legs that are under the body, and 1 for legs that are out beside it."""
        return float(np.mean([self.shapes[limb].sprawl for limb in self.all_legs] or [0.0]))

    @cached_property
    def slope(self) -> float:
        """Of the spine, in radians: 0 is level."""
        return slope_of(self.links, self.bone_map)

    @property
    def is_long(self) -> bool:
        """A fish or a snake, which is all spine."""
        return not self.legs and self.bone_map.travel != "hover"

    @cached_property
    def is_humanlike(self) -> bool:
        """Upright, on legs that a move's angles suit."""
        plain = all(self.shapes[limb].takes_angles for limb in self.hind_legs)
        return 0 < self.legs < 4 and self.slope >= LEVEL and plain

    @cached_property
    def leg_length(self) -> float:
        """The unit of a move's distances: from hip to ankle, on legs like a person's."""
        if self.is_long:
            return _LONG_BODY_STRIDE * float(np.ptp(self.skin_of(*TRUNK, "tail")[:, 1])) or 1e-6
        if not self.hind_legs:
            return self.height * REFERENCE_LEG
        hind = float(np.mean([self.shapes[limb].stride for limb in self.hind_legs]))
        # Every pair must keep up, and many feet must not tread on each other.
        most = [1.2 * self.shapes[limb].stride for limb in self.middle_legs + self.front_legs]
        row = np.array([self.standing[foot] for _, _, foot in self.all_legs if ".L" in foot])
        room = norm(np.diff(row, axis=0)).tolist() if self.middle_legs else []
        return max(min([hind, *most, *room]), 0.3 * hind, 1e-6)

    @cached_property
    def is_reference(self) -> bool:
        """Whether these are the legs that moves are written for, which show their exact angles."""
        half = [0, 0, -self.height * REFERENCE_LEG / 2]
        shapes = [self.shapes[limb] for limb in self.hind_legs]
        return self.is_humanlike and all(
            not it.peg and np.allclose(it.spans, half, atol=0.002 * self.height) for it in shapes
        )

    def holds_something(self, hand: str) -> bool:
        return self.links[hand].radius > _BARE_HAND * self.height

    def poses_fingers(self, hand: Hand) -> bool:
        return bool(hand.digits) and self.skeleton.kept.isdisjoint(hand.bones)

    def named(self, *stems: str) -> list[str]:
        """The links of these kinds of part."""
        return [name for name, link in self.links.items() if link.stem in stems]

    def skin_of(self, *stems: str) -> Floats:
        return np.concatenate([self.links[name].skin for name in self.named(*stems)])

    @cached_property
    def can_squash(self) -> bool:
        """Whether its bones can show a squash and still keep its feet on the floor."""
        bones = {bone.name: bone for bone in self.skeleton.bones}
        root = self.bone_map.parts.get("root", ())
        hips = self.links["hips"].bones
        above = hosts(hips[0], bones, self.bone_map) if hips and not root else ()
        mapped = {bone for link in self.links.values() for bone in link.bones}
        if not mapped.isdisjoint(above) or (not root and (self.is_long or self.sprawl)):
            return False  # the top bone wags or nods, or the feet are too far from it
        # A bone scales along its own axes, so the top one needs an axis that is upright.
        for name in (root or hips)[:1]:
            up = (self.to_armature if root else self.to_rest)[:3, 2]
            lean = np.arccos(min(np.abs(up @ bones[name].rest[:3, :3]).max(), 1))
            if lean > (_MOST_ROOT_LEAN if root else _MOST_HIPS_LEAN):
                return False
        feet = (self.links[name].bones for name in self.named("hips", "leg", "shin", "foot"))
        line = {
            it
            for names in feet
            for name in names
            for it in (name, *hosts(name, bones, self.bone_map))
        }
        below = (bones[name] for name in line if bones[name].parent is not None)
        return all(bone.inherits_scale and bone.inherits_rotation for bone in below)

    def _pair(self, stem: str) -> list[Limb]:
        return [self.limbs[stem + side] for side in SIDES if stem + side in self.limbs]


def build_rig(skeleton: Skeleton, bone_map: BoneMap, face: Face | None = None) -> Rig:
    to_body = np.eye(4)
    up = unit(np.array(bone_map.up))
    back = -unit(np.array(bone_map.forward) - up * dot(up, np.array(bone_map.forward)))
    to_body[:3, :3] = [cross(back, up), back, up]
    origin, height = _footing(skeleton, bone_map, to_body @ _stance(bone_map))
    to_body[:3, 3] = -origin

    layout = LinkLayout(skeleton, bone_map, to_body @ _stance(bone_map), height)
    links = with_neutral_stance(layout.links(), bone_map)
    hands = find_hands(skeleton, bone_map, links, to_body @ _stance(bone_map))
    return Rig(skeleton, bone_map, face, links, layout.limbs, np.linalg.inv(to_body), height, hands)


def _stance(bone_map: BoneMap) -> Floats:
    return np.vstack([bone_map.stance, [0, 0, 0, 1]]) if bone_map.stance else np.eye(4)


def _footing(skeleton: Skeleton, bone_map: BoneMap, stood: Floats) -> tuple[Floats, float]:
    """The point of the floor under the body, and the body's height above it."""
    axes, shift = stood[:3, :3], stood[:3, 3]
    heads = {bone.name: axes @ bone.head + shift for bone in skeleton.bones}
    points = np.concatenate([bone.skin for bone in skeleton.bones]) @ axes.T
    if len(points) == 0:
        mapped = {
            name for part, names in bone_map.parts.items() if part != "root" for name in names
        }
        bones = [bone for bone in skeleton.bones if {bone.name, bone.parent} & mapped]
        points = np.array([axes @ end for bone in bones for end in (bone.head, bone.tail)])
    low, high = points.min(axis=0) + shift, points.max(axis=0) + shift
    if not bone_map.legs and bone_map.travel == "slither":  # on its belly, whatever hangs lower
        bottoms = [(bone.skin @ axes[2]).min() for bone in skeleton.bones if len(bone.skin)]
        low[2] = np.quantile(bottoms, 0.25) + shift[2] if bottoms else low[2]
    reach = (_ON_THE_FLOOR if bone_map.legs else _HIGHEST_HOVER) * (high[2] - low[2])
    floor = 0.0 if -_ON_THE_FLOOR * (high[2] - low[2]) <= low[2] <= reach else low[2]

    def joints(*parts: str) -> list[Floats]:
        return [heads[bone_map.parts[part][0]] for part in parts if bone_map.parts.get(part)]

    # A stance leaves the root bone where it is.
    roots = [] if bone_map.stance else joints("root")
    roots = [root for root in roots if ((low <= root) & (root <= high))[:2].all()]
    supports = joints("leg.L", "leg.R", *(("arm.L", "arm.R") if bone_map.legs >= 4 else ()))
    centre = np.mean(roots or supports or [(low + high) / 2], axis=0)
    return np.array([centre[0], centre[1], floor]), max(float(high[2] - floor), 1e-6)
