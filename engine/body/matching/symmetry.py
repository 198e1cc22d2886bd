"""The plane that a body is mirrored in, and the branches that mirror each other."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from .joints import Anatomy, Joint, distance

_ON_PLANE = 0.008
_MATCH, _EXACT = 0.03, 0.001
_NEARLY_LEVEL = np.sin(np.radians(3))
_SNAP, _LOOSE_SNAP = np.cos(np.radians([0.5, 4.0]))
_MOST_ANCHORS = 3  # in a row
_MOST_TRIALS = 24
_MOST_POINTS = 400
_LIMB_STARTS = 0.6  # the merit of a pair of limbs whose starts are mirrored, by their length


@dataclass(frozen=True, eq=False)
class Mirror:
    normal: Floats
    offset: float
    exact: bool = False

    def squared(self, way: Floats, world: Floats) -> Floats:
        """The axis of the armature or of the world that this way was meant to be, if any."""
        axes = (sign * axis for axis in (*np.eye(3), *world) for sign in (1.0, -1.0))
        return next((it for it in axes if it @ way > (_SNAP if self.exact else _LOOSE_SNAP)), way)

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

    heads = np.array([joint.head for joint in joints])

    def is_exact(mirror: Mirror) -> bool:
        """As a rigger's mirror tool leaves it."""
        hits = _nearest(mirror.reflect(heads), heads, unlike) < _EXACT**2
        return bool(hits.mean() > 0.9 and np.abs(mirror.side(heads[hits])).max() > _ON_PLANE)

    def merit(mirror: Mirror) -> float:
        # Where limbs start stays mirrored even in a rest pose that is not.
        misses = ((mirror.reflect(starts[:, 0]) - starts[:, 1]) ** 2).sum(axis=1)
        apart = np.abs(mirror.side(starts[:, 0])) > _ON_PLANE / 2
        limbs = np.sort(apart * lengths * np.exp(-misses / _MATCH**2))[-2:].sum()
        matched = np.exp(-_nearest(mirror.reflect(points), points, unlike) / _MATCH**2)
        shares = np.where(np.abs(mirror.side(points)) < _ON_PLANE, 0.3, matched)
        lying = abs(mirror.normal @ world[2])
        usual = 0.02 * abs(mirror.normal @ world[0]) - 0.3 * lying + is_exact(mirror) * (1 - lying)
        return float(shares @ weights / weights.sum() + usual + _LIMB_STARTS * limbs)

    best = max(_trial_mirrors(twins, points, world), key=merit)
    exact = is_exact(best)
    if not exact and _is_a_worm(twins, len(anatomy.joints)):
        twins, starts, lengths = [], starts[:0], lengths[:0]
        long = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)[2][0]
        lengthwise = (it for it in _trial_mirrors([], points, world) if abs(it.normal @ long) < 0.5)
        best = max(lengthwise, key=merit)
    normal = best.normal
    if not exact and abs(normal @ world[2]) < _NEARLY_LEVEL:
        normal = unit(normal - world[2] * (normal @ world[2]))
    return Mirror(normal, float(np.mean(points @ normal - best.side(points))), exact)


def _mirrored_branches(anatomy: Anatomy, mirror: Mirror) -> Iterator[tuple[Joint, Joint]]:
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


def find_pairs(anatomy: Anatomy, mirror: Mirror) -> list[tuple[Joint, Joint]]:
    """The mirrored branches, once the bones that only anchor several limbs are taken away."""
    for _ in range(_MOST_ANCHORS):
        pairs = list(_mirrored_branches(anatomy, mirror))
        anchors = [top for pair in pairs if all(map(_is_anchor, pair)) for top in pair]
        for top in anchors:
            for child in list(top.children):
                child.move_under(top.parent)
            top.move_under(None)
            anatomy.joints.remove(top)
        if not anchors:
            return pairs
    return list(_mirrored_branches(anatomy, mirror))


def named_alike(pairs: Sequence[tuple[Joint, Joint]]) -> bool:
    """Whether the names on the two sides say the same, as they do if they mean anything."""
    one, other = (
        Counter(
            (at, _depth(it), it.role)
            for at, pair in enumerate(pairs)
            for it in pair[side].family()
            if it.role
        )
        for side in (0, 1)
    )
    return 2 * (one & other).total() >= (one | other).total() - 1


def _is_anchor(top: Joint) -> bool:
    fork = top
    while len(fork.children) == 1:
        fork = fork.children[0]
    lengths = {it: reach(it) for it in fork.children if it.children and it.role != "loose"}
    longest = max(lengths.values(), default=0.0)
    near = (it for it in lengths if distance(top.head, it.head) < 0.3 * lengths[it])
    limbs = [it for it in near if lengths[it] > max(0.4 * longest, 0.1)]
    return len(limbs) > 1 and top.parent is not None


def reach(joint: Joint) -> float:
    """The length of the longest way from this joint to a tip."""
    lengths: dict[Joint, float] = {}
    for each in reversed(joint.family()):
        ways = (distance(each.head, child.head) + lengths[child] for child in each.children)
        lengths[each] = max(ways, default=distance(each.head, each.tip))
    return lengths[joint]


def _nearest(points: Floats, others: Floats, unlike: Floats) -> Floats:
    """The square of the way from each point to the nearest of the others that is like it."""
    squares = (points**2).sum(1)[:, None] + (others**2).sum(1) - 2 * points @ others.T
    return np.asarray((squares + unlike).min(axis=1))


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


def _is_a_worm(twins: list[_Twins], joints: int) -> bool:
    """Whether its only long branches are its front and back, rigged outward from the middle."""
    long = [[it.joint.family() for it in pair] for pair in twins if pair[0].length > 0.25]
    if not long or len(long[0][0] + long[0][1]) < max(0.6 * joints, 4):
        return False
    if len(long[0][0]) != len(long[0][1]):
        return len(long) == 1
    one, other = (
        np.array([(it.girth, distance(it.head, it.tip)) for it in each]) for each in long[0]
    )
    return len(long) == 1 and bool(np.abs(one - other).sum() > 0.04 * (one + other).sum())


def _starts(one: _Offshoot, other: _Offshoot) -> tuple[Floats, Floats]:
    """Where two branches begin, or their next joints if both begin at the spine."""
    at = int(distance(one.points[0], other.points[0]) < _MATCH)
    return one.points[at], other.points[at]


def _trial_mirrors(twins: list[_Twins], points: Floats, world: Floats) -> Iterator[Mirror]:
    longest = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)[2][0]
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
