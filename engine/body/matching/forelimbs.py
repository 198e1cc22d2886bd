"""Gives the pairs that a body does not stand on their roles: arms, wings, fins or none."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from ...arrays import Floats
from ..chains import MOST_PAIRS
from .blades import Hull, blade_of, flatness, span_of, wingness
from .joints import Joint, common_ancestor, distance, points_of
from .limb_joints import arm_cost
from .limbs import Limbs, Pair, fit, twin_chains
from .names import ARM_ROLES, LEG_ROLES, NOT_BODY_ROLES
from .symmetry import Mirror, reach

_WING = 1.4
_TOSS_UP = 0.3


@dataclass(frozen=True, eq=False)
class Forelimbs:
    arms: Limbs | None = None
    wings: Sequence[Limbs] = ()
    fins: Sequence[Limbs] = ()
    toss_up: Limbs | None = None  # it is as much like a wing as like an arm


def find_forelimbs(hull: Hull, pairs: Sequence[Pair], legs: Sequence[Limbs]) -> Forelimbs:
    """`pairs` are those that are not legs."""
    hind = legs[0] if legs else None
    blades = [blade_of(pair, hull.mirror) for pair in pairs if reach(pair[0]) > 0.03]
    blades = [it for it in blades if it.chains[0].path[0].role not in NOT_BODY_ROLES]
    blades.sort(key=lambda it: -it.length)
    merits = {it: wingness(it, hull, hind) for it in blades}
    if not legs and _swims(hull, merits):
        fins = [it for it in blades if _sticks_out(it, hull.mirror)]
        return Forelimbs(fins=fins[: MOST_PAIRS["fin"]])
    wings = [it for it in blades if merits[it] > _WING and _could_be_wing(it, hull, legs)]
    free = {pair: 0.0 for pair in pairs if pair not in [it.pair for it in wings]}
    free |= {it.pair: merits[it] for it in blades if it.pair in free}
    arms = _find_arms(free, hull.mirror, hull.up, hind) if len(legs) < 2 else None
    if wings and arms and not _are_arms_too(arms, wings[0], hull):
        arms = None
    if not wings and (arms or len(legs) > 1):  # so a further pair on its back can be little else
        others = (it for it in blades if merits[it] > -0.3 and (not arms or it.pair != arms.pair))
        wings = [it for it in others if _could_be_wing(it, hull, legs) and _spreads(it, hull, arms)]
    wings = [it for it in wings if it.length > 0.4 * wings[0].length]
    sole = arms or (wings[0] if wings and len(legs) < 2 else None)
    close = (it for it in blades if abs(merits[it] - _WING) < _TOSS_UP and not (arms and wings))
    toss_up = next((it for it in close if sole and it.pair == sole.pair), None)
    return Forelimbs(arms, wings[: MOST_PAIRS["wing"]], toss_up=toss_up)


def _swims(hull: Hull, merits: dict[Limbs, float]) -> bool:
    travels = hull.anatomy.travels
    if any(it.share_named(ARM_ROLES) > 0.5 for it in merits) and "swim" not in travels:
        return False
    if any(it.share_named(ARM_ROLES) > 0.5 for it in merits) and not hull.is_level:
        return False
    if travels == {"swim"} or any(it.share_named({"fin"}) > 0.5 for it in merits):
        return True
    wide = (it for it in merits if span_of(it, hull.mirror) > 0.42 * hull.size)
    named = (it for it in merits if it.share_named({"wing"}) > 0.5)
    return hull.is_level and "fly" not in travels and not any((*wide, *named))


def _sticks_out(blade: Limbs, mirror: Mirror) -> bool:
    """Eyes and gills stay within the body."""
    if blade.share_named({"fin"}) > 0.5:
        return True
    beside = points_of([blade.base] if blade.base else [])
    width = mirror.side(beside).max(initial=0.0)
    outermost = mirror.side(points_of(blade.pair[0].family())).max()
    return bool(blade.length > 0.03 and (outermost > width or blade.length > 0.08))


def _could_be_wing(blade: Limbs, hull: Hull, legs: Sequence[Limbs]) -> bool:
    if blade.share_named({"wing"}) > 0.5:
        return True
    trails = abs((blade.chains[0].points[-1] - blade.top) @ hull.along) > 0.7 * blade.length
    folded = trails and len(legs) == 1 and flatness(blade.pair[0].family()) > 0.6
    if blade.length < 0.12 or (span_of(blade, hull.mirror) < 0.3 * blade.length and not folded):
        return False
    if len(legs) != 1 or span_of(blade, hull.mirror) > 0.35 * hull.size:
        return True
    # A skirt hangs from the hips, and tail feathers trail from behind them.
    step = blade.top - legs[0].top
    return bool(max(step @ hull.up, 0.7 * abs(step @ hull.along)) > 0.2 * legs[0].length)


def _spreads(blade: Limbs, hull: Hull, arms: Limbs | None) -> bool:
    """Whether it stands out from the back, as a cloak or a second pair of arms does not."""
    chain = blade.chains[0]
    rise = float((chain.points[-1] - chain.points[0]) @ hull.up) / chain.length
    behind = arms is None or abs((blade.top - arms.top) @ hull.along) > 0.03
    return blade.length > 0.15 and rise > -0.3 and bool(behind or rise > 0.3)


def _are_arms_too(arms: Limbs, wings: Limbs, hull: Hull) -> bool:
    """On a body with wings, which has no need of them."""
    if arms.share_named(ARM_ROLES) > 0.5:
        return True
    chain = arms.chains[0]
    jointed = arms.choices[0][2] > arms.choices[0][1] or not hull.is_level
    lowest = float((points_of(hull.flesh) @ hull.up).min())
    high = hull.is_level or (arms.top - wings.top) @ hull.up > 0.4 * (lowest - wings.top @ hull.up)
    return jointed and bool(high) and (chain.points[-1] - arms.top) @ hull.up < 0.4 * arms.length


def _find_arms(
    pairs: Mapping[Pair, float], mirror: Mirror, up: Floats, legs: Limbs | None
) -> Limbs | None:
    """Each pair comes with how much it is like a wing."""
    trials = [
        fit(twin_chains(_main_path(pair[0]), pair[1], mirror), partial(arm_cost, mirror))
        for pair in pairs
        if reach(pair[0]) > 0.06 or (legs and _hangs_ahead(pair[0], legs, up))
    ]
    merits = {limbs: _arm_merit(limbs, up, legs) for limbs in trials}
    able = [each for each in trials if merits[each] > 0]

    def merit(limbs: Limbs) -> float:
        """Less for what hangs, like plaits, from well above a pair that would do."""
        above = [*limbs.base.ancestors()] if limbs.base else []
        lower = (each for each in able if each.base in above and merits[each] > 0.35)
        hangs = any((limbs.top - each.top) @ up > 0.1 for each in lower)
        return merits[limbs] - 0.8 * hangs - 0.5 * max(pairs[limbs.pair], 0.0)

    return max(able, key=merit, default=None)


def _hangs_ahead(top: Joint, legs: Limbs, up: Floats) -> bool:
    """A dinosaur's arms are tiny."""
    family = top.family()
    drops = bool((top.head - family[-1].tip) @ up > 0.01)
    return len(family) > 1 and drops and distance(top.head, legs.top) > 0.3 * legs.length


def _main_path(top: Joint) -> list[Joint]:
    def weight(joint: Joint) -> float:
        size = distance(path[-1].head, joint.head) + reach(joint) + 0.02 * len(joint.family())
        return size * {"loose": 0.2, "wing": 0.5}.get(joint.role, 1.0)

    path = [top]
    while path[-1].children:
        path.append(max(path[-1].children, key=weight))
    return path


def _arm_merit(limbs: Limbs, up: Floats, legs: Limbs | None) -> float:
    chain = limbs.chains[0]
    named = limbs.share_named(ARM_ROLES) - 2 * limbs.share_named(NOT_BODY_ROLES | {"fin", "tail"})
    merit = 1.2 * min(limbs.length / 0.25, 1.0) - 0.4 * min(max(limbs.cost, 0.0), 2.0) + named
    merit += 0.4 * bool(
        legs and _hangs_ahead(chain.path[0], legs, up) and _is_ahead(limbs, legs, up)
    )
    merit += 0.5 * (chain.palm is not None) + 0.3 * (len(chain.stops) > 2) - 0.2
    merit -= 1.5 * limbs.share_named(LEG_ROLES) * (legs is None) + 0.1 * max(
        0, len(chain.stops) - 9
    )
    lower_end = min(float(each.points[-1] @ up) for each in limbs.chains)
    rise = (lower_end - float(limbs.top @ up)) / max(limbs.length, 1e-9)
    merit -= 2 * max(0.0, rise - 0.4)
    if legs is not None and float((limbs.top - legs.top) @ up) < 0.15 * legs.drop(up):
        level = distance(limbs.top, legs.top) > 0.3 * legs.drop(up)  # a bird, or a dinosaur
        merit -= 0.3 if level else 1.5
    # Hair and ears hang from further up the spine than arms do.
    fork = common_ancestor([limbs.base, legs.base]) if legs else None
    return merit - 0.04 * (len(limbs.base.path_from(fork)) if limbs.base else 0)


def _is_ahead(arms: Limbs, legs: Limbs, up: Floats) -> bool:
    step = arms.top - legs.top
    return len(arms.chains[0].stops) > 2 and bool(abs(step @ up) < 0.8 * np.linalg.norm(step))
