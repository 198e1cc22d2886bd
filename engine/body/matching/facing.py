"""Which way a body faces. Toes, knees, head and tail vote; names and habit only break a tie."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...arrays import Floats
from .blades import Hull
from .footing import Footing
from .forelimbs import Forelimbs
from .gaits import stepping
from .joints import Anatomy, Joint, points_of
from .limb_joints import bend_of
from .limbs import Limbs
from .names import side_of
from .symmetry import Mirror, unit

_HABIT = 0.12  # most armatures have their left at +X
_SIDE_NAMES = 0.2


def find_forward(hull: Hull, footing: Footing, others: Forelimbs) -> tuple[Floats, float]:
    """The way, and the votes that it won by."""
    anatomy, centre, mirror = hull.anatomy, hull.centre, hull.mirror
    # If it faces this way, the mirror's normal points to its left.
    way, arms = unit(np.cross(mirror.normal, footing.up)), others.arms
    votes = _HABIT * float(mirror.normal[0]) + _SIDE_NAMES * _named_sides(anatomy, mirror)
    votes += _named_ends(anatomy, way) + 3 * stepping(anatomy, footing.legs, way, footing.up)
    if len(footing.legs) > 1:
        votes += _four_legged(footing, centre, way)
    elif footing.legs:
        votes += _two_legged(footing.legs[0], arms, centre, way, footing.up)
    else:
        votes += _legless(hull, way) - (0.4 * _bend(arms, way, 0.02) if arms else 0)
    if len(footing.legs) < 2:
        votes += 0.4 * _eyes(centre, way, footing.up)
    votes += _blades(others, footing, centre, way)
    return way if votes >= 0 else -way, abs(votes)


def _blades(others: Forelimbs, footing: Footing, centre: Sequence[Joint], way: Floats) -> float:
    """The largest wings or fins are toward the front, and they trail back from their bones."""
    blade = next(iter((*others.wings, *others.fins)), None)
    if blade is None or others.arms is not None:
        return 0.0
    trail = float((points_of(blade.pair[0].family()).mean(axis=0) - blade.top) @ way)
    places = points_of([it for it in centre if it.flesh] or blade.pair) @ way
    hips = [legs.top @ way for legs in footing.legs] or [places.min(), places.max()]
    ahead = float(blade.top @ way - np.mean(hips))
    return 0.8 * _vote(ahead, 0.1) - 0.6 * _vote(trail, 0.15 * blade.length + 1e-9)


def _vote(value: float, sure_at: float) -> float:
    return min(max(value / sure_at, -1.0), 1.0)


def _named_sides(anatomy: Anatomy, mirror: Mirror) -> float:
    sides = np.sign(mirror.side(np.array([joint.tip for joint in anatomy.joints])))
    return _vote(float(sides @ [side_of(joint.name) for joint in anatomy.joints]), 2)


def _named_ends(anatomy: Anatomy, way: Floats) -> float:
    def place(*roles: str) -> float | None:
        found = [float(joint.tip @ way) for joint in anatomy.joints if joint.role in roles]
        return sum(found) / len(found) if found else None

    skull = next((float(each.head @ way) for each in anatomy.joints if each.role == "head"), None)
    face, tail = place("face"), place("tail")
    if skull is None:
        return 0.0
    votes = 0.0 if face is None else 0.6 * _vote(face - skull, 0.02)
    return votes + (0.0 if tail is None else 0.8 * _vote(skull - tail, 0.1))


def _eyes(centre: Sequence[Joint], way: Floats, up: Floats) -> float:
    """Lone bones on the topmost joint are most often eyes, or else a nose or a jaw."""
    bearers = [joint for joint in centre if len(joint.children) > 1 or _has_nose(joint, way)]
    skull = max(bearers, key=lambda joint: float(joint.head @ up), default=None)
    if skull is None:
        return 0.0
    lone = [each for each in skull.children if not each.children]
    lone = [each for each in lone if each not in centre] or lone * _has_nose(skull, way)
    return _vote(sum(float((each.head - skull.head) @ way) for each in lone), 0.06)


def _has_nose(joint: Joint, way: Floats) -> bool:
    """Whether its one child is a small bone that points out of it."""
    if len(joint.children) != 1 or (nose := joint.children[0]).children:
        return False
    return nose.volume < 0.2 * joint.volume and bool(abs(unit(nose.tip - nose.head) @ way) > 0.7)


def _toes(legs: Limbs, way: Floats, up: Floats) -> float:
    """Feet reach further ahead of the ankle than behind it."""
    votes = 0.0
    for chain, choice in zip(legs.chains, legs.choices, strict=True):
        ankle = chain.points[choice[2]]
        foot = chain.stops[min(choice[2], len(chain.stops) - 1)][0]
        points = points_of(
            it for end in chain.bones(choice, up)[2] or [foot] for it in end.family()
        )
        heights = points @ up
        if choice[2] >= len(chain.stops):  # no foot bone: what skin there is near the floor
            ankle = foot.head
            points = points[heights < heights.min() + 0.3 * min(legs.drop(up), 0.2)]
        ahead = (points - ankle) @ way
        sure_at = max(0.08 * legs.length, 0.45 * float(np.ptp(ahead)), 1e-9)
        vote = _vote(float(ahead.max() + ahead.min()), sure_at)
        vote *= min(abs(vote) / 0.3, 1) ** 2  # a round foot says nothing
        # Skin can be out of place, so a lone foot bone that points the other way cancels it.
        lone = not foot.children and choice[2] < len(chain.stops)
        against = foot.aim is not None and foot.aim @ way * vote < -0.7
        votes += 0.0 if lone and against else vote
    return votes / 2


def _bend(limbs: Limbs, way: Floats, sure_at: float) -> float:
    bends = [
        bend_of(chain, at) @ way for chain, at in zip(limbs.chains, limbs.choices, strict=True)
    ]
    return _vote(float(sum(bends)) / 2, sure_at)


def _two_legged(
    legs: Limbs, arms: Limbs | None, centre: Sequence[Joint], way: Floats, up: Floats
) -> float:
    votes = 2.5 * _toes(legs, way, up) + 0.8 * _bend(legs, way, 0.01)
    _, knee, ankle = legs.choices[0]
    votes += 1.2 * _bend(legs, way, 0.2) * (ankle - knee > 1)  # above a hock, a knee points ahead
    votes -= 0.4 * _bend(arms, way, 0.02) if arms else 0.0
    # A tail trails from the hips, and a stooping body leans ahead of them.
    low = [joint for joint in centre if abs((joint.head - legs.top) @ up) < 0.3 * legs.length]
    ahead = [float((joint.tip - legs.top) @ way) for joint in low if not joint.children]
    trail = max(ahead, key=abs, default=0.0)
    return votes - 0.6 * _vote(trail, 0.2) * (abs(trail) > 0.08)


def _four_legged(footing: Footing, centre: Sequence[Joint], way: Floats) -> float:
    behind, *between, ahead = sorted(footing.legs, key=lambda legs: float(legs.top @ way))
    votes = 0.0 if between else sum(0.9 * _toes(it, way, footing.up) for it in (behind, ahead))
    ends = [
        [joint for joint in centre if joint.flesh and sign * (joint.tip - legs.top) @ way > 0]
        for sign, legs in ((1, ahead), (-1, behind))
    ]
    depths = [len(legs.pair[0].path_from(None)) for legs in (ahead, behind)]
    votes += (0.4 if between else 0.7) * _vote(
        depths[0] - depths[1], 1
    )  # most skeletons start at the hips
    if between:  # an abdomen is longer and fatter than a head, which has the jaws and the feelers
        front, back = (float(np.ptp(points_of(end) @ way)) if end else 0.0 for end in ends)
        paired = [
            sum(
                it not in centre and not _is_leg(it, footing)
                for joint in end
                for it in joint.children
            )
            for end in ends
        ]
        return votes + 0.6 * _vote(back - front, 0.1) + _vote(paired[0] - paired[1], 2)
    return votes + _heads_or_tails(ends[0], ends[1], way, footing.up)


def _is_leg(joint: Joint, footing: Footing) -> bool:
    return any(joint in legs.pair for legs in footing.legs)


def _legless(hull: Hull, way: Floats) -> float:
    body, up = hull.flesh, hull.up
    points = points_of(body)
    along = points @ way
    middle = float(along.max() + along.min()) / 2
    if not hull.is_level:  # so anything that trails is a tail
        trail = max((float((joint.tip - body[0].head) @ way) for joint in body), key=abs)
        return -0.3 * _vote(trail, 0.3) * (abs(trail) > 0.2)
    ahead = [joint for joint in body if joint.head @ way > middle]
    behind = [joint for joint in body if joint.head @ way <= middle]
    start = _vote(float(body[0].head @ way) - middle, 0.3)
    return 0.4 * start + _taper(body, way, up) + _heads_or_tails(ahead, behind, way, up)


def _taper(body: Sequence[Joint], way: Floats, up: Floats) -> float:
    """A tail thins to a point or to a fin, and a head does not."""
    points = np.concatenate([joint.skin for joint in body])
    if not len(points):
        return 0.0
    along, across = points @ way, points @ np.array([up, np.cross(up, way)]).T
    ends = along >= along.max() - 0.15 * np.ptp(along), along <= along.min() + 0.15 * np.ptp(along)
    front, back = (float(np.ptp(across[end], axis=0).min()) for end in ends)
    return _vote(front - back, 0.3 * (front + back) + 1e-9)


def _heads_or_tails(one: list[Joint], other: list[Joint], way: Floats, up: Floats) -> float:
    """Above 0 if `one` is the head's end: it branches more, is wider and is carried higher."""
    if not one or not other:
        return float(bool(one)) - float(bool(other))
    across = np.cross(up, way)

    def traits(end: list[Joint]) -> tuple[float, float, float]:
        outer = end[len(end) // 2 :]
        forks = sum(max(0, len(joint.children) - 1) for joint in end if not _bears_legs(joint, up))
        width = max(float(np.ptp(joint.points() @ across)) for joint in outer)
        return forks, width, max(float(joint.tip @ up) for joint in outer)

    forks, width, height = (a - b for a, b in zip(traits(one), traits(other), strict=True))
    return 1.0 * _vote(forks, 2) + 0.6 * _vote(width, 0.05) + 0.4 * _vote(height, 0.1)


def _bears_legs(joint: Joint, up: Floats) -> bool:
    return any(
        len(child.family()) > 1 and (joint.head - child.family()[-1].tip) @ up > 0.15
        for child in joint.children
    )
