"""What each entry of a timeline has to bake, so that its strip joins its neighbours."""

from __future__ import annotations

import hashlib
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from ..playback.clock import require_playable
from ..playback.mix import Cue, seconds_of
from .recipes import Recipe, cue_data


@dataclass(frozen=True, eq=False)
class Entry:
    """A clip in its place on a character's timeline."""

    recipe: Recipe
    start: int  # a frame
    muted: bool = False
    action: Any = None  # until it is baked

    @property
    def is_base(self) -> bool:
        return not (self.muted or self.recipe.is_layer)


@dataclass(frozen=True)
class Segment:
    """The arguments of one bake. Times are in seconds from its lead-in's start."""

    cues: tuple[Cue, ...]
    seconds: float
    keep: tuple[float, float] | None = None

    def signature(self, recipe: Recipe, fps: Fraction) -> str:
        """The same for two bakes only if they write the same keys, wherever they start."""
        cues = [(round(cue.start, 9), cue_data(cue)) for cue in self.cues]
        facts = (cues, round(self.seconds, 9), self.keep, recipe.options, recipe.keys, fps)
        return hashlib.sha256(ascii(facts).encode()).hexdigest()[:16]


class Planner:
    """Lays out entries that are in order of their starts."""

    def __init__(self, entries: Sequence[Entry], fps: Fraction, legs: int) -> None:
        self._fps, self._legs = float(fps), legs
        self._bases = [entry for entry in entries if entry.is_base]
        self._layers = [entry for entry in entries if not (entry.muted or entry.is_base)]
        self._next = dict(zip(self._bases, self._bases[1:], strict=False))
        self._seconds = {entry: entry.recipe.seconds(legs) for entry in entries}
        for seconds in self._seconds.values():
            require_playable(seconds, fps)

    def frames(self, entry: Entry) -> int:
        """How long the entry is when nothing cuts it short."""
        return max(math.ceil(self._seconds[entry] * self._fps - 1e-6), 1)

    def segment(self, entry: Entry) -> Segment:
        if entry.muted:
            return Segment(tuple(entry.recipe.placed(self._legs)), self._seconds[entry])
        return self._layer(entry) if entry.recipe.is_layer else self._base(entry)

    def whole(self, origin: int) -> Segment:
        """All that plays, from this frame on, as one bake."""
        playing = [*self._bases, *self._layers]
        ends = (
            (entry.start - origin) / self._fps + min(self._seconds[entry], self._room(entry))
            for entry in playing
        )
        return Segment(self._cues(playing, origin), max(ends))

    def _base(self, entry: Entry) -> Segment:
        origin = self._origin(entry, entry.start)
        cues = self._cues(self._bases_between(origin, entry.start), origin)
        lead_in = (entry.start - origin) / self._fps
        end = lead_in + min(self._seconds[entry], self._room(entry))
        keep = (lead_in, math.inf) if lead_in else None
        return Segment((*cues, *self._handover(entry, end)), end, keep)

    def _handover(self, entry: Entry, end: float) -> list[Cue]:
        """Where two strips touch, Blender shows the first, so its last key is the next's first."""
        if self._room(entry) > self._seconds[entry] + 1e-9:
            return []
        cue = self._next[entry].recipe.cues[0]
        if not cue.fade:
            return [replace(cue, start=end)]
        # Any move that fades in begins from the same pose, so this bake need not depend on which.
        stand_in = Cue(entry.recipe.cues[0].move, start=end)
        return [stand_in] if entry.recipe.loops(self._legs) else []

    def _layer(self, entry: Entry) -> Segment:
        """A layer's strip holds the whole mix, so the feet stay planted under it."""
        first, under = entry.start, [entry]
        for layer in reversed(self._layers[: self._layers.index(entry)]):
            if layer.start + self.frames(layer) > first:
                first, under = layer.start, [layer, *under]
        # A layer fades only at the ends of a performance that it does not touch.
        opens = self._bases and first == self._bases[0].start
        origin = self._origin(entry, first if opens else first - 1)
        stop = entry.start + self.frames(entry)
        end = max(layer.start + self.frames(layer) for layer in under) + 1
        # Before the first move, its first pose holds.
        end = max(end, self._bases[0].start) if self._bases else end
        cues = self._cues([*self._bases_between(origin, stop), *under], origin)
        keep = ((entry.start - origin) / self._fps, (stop - origin) / self._fps)
        return Segment(cues, (end - origin) / self._fps, keep)

    def _origin(self, entry: Entry, frame: int) -> int:
        """Travel and springs remember all that came before, so they are played from the start."""
        options = entry.recipe.options
        remembers = self._bases and (options.root_motion or options.springs)
        return min(frame, self._bases[0].start) if remembers else frame

    def _bases_between(self, first: int, last: int) -> list[Entry]:
        """The base moves that show in these frames, back to the last one that finished fading."""
        begun = [base for base in self._bases if base.start <= last] or self._bases[:1]
        number = max(sum(base.start <= first for base in begun) - 1, 0)
        while number and (first - begun[number].start) / self._fps < _fade(begun[number]):
            first = begun[number].start
            number -= 1
        return begun[number:]

    def _room(self, entry: Entry) -> float:
        following = self._next.get(entry)
        return (following.start - entry.start) / self._fps if following else math.inf

    def _cues(self, entries: Iterable[Entry], origin: int) -> tuple[Cue, ...]:
        cues = []
        for entry in entries:
            room = self._room(entry)
            for cue in entry.recipe.placed(self._legs):
                if cue.start >= room:
                    continue
                if cue.parts is not None and seconds_of(cue, self._legs) > room:
                    cue = replace(cue, seconds=room)
                cues.append(replace(cue, start=cue.start + (entry.start - origin) / self._fps))
        return tuple(cues)


def _fade(entry: Entry) -> float:
    return entry.recipe.cues[0].fade
