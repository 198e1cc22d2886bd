"""Which bone above the shoulders is the skull, and which pair on it is the ears."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...arrays import Floats
from .joints import Joint, distance, points_of
from .limbs import Limbs, Pair
from .names import NOT_BODY_ROLES
from .symmetry import reach, unit


def find_skull(line: list[Joint], skinned: bool, from_shoulders: bool) -> int:
    """Its place in the joints out to the crown, which start at the shoulders or at the hips."""
    named = [at for at, joint in enumerate(line) if joint.role == "head"]
    if named:
        return named[0]
    for at, joint in enumerate(line[1:]):
        if joint.role in NOT_BODY_ROLES:  # hair or a face, so the head came just before
            return at
    forks = [at for at, joint in enumerate(line) if len(joint.children) > 1]
    if skinned:
        sizes = {
            at: (line[at].girth * _cover(line[at], line[-1].tip)) ** 3 * (1 + 2 * (at in forks))
            for at in range(0 if from_shoulders else (len(line) - 1) // 2, len(line))
        }
        best = max(sizes, key=sizes.__getitem__)
        # A last bone that only marks the crown can take some of the head's skin.
        lone = best > 1 and not line[best].children and line[best - 1].girth > line[best].girth
        return best - 1 if lone and _cover(line[best - 1], line[best].tip) > 0.8 else best
    if top_half := [at for at in forks if from_shoulders or 2 * at >= len(line) - 1]:
        return max(top_half, key=lambda at: len(line[at].children))
    if line[-1].aim is None and len(line) > 2:
        # With no length to go by, the last joint marks the crown if a long step leads to it.
        last, before = (distance(each.head, each.tip) for each in line[-2:-4:-1])
        return len(line) - (2 if last > 1.4 * before else 1)
    lengths = [distance(joint.head, joint.tip) * (1 - 0.02 * at) for at, joint in enumerate(line)]
    candidates = range(0 if from_shoulders else len(line) // 2, len(line))
    return max((at for at in candidates if at or len(line) == 1), key=lengths.__getitem__)


def find_ears(
    pairs: Sequence[Pair], head: Joint, legs: Limbs | None, forward: Floats, up: Floats
) -> list[list[Joint]]:
    """Both of them, or none."""
    ways = np.array([up, np.cross(up, forward), np.cross(forward, up)]).T
    skull = (np.concatenate([[head.head], head.skin]) @ ways).max(axis=0)
    upright = legs is not None and (head.head - legs.top) @ forward < 0.15

    def standing_out(joint: Joint) -> float:
        return float(((points_of(joint.family()) @ ways).max(axis=0) - skull).max())

    def could_be_ear(joint: Joint) -> bool:
        way = unit(joint.family()[-1].tip - joint.head)
        if joint.role or (joint.head - head.head) @ up < 0 or standing_out(joint) < 0.015:
            return False
        if upright:  # on a person, what hangs is hair
            return bool(way @ up > 0.5) and reach(joint) > 0.03
        return bool(way @ forward < 0.6) and reach(joint) > 0.02

    on_head = [pair for pair in pairs if _is_on_head(pair[0], head, up)]
    named = [pair for pair in on_head if pair[0].role == "ear"]
    found = named or [pair for pair in on_head if could_be_ear(pair[0])]
    return [
        _unbranched(it) for it in max(found, key=lambda pair: standing_out(pair[0]), default=())
    ]


def _cover(joint: Joint, crown: Floats) -> float:
    """The share of the way to the crown that a joint's own skin goes. A neck's stops short."""
    way = crown - joint.head
    return min(float(((joint.points() - joint.head) @ way).max() / (way @ way + 1e-12)), 1.0)


def _is_on_head(joint: Joint, head: Joint, up: Floats) -> bool:
    """Ears may hang from the last bone of the neck."""
    beside = joint.parent is head.parent and (joint.head - head.head) @ up > 0
    return head in joint.ancestors() or bool(beside and distance(joint.head, head.head) < 0.1)


def _unbranched(start: Joint) -> list[Joint]:
    chain = [start]
    while len(chain[-1].children) == 1:
        chain.append(chain[-1].children[0])
    return chain
