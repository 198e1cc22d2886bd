"""A role's lines as the channels of its mouth."""

from __future__ import annotations

from fractions import Fraction

import numpy as np

from ..arrays import Floats
from ..body.lips import LIPS, OPENINGS, SPEAKING, UNSHAPED
from ..language.curves import smoothstep
from ..playback.motion import Channels, value_of
from ..playback.voice import loudness
from ..speech.diction import SHAPES, Diction
from ..speech.timing import Speech
from .role import Role

_LEAD = 0.025  # seconds: lips take their shape before its sound, and a late mouth looks dubbed
_CHANGE = 0.1  # seconds from one shape to the next
_CRISPNESS = 1.6  # above 1, a change eases at both ends and most frames show one clear shape
_TAKE_OVER = 0.15  # seconds in which a line takes the mouth from a move, and gives it back
# Shapes that are read at a glance get a whole frame, however short. The last wins a shared one.
_STRUCK = "HFGA"
_OPEN, _WIDE = SHAPES.index("C"), SHAPES.index("D")


def speak(channels: Channels, times: Floats, role: Role, fps: Fraction) -> None:
    """During a line the voice alone moves the mouth, whatever move is playing."""
    mouth = channels["mouth"] = value_of(channels, "mouth") + np.zeros(len(times))
    if not role.lines:
        return
    (speaking, unshaped), lips = np.zeros((2, len(times))), np.zeros((len(times), len(LIPS)))
    for start, speech in role.lines:
        end, edge = start + speech.seconds, _TAKE_OVER if speech.diction else 0.0
        rows = slice(*np.searchsorted(times, [start - edge, end + edge]))
        if rows.start >= rows.stop:
            continue
        own = times[rows] - start
        if speech.diction is None:
            mouth[rows] = unshaped[rows] = loudness(speech.voice, own)
            lips[rows] = 0.0
            continue
        shapes = _struck(_eased(speech.diction, own), speech.diction, times[rows], start, fps)
        shapes = _as_loud(shapes, speech, own)[:, : len(LIPS)]
        taken = smoothstep(np.minimum(own, speech.seconds - own) / edge + 1.0)
        taken = np.maximum(taken, shapes.sum(axis=1))
        moved = np.maximum(mouth[rows] - lips[rows] @ OPENINGS, 0.0) * (1 - taken)
        lips[rows] = shapes + lips[rows] * (1 - shapes.sum(axis=1, keepdims=True))
        mouth[rows] = moved + lips[rows] @ OPENINGS
        speaking[rows] = np.maximum(speaking[rows], taken)
    channels.update(zip((SPEAKING, UNSHAPED, *LIPS), (speaking, unshaped, *lips.T), strict=True))


def _eased(diction: Diction, times: Floats) -> Floats:
    """(times, SHAPES) weights that add up to 1: each shape's share of the moments around."""
    edges = np.array([min(times[0], 0.0) - 1, *diction.starts, max(times[-1], *diction.starts) + 1])
    shown = np.array(list("X" + diction.shapes))[:, None] == np.array(list(SHAPES))
    totals = np.vstack([np.zeros(len(SHAPES)), np.cumsum(shown * np.diff(edges)[:, None], axis=0)])
    before, after = (
        np.column_stack([np.interp(times + _LEAD + half, edges, each) for each in totals.T])
        for half in (-_CHANGE / 2, _CHANGE / 2)
    )
    weights = np.maximum(after - before, 0.0).round(9) ** _CRISPNESS
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def _struck(
    weights: Floats, diction: Diction, times: Floats, start: float, fps: Fraction
) -> Floats:
    """Puts each of `_STRUCK` in full on the frame nearest to its middle."""
    starts, shapes = np.array(diction.starts), np.array(list(diction.shapes[:-1]), "U1")
    middles = start + (starts[:-1] + starts[1:]) / 2 - _LEAD
    # The first frame of a film has none before it.
    frames = np.maximum(np.round(middles * float(fps)), np.floor(start * float(fps) + 1e-6))
    for shape in _STRUCK:
        if len(struck := frames[shapes == shape]):
            now = times * float(fps)
            nearest = struck[np.searchsorted((struck[1:] + struck[:-1]) / 2, now)]
            share = np.clip(1 - np.abs(now - nearest), 0.0, 1.0).round(6)[:, None]
            weights = weights + share * (np.eye(len(SHAPES))[SHAPES.index(shape)] - weights)
    return weights


def _as_loud(weights: Floats, speech: Speech, times: Floats) -> Floats:
    """A wide vowel that is said softly opens less."""
    if speech.diction and speech.diction.method != "spelling":
        around = [loudness(speech.voice, times + ahead) for ahead in (-0.04, 0.0, 0.04, 0.08)]
        softer = weights[:, _WIDE] * np.clip(0.7 - np.max(around, axis=0), 0.0, 0.5)
        weights[:, _WIDE] -= softer
        weights[:, _OPEN] += softer
    return weights
