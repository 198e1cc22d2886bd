"""A role as cues: its moves, with talking, sitting or breathing in every gap between them."""

from __future__ import annotations

import zlib
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import takewhile

import numpy as np

from ..language.curves import smoothstep
from ..language.library import usual_move
from ..playback.mix import Cue, seconds_of
from ..playback.traits import traits_of
from ..playback.voice import Voice
from ..speech.timing import Speech
from .role import Act, Role, Sitting

Span = tuple[float, float]
EASE_BACK = 0.3
_ABOVE_THE_WAIST = ("head", "face", "tail", "ears")
_ALL_BUT_THE_LEGS = (*_ABOVE_THE_WAIST, "arms", "body", "whole")
_SHORTEST_GAP = 0.02
_SHORTEST_TALK = 0.6
_BEFORE_A_BEAT, _AFTER_A_BEAT, _STEADY = 0.5, 0.55, 0.5  # seconds


class Spans:
    """Sorted stretches of time, which may overlap."""

    def __init__(self, spans: Iterable[Span]) -> None:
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

    def touching(self, start: float, end: float) -> Iterator[Span]:
        later = (self.merged[i] for i in range(bisect_right(self._ends, start), len(self.merged)))
        return takewhile(lambda span: span[0] < end, later)

    def touches(self, start: float, end: float) -> bool:
        index = bisect_right(self._ends, start + _SHORTEST_GAP)
        return index < len(self.merged) and self.merged[index][0] < end - _SHORTEST_GAP


def upper_body(legs: int) -> tuple[str, ...]:
    """What is free for a gesture while the legs are busy."""
    return _ABOVE_THE_WAIST + (("arms",) if legs < 4 else ())


def is_hidden(cue: Cue, role: Role) -> bool:
    """Whether the way that the body faces would hide a one-sided gesture from the camera."""
    legs = role.build.legs
    traits = traits_of(cue.move, legs)
    heading = role.course.at(np.array([cue.start + seconds_of(cue, legs) / 2]))[0, 2]
    if legs >= 4:
        return bool(traits.on_the_spot and heading < 0)  # its head turns to its right
    return bool(traits.hand and heading * (1 if traits.hand == "right" else -1) > 15)


class CueSheet:
    def __init__(self, role: Role, key: str) -> None:
        self._role, self._legs = role, role.build.legs
        self._tempo = 0.88 + 0.24 * zlib.crc32(key.encode()) / 2**32  # so nobody breathes in step
        self._sat = [each.start for each in role.sittings]
        self._entrances = {round(stay.start, 6) for stay in role.stays}
        self._bases: list[Cue] = []
        self._layers: list[Cue] = []
        self._sort_acts()
        busy = Spans((act.cue.start, act.end) for act in role.acts)
        self.talking = [cue for line in role.lines for cue in self._talk(*line, busy)]
        self._layers += self.talking
        self._filled = Spans((cue.start, _end(cue)) for cue in self._bases)
        self.longest_fade = max((cue.fade for cue in self._bases), default=0.0)

    def between(self, first: float, last: float) -> list[Cue]:
        """The cues that play at some time from `first` to `last`."""
        bases, layers = (
            [cue for cue in cues if cue.start < last and _end(cue) > first]
            for cues in (self._bases, self._layers)
        )
        for stay in self._role.stays:
            gaps = self._filled.gaps(max(stay.start, first), min(stay.end, last))
            bases += (self._rest(*gap) for gap in gaps)
        snaps = (replace(c, fade=0) if round(c.start, 6) in self._entrances else c for c in bases)
        return [*snaps, *layers]

    def _sort_acts(self) -> None:
        acts = sorted(self._role.acts, key=lambda act: act.cue.start)
        held = Spans((act.cue.start, act.end) for act in acts if act.essential)
        sat = Spans((each.start, each.end) for each in self._role.sittings)
        bases: list[Act] = []
        for act in acts:
            cue, traits = act.cue, traits_of(act.cue.move, self._legs)
            seated = sat.touches(cue.start, act.end) and not traits.needs_feet
            if act.essential:
                bases.append(act)
            elif cue.parts is not None:
                self._layers.append(cue)
            elif seated or held.touches(cue.start, act.end):
                paw = ("arms",) if seated and traits.raises_a_paw else ()
                self._layers.append(replace(cue, parts=upper_body(self._legs) + paw))
            elif traits.on_the_spot:  # the rest under it keeps the feet planted
                fade = cue.fade / 2
                self._layers.append(replace(cue, parts=_ALL_BUT_THE_LEGS, fade=fade))
            else:
                bases.append(act)
        for index, act in enumerate(bases):
            # A move that another interrupts goes on afterwards from where it would have been.
            others = (each for each in bases[index + 1 :] if each.cue.start < act.end)
            for start, end in Spans((e.cue.start, e.end) for e in others).gaps(
                act.cue.start, act.end
            ):
                skip = act.cue.skip + (start - act.cue.start) * act.cue.speed
                self._bases.append(replace(act.cue, start=start, seconds=end - start, skip=skip))

    def _talk(self, start: float, speech: Speech, busy: Spans) -> Iterator[Cue]:
        """Gestures for those parts of a line in which the body has nothing else to do."""
        voice, spoken, end = speech.voice, start, start + speech.seconds
        if beats := [it.beat for it in speech.diction.words if it.stress] if speech.diction else []:
            # The hands are up in time for the first beat, and see the last one out.
            early = max(min(_BEFORE_A_BEAT - min(beats), start - self._role.added[0][0]), 0.0)
            end += min(max(max(beats) + _AFTER_A_BEAT - speech.seconds, 0.0), EASE_BACK)
            start, voice = start - early, _steadied(voice, early)
        for first, last in busy.gaps(start, end):
            if last - first >= min(_SHORTEST_TALK, speech.seconds - _SHORTEST_GAP):
                rest = Voice(voice.levels[round((first - start) * voice.rate) :], voice.rate)
                seated = self._sitting(first) or self._sitting(max(first, spoken))
                parts = upper_body(self._legs) if seated else _ALL_BUT_THE_LEGS
                cue = Cue(usual_move("talking"), first, last - first, parts=parts, fade=EASE_BACK)
                yield replace(cue, voice=rest, mirror=is_hidden(cue, self._role))

    def _sitting(self, time: float) -> Sitting | None:
        index = bisect_right(self._sat, time + _SHORTEST_GAP) - 1
        sitting = self._role.sittings[index] if index >= 0 else None
        return sitting if sitting and time < sitting.end - _SHORTEST_GAP else None

    def _rest(self, start: float, end: float) -> Cue:
        """Its breath follows the clock, so that a new move changes nothing after its own end."""
        sitting = self._sitting(start)
        move = sitting.pose if sitting else usual_move("resting")
        skip = start * self._tempo % (seconds_of(Cue(move), self._legs) or 1.0)
        return Cue(move, start, end - start, speed=self._tempo, fade=EASE_BACK, skip=skip)


def _steadied(voice: Voice, early: float) -> Voice:
    """Its swell with no syllables, which would blur the beats, after `early` seconds of silence."""
    window = np.hanning(round(_STEADY * voice.rate) | 1)
    swell = np.convolve(np.append(voice.levels, 0.0), window / window.sum())[len(window) // 2 :]
    moments = np.arange(len(swell)) / voice.rate
    # It is nothing outside the line, where the move would open the mouth by it.
    swell *= smoothstep(np.minimum(moments, len(voice.levels) / voice.rate - moments) / EASE_BACK)
    return Voice(np.append(np.zeros(round(early * voice.rate)), swell), voice.rate)


def _end(cue: Cue) -> float:
    return cue.start + (cue.seconds or 0.0)
