"""Where inserts and words go in the picture, and how much of it they leave for the cast."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Generic, Literal, TypeVar

from ..timeline.course import INSTANT
from ..timeline.scene import Fade, SceneTimeline, Shake, ShownPicture
from .framing import NARROW, Room
from .subtitles import Card, band, foot_of

_Shown = TypeVar("_Shown", Card, ShownPicture, Shake)
_EDGE, _AIR = 0.04, 0.025
_CARD_BESIDE, _CARD_ABOVE = 0.4, 0.3  # of the picture's width, and of its height
_CARD_FOOT = 0.24  # beside the cast, over two lines of captions
_MOST_FOR_CAPTIONS, _LEAST_FOR_THE_CAST = 0.45, 0.2


def insert_side(aspect: float) -> Literal["above", "right"]:
    """Where an insert is, seen from the cast."""
    return "right" if aspect >= NARROW else "above"


class ByTime(Generic[_Shown]):
    def __init__(self, shown: Iterable[_Shown]) -> None:
        self._seconds: dict[int, list[_Shown]] = defaultdict(list)
        for each in shown:
            for second in range(int(each.start), int(each.end) + 1):
                self._seconds[second].append(each)

    def during(self, start: float, end: float) -> list[_Shown]:
        near = (each for at in range(int(start), int(end) + 1) for each in self._seconds[at])
        return [
            e for e in dict.fromkeys(near) if e.start < end - INSTANT and e.end > start + INSTANT
        ]


class Overlays:
    def __init__(self, timeline: SceneTimeline, cards: Iterable[Card], aspect: float) -> None:
        self.aspect, cards = aspect, list(cards)
        self.captions = ByTime(card for card in cards if not card.title)
        self._large = ByTime(card for card in cards if card.title and not card.centred)
        self._inserts = ByTime(timeline.all(ShownPicture))

    def box_of(self, insert: ShownPicture) -> tuple[float, float, float, float]:
        """Left, bottom, right and top, as shares of the picture."""
        top = 1 - max(self._above(insert.start, insert.end), _EDGE)
        if insert_side(self.aspect) == "right":
            return 1 - _EDGE - _CARD_BESIDE, _CARD_FOOT, 1 - _EDGE, top - _AIR
        return _EDGE, top - _CARD_ABOVE * top, 1 - _EDGE, top

    def room(self, start: float, end: float) -> Room:
        below = min(band(self.captions.during(start, end), self.aspect), _MOST_FOR_CAPTIONS)
        above, right = self._above(start, end), 0.0
        for left, bottom, _, _ in map(self.box_of, self._inserts.during(start, end)):
            if insert_side(self.aspect) == "right":
                right = 1 - left + _AIR
            else:
                above = max(above, 1 - bottom + _AIR)
        return Room(below, min(above, 1 - below - _LEAST_FOR_THE_CAST), right)

    def _above(self, start: float, end: float) -> float:
        feet = (foot_of(card, self.aspect) for card in self._large.during(start, end))
        return max((1 - foot + _AIR for foot in feet), default=0.0)


def veils_of(timeline: SceneTimeline) -> Iterator[tuple[Fade | None, Fade | None]]:
    """Each fade out with the fade in that ends it. Either may be missing."""
    out = None
    for fade in timeline.all(Fade):
        if fade.way == "in":
            yield out, fade
            out = None
        else:
            out = out or fade
    if out:
        yield out, None
