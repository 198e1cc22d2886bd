"""Lips that follow a sound strip, on a character that is no actor. Only the mouth is keyed.

So whatever moves the rest of it, our moves or the user's own keys, goes on as it did.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from ..body.animate import rotation_values
from ..body.clip import Clip, Curve
from ..body.face import Face, face_curves
from ..body.rig import Rig
from ..playback.clock import require_playable
from ..playback.mix import Cue, perform
from ..playback.motion import Motion
from .arrangement import Arrangement, digest
from .entries import Entry, frame_at, time_of
from .lip_sync import speak
from .path import build_of
from .plain import PlainArrangement
from .recipe_text import cue_data, recipe_text
from .role import role_of


class Overdub(Arrangement):
    """`moves` give the look that the mouth's shapes are combined with."""

    def __init__(
        self, lines: Sequence[Entry], moves: PlainArrangement, rig: Rig, fps: Fraction
    ) -> None:
        super().__init__(rig)
        self._role, self._moves, self._fps = role_of(lines, build_of(rig, 1.0), fps), moves, fps
        for entry in lines:
            require_playable(self._seconds(entry), fps)

    def frames(self, entry: Entry) -> int:
        return frame_at(self._role.ends[entry], self._fps) + 1 - entry.start

    def signature(self, entry: Entry) -> str:
        ends = self._role.ends
        near = (it for it in ends if ends[it] >= entry.time(self._fps))
        near = (it for it in near if it.time(self._fps) <= ends[entry])
        lines = [(it.start - entry.start, it.delay, recipe_text(it.recipe)) for it in near]
        cues = [(round(cue.start, 9), cue_data(cue)) for cue in self._cues(entry)]
        return digest("lips", lines, cues, self._fps)

    def _play(self, entries: Sequence[Entry]) -> dict[Entry, Clip]:
        clips = {}
        for entry in entries:
            silent = perform(self._cues(entry), self._fps, self._rig.legs, self._seconds(entry))
            channels = dict(silent.channels)
            speak(channels, time_of(entry.start, self._fps) + silent.times, self._role, self._fps)
            curves = _spoken(self._rig.face or Face(), silent, replace(silent, channels=channels))
            clips[entry] = Clip(silent.times, silent.holds, tuple(curves))
        return clips

    def _seconds(self, entry: Entry) -> float:
        return float(self.frames(entry) / self._fps)

    def _cues(self, entry: Entry) -> tuple[Cue, ...]:
        return self._moves.between(entry.start, entry.start + self.frames(entry))


def _spoken(face: Face, silent: Motion, speaking: Motion) -> Iterator[Curve]:
    """The curves to which the speech makes a difference."""
    before = {(it.name, it.prop): it.values for it in face_curves(face, silent)}
    for curve in face_curves(face, speaking):
        if not np.allclose(curve.values, before.get((curve.name, curve.prop), 0.0), atol=1e-6):
            yield curve
    if jaw := face.jaw:
        yield Curve("bone", jaw.bone, *rotation_values(jaw.turns(speaking), jaw.rotation_mode))
