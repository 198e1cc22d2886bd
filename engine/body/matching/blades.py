"""Wings and paired fins: how much a pair of branches is like them, and their main chains."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Floats
from .joints import Anatomy, Joint, distance, distance_to_segment, points_of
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
        points = np.array([at for it in self.flesh for at in (it.head, it.points().mean(axis=0))])
        weights = np.repeat([it.volume ** (2 / 3) + 1e-9 for it in self.flesh], 2)
        offsets = points - weights @ points / weights.sum()
        return bool(weights @ (offsets @ self.along) ** 2 > weights @ (offsets @ self.up) ** 2)

    @cached_property
    def tail_fin(self) -> float:
        """From 0 to 1: how much the flatter of its two ends is a sheet."""
        places = [float(it.tip @ self.along) for it in self.flesh]
        ends = (
            [
                it
                for it, at in zip(self.flesh, places, strict=True)
                if abs(at - end) < 0.1 * self.length
            ]
            for end in (min(places), max(places))
        )
        return max(flatness([it for it in end if it.girth > 0.07]) for end in ends)


def blade_of(pair: Pair, mirror: Mirror) -> Limbs:
    """The pair by the chains that reach furthest, without their feathers and collar bones."""

    chains = twin_chains(_leading_edge(pair[0]), pair[1], mirror)
    count = min(len(it.stops) for it in chains)
    start = min(_collar_bones(chains[0], mirror), count - 1)
    return Limbs(chains, ((start, start + 1, count),) * 2, 0.0)


def _collar_bones(chain: Chain, mirror: Mirror) -> int:
    inside = abs(mirror.side(chain.points[0])) < 0.12 * abs(mirror.side(chain.points[1]))
    collar = inside or chain.named(0, frozenset({"collar", "shoulder"}))
    return int(collar and chain.along[1] < (0.3 if len(chain.stops) < 3 else 0.7) * chain.length)


def _leading_edge(top: Joint) -> list[Joint]:
    path = [top]

    def turn(child: Joint) -> float:
        return float(unit(child.family()[-1].tip - child.head) @ unit(child.head - top.head))

    while (last := path[-1]).children:
        child = max(
            last.children, key=lambda it: distance(top.head, it.head) + reach(it) * turn(it)
        )
        step = child.head - last.head
        if (
            len(path) > 1
            and turn(child) < 0.5
            and ((last.skin - last.head) @ step).max(initial=0) > 1.7 * step @ step
        ):
            break  # a feather, which starts part of the way along the last bone
        path.append(child)
    return path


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
    merit = 3 * blade.share_named({"wing"}) - 1.5 * blade.share_named(ARM_ROLES | LEG_ROLES)
    bones = main_bones(blade.chains[0], blade.choices[0][0])
    merit += 1.8 * flatness(bones[: max(2, len(bones) - 2)])  # a hand is flat, and so is a shield
    merit += 0.8 * min(*map(_ribs, blade.chains), 2)
    level = hull.is_level
    if legs is not None:
        step = blade.top - legs.top
        level = bool(abs(step @ hull.along) > 0.6 * abs(step @ hull.up))
    merit += (2 if level or not legs else 1) * float(np.clip((span / hull.size - 0.5) / 0.4, 0, 1))
    merit += 1.0 * (level and span > 0.6 * blade.length and span > 0.25 * hull.size)
    merit += 0.7 * (hull.anatomy.travels == {"fly"})
    fingers = _finger_length(blade.chains[0])
    return merit - 1.5 * (0 < fingers < 0.25) + 0.8 * (fingers > 0.3)


def are_fins(limbs: Limbs, hull: Hull, lowest: float) -> bool:
    """Whether a pair that would do as legs is only what hangs lowest from a swimmer."""
    drop = float(limbs.top @ hull.up) - lowest
    on_floor = abs(lowest) < 0.2 * drop
    if not hull.is_level or drop > (0.35 if on_floor else 0.5) * hull.length:
        return limbs.share_named({"fin"}) > 0.5
    chain = limbs.chains[0]
    first = min(_collar_bones(chain, hull.mirror) or limbs.choices[0][0], len(chain.stops) - 1)
    ways = [unit(step) for step in np.diff(chain.points[first:], axis=0)]
    straight = all(way @ ways[0] > 0.85 for way in ways)
    belly = float((points_of(hull.flesh) @ hull.up).min())
    upper, lower, _ = chain.bones(limbs.choices[0])
    slants = -unit(chain.points[-1] - chain.points[first]) @ hull.up < 0.9
    evidence = (
        (3.0, limbs.share_named({"fin"}) - limbs.share_named(LEG_ROLES | ARM_ROLES)),
        (2.0, flatness(upper + lower)),
        (1.2, hull.tail_fin),
        (1.2, straight and slants),
        (0.9, not on_floor),
        (0.9, belly - lowest < 0.2 * drop),
        (-1.0, ways[0] @ hull.up > 0.2 or min(way @ ways[0] for way in ways) < 0.3),  # a knee
        (-1.0, len(ways) > 1 and not slants),
        (1.5, hull.anatomy.travels == {"swim"}),
        (-2.0, "walk" in hull.anatomy.travels),
    )
    return sum(weight * float(share) for weight, share in evidence) >= 2


def _ribs(chain: Chain) -> int:
    """The feathers or long fingers that stand off it."""
    count = 0
    for joint in chain.path:
        for child in (it for it in joint.children if it not in chain.path):
            tip = child.family()[-1].tip
            off = min(map(distance_to_segment, [tip] * 99, chain.points, chain.points[1:]))
            count += off > 0.13 * chain.length and reach(child) > 0.15 * chain.length
    return count


def _finger_length(chain: Chain) -> float:
    """As a share of the limb; 0 with none."""
    if chain.palm is None:
        return 0.0
    fingers = [reach(it) for joint in chain.stops[chain.palm] for it in joint.children]
    return float(np.median(fingers)) / chain.length
