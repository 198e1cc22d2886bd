"""The plane that a body is mirrored in, and the branches that mirror each other."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from .anatomy import Anatomy, Joint, distance

_ON_PLANE = 0.008
_MATCH = 0.03
_SNAP = np.cos(np.radians(2.0))
_MOST_TRIALS = 24
_MOST_POINTS = 400
_LIMB_STARTS = 0.6  # the merit of a pair of limbs whose starts are mirrored, by their length


@dataclass(frozen=True, eq=False)
class Mirror:
    normal: Floats
    offset: float

    def side(self, points: Floats) -> Floats:
        return points @ self.normal - self.offset

    def reflect(self, points: Floats) -> Floats:
        return points - 2 * self.side(points)[..., None] * self.normal


@dataclass(frozen=True, eq=False)
class _Offshoot:
    joint: Joint
    points: Floats
    length: float


_Twins = tuple[_Offshoot, _Offshoot]


def unit(vector: Floats) -> Floats:
    return vector / max(float(np.linalg.norm(vector)), 1e-12)


def find_mirror(anatomy: Anatomy, world: Floats) -> Mirror:
    """`world` has the world's axes as rows. They settle it for a body with no sides to go by."""
    joints = anatomy.joints[:: len(anatomy.joints) // _MOST_POINTS + 1]
    if len(joints) < len(anatomy.joints):
        joints = sorted(anatomy.joints, key=_depth)[:_MOST_POINTS]
    points = np.array(
        [(joint.head + joint.tip) / 2 if not joint.children else joint.head for joint in joints]
    )
    weights = np.array([min(distance(joint.head, joint.tip), 0.15) + 0.005 for joint in joints])
    depths = np.array([_depth(joint) for joint in joints])
    unlike = np.where(np.abs(depths[:, None] - depths) > 1, np.inf, 0.0)

    twins = _twins(anatomy)
    starts = np.array([_starts(*pair) for pair in twins]).reshape(-1, 2, 3)
    lengths = np.array([one.length for one, _ in twins])

    def merit(mirror: Mirror) -> float:
        # Where limbs start stays mirrored even in a rest pose that is not.
        misses = ((mirror.reflect(starts[:, 0]) - starts[:, 1]) ** 2).sum(axis=1)
        apart = np.abs(mirror.side(starts[:, 0])) > _ON_PLANE / 2
        limbs = np.sort(apart * lengths * np.exp(-misses / _MATCH**2))[-2:].sum()
        reflected = mirror.reflect(points)
        squares = (reflected**2).sum(1)[:, None] + (points**2).sum(1) - 2 * reflected @ points.T
        matched = np.exp(-(squares + unlike).min(axis=1) / _MATCH**2)
        shares = np.where(np.abs(mirror.side(points)) < _ON_PLANE, 0.3, matched)
        usual = 0.02 * abs(mirror.normal @ world[0]) - 0.08 * abs(mirror.normal @ world[2])
        return float(shares @ weights / weights.sum() + usual + _LIMB_STARTS * limbs)

    best = max(_trial_mirrors(twins, points, world), key=merit)
    for axis in (*np.eye(3), *world):
        if abs(axis @ best.normal) > _SNAP:
            middle = points.mean(axis=0)
            return Mirror(axis, float((middle - best.side(middle) * best.normal) @ axis))
    return best


def mirrored_branches(anatomy: Anatomy, mirror: Mirror) -> Iterator[tuple[Joint, Joint]]:
    """The first joints of each pair of branches: the one on the normal's side, then the other."""
    waiting = [anatomy.tops]
    while waiting:
        siblings = waiting.pop()
        free = set(siblings)
        branches = [_offshoot(joint) for joint in siblings] if len(siblings) > 1 else []
        sides = [(branch, _side_of(branch, mirror)) for branch in branches]
        trials = [
            (_unlikeness(one, other, mirror), one.joint, other.joint)
            for (one, side), (other, opposite) in itertools.permutations(sides, 2)
            if side > 0 > opposite
        ]
        for unlikeness, first, second in sorted(trials, key=lambda trial: trial[0]):
            if unlikeness < 1 and {first, second} <= free:
                free -= {first, second}
                yield first, second
        waiting.extend(joint.children for joint in siblings if joint in free)


def reach(joint: Joint) -> float:
    """The length of the longest way from this joint to a tip."""
    lengths: dict[Joint, float] = {}
    for each in reversed(joint.family()):
        ways = (distance(each.head, child.head) + lengths[child] for child in each.children)
        lengths[each] = max(ways, default=distance(each.head, each.tip))
    return lengths[joint]


def _depth(joint: Joint) -> int:
    return sum(1 for _ in joint.ancestors())


def _offshoot(joint: Joint) -> _Offshoot:
    ends = [end for each in joint.family() for end in (each.head, each.tip)]
    return _Offshoot(joint, np.array(ends), reach(joint))


def _twins(anatomy: Anatomy) -> list[_Twins]:
    """Branches of one joint that are about as long as each other, the likeliest limbs first."""
    twins = []
    for siblings in (anatomy.tops, *(joint.children for joint in anatomy.joints)):
        branches = [_offshoot(joint) for joint in siblings] if len(siblings) > 1 else []
        for one, other in itertools.combinations(branches, 2):
            unequal = abs(one.length - other.length) / max(one.length, other.length, 1e-9)
            if unequal < 0.3:
                twins.append((one.length * (1 - 3 * unequal), (one, other)))
    return [pair for _, pair in sorted(twins, key=lambda twin: -twin[0])[:_MOST_TRIALS]]


def _starts(one: _Offshoot, other: _Offshoot) -> tuple[Floats, Floats]:
    """Where two branches begin, or their next joints if both begin at the spine."""
    at = int(distance(one.points[0], other.points[0]) < _MATCH)
    return one.points[at], other.points[at]


def _trial_mirrors(twins: list[_Twins], points: Floats, world: Floats) -> Iterator[Mirror]:
    longest = np.linalg.svd(points - points.mean(axis=0))[2][0]
    across = np.cross(longest, world[2])
    for axis in (*world, *np.eye(3), *([unit(across)] if across @ across > 0.5 else [])):
        yield Mirror(axis, float(np.median(points @ axis)))
    for one, other in twins:
        starts = (one.points[0], other.points[0]), (one.points[1], other.points[1])
        for first, second in (*starts, (one.points.mean(axis=0), other.points.mean(axis=0))):
            if distance(first, second) > _ON_PLANE:
                normal = unit(first - second)
                yield Mirror(normal, float((first + second) @ normal / 2))


def _side_of(branch: _Offshoot, mirror: Mirror) -> int:
    sides = mirror.side(branch.points)
    most, least = float(sides.max()), float(sides.min())
    if max(most, -least) < _ON_PLANE:
        return 0
    return 1 if most > -2 * least else -1 if -least > 2 * most else 0


def _unlikeness(one: _Offshoot, other: _Offshoot, mirror: Mirror) -> float:
    """Under 1 for two branches that can be a pair, even if they are posed differently."""
    longer = max(one.length, other.length, 1e-9)
    starts = distance(mirror.reflect(one.points[0]), other.points[0])
    middles = distance(mirror.reflect(one.points.mean(axis=0)), other.points.mean(axis=0))
    if len(one.points) == len(other.points) >= 6:  # as many joints, and enough for a limb
        middles = min(middles, longer)
    return (2 * starts + 0.7 * middles + 0.8 * abs(one.length - other.length)) / longer
