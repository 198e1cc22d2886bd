"""How loud the voice is, which formulas read as `loud`."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats

_CHATTER_SECONDS = 5.0
# The stress of each syllable in three phrases; 0 is a pause for breath.
_SYLLABLES = np.array(
    [0.6, 1, 0.5, 0.8, 0.4, 0.9, 0, 0.7, 0.5, 1, 0.6, 0.8, 0, 0, 0.5, 0.9, 0.6, 1, 0.7, 0]
)


@dataclass(frozen=True, eq=False)
class Voice:
    levels: Floats  # 0 to 1
    rate: float  # levels a second


def loudness(voice: Voice | None, seconds: Floats) -> Floats:
    """The voice's level. With no voice it is a speech-like rhythm that repeats every 5 s."""
    if voice is None:
        syllable = seconds * (len(_SYLLABLES) / _CHATTER_SECONDS)
        stress = _SYLLABLES[np.floor(syllable).astype(int) % len(_SYLLABLES)]
        return np.asarray(stress * np.sin(np.pi * syllable) ** 2)
    if len(voice.levels) == 0:
        return np.zeros_like(seconds)
    moments = np.arange(len(voice.levels)) / voice.rate
    return np.asarray(np.interp(seconds, moments, voice.levels, right=0.0))
