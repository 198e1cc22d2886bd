"""A hand at rest: its digits in order, and which way its palm faces."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ..links import ARMS, Link, outward_of
from ..rotations import X, Y, cross, dot, inverse, norm, rotate, unit
from ..skeleton import BoneMap, Skeleton
from .finding import Digit, DigitFinder

_FLAT = 0.8  # its thickness against its width
_CURLED = 0.3  # radians
_PAST_THE_TIPS, _LONGEST_HAND = 1.7, 1.0  # of the reach of the fingers, and of the arm
_FAR_END = 0.7  # of a forearm with no hand bone, where the hand begins


@dataclass(frozen=True, eq=False)
class Hand:
    """Directions are in body space, in the rig's rest pose."""

    part: str
    links: tuple[str, ...]  # the forearm's and the hand's, or whichever bone ends the arm
    along: Floats  # from the wrist to the knuckles
    palm: Floats  # out of the palm
    fingers: tuple[Digit, ...]  # from the index on
    thumb: Digit | None
    holds: bool  # a sword, say

    @property
    def thumbward(self) -> Floats:
        return outward_of(self.part) * cross(self.palm, self.along)

    @property
    def digits(self) -> tuple[Digit, ...]:
        return (*self.fingers, self.thumb) if self.thumb else self.fingers

    @property
    def bones(self) -> list[str]:
        return [bone for digit in self.digits for bone in digit.bones]


def find_hands(
    skeleton: Skeleton, bone_map: BoneMap, links: Mapping[str, Link], to_body: Floats
) -> tuple[Hand, ...]:
    """Those whose palm can be told. Paws are not hands."""
    taken = {bone for link in links.values() for bone in link.bones} | bone_map.riders.keys()
    finder = DigitFinder(skeleton, to_body, taken)
    arms = ([links[part] for part in arm if part in links] for arm in ARMS if bone_map.legs < 4)
    return tuple(filter(None, (_hand(finder, arm) for arm in arms if len(arm) > 1)))


def _hand(finder: DigitFinder, arm: list[Link]) -> Hand | None:
    end = arm[-1]
    carrier = end if end.bones else arm[-2]
    length = float(norm(np.diff([link.joint for link in arm], axis=0)).sum())
    fingers, thumb = finder.under(carrier.bones[0], end.joint, length)
    forearm, skin = end.joint - arm[-2].joint, carrier.skin
    if carrier is not end:
        skin = skin[(skin - carrier.joint) @ forearm > _FAR_END * dot(forearm, forearm)]
    along = unit(forearm)
    if fingers:
        palm = _middle(fingers) - end.joint
        along = unit(palm + 0.05 * fingers[0].length * along)
    tips = [norm(it.points[-1] - end.joint) for it in (*fingers, thumb) if it]
    bare = _PAST_THE_TIPS * max(tips) if tips else _LONGEST_HAND * length
    holds = bool(norm(skin - end.joint).max(initial=0.0) > bare)
    across = _across(along, fingers, thumb, skin[:0] if holds else skin)
    if across is None:
        return None
    side = outward_of(end.part)
    normal = cross(along, across)
    if thumb and fingers:  # which side the palm is on follows from which hand this is
        facing = side * dot(across, thumb.points.mean(axis=0) - _middle(fingers))
    elif abs(curl := _curl(fingers, normal)) > _CURLED:
        facing = np.array(curl)
    else:  # a hanging hand has its palm to the thigh, or behind it
        facing = dot(normal, rotate(inverse(end.neutral), 0.6 * Y - side * X)[0])
    normal = normal if facing >= 0 else -normal
    thumbward = side * cross(normal, along)
    fingers.sort(key=lambda finger: -float(dot(finger.points[:2].sum(axis=0), thumbward)))
    turned = (carrier.name,) if carrier is not end or len(arm) < 3 else (arm[-2].name, end.name)
    return Hand(end.part, turned, along, normal, tuple(fingers), thumb, holds)


def _middle(fingers: Sequence[Digit]) -> Floats:
    return np.asarray(np.mean([finger.points[0] for finger in fingers], axis=0))


def _across(
    along: Floats, fingers: Sequence[Digit], thumb: Digit | None, skin: Floats
) -> Floats | None:
    """One way or the other along the row of knuckles."""
    knuckles = np.array([finger.points[0] for finger in fingers]).reshape(-1, 3)
    if len(fingers) > 1:
        way, width, _ = _widest(knuckles, along)
        if width > 0.05 * fingers[0].length:
            return way
    for points in (*(finger.skin for finger in fingers), skin):
        if len(points) > 5:
            way, width, thickness = _widest(points, along)
            if thickness < _FLAT * width:
                return way
    if thumb and fingers:
        return _widest(np.array([thumb.points.mean(axis=0), _middle(fingers)]), along)[0]
    if fingers:  # a finger that rests bent shows its hinge, and most others rest level
        hinge = cross(along, unit(fingers[0].spans[-1]))
        return unit(hinge if norm(hinge) > _CURLED else Y - along * along[1] + 1e-6 * X)
    return None


def _widest(points: Floats, along: Floats) -> tuple[Floats, float, float]:
    """Seen from the end of `along`: the way across the points, their width and their thickness."""
    first = unit(cross(along, np.eye(3)[np.argmin(np.abs(along))]))
    angles = np.radians(np.arange(180))[:, None]
    ways = np.cos(angles) * first + np.sin(angles) * cross(along, first)
    widths = np.ptp(points @ ways.T, axis=0)
    thinnest = int(np.argmin(widths))
    across = (thinnest + 90) % 180
    return ways[across], float(widths[across]), float(widths[thinnest])


def _curl(fingers: Sequence[Digit], normal: Floats) -> float:
    """How far the fingers rest bent toward `normal`."""
    return sum(float((unit(it.spans) @ normal).sum()) for it in fingers) / max(len(fingers), 1)
