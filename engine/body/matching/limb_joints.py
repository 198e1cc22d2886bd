"""Which joints of a chain are a limb's three: hip, knee and ankle, or shoulder, elbow and wrist.

Each choice of three gets a cost for how far it is from a real limb, and the cheapest wins. That
steps over collar bones, twist bones and toes without needing their names.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from ...arrays import Floats
from .joints import Joint, distance, distance_to_segment
from .names import END_ROLES, LOWER_ROLES, UPPER_ROLES
from .symmetry import Mirror, reach, unit

Choice = tuple[int, int, int]
_SAME_PLACE = 0.002
_MOST_JOINTS = 10
NO_END = 0.35


class Chain:
    """A path out to a tip. Bones that start at the same place count as one stop on it."""

    def __init__(self, path: Sequence[Joint]) -> None:
        self.path = list(path)
        self.stops: list[list[Joint]] = []
        for joint in path:
            if self.stops and distance(self.stops[-1][0].head, joint.head) < _SAME_PLACE:
                self.stops[-1].append(joint)
            else:
                self.stops.append([joint])
        # One more than there are stops: the last is the tip.
        self.points = np.array([*(stop[0].head for stop in self.stops), path[-1].tip])
        steps = np.linalg.norm(np.diff(self.points, axis=0), axis=1)
        self.along: list[float] = [0.0, *np.cumsum(steps).tolist()]
        self.length = max(self.along[-1], 1e-9)

    @cached_property
    def palm(self) -> int | None:
        """The stop that fingers fan out from."""
        for at, stop in enumerate(self.stops[1:], 1):
            fan = [child for joint in stop for child in joint.children if child not in stop]
            # Small helpers also gather round elbows and knees.
            lengths = {it: distance(stop[0].head, it.head) + reach(it) for it in fan}
            shortest = 0.4 * (self.length - self.along[at])
            fingers = [it for it in fan if it.role != "loose" and lengths[it] > shortest]
            jointed = sum(bool(each.children) for each in fingers)
            far = self.along[at] > 0.55 * self.length
            if jointed > 2 or (far and (jointed > 1 or len(fingers) > 2)):
                return at
        return None

    def is_past_palm(self, at: int) -> bool:
        return self.palm is not None and at > self.palm

    def span(self, first: int, last: int) -> float:
        return max(distance(self.points[first], self.points[last]), 1e-9)

    def named(self, at: int, roles: frozenset[str]) -> bool:
        return at < len(self.stops) and any(joint.role in roles for joint in self.stops[at])

    def bones(self, choice: Choice, up: Floats | None = None) -> tuple[list[Joint], ...]:
        """Those of the upper part, the lower part and the end. A leg is told which way is `up`."""
        roles = UPPER_ROLES, LOWER_ROLES, END_ROLES
        upper, lower, end = (
            self._start(at, wanted) for at, wanted in zip(choice, roles, strict=True)
        )
        ends = self.path[end : end + 1]
        if up is None:
            ends = [] if self.is_past_palm(choice[2]) else ends
        elif ends and end:  # toes, or a heel, may each hang from the shin
            near = 0.3 * self.span(choice[0], choice[2])
            ends += [
                each
                for each in self.path[end - 1].children
                if each is not ends[0]
                and distance(each.head, ends[0].head) < near
                and (each.head - ends[0].head) @ up < 0.3 * near
            ]
        return self.path[upper:lower], self.path[lower:end], ends

    def _start(self, at: int, roles: frozenset[str]) -> int:
        if at >= len(self.stops):
            return len(self.path)
        stop = self.stops[at]
        return self.path.index(next((each for each in stop if each.role in roles), stop[0]))


Cost = Callable[[Chain, Choice], float]


def cheapest(chain: Chain, cost: Cost) -> tuple[float, Choice]:
    count = min(len(chain.stops), _MOST_JOINTS)
    if count == 1:
        return 0.8, (0, 1, 1)
    if chain.along[count] < 0.75 * chain.length:  # a tentacle, which has no joints to tell apart
        middle, end = np.searchsorted(chain.along, np.multiply((0.45, 0.88), chain.length)).tolist()
        return 0.8, (0, min(middle, len(chain.stops) - 1), end)
    choices = itertools.combinations(range(count + 1), 3)
    return min(
        (cost(chain, (i, j, k)) + _naming(chain, (i, j, k)), (i, j, k)) for i, j, k in choices
    )


def arm_cost(mirror: Mirror, chain: Chain, choice: Choice) -> float:
    shoulder, elbow, wrist = choice
    length = chain.along[wrist] - chain.along[shoulder] + 1e-9
    width = abs(float(mirror.side(chain.points[shoulder]))) / length
    cost = 2 * imbalance(chain, choice) + skipping(chain, shoulder, elbow)
    cost += skipping(chain, elbow, wrist) + 6 * max(0.0, 0.18 - width)
    # A collar bone starts by the spine and runs out to the shoulder.
    cost += 6 * max(0.0, 0.25 - width_ratio(chain, shoulder, mirror))
    if _has_level_collar(chain, mirror):
        cost += 1.5 * (shoulder != 1)
    else:
        cost += 5 * max(0.0, chain.along[shoulder] / length - 0.45)
    if chain.palm is None:
        # The last bone may hold a sword, which makes it look long.
        end = min(chain.length, chain.along[-2] + 0.3 * length)
        rest = (end - chain.along[wrist]) / length
        return cost + 3 * max(0.0, rest - 0.55) + NO_END * (wrist == len(chain.stops))
    short = max(0.0, chain.along[chain.palm] - chain.along[wrist]) / length
    return (
        cost
        + 3 * short
        + {0: -0.5, 1: NO_END}.get(wrist - chain.palm, 0.0)
        + (2.0 * (wrist > chain.palm + 1))
    )


def _has_level_collar(chain: Chain, mirror: Mirror) -> bool:
    """Whether the arm turns sharply off its first bone, however short the arm is."""
    if len(chain.stops) < 3 or width_ratio(chain, 0, mirror) > 0.35:
        return False
    collar, arm = (abs(unit(it) @ mirror.normal) for it in np.diff(chain.points[:3], axis=0))
    return bool(collar > 0.95 and arm < 0.5)


def bend_of(chain: Chain, choice: Choice) -> Floats:
    """How far the middle joint stands off the line through the other two, as a share of it."""
    start, middle, end = chain.points[list(choice)]
    line = end - start
    square = max(float(line @ line), 1e-18)
    return np.asarray((middle - start - line * ((middle - start) @ line) / square) / square**0.5)


def width_ratio(chain: Chain, at: int, mirror: Mirror) -> float:
    """How far out from the middle a joint is, against the next one."""
    here, onward = np.abs(mirror.side(chain.points[at : at + 2]))
    return float(here / max(onward, 1e-9))


def imbalance(chain: Chain, choice: Choice) -> float:
    first, middle, last = choice
    off = abs(math.log(chain.span(middle, last) / chain.span(first, middle) / 0.95))
    return off**2 * (0.1 if _halved_by_twist_bones(chain, choice) else min(1.0, 0.3 + 0.7 * off))


def _halved_by_twist_bones(chain: Chain, choice: Choice) -> bool:
    first, middle, last = choice
    if (middle - first, last - middle) != (2, 2):
        return False
    ends = chain.points[first : last + 1 : 2]
    misses = chain.points[first + 1 : last : 2] - (ends[1:] + ends[:-1]) / 2
    return bool(np.abs(misses).max() < 0.01 * chain.span(first, last))


def skipping(chain: Chain, first: int, last: int) -> float:
    """Twist bones lie on the line between two joints, and most often divide it evenly."""
    span, cost = chain.span(first, last), 0.0
    for at in range(first + 1, last):
        off = distance_to_segment(chain.points[at], chain.points[first], chain.points[last]) / span
        uneven = abs(chain.span(first, at) / span - (at - first) / (last - first))
        cost += 4 * off + 0.02 + min(3 * uneven, 0.35)
    return cost


def _naming(chain: Chain, choice: Choice) -> float:
    """A discount for names that agree with the choice. One alone could be chance."""
    upper, lower, end = choice
    votes = (
        chain.named(upper, UPPER_ROLES - {"shoulder", "hips"})
        or 0.5 * chain.named(upper, UPPER_ROLES),
        chain.named(lower, LOWER_ROLES - UPPER_ROLES) or 0.8 * chain.named(lower, LOWER_ROLES),
        chain.named(end, END_ROLES),
    )
    return -0.6 * sum(votes) if sum(map(bool, votes)) > 1 else 0.0
