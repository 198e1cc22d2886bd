"""Finds the digits under a hand from where its bones and their skin are. Names only help."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Floats
from ..matching.names import role_of, says_of_finger
from ..rotations import dot, norm, unit
from ..skeleton import Bone, Skeleton

_LEAST_SKIN = 4  # points; an end bone often has a stray one or two
_LONGEST = 0.75  # of the arm: more is a sword, or the rib of a wing
_FARTHEST_KNUCKLE = 0.8  # of the arm
_SAME_PLACE = 0.01  # of the arm
# A bone lies in the palm if it starts within this share of the way from the wrist to its end,
# by how many joints follow it.
_IN_THE_PALM = (0.0, 0.3, 0.45, 0.62)
_ALIKE = (0.35, 2.2)  # lengths, against that of the middling digit
_USUAL_GIRTH = 0.11  # of its length
_ODD = 0.55  # radians of splay, plus the share of the palm by which it starts short
_NO_FINGER = ("control", "loose")


@dataclass(frozen=True, eq=False)
class Digit:
    """A finger or a thumb at rest, in body space."""

    bones: tuple[str, ...]  # one for each joint
    points: Floats  # the joints, then the tip
    axes: Floats  # each bone's own, as (joints, 3, 3)
    skin: Floats

    def past(self, count: int) -> Digit:
        """Without so many of its first bones."""
        rest = slice(max(count, 0), None)
        return Digit(self.bones[rest], self.points[rest], self.axes[rest], self.skin)

    @cached_property
    def spans(self) -> Floats:
        return np.diff(self.points, axis=0)

    @cached_property
    def length(self) -> float:
        return float(norm(self.spans).sum())

    @cached_property
    def girth(self) -> float:
        """Its radius."""
        if len(self.skin) < _LEAST_SKIN:
            return _USUAL_GIRTH * self.length
        offsets = self.skin[:, None] - self.points[:-1]
        shares = np.clip(dot(offsets, self.spans) / dot(self.spans, self.spans), 0, 1)
        return float(np.median(norm(offsets - shares[..., None] * self.spans).min(axis=1)))


class DigitFinder:
    """`taken` are the bones that play a part already."""

    def __init__(self, skeleton: Skeleton, to_body: Floats, taken: Collection[str]) -> None:
        self._to_body = to_body
        self._bones = {bone.name: bone for bone in skeleton.bones}
        self._taken = taken
        self._children: dict[str | None, list[Bone]] = defaultdict(list)
        for bone in skeleton.bones:
            self._children[bone.parent].append(bone)
        self._skinned = any(len(bone.skin) for bone in skeleton.bones)

    def under(self, hand: str, wrist: Floats, arm: float) -> tuple[list[Digit], Digit | None]:
        """The fingers and the thumb. `arm` is the length from the shoulder to the wrist."""
        # Where the hand's own name makes no sense, those under it are not believed either.
        named = role_of(hand) in ("hand", "forearm")
        found = []
        for run in self._runs(self._bones[hand], [], wrist, named):
            digit = self._digit(run, wrist, arm, named)
            near = digit and norm(digit.points[0] - wrist) < _FARTHEST_KNUCKLE * arm
            if digit and near and digit.length < _LONGEST * arm:
                found.append(digit)
        digits = self._alike(found, named)
        knuckled = [_from_knuckle(digit, wrist, named) for digit in digits]
        said = [number for number, digit in enumerate(digits) if _is_thumb(digit, named)]
        thumb = said[0] if len(said) == 1 else _odd_one(digits, knuckled, wrist)
        fingers = [digit for number, digit in enumerate(knuckled) if number != thumb]
        # A thumb keeps the bone that lies in the palm, as that is the one that opposes it.
        return fingers, None if thumb is None else digits[thumb].past(len(digits[thumb].bones) - 3)

    def _place(self, points: Floats) -> Floats:
        return np.asarray(points @ self._to_body[:3, :3].T + self._to_body[:3, 3])

    def _family(self, bone: Bone) -> list[Bone]:
        family = [bone]
        for each in family:
            family += self._children[each.name]
        return family

    def _shows(self, bone: Bone) -> bool:
        """Whether turning it would move any skin."""
        if self._skinned:
            return sum(len(each.skin) for each in self._family(bone)) >= _LEAST_SKIN
        return any(each.deforms for each in self._family(bone))

    def _next(self, bone: Bone, named: bool) -> Iterator[Bone]:
        """The nearest bones under this one that could be joints."""
        for child in self._children[bone.name]:
            role = role_of(child.name) if named else ""
            if child.mechanism or child.name in self._taken or role in ("hand", "twist"):
                yield from self._next(child, named)
            elif role not in _NO_FINGER and self._shows(child):
                yield child

    def _runs(self, bone: Bone, run: list[Bone], wrist: Floats, named: bool) -> list[list[Bone]]:
        """The runs of bones that branch from the palm. `run` leads to `bone` from the last fork."""
        onward = list(self._next(bone, named))
        jointed = [each for each in onward if any(self._next(each, named))]
        if not onward:
            return [run] if run else []
        heads = self._place(np.array([bone.head, *(each.head for each in onward)]))
        gaps = norm(heads - wrist)
        in_palm = not run or gaps[0] < _IN_THE_PALM[2] * gaps[1:].max()
        if len(jointed) > 1 or (in_palm and len(onward) > 1):
            return [it for each in onward for it in self._runs(each, [each], wrist, named)]
        # The rest are helpers that keep a knuckle round.
        main = jointed[0] if jointed else onward[int(np.argmax(norm(heads[1:] - heads[0])))]
        return self._runs(main, [*run, main], wrist, named)

    def _digit(self, run: list[Bone], wrist: Floats, arm: float, named: bool) -> Digit | None:
        heads = self._place(np.array([bone.head for bone in run]))
        apart = np.append(norm(np.diff(heads, axis=0)) > _SAME_PLACE * arm, True)
        run = [bone for bone, kept in zip(run, apart, strict=True) if kept]
        ends = named and role_of(run[-1].name) == "tip"
        if len(run) > 1 and (ends or (len(run) > 3 and not self._skinned and not named)):
            run = run[:-1]
        points = np.array([*self._place(np.array([it.head for it in run])), self._tip(run, wrist)])
        if norm(np.diff(points, axis=0)).min() < 0.2 * _SAME_PLACE * arm:
            return None
        axes = np.array([self._to_body[:3, :3] @ bone.rest[:3, :3] for bone in run])
        skin = self._place(np.concatenate([bone.skin for bone in self._family(run[0])]))
        return Digit(tuple(bone.name for bone in run), points, axes, skin)

    def _tip(self, run: list[Bone], wrist: Floats) -> Floats:
        """An importer's tails can point anywhere, so one is believed only if the others are."""
        last = run[-1]
        head, skin = self._place(last.head), self._place(last.skin)
        before = self._place(run[-2].head) if len(run) > 1 else wrist
        ends = [self._place(each.head) - head for each in self._children[last.name]]
        end = max(ends, key=lambda span: float(norm(span)), default=np.zeros(3))
        onward = len(skin) < _LEAST_SKIN or dot(end, skin.mean(axis=0) - head) > 0
        if onward and norm(end) > 0.3 * norm(head - before):
            return np.asarray(head + end)
        below = last if len(run) > 1 else self._bones[last.parent or last.name]
        above = run[-2] if len(run) > 1 else self._bones[below.parent or below.name]
        aimed = dot(unit(above.tail - above.head), unit(below.head - above.head)) > 0.97
        way = unit(self._place(last.tail) - head if aimed else head - before)
        if len(skin) < _LEAST_SKIN:
            return np.asarray(head + way * (last.length if aimed else 0.8 * norm(head - before)))
        middle = unit(skin.min(axis=0) + skin.max(axis=0) - 2 * head)
        way = way if aimed and dot(way, middle) > 0.7 else middle
        return np.asarray(head + way * ((skin - head) @ way).max())

    def _alike(self, digits: list[Digit], named: bool) -> list[Digit]:
        """A socket, a prop or a helper is unlike the digits beside it."""

        def said(digit: Digit) -> bool:
            return named and role_of(digit.bones[0]) == "digit"

        most = max((len(digit.bones) for digit in digits), default=0)
        if most > 2 or (most == 2 and sum(len(each.bones) == 2 for each in digits) > 2):
            digits = [each for each in digits if len(each.bones) > 1 or _is_thumb(each, named)]
        if most == 1 and len(digits) < (2 if self._skinned else 3):
            digits = list(filter(said, digits))
        usual = float(np.median([digit.length for digit in digits] or [1.0]))
        return [it for it in digits if said(it) or _ALIKE[0] < it.length / usual < _ALIKE[1]]


def _is_thumb(digit: Digit, named: bool) -> bool:
    return named and any(says_of_finger(name) == "thumb" for name in digit.bones)


def _from_knuckle(digit: Digit, wrist: Floats, named: bool) -> Digit:
    """Without its metacarpal."""
    while len(digit.bones) > 1:
        start, end = norm(digit.points[:2] - wrist)
        said = named and says_of_finger(digit.bones[0]) == "palm"
        plain = named and len(digit.bones) < 4 and role_of(digit.bones[0]) == "digit"
        if not said and (plain or start >= _IN_THE_PALM[min(len(digit.bones) - 1, 3)] * end):
            break
        digit = digit.past(1)
    return digit


def _odd_one(digits: list[Digit], knuckled: list[Digit], wrist: Floats) -> int | None:
    """The thumb starts nearer the wrist than the fingers do, and points away from them."""
    oddness = []
    for number, digit in enumerate(digits if len(digits) > 1 else ()):
        others = [each for other, each in enumerate(knuckled) if other != number]
        palm = np.mean([each.points[0] for each in others], axis=0) - wrist
        way = unit(np.sum([unit(each.spans[0]) for each in others], axis=0))
        own = knuckled[number]
        short = 1 - dot(own.points[0] - wrist, palm) / max(float(dot(palm, palm)), 1e-30)
        splay = np.arccos(np.clip(dot(unit(own.spans[0]), way), -1, 1))
        lower = norm(digit.points[0] - wrist) < 0.9 * norm(palm)
        oddness.append(float(short + splay) * bool(lower or len(digits) > 2))
    ranked = sorted(oddness)
    stands_out = ranked and ranked[-1] > max(_ODD, 1.15 * ranked[-2])
    return oddness.index(ranked[-1]) if stands_out else None
