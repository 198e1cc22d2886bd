"""Frames each shot from where the bodies really are, so that no head is cropped or captioned."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..cartoon.planning.plan import INSTANT, Plan, Shot
from ..timeline.performance import Outline
from .framing import UP, Framing, frame_bounds, to_picture
from .subtitles import Card, band

_SKY = 1.2  # a wide shot reaches this many times the height of its tallest character
_MARGIN = 0.08
_UNDER_THE_CHIN = {"close": 0.08, "two": 0.24}  # of the body's height, above the captions
_MOST_FOR_CAPTIONS = 0.45
_HEADROOM, _HIGHEST_FLOOR = 0.2, 0.27  # in a tall picture
_LEAD_ROOM = 0.07  # of the width, on the side that someone faces
_SIMILAR = 1.22  # a cut that changes the size by less than this looks like a jolt


@dataclass(frozen=True)
class FramedShot:
    shot: Shot
    framing: Framing


def frame_shots(
    plan: Plan, outlines: Mapping[str, Outline], cards: Sequence[Card], aspect: float
) -> list[FramedShot]:
    operator = _Operator(plan, outlines, cards, aspect)
    takes: list[FramedShot] = []
    for shot in plan.shots:
        take = operator.take(shot)
        if takes and _jolts(takes[-1], take):
            before = takes.pop().shot
            wide = "wide" in (before.kind, shot.kind)
            on = () if wide else tuple(dict.fromkeys(before.on + shot.on))
            kind = before.kind if on == before.on else "wide" if wide else "two"
            take = operator.take(replace(before, end=shot.end, kind=kind, on=on))
        takes.append(take)
    return takes


def _jolts(before: FramedShot, after: FramedShot) -> bool:
    if before.shot.scene != after.shot.scene or before.shot.asked or after.shot.asked:
        return False
    one, other = before.framing, after.framing
    across, up = np.abs(to_picture(one.centre) - to_picture(other.centre))
    same_size = 1 / _SIMILAR < one.height / other.height < _SIMILAR
    return bool(same_size and across < 0.2 * one.width and up < 0.2 * one.height)


def _joined(boxes: Floats | Sequence[Floats]) -> Floats:
    corners = np.reshape(boxes, (-1, 3))
    return np.array([corners.min(axis=0), corners.max(axis=0)])


def _rows(outline: Outline, kept: Bools | Ints) -> Outline:
    return Outline(outline.times[kept], outline.body[kept], outline.head[kept])


def _shifted(framing: Framing, right: float, up: float = 0.0) -> Framing:
    x, y, z = framing.centre
    return replace(framing, centre=(x + right, y, z + float(up / UP[2])))


class _Operator:
    def __init__(
        self, plan: Plan, outlines: Mapping[str, Outline], cards: Sequence[Card], aspect: float
    ) -> None:
        self.plan, self.outlines, self.aspect = plan, outlines, aspect
        self._cards: dict[int, list[Card]] = defaultdict(list)  # by each second that they touch
        for card in cards:
            for second in range(int(card.start), int(card.end) + 1):
                self._cards[second].append(card)
        self._acts = {
            key: np.array([(act.cue.start, act.end) for act in role.acts]).reshape(-1, 2)
            for key, role in plan.roles.items()
        }
        self._masters = [self._master(index) for index in range(len(plan.scenes))]

    def take(self, shot: Shot) -> FramedShot:
        master = self._masters[shot.scene]
        if shot.kind == "wide":
            return FramedShot(shot, master)
        seen = self._seen(shot.start, shot.end)
        standing = {key: self._standing(key, each) for key, each in seen.items()}
        still = {key: _rows(seen[key], rows) for key, rows in standing.items() if rows.any()}
        on = [key for key in shot.on if key in seen]
        below = self._band(shot.start, shot.end)
        while on:
            wanted = _joined([self._wanted(key, seen[key], shot) for key in on])
            framing = self._composed(frame_bounds(wanted, self.aspect, _MARGIN, below), wanted)
            if framing.height > master.height / _SIMILAR and not shot.asked:
                break
            others = {key: still[key] for key in still if key not in on}
            lead = self._lead(on[0], shot) if len(on) == 1 else 0.0
            framing, cropped = _clear_of(framing, wanted, others, lead, below)
            if not cropped:
                return FramedShot(shot, framing)
            on.append(cropped[0])  # a head that cannot be left out is taken in
        return FramedShot(replace(shot, kind="wide", on=()), master)

    def _master(self, index: int) -> Framing:
        """One wide shot for the whole scene. Entrances and exits pass through its sides."""
        scene = self.plan.scenes[index]
        seen = self._seen(scene.start, scene.end)
        tallest = max((self.plan.roles[key].build.height for key in seen), default=1.8)
        boxes = [np.array([[scene.left, 0.0, 0.0], [scene.right, 0.0, _SKY * tallest]])]
        for key, outline in seen.items():
            walking, body = ~self._standing(key, outline), outline.body.copy()
            body[walking, :, 0] = np.clip(body[walking, :, 0], scene.left, scene.right)
            boxes.append(_joined(body))
        whole = _joined(boxes)
        below = self._band(scene.start, scene.end)
        return frame_bounds(whole, self.aspect, 0.06, max(0.8 * below, 0.12))

    def _standing(self, key: str, outline: Outline) -> Bools:
        """A walker may pass through the side of a picture, and nobody else may be cut by it."""
        track = self.plan.roles[key].track
        before, after = (track.at(outline.times + shift)[:, :2] for shift in (-1e-4, 1e-4))
        return np.asarray(np.abs(after - before).max(axis=1) < 1e-9)

    def _seen(self, start: float, end: float) -> dict[str, Outline]:
        seen = {}
        for key, role in self.plan.roles.items():
            outline = self.outlines[key]
            spans = [(max(start, s.start), min(end, s.end)) for s in role.stays if s.start < end]
            # A key at the very moment of a cut belongs to the shot after it.
            ends = np.searchsorted(outline.times, np.array(spans) - INSTANT)
            rows = [np.arange(first, last) for first, last in ends]
            if len(kept := np.concatenate([np.zeros(0, int), *rows])):
                seen[key] = _rows(outline, kept)
        return seen

    def _band(self, start: float, end: float) -> float:
        near = (card for at in range(int(start), int(end) + 1) for card in self._cards[at])
        shown = (card for card in near if card.start < end and card.end > start)
        return min(band(shown, self.aspect), _MOST_FOR_CAPTIONS)

    def _wanted(self, key: str, seen: Outline, shot: Shot) -> Floats:
        """The head, with as much of the body as this kind of shot needs."""
        head, body = _joined(seen.head), _joined(seen.body)
        height, acts = self.plan.roles[key].build.height, self._acts[key]
        moves = ((acts[:, 0] < shot.end - 0.2) & (acts[:, 1] > shot.start + 0.2)).any()
        if shot.kind == "two":
            chin = head[0, 2] - _UNDER_THE_CHIN["two"] * height
            body[0, 2] = 0.0 if moves or chin < 0.2 * height else chin
            return body
        room = np.array([[-0.05, 0, -_UNDER_THE_CHIN["close"]], [0.05, 0, 0]])
        return np.asarray(head + room * height)

    def _composed(self, framing: Framing, wanted: Floats) -> Framing:
        """Spare height goes to the bodies before it goes to the sky."""
        top = float(to_picture(wanted[1])[1])
        spare_sky = framing.top - top - _HEADROOM * framing.height
        spare_floor = framing.bottom + _HIGHEST_FLOOR * framing.height
        return _shifted(framing, 0.0, -max(min(spare_sky, spare_floor), 0.0))

    def _lead(self, key: str, shot: Shot) -> float:
        heading = self.plan.roles[key].track.at(np.array([(shot.start + shot.end) / 2]))[0, 2]
        return float(np.clip(heading / 30, -1, 1)) * _LEAD_ROOM


def _clear_of(
    framing: Framing, wanted: Floats, others: Mapping[str, Outline], lead: float, below: float
) -> tuple[Framing, list[str]]:
    """Slides the picture until each other head is wholly in or out, or names those that are not."""
    slack = min(
        max((framing.width * (1 - _MARGIN) - np.ptp(wanted[:, 0])) / 2, 0.0), 0.2 * framing.width
    )
    shifts = sorted(np.linspace(-slack, slack, 41), key=lambda x: abs(x - lead * framing.width))
    seen = {key: to_picture(_joined(each.head)) for key, each in others.items()}
    bodies = {key: to_picture(_joined(each.body)) for key, each in others.items()}
    # A stray hand or tail at the edge is worth avoiding too, where that costs little.
    for boxes, tried in ((bodies, shifts[:26]), (seen, shifts)):
        for shift in tried:
            if not _cropped(moved := _shifted(framing, float(shift)), boxes, below):
                return moved, []
    cropped = _cropped(_shifted(framing, float(shifts[0])), seen, below)
    return framing, sorted(cropped, key=lambda key: abs(seen[key][:, 0].mean() - framing.centre[0]))


def _cropped(framing: Framing, heads: Mapping[str, Floats], below: float) -> list[str]:
    edge = 0.035 * framing.height  # for the ink line, and a little air
    low, high = np.array([(framing.left, framing.bottom), (framing.right, framing.top)])
    clear = low + np.array([edge, max(edge, below * framing.height)])
    return [
        key
        for key, (first, last) in heads.items()
        if not ((last < low - edge).any() or (first > high + edge).any())
        and not ((first > clear).all() and (last < high - edge).all())
    ]
