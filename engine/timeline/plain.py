"""A timeline of moves alone: each holds its last pose until the next one fades in."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from ..body.animate import clip_of
from ..body.clip import Clip
from ..body.pose import pose_body
from ..body.rig import Rig
from ..playback.clock import require_playable
from ..playback.mix import Cue, perform, seconds_of
from ..playback.recorded.cutting import cut_of
from . import memory
from .arrangement import Arrangement, digest
from .entries import Entry
from .recipe_text import cue_data
from .recipes import MoveRecipe


@dataclass(frozen=True)
class Segment:
    """What to play for one clip. Times are in seconds from its lead-in's start."""

    cues: tuple[Cue, ...]
    seconds: float
    keep: tuple[float, float] | None = None


class PlainArrangement(Arrangement):
    """The entries are in order of their starts. Only the moves among them have clips."""

    def __init__(self, entries: Sequence[Entry], rig: Rig, fps: Fraction) -> None:
        super().__init__(rig)
        self._rate, self._fps, self._legs = fps, float(fps), rig.legs
        self._moves = {e: e.recipe for e in entries if isinstance(e.recipe, MoveRecipe)}
        self._bases = [entry for entry in entries if entry.is_base]
        self._layers = [entry for entry in self._moves if not (entry.muted or entry.is_base)]
        self._next = dict(zip(self._bases, self._bases[1:], strict=False))
        self._seconds = {entry: moves.seconds(rig.legs) for entry, moves in self._moves.items()}
        for seconds in self._seconds.values():
            require_playable(seconds, fps)

    def frames(self, entry: Entry) -> int:
        return max(math.ceil(self._seconds.get(entry, 0) * self._fps - 1e-6), 1)

    def signature(self, entry: Entry) -> str:
        """Files keep these, so a change here makes every edited move in them ask for a re-bake."""
        part, recipe = self._segment(entry), entry.recipe
        cues = [(round(cue.start, 9), cue_data(cue)) for cue in part.cues]
        seconds = round(part.seconds, 9)
        later = () if recipe.options.squash else ("no squash",)
        return digest(cues, seconds, part.keep, recipe.options, recipe.keys, self._rate, *later)

    def whole(self, origin: int) -> Segment:
        """All that plays, from this frame on."""
        playing = [*self._bases, *self._layers]
        ends = (
            (entry.start - origin) / self._fps + min(self._seconds[entry], self._room(entry))
            for entry in playing
        )
        return Segment(self._cues(playing, origin), max(ends, default=0.0))

    def between(self, first: int, last: int) -> tuple[Cue, ...]:
        """What shows in these frames, timed from the first."""
        layers = (it for it in self._layers if first - self.frames(it) < it.start < last)
        return self._cues([*self._bases_between(first, last), *layers], first)

    def require_memory(self, entries: Sequence[Entry]) -> None:
        parts = {entry: self._segment(entry) for entry in entries}
        frames = {
            entry: math.ceil(min(self._seconds[entry], part.seconds) * self._fps)
            for entry, part in parts.items()
        }
        if memory.surely_fits(sum(frames.values()), len(entries), self._rig):
            return
        needed = 0.0
        for number, (entry, part) in enumerate(parts.items(), start=1):
            motion, recipe = perform(part.cues, self._rate, self._legs, part.seconds), entry.recipe
            needed += memory.bytes_of_clip(
                motion, frames[entry], self._rig, recipe.options, recipe.keys
            )
            fix = "ask for a shorter length or a lower frame rate"
            fix += ", or use `--keys fewest`" * (recipe.keys == "every")
            what = f"the first {number} moves" if number > 1 else f"`{recipe.slug}`"
            memory.require_memory(needed, f"the keys of {what}", fix)

    def _play(self, entries: Sequence[Entry]) -> dict[Entry, Clip]:
        self.require_memory(entries)
        clips = {}
        for entry in entries:
            part = self._segment(entry)
            motion = perform(part.cues, self._rate, self._legs, part.seconds)
            clip = clip_of(pose_body(motion, self._rig, entry.recipe.options), motion)
            clips[entry] = clip.between(*part.keep) if part.keep else clip
        return clips

    def _segment(self, entry: Entry) -> Segment:
        if entry.muted:
            return Segment(tuple(self._moves[entry].placed(self._legs)), self._seconds[entry])
        return self._layer(entry) if entry.recipe.is_layer else self._base(entry)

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
        return [stand_in] if self._moves[entry].loops(self._legs) else []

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
        earlier = (cue for it in self._bases if it.start <= frame for cue in it.recipe.cues)
        moved = any(it.move.program.recording and cut_of(it.move.program).travels for it in earlier)
        remembers = self._bases and (options.root_motion or options.springs or moved)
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
            for cue in self._moves[entry].placed(self._legs):
                if cue.start >= room:
                    continue
                if cue.parts is not None and seconds_of(cue, self._legs) > room:
                    cue = replace(cue, seconds=room)
                cues.append(replace(cue, start=cue.start + (entry.start - origin) / self._fps))
        return tuple(cues)


def _fade(entry: Entry) -> float:
    return entry.recipe.cues[0].fade
