"""Wings and paired fins: how much a pair of branches is like them, and their main chains."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Floats
from .anatomy import Anatomy, Joint, distance, distance_to_segment, points_of
from .limb_joints import Chain
from .limbs import Limbs, Pair, twin_chains
from .names import ARM_ROLES, LEG_ROLES
from .symmetry import Mirror, reach, unit


@dataclass(frozen=True, eq=False)
class Hull:
    """The body without its paired branches, seen with `up` as up."""

    anatomy: Anatomy
    centre: Sequence[Joint]
    mirror: Mirror
    up: Floats

    @cached_property
    def along(self) -> Floats:
        return unit(np.cross(self.mirror.normal, self.up))

    @cached_property
    def flesh(self) -> list[Joint]:
        body = [it for it in self.centre if it.flesh and (it.parent or len(it.skin))]
        return body or list(self.centre) or self.anatomy.joints

    @cached_property
    def length(self) -> float:
        return float(np.ptp(points_of(self.flesh) @ self.along))

    @cached_property
    def size(self) -> float:
        return max(self.length, float(np.ptp(points_of(self.anatomy.joints) @ self.up)), 1e-9)

    @cached_property
    def is_level(self) -> bool:
        """Whether its thick bones lie more than they stand."""
        steps = [(it.tip - it.head) * (it.volume ** (1 / 3) + 1e-6) for it in self.flesh]
        return bool(np.abs(steps @ self.along).sum() > np.abs(steps @ self.up).sum())


def blade_of(pair: Pair, mirror: Mirror) -> Limbs:
    """The pair by the chains that reach furthest, without their feathers and collar bones."""

    def merit(leaf: Joint) -> float:
        path = leaf.path_from(pair[0].parent)
        furthest = max(distance(pair[0].head, it) for it in (leaf.head, leaf.tip))
        return furthest + 0.5 * distance(pair[0].head, leaf.head) + 0.002 * len(path)

    leaf = max((it for it in pair[0].family() if not it.children), key=merit)
    chains = twin_chains(leaf.path_from(pair[0].parent), pair[1], mirror)
    chain = chains[0]
    count = min(len(it.stops) for it in chains)
    inside = abs(mirror.side(chain.points[0])) < 0.12 * abs(mirror.side(chain.points[1]))
    collar = inside or chain.named(0, frozenset({"collar", "shoulder"}))
    is_short = chain.along[1] < (0.3 if count < 4 else 0.5) * chain.length
    start = int(count > 1 and bool(collar) and is_short)
    return Limbs(chains, ((start, start + 1, count),) * 2, 0.0)


def main_bones(chain: Chain, start: int) -> list[Joint]:
    bones = chain.path[chain.path.index(chain.stops[start][0]) :]
    feathers = [at for at, it in enumerate(bones) if at and it.role == "loose" != bones[0].role]
    return bones[: min(feathers, default=None)]


def span_of(limbs: Limbs, mirror: Mirror) -> float:
    """How far it stands out to the side from where it starts."""
    sides = mirror.side(points_of(limbs.pair[0].family()))
    return float(sides.max() - mirror.side(limbs.chains[0].points[limbs.choices[0][0]]))


def flatness(joints: Sequence[Joint]) -> float:
    """From 0 to 1: how much of their skin is a sheet."""
    flat = whole = 0.0
    for joint in (it for it in joints if len(it.skin) > 3):
        points = joint.skin - joint.skin.mean(axis=0)
        thin, wide, long = np.sort(np.ptp(points @ np.linalg.svd(points)[2].T, axis=0))
        flat += long * np.clip((0.55 - thin / (wide + 1e-9)) / 0.25, 0, 1)
        whole += long
    return flat / (whole + 1e-9)


def wingness(blade: Limbs, hull: Hull, legs: Limbs | None) -> float:
    """Above 1.4 for a wing, and about 0 for an arm."""
    span = span_of(blade, hull.mirror)
    merit = 3 * blade.share_named({"wing"}) - 1.5 * blade.share_named(ARM_ROLES)
    merit += 1.7 * flatness(blade.pair[0].family()) + 0.8 * min(*map(_ribs, blade.chains), 2)
    merit += 2 * float(np.clip((span / hull.size - 0.5) / 0.4, 0, 1))
    level = hull.is_level
    if legs is not None:
        step = blade.top - legs.top
        level = bool(abs(step @ hull.along) > 0.6 * abs(step @ hull.up))
    merit += 1.0 * (level and span > 0.6 * blade.length and span > 0.25 * hull.size)
    merit += 0.7 * (hull.anatomy.travels == {"fly"})
    return merit - 1.5 * _has_hand(blade.chains[0])


def are_fins(limbs: Limbs, hull: Hull, lowest: float) -> bool:
    """Whether a pair that would do as legs is only what hangs lowest from a swimmer."""
    drop = float(limbs.top @ hull.up) - lowest
    if not hull.is_level or drop > 0.35 * hull.length or limbs.folded:
        return limbs.share_named({"fin"}) > 0.5
    chain = limbs.chains[0]
    ways = [unit(step) for step in np.diff(chain.points[limbs.choices[0][0] :], axis=0)]
    straight = all(way @ ways[0] > 0.85 for way in ways)
    belly = float((points_of(hull.flesh) @ hull.up).min())
    merit = 3 * limbs.share_named({"fin"}) - 3 * limbs.share_named(LEG_ROLES | ARM_ROLES)
    merit += 1.5 * flatness(limbs.pair[0].family()) + 0.9 * (abs(lowest) > 0.2 * drop)
    merit += 1.2 * bool(straight and -ways[0] @ hull.up < 0.85) + 0.9 * (
        belly - lowest < 0.2 * drop
    )
    travels = hull.anatomy.travels
    return merit + 1.5 * (travels == {"swim"}) - 2 * ("walk" in travels) >= 2


def _ribs(chain: Chain) -> int:
    """The feathers or long fingers that stand off it."""
    count = 0
    for joint in chain.path[:-1]:
        for child in (it for it in joint.children if it not in chain.path):
            tip = child.family()[-1].tip
            off = min(map(distance_to_segment, [tip] * 99, chain.points, chain.points[1:]))
            count += off > 0.13 * chain.length and reach(child) > 0.15 * chain.length
    return count


def _has_hand(chain: Chain) -> bool:
    palm = chain.palm
    if palm is None:
        return False
    fingers = [reach(it) for joint in chain.stops[palm] for it in joint.children]
    return bool(np.median(fingers) < 0.25 * chain.length)
