"""The parts down the middle of a body: hips, spine, neck and head, and tail."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Floats
from .blades import Hull
from .head import find_skull
from .joints import Joint, common_ancestor, distance, points_of
from .limbs import Limbs
from .names import NOT_BODY_ROLES
from .symmetry import reach, unit


@dataclass(frozen=True, eq=False)
class Trunk:
    """A body's unpaired joints, with the limbs and the directions that were found for it."""

    hull: Hull
    legs: Limbs | None
    arms: Limbs | None
    forward: Floats
    fins: Sequence[Limbs] = ()

    def parts(self) -> dict[str, list[Joint]]:
        hips = self._hips()
        if hips is None:
            return {}
        if self.legs is None and (parts := self._hanging_from_head(hips)):
            return parts
        torso, head = self._spine(hips)
        tail = self._leading_tail or self._tail(hips, {*torso, *head})
        return {"hips": [hips], "torso": torso, "head": head, "tail": tail}

    def _in_body(self, joint: Joint) -> bool:
        """False for a root, which lies on the floor or carries no skin."""
        if self.hull.anatomy.skinned and len(joint.skin) > 3:
            return self.legs is None or not self._below_knees(joint) or joint.parent is not None
        if self.legs is not None:
            return not self._below_knees(joint) and distance(joint.head, self.legs.top) < 0.5
        if joint.role == "root" or not joint.children:
            return joint.role != "root"
        onward = [child for child in joint.children if child in self.hull.centre]
        if joint.parent is None and len(onward) == 1 and not joint.flesh:
            return False
        if joint.parent is not None and distance(joint.head, joint.parent.head) > 0.002:
            return True
        heights = points_of(each for each in joint.family()[1:] if each.flesh) @ self.hull.up
        lowest = float(heights.min() + max(0.1 * np.ptp(heights), 0.012))
        level = min(float(each.head @ self.hull.up) for each in joint.children) - 0.005
        return bool(joint.head @ self.hull.up > min(lowest, level)) or len(self.hull.centre) < 3

    def _below_knees(self, joint: Joint) -> bool:
        if self.legs is None:
            return False
        lowest = float((points_of(self.legs.chains[0].path) @ self.hull.up).min())
        return bool(joint.head @ self.hull.up < (lowest + self.legs.top @ self.hull.up) / 2)

    def _hips(self) -> Joint | None:
        if self._leading_tail and self.legs is not None:
            return self.legs.pair[0].path_from(self._leading_tail[0])[0]
        body = [joint for joint in self.hull.centre if self._in_body(joint)]
        if self.legs is None:
            return max(
                body or self.hull.centre, key=lambda joint: len(joint.family()), default=None
            )
        top = self.legs.top
        highest = max(body, key=lambda joint: self._headward(joint.tip), default=None)
        chest = self.arms.base if self.arms else highest
        for joint in (common_ancestor([self.legs.base, chest or self.legs.base]), self.legs.base):
            if joint in body:
                return self._with_pelvis(joint, body)
        return min(body, key=lambda joint: distance(joint.head, top), default=None)

    def _with_pelvis(self, hips: Joint, body: list[Joint]) -> Joint:
        """Thighs may hang from the first bone of the spine, with the pelvis above that."""
        for above in hips.ancestors():
            is_pelvis = len(above.skin) > 3 or above.role == "hips" != hips.role
            # A control rig's bare torso carries the two ends of the spine.
            near = self.legs is not None and distance(above.head, hips.head) < self.legs.length / 4
            carries = sum(child in body for child in above.children) > 1 and near
            if above in body and (
                is_pelvis or carries or (above.flesh and len(above.children) > 1)
            ):
                hips = above
        return hips

    @cached_property
    def _toward_head(self) -> Floats:
        if self.legs is not None and self.arms is not None:
            return unit(unit(self.arms.top - self.legs.top) + 0.6 * self.hull.up)
        points = points_of(each for each in self.hull.anatomy.joints if each.flesh)
        lying = np.ptp(points @ self.forward) > 1.5 * np.ptp(points @ self.hull.up)
        lying |= self.legs is None and self.arms is None and self.hull.is_level
        return self.forward if lying else unit(self.hull.up + 0.3 * self.forward)

    def _headward(self, point: Floats) -> float:
        return float(point @ self._toward_head)

    def _spine(self, hips: Joint) -> tuple[list[Joint], list[Joint]]:
        start = self.arms.base if self.arms else None
        if start is None or start not in self.hull.centre or not self._in_body(start):
            start = hips
        line = self._line_to_crown(hips, start)
        line = [each for each in line if self._in_body(each) or hips in each.ancestors()]
        fork = common_ancestor([start, line[-1]]) if line else None
        above = line[line.index(fork) + 1 :] if fork in line else line
        bearers = [at for at, it in enumerate(above[:-1]) if it in {f.base for f in self.fins}]
        if bearers and above[bearers[-1]].role != "head":
            above = above[bearers[-1] + 1 :]
        above = self._from_neck(above)
        head = (
            above[: find_skull(above, self.hull.anatomy.skinned, self.arms is not None) + 1]
            if above
            else []
        )
        if start is hips and self.arms is None:  # no shoulders to tell the neck from the back
            head = [each for each in head[:-1] if each.role == "neck"] + head[-1:]
        elif not head and line and line[-1].role == "head":
            head = line[-1:]
        torso = line[: line.index(head[0])] if head else line
        return self._above_hips(torso), head

    def _from_neck(self, line: list[Joint]) -> list[Joint]:
        """Leave out the bones of the back, where the arms hang from further down than they sit."""
        if self.arms is None or self.legs is None:
            return line
        along = unit(self.arms.top - self.legs.top)
        named = any(joint.role == "neck" for joint in line)
        while len(line) > 1 and line[0].role not in ("neck", "head"):
            before = (0.6 * line[0].head + 0.4 * line[1].head - self.arms.top) @ along < 0
            if not before and not (named and line[0].role in ("spine", "shoulder")):
                break
            line = line[1:]
        return line

    def _line_to_crown(self, hips: Joint, chest: Joint) -> list[Joint]:
        """The joints from the hips out through the head."""
        centre = set(self.hull.centre)

        def height(joint: Joint) -> float:
            return max(self._headward(each.tip) for each in joint.family() if each in centre)

        def merit(joint: Joint) -> float:
            family = joint.family()
            bulk: float = max(each.volume for each in family) ** (1 / 3)
            named = any(each.role == "head" for each in family)
            stray = joint.role in NOT_BODY_ROLES or joint.role == "tail"
            return height(joint) + 0.5 * bulk + 0.01 * min(len(family), 8) + 0.2 * (named - stray)

        def beyond(joints: list[Joint], level: Floats) -> list[Joint]:
            children = (child for joint in joints for child in joint.children if child in centre)
            lowest = self._headward(level)
            return [child for child in children if child not in joints and height(child) > lowest]

        # The neck may start from a bone below the one that the arms hang from.
        crown, onward = chest, beyond([hips, *chest.path_from(hips)], chest.head)
        while onward:
            crown = max(onward, key=merit)
            onward = beyond([crown], crown.head)
        return crown.path_from(common_ancestor([hips, crown]))

    def _above_hips(self, torso: list[Joint]) -> list[Joint]:
        """Leave out a bone that is really a second pelvis, or a second root."""
        while len(torso) > 1 and self.legs is not None:
            along = unit(torso[-1].head - self.legs.top)
            if torso[0].role != "hips" and (torso[0].head - self.legs.top) @ along > -0.005:
                break
            torso = torso[1:]
        return torso

    @cached_property
    def _leading_tail(self) -> list[Joint]:
        """A tail whose tip starts the whole skeleton, listed from the body outward."""
        if self.legs is None or self.legs.base is None:
            return []
        behind = {
            joint: float((self.legs.top - joint.head) @ self.forward) / self.legs.length
            for joint in self.legs.base.ancestors()
            if joint.flesh and joint.role != "root"
        }
        tail = [joint for joint, far in behind.items() if far > 0.2]
        trails = len(tail) > 1 and behind[tail[-1]] > behind[tail[0]] + 0.15
        return tail if trails and not self._below_knees(tail[0]) else []

    def _tail(self, hips: Joint, spine: set[Joint]) -> list[Joint]:
        rump = self.legs.top if self.legs else hips.head
        inner = {hips, *spine, *(above for joint in (hips, *spine) for above in joint.ancestors())}
        for limbs in (self.legs, self.arms):
            inner.update(limbs.pair[0].ancestors() if limbs else ())
        starts = [
            joint
            for joint in self.hull.centre
            if joint not in inner and joint.parent in inner and joint.role not in NOT_BODY_ROLES
        ]
        chains = [_outward(self._trailing(start), rump) for start in starts]
        tails = [chain for chain in chains if self._could_be_tail(chain, rump)]
        return max(tails, key=lambda it: (it[-1].role == "tail", reach(it[0])), default=[])

    def _trailing(self, start: Joint) -> list[Joint]:
        chain = [start]
        while onward := [child for child in chain[-1].children if child in self.hull.centre]:
            chain.append(max(onward, key=reach))
        named = [at for at, joint in enumerate(chain) if joint.role == "tail"]
        if self.legs is None:  # the lobes of a tail fin ride on the tail
            lobes = (
                at for at, it in enumerate(chain[1:]) if it.role == "fin" and _forks(chain[at])
            )
            return chain[: next(lobes, len(chain)) + 1]
        if named:
            return chain[named[0] :]
        # A bone that starts ahead of the hips is the rump.
        behind = (
            at for at, it in enumerate(chain) if (it.head - self.legs.top) @ self.forward < 0.002
        )
        return chain[next(behind, 0) :]

    def _could_be_tail(self, chain: list[Joint], rump: Floats) -> bool:
        start, end = chain[0].head - rump, chain[-1].tip - rump
        if chain[0].role == "tail":
            # A ponytail starts nearer to the shoulders than to the rump.
            to_arms = distance(chain[0].head, self.arms.top) if self.arms else np.inf
            is_hair = self.legs is not None and 1.5 * to_arms < np.linalg.norm(start)
            return bool(end @ self.forward < 0.02 and not is_hair)
        if self.legs is None:
            return bool(min(end @ self.forward, end @ self.hull.up) < -0.1)
        length = max(reach(chain[0]), 1e-9)
        back = self.arms.top - self.legs.top if self.arms else np.zeros(3)
        level = back @ self.forward > min(0.15, 0.8 * float(np.linalg.norm(back)))
        furthest = max(0.6 * self.legs.length, 0.35 if level else 0.15)
        near = np.linalg.norm(start) < furthest and start @ self.forward < 0.02
        if level:
            return bool(near and end @ self.forward < -0.02)
        # On two legs, what hangs straight down behind is a skirt or a coat.
        return bool(
            near
            and (len(chain) > 1 or length > 0.08)
            and (start - end) @ self.forward > 0.5 * length
        )

    def _hanging_from_head(self, first: Joint) -> dict[str, list[Joint]]:
        """A snake or a fish whose skeleton starts at its head."""
        onward = [child for child in first.children if child in self.hull.centre]
        body = self._trailing(max(onward, key=reach)) if onward else []
        if not body or any(joint.role == "head" for joint in first.family()[1:]):
            return {}
        behind = self._headward(first.head) - self._headward(body[-1].tip)
        ahead = max(self._headward(each.tip) for each in first.family()) - self._headward(
            first.head
        )
        own = max(map(self._headward, first.skin), default=-np.inf) - self._headward(first.head)
        foremost = behind > 3 * ahead or behind > own > 0.75 * ahead
        if first.role != "head" and (not foremost or (first.girth and ahead - own > first.girth)):
            return {}
        if behind < 0.1:
            return {"head": [first]}
        return {"head": [first], "hips": body[:1], "tail": body[1:]}


def _forks(joint: Joint) -> bool:
    return sum(child.role == "fin" for child in joint.children) > 1


def _outward(chain: list[Joint], rump: Floats) -> list[Joint]:
    """Rigify builds some tails from the tip, so that they end at the body."""
    gaps = [distance(joint.head, rump) for joint in chain]
    is_inward = gaps == sorted(gaps, reverse=True) and gaps[0] > 1.5 * gaps[-1]
    return chain[::-1] if is_inward else chain
