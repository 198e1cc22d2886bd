"""A role as cues: its moves, with talking, sitting or breathing in every gap between them."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..cartoon.planning.plan import Act, Role, Sitting
from ..language.library import OUR_PREFIX, library_move
from ..playback.mix import Cue
from ..playback.voice import Voice
from ..speech.timing import Speech

Span = tuple[float, float]

_ABOVE_THE_WAIST = ("head", "face", "tail", "ears")
_ALL_BUT_THE_LEGS = (*_ABOVE_THE_WAIST, "arms", "body", "whole")
# These play over the idle loop, which keeps the feet planted and the breath going.
_ON_THE_SPOT = (
    *("talk", "nod", "shake_head", "wave_hello", "shrug", "point", "think", "look_around"),
    "laugh",
)
_RIGHT_HANDED = ("wave_hello", "point", "think")
_QUICK_FADE = 0.1
_SHORTEST_GAP = 0.02
_SHORTEST_TALK = 0.6
_EASE_BACK = 0.3


def cues_of(role: Role, tempo: float) -> list[Cue]:
    """`tempo` is the pace of its breathing, which keeps a cast from moving as one."""
    return _Arranger(role, tempo).cues()


class _Spans:
    """Sorted stretches of time, which may overlap."""

    def __init__(self, spans: list[Span]) -> None:
        self.merged: list[Span] = []
        for start, end in sorted(spans):
            if self.merged and start <= self.merged[-1][1]:
                self.merged[-1] = (self.merged[-1][0], max(end, self.merged[-1][1]))
            else:
                self.merged.append((start, end))
        self._ends = [end for _, end in self.merged]

    def gaps(self, start: float, end: float) -> Iterator[Span]:
        """The parts of start to end that none of them covers."""
        for index in range(bisect_right(self._ends, start), len(self.merged)):
            first, last = self.merged[index]
            if first >= end:
                break
            if first - start > _SHORTEST_GAP:
                yield start, first
            start = last
        if end - start > _SHORTEST_GAP:
            yield start, end

    def touches(self, start: float, end: float) -> bool:
        index = bisect_right(self._ends, start + _SHORTEST_GAP)
        return index < len(self.merged) and self.merged[index][0] < end - _SHORTEST_GAP


class _Arranger:
    def __init__(self, role: Role, tempo: float) -> None:
        self.role, self.tempo = role, tempo
        self.idle, self.talk = library_move("idle"), library_move("talk")
        self._sat = [each.start for each in role.sittings]
        self._upper = _ABOVE_THE_WAIST + (("arms",) if role.build.legs != 4 else ())

    def cues(self) -> list[Cue]:
        role = self.role
        essential = [(act.cue.start, act.end) for act in role.acts if act.essential]
        held = _Spans(essential + [(each.start, each.end) for each in role.sittings])
        bases, layers, base_ends = [], [], 0.0
        for act in sorted(role.acts, key=lambda act: act.cue.start):
            overlaps = held.touches(act.cue.start, act.end) or act.cue.start < base_ends - 1e-6
            if not act.essential and overlaps:
                layers.append(self._layer(act))
            elif act.cue.move.id.removeprefix(OUR_PREFIX) in _ON_THE_SPOT:
                layers.append(replace(act.cue, parts=_ALL_BUT_THE_LEGS, fade=_QUICK_FADE))
            else:
                bases.append(act.cue)
                base_ends = act.end
        busy = _Spans([(act.cue.start, act.end) for act in role.acts])
        for cue in (each for line in role.lines for each in self._talk(*line, busy)):
            parts = self._upper if self._sitting(cue.start) else _ALL_BUT_THE_LEGS
            layers.append(replace(cue, parts=parts))
        filled = _Spans([(cue.start, cue.start + (cue.seconds or 0)) for cue in bases])
        for stay in role.stays:
            bases += [self._rest(*gap) for gap in filled.gaps(stay.start, stay.end)]
        layers = [self._toward_the_camera(cue) for cue in layers]
        starts = {stay.start for stay in role.stays}
        return [replace(cue, fade=0) if cue.start in starts else cue for cue in bases] + layers

    def _layer(self, act: Act) -> Cue:
        raises_a_paw = self.role.build.legs == 4 and act.cue.move.slug in ("wave_hello", "point")
        seated = raises_a_paw and self._sitting(act.cue.start)
        return replace(act.cue, parts=self._upper + (("arms",) if seated else ()))

    def _toward_the_camera(self, cue: Cue) -> Cue:
        """Mirrors a one-sided gesture where the way that the body faces would hide it."""
        slug = cue.move.id.removeprefix(OUR_PREFIX)
        heading = self.role.track.at(np.array([cue.start + (cue.seconds or 0.0) / 2]))[0, 2]
        if self.role.build.legs == 4:
            hidden = slug in _ON_THE_SPOT and heading < 0  # its head turns to its right
        else:
            hidden = slug in _RIGHT_HANDED and heading > 15
        return replace(cue, mirror=True) if hidden else cue

    def _talk(self, start: float, speech: Speech, busy: _Spans) -> Iterator[Cue]:
        """Gestures for those parts of a line in which the body has nothing else to do."""
        for first, last in busy.gaps(start, start + speech.seconds):
            if last - first >= min(_SHORTEST_TALK, speech.seconds - _SHORTEST_GAP):
                voice = speech.voice
                rest = Voice(voice.levels[round((first - start) * voice.rate) :], voice.rate)
                yield Cue(self.talk, first, last - first, fade=_EASE_BACK, voice=rest)

    def _sitting(self, time: float) -> Sitting | None:
        index = bisect_right(self._sat, time + _SHORTEST_GAP) - 1
        sitting = self.role.sittings[index] if index >= 0 else None
        return sitting if sitting and time < sitting.end - _SHORTEST_GAP else None

    def _rest(self, start: float, end: float) -> Cue:
        sitting = self._sitting(start)
        move = sitting.pose if sitting else self.idle
        return Cue(move, start, end - start, speed=self.tempo, fade=_EASE_BACK)
