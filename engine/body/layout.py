"""Lays out a body's links from its skeleton and its bone map."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from ..arrays import Floats
from .chains import LEG, SIDES, pair_count, pair_parts
from .links import ARMS, CLOTH, DANGLING, TRUNK, Limb, Link, add_blends, hosts, outermost
from .rotations import Z, dot, norm, unit
from .skeleton import DRAPE, Bone, BoneMap, Skeleton

_SHORTEST_PIECE = 0.12  # of the leg below the knee; a shorter bone is no joint of its own
_BENT = np.cos(np.radians(15))
_CUFF = 0.75  # of the way from the knee to the ankle
_SOLE = 0.08  # of the drop from the last joint
_SHORTEST_PEG = 0.18  # of the height; a stub swings from a point inside the body
_HANGS_FROM_HIPS = 0.85  # of their height: what hangs lower meets the floor in a sit
_MOST_CLOTH = 80


class LinkLayout:
    def __init__(
        self, skeleton: Skeleton, bone_map: BoneMap, to_body: Floats, height: float
    ) -> None:
        self._bones = {bone.name: bone for bone in skeleton.bones}
        self._children: dict[str | None, list[Bone]] = defaultdict(list)
        for bone in skeleton.bones:
            self._children[bone.parent].append(bone)
        self._parts = {part: bones for part, bones in bone_map.parts.items() if bones}
        self._bone_map, self._to_body, self._height = bone_map, to_body, height
        self._links: dict[str, Link] = {}
        self._owners: dict[str, Link] = {}
        self.limbs: dict[str, Limb] = {}  # by the part at the top, where it has all three links

        self._add_chain("hips", None, self._hips_fallback())
        self._add_chain("torso", "hips", self._links["hips"].joint)
        self._add_chain("head", self._last("torso"), self._links[self._last("torso")].joint)
        self._add_hanging("tail", ("hips", "torso"), "hips")
        self._add_limbs()
        for side in SIDES:
            self._add_hanging("ear" + side, ("head",), self._last("head"))
            for role in ("wing", "fin"):
                for number in range(1, pair_count(bone_map, role) + 1):
                    (part,) = pair_parts((role,), number, side)
                    self._add_hanging(part, (*TRUNK, "tail"), self._last("torso"))
        self._add_unmapped()

    def links(self) -> dict[str, Link]:
        """Each after its parent, with the outermost points of the skin that it carries."""
        owners = {bone: link.name for bone, link in self._owners.items()}
        for rider in self._bone_map.riders:
            line = (rider, *hosts(rider, self._bones, self._bone_map))
            owners[rider] = next((owners[bone] for bone in line if bone in owners), "hips")
        points = defaultdict(list)
        for bone in self._bones.values():
            owner = owners.setdefault(bone.name, owners.get(bone.parent or "", ""))
            if len(bone.skin) and owner and not bone.name.startswith(DRAPE):
                points[self._beside(bone) or owner if bone.mechanism else owner].append(bone.skin)
        for name, ends in () if points else self._bare_ends(owners):
            points[name].append(ends)
        skins = {name: outermost(self._place(np.concatenate(it))) for name, it in points.items()}
        blends: dict[str, dict[str, Floats]] = defaultdict(dict)
        for bone in self._bones.values():
            for other, rows in () if bone.mechanism else bone.blends.items():
                if owners[other] not in ("", owners[bone.name]):
                    add_blends(blends[owners[bone.name]], {owners[other]: rows}, self._to_body)
        links = {
            name: replace(link, skin=skins.get(name, link.joint[None]), blends=blends[name])
            for name, link in self._links.items()
        }
        for *_, foot in self.limbs.values():
            ankle, shin = links[foot], links[links[foot].parent or foot]
            span = ankle.joint - shin.joint
            low = (shin.skin - shin.joint) @ span > _CUFF * dot(span, span)
            low &= shin.skin[:, 2] < ankle.joint[2] + (1 - _CUFF) * norm(span)
            stands = ankle.stem == "foot" or self._bone_map.legs >= 4
            if stands and ankle.bones and low.any():
                skin = np.concatenate([shin.skin[~low], shin.joint[None]])
                links[shin.name] = replace(shin, skin=skin, cuff=shin.skin[low])
        return links

    def _beside(self, bone: Bone) -> str | None:
        """A control rig stretches a limb's bones between two controls, so none is their parent."""
        middle = self._place((bone.head + bone.tail) / 2)
        for upper, lower, _ in self.limbs.values():
            start, end = self._links[upper].joint, self._links[lower].joint
            if norm(middle - start) + norm(end - middle) < 1.01 * norm(end - start):
                return upper
        return None

    def _bare_ends(self, owners: Mapping[str, str]) -> Iterator[tuple[str, Floats]]:
        """With no mesh, the bones of toes, fingers, wings and tails stand in for their skin."""
        bones = [bone for bone in self._bones.values() if bone.deforms]
        tails = np.array([bone.tail for bone in bones])
        for bone, tail in zip(bones, tails, strict=True):
            link, head = self._links[owners[bone.name] or "hips"], bone.head
            if link.stem in ("forearm", "hand", "foot", "wing") or link.part in DANGLING:
                # An importer's tails can point anywhere, but then no bone starts on one.
                in_chain = norm(tails - head).min() < 0.01 * bone.length
                joint = self._bones[link.bones[0]].head
                yield link.name, np.array([joint, head, tail if in_chain else head])

    def _place(self, points: Floats) -> Floats:
        return np.asarray(points @ self._to_body[:3, :3].T + self._to_body[:3, 3])

    def _head(self, bone: str) -> Floats:
        return self._place(self._bones[bone].head)

    def _last(self, part: str) -> str:
        return [link.name for link in self._links.values() if link.part == part][-1]

    def _add(self, link: Link) -> str:
        self._links[link.name] = link
        self._owners |= dict.fromkeys(link.bones, link)
        return link.name

    def _family(self, bone: Bone) -> list[Bone]:
        family = [bone]
        for each in family:
            family += self._children[each.name]
        return family

    def _hips_fallback(self) -> Floats:
        for parts in (("leg.L", "leg.R"), ("torso",), ("head",)):
            heads = [self._head(self._parts[part][0]) for part in parts if part in self._parts]
            if heads:
                return np.asarray(np.mean(heads, axis=0))
        return np.zeros(3)

    def _carrier(self, part: str, among: tuple[str, ...], usual: str) -> str:
        """The link that the rig itself hangs this part from, if that is a fitting one."""
        bones = self._parts.get(part)
        above = hosts(bones[0], self._bones, self._bone_map) if bones else ()
        link = next((self._owners[bone] for bone in above if bone in self._owners), None)
        return link.name if link and link.part in among else usual

    def _add_hanging(self, part: str, among: tuple[str, ...], usual: str) -> None:
        if part in self._parts:
            self._add_chain(part, self._carrier(part, among, usual), None)

    def _add_chain(self, part: str, parent: str | None, fallback: Floats | None) -> None:
        bones = self._parts.get(part, ())
        if not bones and fallback is not None:
            self._add(Link(part, part, parent, fallback, ()))
        # The hips turn as one piece, so that the legs' angles hold.
        pieces = [bones] if part == "hips" and bones else [(bone,) for bone in bones]
        joints = [self._head(piece[0]) for piece in pieces]
        if len(pieces) > 1 and self._bones[bones[0]].parent == bones[1]:
            # Built from its tip, so each bone turns about its far end.
            joints = [self._far_end(Link(part, part, parent, joints[0], pieces[0])), *joints[:-1]]
        for number, (piece, joint) in enumerate(zip(pieces, joints, strict=True)):
            name = f"{part}#{number}" if number else part
            inner = self._nearest_bone(parent)
            if inner and part in TRUNK and piece[0] in hosts(inner, self._bones, self._bone_map):
                joint = self._head(inner)  # the skeleton starts at this end of the body
            parent = self._add(Link(name, part, parent, joint, piece, 1 / len(pieces)))

    def _nearest_bone(self, link: str | None) -> str | None:
        while link and not self._links[link].bones:
            link = self._links[link].parent
        return self._links[link].bones[0] if link else None

    def _add_limbs(self) -> None:
        legs = self._bone_map.legs
        for arm in ARMS:
            among: tuple[str, ...] = TRUNK if legs > 4 else ("torso", "head")
            self._add_limb(arm, self._carrier(arm[0], among, self._last("torso")), legs >= 4)
        for number in range(1, pair_count(self._bone_map, "leg") + 1):
            for side in SIDES:
                leg = pair_parts(LEG, number, side)
                among = (*TRUNK, "tail") if legs > 4 else ()
                self._add_limb(leg, self._carrier(leg[0], among, "hips"), legs > 0)

    def _add_limb(self, parts: tuple[str, ...], parent: str, stands: bool) -> None:
        upper, lower, end = parts
        real = [
            Link(part, part, None, self._head(self._parts[part][0]), self._parts[part])
            for part in parts
            if part in self._parts
        ]
        if real and real[-1].part != end:
            tip = self._sole(real[-1]) if stands else self._far_end(real[-1])
            real.append(Link(end, end, None, tip, ()))
        if stands and 0 < len(real) < 3:
            self._add_peg(parts, parent, real)
            return
        if len(real) == 3:
            self.limbs[upper] = upper, lower, end
            real[1:2] = self._jointed(real[1], real[2].joint) if stands else real[1:2]
        for link in real:
            parent = self._add(replace(link, parent=parent))

    def _jointed(self, lower: Link, ankle: Floats) -> list[Link]:
        """A link for each piece below the knee. On two legs, bones in line are twist bones."""
        joints = [*map(self._head, lower.bones), ankle]
        shortest = _SHORTEST_PIECE * norm(np.diff(joints, axis=0)).sum()
        pieces = [replace(lower, bones=lower.bones[:1])]
        for bone, joint, onward in zip(lower.bones[1:], joints[1:], joints[2:], strict=False):
            before = joint - pieces[-1].joint
            bends = self._bone_map.legs >= 4 or dot(unit(before), unit(onward - joint)) < _BENT
            if bends and min(norm(before), norm(ankle - joint)) > shortest:
                name = f"{lower.part}#{len(pieces)}"
                pieces.append(Link(name, lower.part, None, joint, (bone,), 0.0, kind="hock"))
            else:
                pieces[-1] = replace(pieces[-1], bones=(*pieces[-1].bones, bone))
        return pieces

    def _add_peg(self, parts: tuple[str, ...], parent: str, real: list[Link]) -> None:
        """A leg with no knee gets one that does not show, so that it steps and sits as any does."""
        upper, lower, _ = parts
        hip, ankle = real[0].joint, real[-1].joint
        if norm(hip - ankle) < _SHORTEST_PEG * self._height and self._bone_map.legs <= 4:
            hip = ankle + _SHORTEST_PEG * self._height * Z
        thigh = self._add(Link(f"{upper}#unseen", upper, parent, hip, ()))
        shin = self._add(Link(f"{lower}#unseen", lower, thigh, (hip + ankle) / 2, ()))
        self.limbs[upper] = thigh, shin, self._add(replace(real[-1], parent=shin))
        for peg in real[:-1]:
            self._add(replace(peg, parent=thigh, share=0.0, kind="peg"))

    def _sole(self, link: Link) -> Floats:
        """Where a leg with no foot bone meets the floor."""
        skin = self._skin_under(self._bones[link.bones[0]])
        if not len(skin) or (lowest := skin[:, 2].min()) >= link.joint[2]:
            return self._far_end(link)
        sole = skin[skin[:, 2] <= lowest + _SOLE * (link.joint[2] - lowest)]
        return np.array([*(sole[:, :2].min(axis=0) + sole[:, :2].max(axis=0)) / 2, lowest])

    def _far_end(self, link: Link) -> Floats:
        """Where a link with no joint after it ends. A bone's tail is the last resort."""
        bone = self._bones[link.bones[-1]]
        ends = [self._head(each.name) for each in self._children[bone.name]]
        if ends and norm(np.mean(ends, axis=0) - link.joint) > 0.1 * bone.length:
            return np.asarray(np.mean(ends, axis=0))
        if len(bone.skin):
            skin = self._place(bone.skin)
            return np.asarray(link.joint + 0.85 * (skin.min(0) + skin.max(0) - 2 * link.joint))
        return self._place(bone.tail)

    def _add_unmapped(self) -> None:
        """Feathers must close with their wing, and a cape or a skirt must clear the floor."""
        busy = {*self._owners, *self._bone_map.riders, *self._bone_map.riders.values()}
        busy |= {name for name in self._bones if name.startswith(DRAPE)}
        for bone in reversed(self._bones.values()):
            if bone.name in busy and bone.parent:
                busy.add(bone.parent)
        low = _HANGS_FROM_HIPS * self._links.get("leg.L", self._links["hips"]).joint[2]
        for name, host in list(self._owners.items()):
            for top in (bone for bone in self._children[name] if bone.name not in busy):
                if host.stem == "wing":
                    self._add_ribs(top, host)
                elif host.part in TRUNK and 0 < self._bone_map.legs < 4 and not top.mechanism:
                    skin = self._skin_under(top)
                    if len(skin) and skin[:, 2].min() < min(low, self._head(top.name)[2]):
                        self._add_cloth(self._family(top))

    def _skin_under(self, top: Bone) -> Floats:
        return self._place(np.concatenate([bone.skin for bone in self._family(top)]))

    def _add_ribs(self, top: Bone, host: Link) -> None:
        waiting = [top]
        for bone in waiting:
            joint = self._head(bone.name)
            is_tweak = not len(bone.skin) and norm(joint - host.joint) < 0.05 * bone.length
            if bone.mechanism or is_tweak:
                waiting += self._children[bone.name]
            elif len(self._skin_under(bone)):
                name = f"{host.part}#{len(self._links)}"
                self._add(Link(name, host.part, host.name, joint, (bone.name,), kind="rib"))

    def _add_cloth(self, family: list[Bone]) -> None:
        room = _MOST_CLOTH - sum(link.part == CLOTH for link in self._links.values())
        for bone in family[:room]:
            parent = self._owners.get(bone.parent or "")
            if parent and not bone.mechanism and (len(bone.skin) or self._children[bone.name]):
                name = f"{CLOTH}#{len(self._links)}"
                self._add(Link(name, CLOTH, parent.name, self._head(bone.name), (bone.name,)))
