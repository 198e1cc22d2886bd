"""The pairs of limbs that a body stands on, among its ears, wings, fins, hair and skirts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats
from ...limits import MAX_LEG_PAIRS
from .blades import Hull, are_fins
from .joints import Joint, distance, points_of
from .leg_joints import fit_legs
from .limbs import Limbs, Pair, twin_chains
from .names import ARM_ROLES, LEG_ROLES, NOT_BODY_ROLES
from .symmetry import Mirror, reach, unit

_UPRIGHT = 0.6  # the merit that a body gets for standing on the world's floor
_CLEARLY_LEGS = 1.55
_BEST_LEGS = 3.0


@dataclass(frozen=True, eq=False)
class Footing:
    """The pairs that a body would stand on, if `up` were up."""

    up: Floats
    legs: tuple[Limbs, ...] = ()
    merit: float = 0.0


def best_footing(hull: Hull, pairs: Sequence[Pair]) -> Footing:
    """The world's up, unless the object is tilted or laid down and the legs show it."""
    mirror, sky = hull.mirror, hull.up

    def in_mirror(way: Floats) -> Floats:
        return way - mirror.normal * (way @ mirror.normal)

    axes = (sign * axis for axis in np.eye(3)[::-1] for sign in (1.0, -1.0))
    own = [unit(in_mirror(axis)) for axis in axes if abs(axis @ mirror.normal) < 0.07]
    usual = next(unit(it) for it in map(in_mirror, (sky, *np.eye(3)[::-1])) if it @ it > 0.1)
    upright = _footing(replace(hull, up=usual), pairs)
    # An object that is square to the world most likely stands on its floor.
    to_beat = upright.merit + (_UPRIGHT if any(axis @ sky > 0.9999 for axis in own) else -0.25)
    if to_beat > _BEST_LEGS:
        return upright
    rivals = (_footing(replace(hull, up=up), pairs) for up in own if up @ usual < 0.9999)
    rival = max(rivals, key=lambda it: it.merit + 0.2 * float(it.up @ usual), default=upright)
    if rival.merit <= max(to_beat, _CLEARLY_LEGS if rival.up @ usual < 0.75 else 0.0):
        rival = upright
    if len(rival.legs) < 2 and not (rival.legs and abs(rival.legs[0].lowest(rival.up)) < 0.02):
        for up in _across_two_pairs(hull, pairs):
            tilted = _footing(replace(hull, up=up), pairs)
            if len(tilted.legs) > 1 and tilted.merit > max(rival.merit, _CLEARLY_LEGS + 0.4):
                return tilted
    return rival


def _across_two_pairs(hull: Hull, pairs: Sequence[Pair]) -> Iterator[Floats]:
    """The way up from a floor that the ends of its two longest pairs would both touch."""
    tops = sorted((top for top, _ in pairs if len(top.family()) > 2), key=reach)[-2:]
    if len(tops) == 2:
        limbs = [points_of(top.family()) for top in tops]
        up = unit(np.sum([it.head - it.family()[-1].tip for it in tops], axis=0))
        for _ in range(3):
            one, other = (points[np.argmin(points @ up)] for points in limbs)
            across = unit(np.cross(one - other, hull.mirror.normal))
            up = across if across @ up > 0 else -across
        yield from [up] * bool(up.any())


def _footing(hull: Hull, pairs: Sequence[Pair]) -> Footing:
    mirror, up = hull.mirror, hull.up
    heights = points_of(joint for joint in hull.anatomy.joints if joint.flesh) @ up
    bottom = float(heights.min())
    trials = [_standing(pair, mirror, up) for pair in pairs if _is_sizeable(pair[0])]
    limbs = [each for each in trials if each.share_named(NOT_BODY_ROLES | {"wing"}) < 0.5]
    # A crouching leg is far from steep, but nothing is lower than its foot.
    least = {it: 0.1 if it.lowest(up) - bottom < 0.1 * it.drop(up) else 0.25 for it in limbs}
    grounded = [each for each in limbs if _steepness(each, up) > least[each]]
    if not grounded:
        return Footing(up)
    # A left-over control that pokes through the floor is not what the body stands on.
    longest = max(each.drop(up) for each in grounded)
    floor = min(each.lowest(up) for each in grounded if each.drop(up) > 0.25 * longest)
    tall = max(float(heights.max()) - floor, 1e-9)
    merits = {each: _leg_merit(each, up, floor, tall) for each in grounded}
    able = [it for it in grounded if merits[it] > 0 and not are_fins(it, hull, it.lowest(up))]
    able.sort(key=lambda each: -merits[each])
    if not able or floor - bottom > 0.35 * tall:
        return Footing(up)
    row = able[:1]
    for other in able[1:]:
        like = len(row) < 2 or any(_built_alike(each, other) for each in row)
        apart = all(_stand_apart(each, other, hull) for each in row)
        if like and apart and merits[other] > merits[row[0]] - 0.9 and len(row) < MAX_LEG_PAIRS:
            row.append(other)
    at_origin = _UPRIGHT * (abs(floor) < 0.04 * tall)
    if len(row) > 1:
        return Footing(up, tuple(row), merits[row[0]] + 0.3 * merits[row[1]] + at_origin)
    able = [it for it in able if not _is_keel(it, hull, tall)]
    able = [it for it in able if not _are_arms(it, limbs, mirror, up, bottom)]

    def merit(legs: Limbs) -> float:
        """An ape's arms reach the floor too, but from higher up."""
        return merits[legs] - 4 * max(0.0, (float(legs.top @ up) - floor) / tall - 0.62)

    best = max(able, key=merit, default=None)
    return Footing(up) if best is None else Footing(up, (best,), merits[best] + at_origin)


def _is_sizeable(top: Joint) -> bool:
    return reach(top) > 0.04 or max(each.volume for each in top.family()) > 0.05**3


def _standing(pair: Pair, mirror: Mirror, up: Floats) -> Limbs:
    def depth(leaf: Joint) -> float:
        path = leaf.path_from(pair[0].parent)
        loose = sum(joint.role == "loose" for joint in path) / len(path)
        return float((points_of(path) @ up).min()) + 0.1 * loose - 0.004 * min(len(path), 6)

    leaf = min((joint for joint in pair[0].family() if not joint.children), key=depth)
    return fit_legs(twin_chains(leaf.path_from(pair[0].parent), pair[1], mirror), mirror, up)


def _steepness(limbs: Limbs, up: Floats) -> float:
    chain, (hip, knee, ankle) = limbs.chains[0], limbs.choices[0]
    if limbs.folded:
        return 2 * float((chain.points[knee] - chain.points[ankle]) @ up) / chain.span(knee, ankle)
    if knee == len(chain.stops) and len(skin := chain.path[-1].skin):  # a stub has no far joint
        sole = skin[skin @ up <= (skin @ up).min() + 0.2 * np.ptp(skin @ up)].mean(axis=0)
        return float((chain.points[hip] - sole) @ up) / (distance(chain.points[hip], sole) + 1e-9)
    fall = float((chain.points[hip] - chain.points[ankle]) @ up)
    return fall / max(chain.along[ankle] - chain.along[hip], 1e-9)


def _leg_merit(limbs: Limbs, up: Floats, floor: float, tall: float) -> float:
    chain, drop = limbs.chains[0], limbs.drop(up)
    gap = max(limbs.lowest(up) - floor, 0.0)
    if gap > 0.5 * drop or drop < 0.05 * tall:
        return 0.0
    merit = 0.4 + 0.5 * min(_steepness(limbs, up), 0.8) + 0.7 * min(drop / tall / 0.3, 1.0)
    merit -= 3 * gap / drop
    merit += 0.3 * (len(chain.stops) > 2) - 0.3 * min(max(limbs.cost, 0.0), 2.0)
    merit += 0.4 * _foot_length(limbs, up) - 0.1 * min(max(0, len(chain.stops) - 7), 4)
    return merit + 0.3 * limbs.share_named(LEG_ROLES | ARM_ROLES)


def _foot_length(limbs: Limbs, up: Floats) -> float:
    """From 0 to 1: how far the chain turns off along the floor at its end."""
    chain = limbs.chains[0]
    step = chain.points[-1] - chain.points[limbs.choices[0][2]]
    level = distance(step, up * (step @ up))
    return min(level / (0.12 * limbs.length + 1e-9), 1.0)


def _built_alike(one: Limbs, other: Limbs) -> bool:
    joints = len(one.chains[0].stops) - len(other.chains[0].stops)
    return abs(joints) < 2 and 0.55 < other.length / (one.length + 1e-9) < 1.8


def _stand_apart(one: Limbs, other: Limbs, hull: Hull) -> bool:
    up, step = hull.up, one.top - other.top
    rise, level = abs(float(step @ up)), abs(float(step @ hull.along))
    drops = one.drop(up), other.drop(up)
    level_floor = abs(one.lowest(up) - other.lowest(up)) < max(0.2 * min(drops), 0.07 * level)
    if _sprawls(one, hull) and _sprawls(other, hull):  # they may fan out from one place
        level = max(level, distance(one.chains[0].points[-1], other.chains[0].points[-1]))
    squats = one.folded or other.folded  # a frog sits up on its front legs
    alike = min(drops) > (0.22 if squats or level > 0.7 * max(drops) else 0.45) * max(drops)
    steepest = 2.0 if squats or hull.is_level else 1.1
    return level_floor and alike and level > 0.25 * min(drops) and rise < steepest * level


def _sprawls(limbs: Limbs, hull: Hull) -> bool:
    step = limbs.chains[0].points[-1] - limbs.chains[0].points[limbs.choices[0][0]]
    return limbs.folded or distance(step, hull.up * (step @ hull.up)) > 0.7 * limbs.drop(hull.up)


def _is_keel(limbs: Limbs, hull: Hull, tall: float) -> bool:
    """Whether a lone pair is too short, or too far to one end, to carry so long a body."""
    if hull.length < 1.5 * tall or limbs.drop(hull.up) > 0.17 * hull.length:
        return False
    footed = limbs.choices[0][2] < len(limbs.chains[0].stops)
    on_floor = abs(limbs.lowest(hull.up)) < 0.1 * limbs.drop(hull.up)
    return not (footed and (on_floor or limbs.share_named(LEG_ROLES) > 0.5))


def _are_arms(limbs: Limbs, others: list[Limbs], mirror: Mirror, up: Floats, bottom: float) -> bool:
    """Whether the lowest limbs are the arms of a body with no legs, which goes on below them."""

    def width(pair: Limbs) -> float:
        return float(mirror.side(pair.chains[0].points).max())

    top = float(limbs.top @ up)
    trunk = [
        joint
        for joint in limbs.pair[0].ancestors()
        if len(joint.skin) or (joint.parent and joint.role != "root")
    ]
    below = top - min((float(joint.head @ up) for joint in trunk), default=top)
    drop = limbs.drop(up)
    if below > drop and limbs.lowest(up) - bottom > 0.3 * drop:
        return True
    if limbs.share_named(LEG_ROLES) > 0.5 or any(
        other.top @ up > top + 0.02
        and other.length > 0.4 * limbs.length
        and width(other) > 0.8 * width(limbs)
        and len(other.chains[0].stops) >= min(len(limbs.chains[0].stops) - limbs.choices[0][0], 3)
        for other in others
    ):
        return False
    return limbs.share_named(ARM_ROLES) > 0.5 or below > 0.45 * drop or top - bottom > 1.15 * drop
