"""Tells legs and arms from the other things that come in pairs: ears, wings, hair, skirts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from ...arrays import Floats
from .anatomy import Anatomy, Joint, common_ancestor, distance, points_of
from .limb_joints import Chain, Choice, Cost, arm_cost, cheapest, leg_cost
from .names import ARM_ROLES, LEG_ROLES, NOT_BODY_ROLES
from .symmetry import Mirror, reach

Pair = tuple[Joint, Joint]
_WINGS = frozenset({"wing"})


@dataclass(frozen=True, eq=False)
class Limbs:
    """A pair of limbs: first the one on the side of the mirror's normal."""

    chains: tuple[Chain, Chain]
    choices: tuple[Choice, Choice]
    cost: float

    @property
    def pair(self) -> Pair:
        return self.chains[0].path[0], self.chains[1].path[0]

    @property
    def base(self) -> Joint | None:
        """The bone that they hang from."""
        return self.pair[0].parent

    @property
    def top(self) -> Floats:
        """The point between the two hips or shoulders."""
        one, other = (
            chain.points[at[0]] for chain, at in zip(self.chains, self.choices, strict=True)
        )
        return np.asarray((one + other) / 2)

    @property
    def length(self) -> float:
        return self.chains[0].length - self.chains[0].along[self.choices[0][0]]

    def share_named(self, roles: frozenset[str]) -> float:
        named = [
            each.role for each in self.chains[0].path if each.role not in ("", "digit", "twist")
        ]
        return sum(role in roles for role in named) / max(len(named), 1)


@dataclass(frozen=True, eq=False)
class Stance:
    """The pairs that a body would stand on, if `up` were up: none, one or two."""

    up: Floats
    legs: tuple[Limbs, ...]
    merit: float


def fit(chains: tuple[Chain, Chain], cost: Cost) -> Limbs:
    price, choice = cheapest(chains[0], cost)
    alike = len(chains[0].stops) == len(chains[1].stops)
    return Limbs(chains, (choice, choice if alike else cheapest(chains[1], cost)[1]), price)


def find_stance(anatomy: Anatomy, pairs: Sequence[Pair], mirror: Mirror, up: Floats) -> Stance:
    points = points_of(joint for joint in anatomy.joints if joint.flesh)
    heights = points @ up
    trials = [_standing(pair, mirror, up) for pair in pairs if reach(pair[0]) > 0.04]
    limbs = [each for each in trials if each.share_named(NOT_BODY_ROLES) < 0.5]
    grounded = [each for each in limbs if _steepness(each, up) > 0.25]
    if not grounded:
        return Stance(up, (), 0.0)
    # A left-over control that pokes through the floor is not what the body stands on.
    longest = max(_drop(each, up) for each in grounded)
    floor = min(_lowest(each, up) for each in grounded if _drop(each, up) > 0.25 * longest)
    tall = max(float(heights.max()) - floor, 1e-9)
    merits = {each: _leg_merit(each, up, floor, tall) for each in grounded}
    able = sorted((each for each in grounded if merits[each] > 0), key=lambda each: -merits[each])
    if not able or floor - float(heights.min()) > 0.35 * tall:
        return Stance(up, (), 0.0)
    for other in able[1:]:
        if merits[other] > merits[able[0]] - 0.9 and _stand_apart(able[0], other, up):
            ends = _outermost_pairs(able, merits, up, mirror)
            return Stance(up, ends or (able[0], other), merits[able[0]] + 0.3 * merits[other])
    length = float(np.ptp(points @ np.cross(mirror.normal, up)))
    fins = [each for each in able if length > 1.5 * tall and _drop(each, up) < 0.17 * length]
    bottom = float(heights.min())
    able = [it for it in able if it not in fins and not _are_arms(it, limbs, mirror, up, bottom)]

    def merit(legs: Limbs) -> float:
        """An ape's arms reach the floor too, but from higher up."""
        return merits[legs] - 4 * max(0.0, (float(legs.top @ up) - floor) / tall - 0.62)

    best = max(able, key=merit, default=None)
    return Stance(up, (), 0.0) if best is None else Stance(up, (best,), merits[best])


def find_arms(
    pairs: Sequence[Pair], mirror: Mirror, up: Floats, legs: Limbs | None
) -> Limbs | None:
    trials = [
        fit(_chains(_main_path(pair[0]), pair[1], mirror), partial(arm_cost, mirror))
        for pair in pairs
        if (legs is None or pair != legs.pair) and reach(pair[0]) > 0.06
    ]
    merits = {limbs: _arm_merit(limbs, up, legs) for limbs in trials}
    able = [each for each in trials if merits[each] > 0]

    def merit(limbs: Limbs) -> float:
        """Less for what hangs, like plaits, from well above a pair that would do."""
        above = [*limbs.base.ancestors()] if limbs.base else []
        lower = (
            each
            for each in able
            if each.base in above and merits[each] > 0.35 and not each.share_named(_WINGS)
        )
        return merits[limbs] - 0.8 * any((limbs.top - each.top) @ up > 0.1 for each in lower)

    return max(able, key=merit, default=None)


def _standing(pair: Pair, mirror: Mirror, up: Floats) -> Limbs:
    def depth(leaf: Joint) -> float:
        path = leaf.path_from(pair[0].parent)
        loose = sum(joint.role == "loose" for joint in path) / len(path)
        return float((points_of(path) @ up).min()) + 0.1 * loose - 0.004 * min(len(path), 6)

    leaf = min((joint for joint in pair[0].family() if not joint.children), key=depth)
    return fit(_chains(leaf.path_from(pair[0].parent), pair[1], mirror), partial(leg_cost, up))


def _main_path(top: Joint) -> list[Joint]:
    def weight(joint: Joint) -> float:
        size = distance(path[-1].head, joint.head) + reach(joint) + 0.02 * len(joint.family())
        return size * {"loose": 0.2, "wing": 0.5}.get(joint.role, 1.0)

    path = [top]
    while path[-1].children:
        path.append(max(path[-1].children, key=weight))
    return path


def _chains(path: list[Joint], twin: Joint, mirror: Mirror) -> tuple[Chain, Chain]:
    """The chain of `path`, and the most alike of those that start at `twin`."""
    chain = Chain(path)
    others = (Chain(leaf.path_from(twin.parent)) for leaf in twin.family() if not leaf.children)
    return chain, min(
        others,
        key=lambda other: (
            distance(mirror.reflect(chain.points[-1]), other.points[-1])
            + 2 * abs(chain.length - other.length)
            + 0.05 * abs(len(chain.stops) - len(other.stops))
        ),
    )


def _lowest(limbs: Limbs, up: Floats) -> float:
    """Where it meets the floor. A foot's tip is only a guess where it has no skin."""
    path = limbs.chains[0].path
    heights = points_of(path) @ up
    if len(path[-1].skin) or limbs.choices[0][2] >= len(limbs.chains[0].stops):
        return float(heights.min())
    return min(float(each.head @ up) for each in path) - 0.1 * limbs.length


def _drop(limbs: Limbs, up: Floats) -> float:
    return max(float(limbs.top @ up) - _lowest(limbs, up), 1e-9)


def _steepness(limbs: Limbs, up: Floats) -> float:
    chain, (hip, _, ankle) = limbs.chains[0], limbs.choices[0]
    fall = float((chain.points[hip] - chain.points[ankle]) @ up)
    return fall / max(chain.along[ankle] - chain.along[hip], 1e-9)


def _leg_merit(limbs: Limbs, up: Floats, floor: float, tall: float) -> float:
    chain, drop = limbs.chains[0], _drop(limbs, up)
    gap = max(_lowest(limbs, up) - floor, 0.0)
    if gap > 0.5 * drop or drop < 0.05 * tall:
        return 0.0
    merit = 0.4 + 0.5 * min(_steepness(limbs, up), 0.8) + 0.7 * min(drop / tall / 0.3, 1.0)
    merit -= 3 * gap / drop
    merit += 0.3 * (len(chain.stops) > 2) - 0.3 * min(max(limbs.cost, 0.0), 2.0)
    merit += 0.4 * _foot_length(limbs, up) - 0.1 * max(0, len(chain.stops) - 7)
    return merit + 0.3 * limbs.share_named(LEG_ROLES | ARM_ROLES)


def _foot_length(limbs: Limbs, up: Floats) -> float:
    """From 0 to 1: how far the chain turns off along the floor at its end."""
    chain = limbs.chains[0]
    step = chain.points[-1] - chain.points[limbs.choices[0][2]]
    level = distance(step, up * (step @ up))
    return min(level / (0.12 * limbs.length + 1e-9), 1.0)


def _stand_apart(one: Limbs, other: Limbs, up: Floats) -> bool:
    step = one.top - other.top
    rise = abs(float(step @ up))
    level = distance(step, up * (step @ up))
    drops = _drop(one, up), _drop(other, up)
    level_floor = abs(_lowest(one, up) - _lowest(other, up)) < 0.2 * min(drops)
    alike = min(drops) > 0.45 * max(drops)
    return level_floor and alike and level > 0.25 * min(drops) and rise < 1.1 * level


def _outermost_pairs(
    able: list[Limbs], merits: dict[Limbs, float], up: Floats, mirror: Mirror
) -> tuple[Limbs, ...]:
    """Of six legs or more, the front and back pairs."""
    along = np.cross(mirror.normal, up)
    alike = sorted(
        (each for each in able if merits[each] > merits[able[0]] - 0.25),
        key=lambda each: float(each.top @ along),
    )
    return (alike[0], alike[-1]) if len(alike) > 2 and _stand_apart(alike[0], alike[-1], up) else ()


def _are_arms(limbs: Limbs, others: list[Limbs], mirror: Mirror, up: Floats, bottom: float) -> bool:
    """Whether the lowest limbs are the arms of a body with no legs, which goes on below them."""

    def width(pair: Limbs) -> float:
        return float(mirror.side(pair.chains[0].points).max())

    top = float(limbs.top @ up)
    if limbs.share_named(LEG_ROLES) > 0.5 or any(
        other.top @ up > top + 0.02
        and other.length > 0.4 * limbs.length
        and width(other) > 0.8 * width(limbs)
        and len(other.chains[0].stops) >= min(len(limbs.chains[0].stops), 3)
        for other in others
    ):
        return False
    trunk = [
        joint
        for joint in limbs.pair[0].ancestors()
        if len(joint.skin) or (joint.parent and joint.role != "root")
    ]
    below = top - min((float(joint.head @ up) for joint in trunk), default=top)
    drop = _drop(limbs, up)
    return limbs.share_named(ARM_ROLES) > 0.5 or below > 0.45 * drop or top - bottom > 1.15 * drop


def _arm_merit(limbs: Limbs, up: Floats, legs: Limbs | None) -> float:
    chain = limbs.chains[0]
    named = limbs.share_named(ARM_ROLES) - 2 * limbs.share_named(NOT_BODY_ROLES)
    merit = 1.2 * min(limbs.length / 0.25, 1.0) - 0.4 * min(max(limbs.cost, 0.0), 2.0) + named
    merit += 0.5 * (chain.palm is not None) + 0.3 * (len(chain.stops) > 2) - 0.2
    merit -= 0.3 * limbs.share_named(_WINGS) + 0.1 * max(0, len(chain.stops) - 9)
    lower_end = min(float(each.points[-1] @ up) for each in limbs.chains)
    rise = (lower_end - float(limbs.top @ up)) / max(limbs.length, 1e-9)
    merit -= 2 * max(0.0, rise - 0.4)
    if legs is not None and float((limbs.top - legs.top) @ up) < 0.15 * _drop(legs, up):
        level = distance(limbs.top, legs.top) > 0.3 * _drop(legs, up)  # a bird, or a dinosaur
        merit -= 0.3 if level else 1.5
    # Hair and ears hang from further up the spine than arms do.
    fork = common_ancestor([limbs.base, legs.base]) if legs else None
    return merit - 0.04 * (len(limbs.base.path_from(fork)) if limbs.base else 0)
