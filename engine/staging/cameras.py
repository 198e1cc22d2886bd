"""Frames each shot from where the bodies really are, so that no head is cropped or captioned."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ..arrays import Floats
from ..timeline.course import INSTANT
from ..timeline.scene import CameraCut, SceneStart, SceneTimeline, Shake
from .camera_moves import jolts_of, track_of, without_rests
from .composing import Composer
from .framing import NARROW, Framing, Room, to_picture
from .outlines import Outline as Outline
from .outlines import is_thing
from .overlays import ByTime, Overlays
from .subtitles import Card

_WIDE_HEIGHT, _WIDE_HEIGHT_UPRIGHT = 1.65, 1.9  # of the tallest character
_WIDE_ACROSS = 0.88  # the most of a wide shot's width that the cast takes
_WIDE_MARGIN, _WIDE_FLOOR = 0.02, 0.12
_FLOOR_UPRIGHT = 0.2  # more floor, which brings a small cast toward the middle
_ROUND_A_WALKER = 1.5  # of the tallest character
_UNDER_A_CAPTION = 0.03
_WORTH_RAISING = 1.4
_LONG_TAKE = 15.0  # seconds. A longer one is framed once more, and not each time that it grows
_FLEETING = 1.0  # seconds
_SIMILAR = 1.22  # a cut that changes the size by less than this looks like a jolt
_PUSH, _LEAST_PUSH, _PULL = 0.7, 0.88, 1.35
_PANS = {"left": (-0.45, 0.0), "right": (0.45, 0.0), "up": (0.0, 0.4), "down": (0.0, -0.3)}


@dataclass(frozen=True)
class FramedShot:
    cut: CameraCut
    end: float
    framing: Framing  # where the camera is, or comes to rest
    scene: int
    path: tuple[tuple[float, Framing], ...] = ()  # times and framings, to ease between
    jolts: tuple[tuple[float, float, float], ...] = ()  # times, and offsets across and up
    captions_on_top: bool = False

    @property
    def framings(self) -> tuple[Framing, ...]:
        """Between them, all that the camera sees as it moves."""
        seen = (self.framing, *(framing for _, framing in self.path))
        return tuple(each.scaled(1.1) for each in seen) if self.jolts else seen


def wide_half_width(left: float, right: float, tallest: float, aspect: float) -> float:
    """How far a scene's wide shot reaches to each side of the middle of `left` and `right`."""
    height = tallest * (_WIDE_HEIGHT_UPRIGHT if aspect < 1 else _WIDE_HEIGHT)
    return max((right - left) / _WIDE_ACROSS, height * aspect) / 2


def frame_shots(
    timeline: SceneTimeline,
    span: tuple[float, float],
    outlines: Mapping[str, Outline],
    cards: Sequence[Card],
    aspect: float,
) -> list[FramedShot]:
    """The shots from the first time of `span` to the last. Each scene opens wide unless cut."""
    overlays, shots = Overlays(timeline, cards, aspect), list[FramedShot]()
    scenes, every = timeline.all(SceneStart) or [SceneStart(span[0])], timeline.all(CameraCut)
    starts = [cut.start for cut in every]
    edges = [min(span[0], scenes[0].start), *(scene.start for scene in scenes[1:]), span[1]]
    for number, (scene, (start, end)) in enumerate(zip(scenes, pairwise(edges), strict=True)):
        inside = every[bisect_left(starts, start) : bisect_left(starts, end)]
        cuts = list({cut.start: cut for cut in (CameraCut(start), *inside)}.values())
        shots += _SceneFramer(outlines, overlays, scene, number, (start, end)).shots(cuts)
    shakes = ByTime(timeline.all(Shake))
    return [_shaken(shot, shakes.during(shot.cut.start, shot.end)) for shot in shots]


def _shaken(shot: FramedShot, shakes: Sequence[Shake]) -> FramedShot:
    size = min(shot.framing.width, shot.framing.height)
    return replace(shot, jolts=tuple(sorted(it for each in shakes for it in jolts_of(each, size))))


def _jolts(before: FramedShot, after: FramedShot) -> bool:
    if before.cut.asked or after.cut.asked or before.path or after.path:
        return False
    one, other = before.framing, after.framing
    across, up = np.abs(to_picture(one.centre) - to_picture(other.centre))
    same_size = 1 / _SIMILAR < one.height / other.height < _SIMILAR
    return bool(same_size and across < 0.2 * one.width and up < 0.2 * one.height)


def _actors(composer: Composer) -> list[Outline]:
    return [each for key, each in composer.seen.items() if not is_thing(key)]


class _SceneFramer:
    def __init__(
        self,
        outlines: Mapping[str, Outline],
        overlays: Overlays,
        scene: SceneStart,
        number: int,
        span: tuple[float, float],
    ) -> None:
        self._outlines, self._overlays, self._aspect = outlines, overlays, overlays.aspect
        self._scene, self._number, self._end = scene, number, span[1]
        self._master = self._whole_scene(self._composer(*span))

    def shots(self, cuts: Sequence[CameraCut]) -> list[FramedShot]:
        shots: list[FramedShot] = []
        alike: list[CameraCut] = []  # cuts that would jolt, and so are part of the last shot
        for cut, after in pairwise([*cuts, CameraCut(self._end)]):
            shot = None if cut.glides else self._framed(cut, after)
            if shot and shots and _jolts(shots[-1], shot):
                alike.append(shot.cut)
                if after.start - shots[-1].cut.start < _LONG_TAKE:
                    self._join(shots, alike, after.start)
                continue
            self._join(shots, alike, cut.start)
            first = shots[-1].framing if shots else self._master
            shots.append(shot or self._glided(cut, after.start, first))
        self._join(shots, alike, self._end)
        return shots

    def _framed(self, cut: CameraCut, after: CameraCut) -> FramedShot:
        if after.move == "pull_out" and after.start - cut.start < _FLEETING:
            return self._set_off_from(cut, after.start)
        return (self._followed if cut.move else self._still)(cut, after.start)

    def _join(self, shots: list[FramedShot], alike: list[CameraCut], end: float) -> None:
        if not alike:
            return
        cuts = [shots[-1].cut, *alike]
        kinds = {cut.shot for cut in cuts}
        kind = "wide" if "wide" in kinds else "two" if "two" in kinds else cuts[0].shot
        on = () if kind == "wide" else tuple(dict.fromkeys(key for cut in cuts for key in cut.on))
        shots[-1] = self._still(replace(cuts[0], shot=kind, on=on), end)
        alike.clear()

    def _composer(self, start: float, end: float) -> Composer:
        """A frame at the very moment of a cut belongs to the shot after it."""
        spans = {
            key: slice(*np.searchsorted(each.times, [start - INSTANT, end - INSTANT]))
            for key, each in self._outlines.items()
        }
        seen = {k: self._outlines[k].rows(s) for k, s in spans.items() if s.start < s.stop}
        cards, room = self._overlays.captions.during(start, end), self._overlays.room(start, end)
        return Composer(seen, cards, room, self._aspect)

    def _bodies(self, composer: Composer) -> Floats:
        """Entrances and exits pass through the sides of a wide shot."""
        left, right, boxes = self._scene.left, self._scene.right, []
        for outline in _actors(composer):
            passing, body = ~outline.standing & (left < right), outline.body.copy()
            body[passing, :, 0] = np.clip(body[passing, :, 0], left, right)
            boxes.append(outline.box(body))
        return np.reshape(boxes, (-1, 2, 3))

    def _whole_scene(self, composer: Composer) -> Framing:
        """As wide as `wide_half_width` says, unless the acting needs more."""
        left, right, bodies = self._scene.left, self._scene.right, self._bodies(composer)
        tallest = max((each.height for each in _actors(composer)), default=1.8)
        if left >= right and len(bodies):
            left, right = bodies[..., 0].min(), bodies[..., 0].max()
        middle = (left + right) / 2
        half = np.abs(bodies[..., 0] - middle).max(initial=0.0)
        stage = np.array([[[middle - half, 0.0, 0.0], [middle + half, 0.0, tallest]]])
        least = 2 * wide_half_width(left, right, tallest, self._aspect) / self._aspect
        below = max(composer.room.below, _WIDE_FLOOR)
        boxes = np.concatenate([stage, bodies])
        framing = replace(composer, room=Room(below)).fitted(boxes, _WIDE_MARGIN, least)
        # What is left over goes to the sky, where a title needs it.
        spare = to_picture(boxes)[..., 1].min() - framing.bottom - below * framing.height
        return framing.shifted(
            0.0, spare - min(spare, _FLOOR_UPRIGHT * framing.height) * (self._aspect < NARROW)
        )

    def _wide(self, composer: Composer, things: Sequence[str] = ()) -> Framing:
        """The scene's one wide shot, unless it lacks a thing or words would hide someone."""
        boxes = np.array([*self._bodies(composer), *composer.wanted("two", things)])
        if not len(boxes) or composer.holds(self._master, boxes):
            return self._master
        master, room, seen = self._master, composer.room, to_picture(boxes)[..., 1]
        # Sooner than grow, it tilts up until only feet are behind the captions.
        up = seen.max() - master.top + room.above * master.height
        tilted, actors = master.shifted(0.0, max(up, 0.0)), _actors(composer)
        uncovered = (part for e in actors for part in (e.head, e.hands) if part is not None)
        lowest = min((to_picture(part)[..., 1].min() for part in uncovered), default=math.inf)
        fits = replace(composer, room=replace(room, below=_WIDE_MARGIN)).holds(tilted, boxes)
        if fits and lowest >= tilted.bottom + room.below * master.height:
            return tilted
        grown = composer.fitted(boxes, 2 * _WIDE_MARGIN, master.height)
        low, high = self._reach(composer, grown)
        clear = grown.shifted(min(max(0.0, low), high))
        return clear if composer.holds(clear, boxes) else grown

    def _reach(self, composer: Composer, framing: Framing) -> tuple[float, float]:
        """How far it can slide each way, and not see a wing where someone appears or vanishes."""
        master = self._master
        middles = [x for each in _actors(composer) for x in each.body[[0, -1], :, 0].mean(axis=1)]
        low = master.left - framing.left if min(middles, default=0) < master.left else -math.inf
        high = master.right - framing.right if max(middles, default=0) > master.right else math.inf
        return (low, high) if low <= high else ((low + high) / 2,) * 2

    def _still(self, cut: CameraCut, end: float) -> FramedShot:
        composer = self._composer(cut.start, end)
        on = [key for key in cut.on if key in composer.seen and cut.shot != "wide"]
        wide = self._wide(composer, list(filter(is_thing, on)))
        largest = math.inf if cut.asked else wide.height / _SIMILAR
        if on and cut.shot == "close":
            if (close := self._close(composer, cut, end, on)).framing.height <= largest:
                return close
        elif on and (framing := composer.composed(cut.shot, on, largest)):
            return FramedShot(cut, end, framing, self._number)
        return FramedShot(replace(cut, shot="wide", on=(), move=None), end, wide, self._number)

    def _set_off_from(self, cut: CameraCut, end: float) -> FramedShot:
        """The camera is about to leave this framing, so a neighbour at its edge does no harm."""
        composer = replace(self._composer(cut.start, end), tight=True)
        if on := [key for key in cut.on if key in composer.seen]:
            return FramedShot(
                cut, end, composer.fitted(composer.wanted(cut.shot, on)), self._number
            )
        return self._still(cut, end)

    def _close(self, composer: Composer, cut: CameraCut, end: float, on: list[str]) -> FramedShot:
        """Its captions go to the top, if keeping them off hands would make it much less close."""
        composer, room = replace(composer, tight=cut.asked), composer.room
        low = composer.composed("close", on, math.inf) or self._master
        own = (
            not e.row and e.start > cut.start - INSTANT and e.end < end + INSTANT
            for e in composer.cards
        )
        if room.below and not (room.above or room.right) and all(own):
            raised = replace(composer, cards=(), room=Room(above=room.below + _UNDER_A_CAPTION))
            high = raised.composed(
                "close", on, low.height / (_SIMILAR if cut.asked else _WORTH_RAISING)
            )
            if high:
                return FramedShot(cut, end, high, self._number, captions_on_top=True)
        return FramedShot(cut, end, low, self._number)

    def _glided(self, cut: CameraCut, end: float, first: Framing) -> FramedShot:
        composer = self._composer(cut.start, end)
        on, on_top = [key for key in cut.on if key in composer.seen], False
        if cut.move == "pull_out":
            last = self._wide(composer)
            if last.height < _SIMILAR * first.height:
                last = first.scaled(_PULL).shifted(0.0, 0.05 * first.height)
        elif not on:
            across, up = _PANS[cut.side or "right"]
            panned = first.shifted(across * first.width, up * first.height)
            last = panned if cut.move == "pan" else first.scaled(_PUSH)
        elif cut.move == "pan":
            last = composer.composed(cut.shot, on, math.inf, first.height) or first
        else:
            close = self._close(composer, cut, end, on)
            last, on_top = close.framing, close.captions_on_top
            if last.height > _LEAST_PUSH * first.height:
                on_top = False
                heads = np.array([composer.seen[key].head for key in on]).reshape(-1, 2, 3)
                last = composer.fitted(heads, _WIDE_MARGIN, _PUSH * first.height)
        path = (cut.start, first), (min(cut.start + cut.seconds, end), last)
        return FramedShot(cut, end, last, self._number, path, captions_on_top=on_top)

    def _followed(self, cut: CameraCut, end: float) -> FramedShot:
        composer = self._composer(cut.start, end)
        on = [key for key in cut.on if key in composer.seen]
        if not on:
            return self._still(cut, end)
        until = min(cut.start + cut.seconds, end) if cut.seconds else end
        times, track = track_of(composer.seen[on[0]], cut.start, until)
        # The others matter where the camera comes to rest. On the way they pass by.
        seen = {
            key: each.seen_from(np.interp(each.times, times, track))
            if key == on[0]
            else each.rows(slice(-1, None)).seen_from(track[-1:])
            for key, each in composer.seen.items()
        }
        largest = math.inf if cut.asked else self._master.height / _SIMILAR
        least = _ROUND_A_WALKER * max(
            each.height for k, each in seen.items() if not is_thing(k) or k == on[0]
        )
        framing = replace(composer, seen=seen).composed("two", on, largest, least)
        if framing is None:
            return self._still(replace(cut, shot="wide"), end)
        track = np.clip(track, *self._reach(composer, framing))
        path = tuple((time, framing.shifted(x)) for time, x in without_rests(times, track))
        cut = cut if path else replace(cut, move=None)
        return FramedShot(cut, end, framing.shifted(track[-1]), self._number, path)
