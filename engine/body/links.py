"""The joints that a move drives, laid out from a skeleton and its bone map, in body space."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from ..arrays import Floats
from .rotations import IDENTITY, norm
from .skeleton import Bone, BoneMap, Skeleton

SIDES = (".L", ".R")
ARMS = tuple(tuple(name + side for name in ("arm", "forearm", "hand")) for side in SIDES)
LEGS = tuple(tuple(name + side for name in ("leg", "shin", "foot")) for side in SIDES)
DANGLING = ("tail", "ear.L", "ear.R")
_DIRECTIONS = np.array([each for each in product((-1.0, 0.0, 1.0), repeat=3) if any(each)])


@dataclass(frozen=True, eq=False)
class Link:
    """One rigid piece of the body. The first link of a part has the part's name."""

    name: str
    part: str
    parent: str | None
    joint: Floats
    bones: tuple[str, ...]  # none where the rig has no bone for it
    share: float = 1.0  # of its part's turn
    neutral: Floats = field(default_factory=lambda: IDENTITY)  # from the rig's rest to a move's
    skin: Floats = field(default_factory=lambda: np.zeros((0, 3)))


def outermost(points: Floats) -> Floats:
    if len(points) <= len(_DIRECTIONS):
        return points
    return np.asarray(points[np.unique(np.argmax(points @ _DIRECTIONS.T, axis=0))])


def hosts(name: str, bones: Mapping[str, Bone], bone_map: BoneMap) -> Iterator[str]:
    """The bones that carry this one, nearest first, with a rider on its host."""
    seen = {name}
    while (host := bone_map.riders.get(name, bones[name].parent)) is not None and host not in seen:
        seen.add(name := host)
        yield host


class LinkLayout:
    def __init__(self, skeleton: Skeleton, bone_map: BoneMap, to_body: Floats) -> None:
        self._bones = {bone.name: bone for bone in skeleton.bones}
        self._parts = {part: bones for part, bones in bone_map.parts.items() if bones}
        self._bone_map = bone_map
        self._to_body = to_body
        self.links: dict[str, Link] = {}
        self._add_chain("hips", None, self._hips_fallback())
        self._add_chain("torso", self._last("hips"), self.links["hips"].joint)
        self._add_chain("head", self._last("torso"), self.links[self._last("torso")].joint)
        for limb in ARMS:
            self._add_limb(limb, self._carrier(limb[0], ("torso", "head"), self._last("torso")))
        for limb in LEGS:
            self._add_limb(limb, self._last("hips"))
        for part in DANGLING:
            if part in self._parts:
                on = ("hips", "torso") if part == "tail" else ("head",)
                self._add_chain(part, self._carrier(part, on, self._last(on[0])), None)

    def skins(self) -> Mapping[str, Floats]:
        """For each link, the outermost points of the skin that it carries."""
        owners = {bone: link.name for link in self.links.values() for bone in link.bones}
        for rider in self._bone_map.riders:
            line = (rider, *hosts(rider, self._bones, self._bone_map))
            owners[rider] = next((owners[bone] for bone in line if bone in owners), "hips")
        points = defaultdict(list)
        for bone in self._bones.values():
            owner = owners.setdefault(bone.name, owners.get(bone.parent or "", "hips"))
            if len(bone.skin):
                points[owner].append(bone.skin)
        for name, ends in () if points else self._bare_ends(owners):
            points[name].append(ends)
        return {name: outermost(self._place(np.concatenate(each))) for name, each in points.items()}

    def _bare_ends(self, owners: Mapping[str, str]) -> Iterator[tuple[str, Floats]]:
        """With no mesh, the bones of toes, fingers and tails stand in for their skin."""
        bones = [bone for bone in self._bones.values() if bone.deforms]
        tails = np.array([bone.tail for bone in bones])
        for bone, tail in zip(bones, tails, strict=True):
            link, head = self.links[owners[bone.name]], bone.head
            if link.part.startswith(("forearm", "hand", "foot", *DANGLING)):
                # An importer's tails can point anywhere, but then no bone starts on one.
                in_chain = norm(tails - head).min() < 0.01 * bone.length
                joint = self._bones[link.bones[0]].head
                yield link.name, np.array([joint, head, tail if in_chain else head])

    def _place(self, points: Floats) -> Floats:
        return np.asarray(points @ self._to_body[:3, :3].T + self._to_body[:3, 3])

    def _head(self, bone: str) -> Floats:
        return self._place(self._bones[bone].head)

    def _last(self, part: str) -> str:
        return [link.name for link in self.links.values() if link.part == part][-1]

    def _hips_fallback(self) -> Floats:
        for parts in (("leg.L", "leg.R"), ("torso",), ("head",)):
            heads = [self._head(self._parts[part][0]) for part in parts if part in self._parts]
            if heads:
                return np.asarray(np.mean(heads, axis=0))
        return np.zeros(3)

    def _carrier(self, part: str, among: tuple[str, ...], usual: str) -> str:
        """The link that the rig itself hangs this part from, if that is a fitting one."""
        links = {bone: link for link in self.links.values() for bone in link.bones}
        bone = self._bones[self._parts[part][0]].parent if part in self._parts else None
        while bone is not None and bone not in links:
            bone = self._bones[bone].parent
        return links[bone].name if bone is not None and links[bone].part in among else usual

    def _add_chain(self, part: str, parent: str | None, fallback: Floats | None) -> None:
        bones = self._parts.get(part, ())
        if not bones and fallback is not None:
            self.links[part] = Link(part, part, parent, fallback, ())
        # The hips turn as one piece, so that the legs' angles hold.
        pieces = [bones] if part == "hips" and bones else [(bone,) for bone in bones]
        joints = [self._head(piece[0]) for piece in pieces]
        if len(pieces) > 1 and self._bones[bones[0]].parent == bones[1]:
            # Built from its tip, so each bone turns about its far end.
            joints = [self._far_end(Link(part, part, parent, joints[0], pieces[0])), *joints[:-1]]
        for number, (piece, joint) in enumerate(zip(pieces, joints, strict=True)):
            name = f"{part}#{number}" if number else part
            self.links[name] = Link(name, part, parent, joint, piece, 1 / len(pieces))
            parent = name

    def _add_limb(self, limb: tuple[str, ...], parent: str) -> None:
        for part in limb:
            if part in self._parts:
                bones = self._parts[part]
                self.links[part] = Link(part, part, parent, self._head(bones[0]), bones)
                parent = part
        upper, lower, end = limb
        if end not in self.links and parent in (upper, lower):
            self.links[end] = Link(end, end, parent, self._far_end(self.links[parent]), ())

    def _far_end(self, link: Link) -> Floats:
        """Where a link with no joint after it ends. A bone's tail is the last resort."""
        bone = self._bones[link.bones[-1]]
        ends = [self._head(each.name) for each in self._bones.values() if each.parent == bone.name]
        if ends and norm(np.mean(ends, axis=0) - link.joint) > 0.1 * bone.length:
            return np.asarray(np.mean(ends, axis=0))
        if len(bone.skin):
            skin = self._place(bone.skin)
            return np.asarray(link.joint + 0.85 * (skin.min(0) + skin.max(0) - 2 * link.joint))
        return self._place(bone.tail)
