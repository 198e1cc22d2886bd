"""One still framing of some subjects, with no head cropped and no face or hand covered."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats
from ..timeline.scene import ShotKind
from .framing import Framing, Room, frame_bounds, to_picture
from .outlines import Outline, is_thing
from .subtitles import Card, width_of

_MARGIN = 0.08
_UNDER_THE_CHIN = {"close": 0.08, "two": 0.24}  # of the body's height, above the captions
_HEADROOM, _HIGHEST_FLOOR = 0.16, 0.24  # in a tall picture
_LEAD_ROOM = 0.07  # of the width, on the side that someone faces
_A_GESTURE = 0.08  # of the body's height: how far it lifts a hand
_ROUND_A_THING = 0.12  # metres
_LARGEST_HELD, _OFF_THE_FLOOR = 0.9, 0.1  # metres
_SHIFTS, _CHEAP_SHIFTS = 41, 26


@dataclass(frozen=True)
class Composer:
    """For one shot: all that is `seen` in its time, and the captions that it shows."""

    seen: Mapping[str, Outline]
    cards: Sequence[Card]
    room: Room
    aspect: float
    tight: bool = False  # a close-up leaves out what the hands do

    def fitted(self, boxes: Floats, margin: float = _MARGIN, least: float = 0.0) -> Framing:
        """At least `least` high. Spare height goes to the bodies before it goes to the sky."""
        room = self.room
        framing = frame_bounds(boxes, self.aspect, margin, room.below, room.above, room.right)
        if least > framing.height:
            beside = max(room.right - margin, 0.0) * (least - framing.height) * self.aspect
            up = (room.above - room.below) * (least - framing.height)
            framing = framing.scaled(least / framing.height).shifted(beside / 2, up / 2)
        top = float(to_picture(boxes)[..., 1].max())
        spare_sky = framing.top - top - max(_HEADROOM, room.above) * framing.height
        spare_floor = framing.bottom + max(_HIGHEST_FLOOR, room.below) * framing.height
        return framing.shifted(0.0, -max(min(spare_sky, spare_floor), 0.0))

    def holds(self, framing: Framing, boxes: Floats) -> bool:
        low, high = self._clear(framing, 0.0)
        seen = to_picture(boxes)
        return bool((seen >= low - 1e-6).all() and (seen <= high + 1e-6).all())

    def wanted(self, shot: ShotKind, on: Sequence[str]) -> Floats:
        return np.array([_wanted(key, self.seen[key], shot, self.tight) for key in on])

    def composed(
        self, shot: ShotKind, on: Sequence[str], largest: float, least: float = 0.0
    ) -> Framing | None:
        """None if it would have to be more than `largest` high."""
        boxes = dict(zip(on, self.wanted(shot, on), strict=True))
        others = {
            key: each.rows(each.standing)
            for key, each in self.seen.items()
            if key not in on and not is_thing(key) and each.standing.any()
        }
        alone = len(on) == 1 and not self.room.right and not is_thing(on[0])
        heading = float(np.median(self.seen[on[0]].heading).round()) * alone
        lead = min(max(heading / 30, -1), 1) * _LEAD_ROOM
        while True:
            wanted = np.array(list(boxes.values()))
            framing = self.fitted(wanted, least=least)
            if framing.height > largest:
                return None
            framing, cropped = self._slid(framing, wanted, others, lead)
            if all(map(is_thing, on)):
                return framing
            if cropped:  # a head that cannot be left out is taken in
                boxes[cropped] = _wanted(cropped, self.seen[cropped], shot, True)
                del others[cropped]
                lead = 0.0
            elif hands := {k: v for k, v in self._captioned(framing).items() if k not in boxes}:
                boxes |= hands
            else:
                return framing

    def _clear(self, framing: Framing, edge: float) -> tuple[Floats, Floats]:
        """The corners of the part of the picture that nothing is laid over."""
        room, width, height = self.room, framing.width, framing.height
        low = framing.left + edge, framing.bottom + max(edge, room.below * height)
        right = framing.right - max(edge, room.right * width)
        return np.array(low), np.array([right, framing.top - max(edge, room.above * height)])

    def _slid(
        self, framing: Framing, wanted: Floats, others: Mapping[str, Outline], lead: float
    ) -> tuple[Framing, str]:
        """Slides it until each other head is wholly in or out, or names the nearest that is not."""
        usable = framing.width * (1 - _MARGIN / 2 - max(_MARGIN / 2, self.room.right))
        slack = min(max((usable - np.ptp(wanted[..., 0])) / 2, 0.0), 0.2 * framing.width)
        shifts = np.linspace(-slack, slack, _SHIFTS)
        shifts = shifts[np.argsort(np.abs(shifts - lead * framing.width), kind="stable")]
        if not others:
            return framing.shifted(shifts[0]), ""
        heads = to_picture([each.box(each.head) for each in others.values()])
        bodies = to_picture([each.box(each.body) for each in others.values()])
        cut_heads, cut_bodies = (self._cropped(framing, shifts, it) for it in (heads, bodies))
        # A stray hand or tail at the edge is worth avoiding too, where that costs little.
        for cropped in (cut_bodies[:_CHEAP_SHIFTS], cut_heads):
            if len(fine := np.flatnonzero(~cropped.any(axis=1))):
                return framing.shifted(shifts[fine[0]]), ""
        away = np.abs(heads[..., 0].mean(axis=1) - framing.centre[0])
        return framing, list(others)[np.where(cut_heads[0], away, np.inf).argmin()]

    def _cropped(self, framing: Framing, shifts: Floats, boxes: Floats) -> Bools:
        """For each shift and each box."""
        edge = 0.035 * min(framing.height, framing.width)  # for the ink line, and a little air
        seen = boxes[None] - np.outer(shifts, (1.0, 0.0))[:, None, None]
        first, last = seen[:, :, 0], seen[:, :, 1]
        low, high = np.array([(framing.left, framing.bottom), (framing.right, framing.top)])
        outside = ((last < low - edge) | (first > high + edge)).any(axis=-1)
        low, high = self._clear(framing, edge)
        return np.asarray(~outside & ~((first > low) & (last < high)).all(axis=-1))

    def _captioned(self, framing: Framing) -> dict[str, Floats]:
        """The bounds of each one's hands, or of a thing that could be in one, under a caption."""
        if not self.cards:
            return {}
        half = max(width_of(card, self.aspect) for card in self.cards) * framing.width / 2
        low = np.array([framing.centre[0] - half, framing.bottom])
        high = low + np.array([2 * half, self.room.below * framing.height])
        starts, ends = np.array([(card.start, card.end) for card in self.cards]).T
        found = {}
        for key, each in self.seen.items():
            hands = each.body[:, None] if is_thing(key) and _could_be_held(each) else each.hands
            if hands is None:
                continue
            # An actor at rest is looked at only now and then.
            times = each.times[:, None]
            hands = hands[((times > starts - 0.5) & (times < ends + 0.5)).any(axis=1)]
            seen = to_picture(hands)
            if ((seen[..., 1, :] > low) & (seen[..., 0, :] < high)).all(axis=-1).any():
                near = (seen[..., 1, 0] > low[0]) & (seen[..., 0, 0] < high[0])
                found[f"{key}\nhands"] = each.box(hands[near])
        return found


def _could_be_held(thing: Outline) -> bool:
    small = np.ptp(thing.body[0], axis=0).max() < _LARGEST_HELD
    return bool(small and thing.body[:, 0, 2].max() > _OFF_THE_FLOOR)


def _only_gestures(seen: Outline) -> bool:
    """Whether the head keeps its place, and no leg or tail reaches out past the head and hands."""
    if seen.hands is None:
        return False
    upper = np.concatenate([seen.head[:, None], seen.hands], axis=1)[..., 0]
    past = np.ptp(seen.body[..., 0], axis=1) - np.ptp(upper, axis=(1, 2))
    roams = np.ptp(seen.head.mean(axis=1), axis=0)
    return bool(max(past.max(), *roams) < _A_GESTURE * seen.height)


def _wanted(key: str, seen: Outline, shot: ShotKind, tight: bool) -> Floats:
    """The head, with as much of the body as this kind of shot needs."""
    head, body = seen.box(seen.head), seen.box(seen.body)
    if is_thing(key):
        return body + np.outer((-1, 1), (1, 0, 1)) * _ROUND_A_THING * (shot == "close")
    chin = head[0, 2] - _UNDER_THE_CHIN[shot] * seen.height
    if shot == "two":
        inside = (seen.times > seen.times[0] + 0.2) & (seen.times < seen.times[-1] - 0.2)
        acts = seen.acting[inside].any() and not _only_gestures(seen)
        if not acts and seen.standing[inside].all() and chin >= 0.2 * seen.height:
            body[0, 2] = chin
        return body
    if seen.hands is not None:
        heights = seen.hands[..., 0, 2]
        lifted = heights > heights.min() + _A_GESTURE * seen.height
        shown = (heights > chin) | (lifted & seen.acting[:, None] & (not tight))
        head = seen.box(np.concatenate([seen.head, seen.hands[shown]]))
    head[0, 2] = min(chin, head[0, 2])
    head[:, 0] += (-0.05 * seen.height, 0.05 * seen.height)
    return head
