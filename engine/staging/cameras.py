"""Frames each shot from where the bodies really are, so that no head is cropped or captioned."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..timeline.course import INSTANT
from ..timeline.scene import CameraCut, SceneStart, SceneTimeline
from .framing import UP, Framing, frame_bounds, joined_bounds, to_picture
from .subtitles import Card, band

_SKY = 1.2  # a wide shot reaches this many times the height of its tallest character
_WIDE_HEIGHT = 1.55  # of the tallest character
_WIDE_ACROSS = 0.88  # the most of a wide shot's width that the cast takes
_MARGIN = 0.08
_UNDER_THE_CHIN = {"close": 0.08, "two": 0.24}  # of the body's height, above the captions
_MOST_FOR_CAPTIONS = 0.45
_HEADROOM, _HIGHEST_FLOOR = 0.2, 0.27  # in a tall picture
_LEAD_ROOM = 0.07  # of the width, on the side that someone faces
_SIMILAR = 1.22  # a cut that changes the size by less than this looks like a jolt
# Bounds grow to a grid of this share of the body's height, so that a small change of the acting
# moves no camera, and leaves the pictures around it as they were.
_GRID = 0.03


@dataclass(frozen=True, eq=False)
class Outline:
    """What a camera must know of an actor, at each of the times that it is seen."""

    times: Floats
    body: Floats  # boxes, as (times, 2, 3)
    head: Floats
    heading: Floats
    standing: Bools  # a walker may pass through the side of a picture, and nobody else may
    acting: Bools  # in a move
    height: float

    def rows(self, kept: Bools | Ints | slice) -> Outline:
        times, body, head = self.times[kept], self.body[kept], self.head[kept]
        flags = self.standing[kept], self.acting[kept]
        return Outline(times, body, head, self.heading[kept], *flags, self.height)

    def box(self, boxes: Floats) -> Floats:
        (low, high), step = joined_bounds([boxes]), _GRID * self.height
        return np.array([step * np.floor(low / step + 1e-3), step * np.ceil(high / step - 1e-3)])


@dataclass(frozen=True)
class FramedShot:
    cut: CameraCut
    end: float
    framing: Framing
    scene: int

    @property
    def framings(self) -> tuple[Framing, ...]:
        """Between them, all that the camera sees as it moves."""
        return (self.framing,)


def wide_half_width(left: float, right: float, tallest: float, aspect: float) -> float:
    """How far a scene's wide shot reaches to each side of the middle of `left` and `right`."""
    return max((right - left) / _WIDE_ACROSS, _WIDE_HEIGHT * tallest * aspect) / 2


def frame_shots(
    timeline: SceneTimeline,
    span: tuple[float, float],
    outlines: Mapping[str, Outline],
    cards: Sequence[Card],
    aspect: float,
) -> list[FramedShot]:
    """The shots from the first time of `span` to the last. Each scene opens wide unless cut."""
    framer, shots = _Framer(outlines, cards, aspect), list[FramedShot]()
    scenes = timeline.all(SceneStart) or [SceneStart(span[0])]
    edges = [min(span[0], scenes[0].start), *(scene.start for scene in scenes[1:]), span[1]]
    for number, (scene, (start, end)) in enumerate(zip(scenes, pairwise(edges), strict=True)):
        master = framer.master(scene, start, end)
        inside = [cut for cut in timeline.all(CameraCut) if start <= cut.start < end]
        cuts = list({cut.start: cut for cut in (CameraCut(start), *inside)}.values())
        for cut, stop in zip(cuts, [*(each.start for each in cuts[1:]), end], strict=True):
            shot = framer.framed(FramedShot(cut, stop, master, number), master)
            if shots and _jolts(shots[-1], shot):
                before = shots.pop().cut
                wide = "wide" in (before.shot, cut.shot)
                on = () if wide else tuple(dict.fromkeys(before.on + cut.on))
                kind = before.shot if on == before.on else "wide" if wide else "two"
                shot = framer.framed(replace(shot, cut=replace(before, shot=kind, on=on)), master)
            shots.append(shot)
    return shots


def _jolts(before: FramedShot, after: FramedShot) -> bool:
    if before.scene != after.scene or before.cut.asked or after.cut.asked:
        return False
    one, other = before.framing, after.framing
    across, up = np.abs(to_picture(one.centre) - to_picture(other.centre))
    same_size = 1 / _SIMILAR < one.height / other.height < _SIMILAR
    return bool(same_size and across < 0.2 * one.width and up < 0.2 * one.height)


def _shifted(framing: Framing, right: float, up: float = 0.0) -> Framing:
    x, y, z = framing.centre
    return replace(framing, centre=(x + right, y, z + float(up / UP[2])))


class _Framer:
    def __init__(
        self, outlines: Mapping[str, Outline], cards: Sequence[Card], aspect: float
    ) -> None:
        self.outlines, self.aspect = outlines, aspect
        self._cards: dict[int, list[Card]] = defaultdict(list)  # by each second that they touch
        for card in cards:
            for second in range(int(card.start), int(card.end) + 1):
                self._cards[second].append(card)

    def framed(self, shot: FramedShot, master: Framing) -> FramedShot:
        cut, seen = shot.cut, self._seen(shot.cut.start, shot.end)
        still = {key: each.rows(each.standing) for key, each in seen.items() if each.standing.any()}
        on = [key for key in cut.on if key in seen and cut.shot != "wide"]
        below = self._band(cut.start, shot.end)
        while on:
            wanted = joined_bounds([_wanted(seen[key], cut) for key in on])
            framing = self._composed(frame_bounds(wanted, self.aspect, _MARGIN, below), wanted)
            if framing.height > master.height / _SIMILAR and not cut.asked:
                break
            others = {key: still[key] for key in still if key not in on}
            heading = float(np.median(seen[on[0]].heading).round()) if len(on) == 1 else 0.0
            lead = min(max(heading / 30, -1), 1) * _LEAD_ROOM
            framing, cropped = _clear_of(framing, wanted, others, lead, below)
            if not cropped:
                return replace(shot, framing=framing)
            on.append(cropped[0])  # a head that cannot be left out is taken in
        return replace(shot, cut=replace(cut, shot="wide", on=()), framing=master)

    def master(self, scene: SceneStart, start: float, end: float) -> Framing:
        """One wide shot for the whole scene. Entrances and exits pass through its sides."""
        seen = self._seen(start, end).values()
        tallest = max((each.height for each in seen), default=1.8)
        sides, boxes = (scene.left, scene.right), []
        if scene.left < scene.right or not seen:
            boxes.append(np.array([[scene.left, 0.0, 0.0], [scene.right, 0.0, _SKY * tallest]]))
        for outline in seen:
            passing, body = ~outline.standing & (scene.left < scene.right), outline.body.copy()
            body[passing, :, 0] = np.clip(body[passing, :, 0], *sides)
            boxes.append(outline.box(body))
        below = max(0.8 * self._band(start, end), 0.12)
        return frame_bounds(joined_bounds(boxes), self.aspect, 0.06, below)

    def _seen(self, start: float, end: float) -> dict[str, Outline]:
        """A frame at the very moment of a cut belongs to the shot after it."""
        spans = {
            key: slice(*np.searchsorted(each.times, [start - INSTANT, end - INSTANT]))
            for key, each in self.outlines.items()
        }
        return {k: self.outlines[k].rows(s) for k, s in spans.items() if s.start < s.stop}

    def _band(self, start: float, end: float) -> float:
        near = (card for at in range(int(start), int(end) + 1) for card in self._cards[at])
        shown = (card for card in near if card.start < end and card.end > start)
        return min(band(shown, self.aspect), _MOST_FOR_CAPTIONS)

    def _composed(self, framing: Framing, wanted: Floats) -> Framing:
        """Spare height goes to the bodies before it goes to the sky."""
        top = float(to_picture(wanted[1])[1])
        spare_sky = framing.top - top - _HEADROOM * framing.height
        spare_floor = framing.bottom + _HIGHEST_FLOOR * framing.height
        return _shifted(framing, 0.0, -max(min(spare_sky, spare_floor), 0.0))


def _wanted(seen: Outline, cut: CameraCut) -> Floats:
    """The head, with as much of the body as this kind of shot needs."""
    head, body = seen.box(seen.head), seen.box(seen.body)
    chin = head[0, 2] - _UNDER_THE_CHIN[cut.shot] * seen.height
    if cut.shot == "two":
        inside = (seen.times > seen.times[0] + 0.2) & (seen.times < seen.times[-1] - 0.2)
        if not seen.acting[inside].any() and chin >= 0.2 * seen.height:
            body[0, 2] = chin
        return body
    head[0, 2] = chin
    head[:, 0] += (-0.05 * seen.height, 0.05 * seen.height)
    return head


def _clear_of(
    framing: Framing, wanted: Floats, others: Mapping[str, Outline], lead: float, below: float
) -> tuple[Framing, list[str]]:
    """Slides the picture until each other head is wholly in or out, or names those that are not."""
    slack = min(
        max((framing.width * (1 - _MARGIN) - np.ptp(wanted[:, 0])) / 2, 0.0), 0.2 * framing.width
    )
    shifts = sorted(np.linspace(-slack, slack, 41), key=lambda x: abs(x - lead * framing.width))
    seen = {key: to_picture(each.box(each.head)) for key, each in others.items()}
    bodies = {key: to_picture(each.box(each.body)) for key, each in others.items()}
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
