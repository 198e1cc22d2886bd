"""Where keys go: on each frame, at the exact end, and on both sides of each snap."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ..arrays import Bools, Floats, Ints
from .clock import TICKS, frame_ticks

# Blender merges keys under 0.01 frame apart, and stores frames as float32.
_GAP = 0.02
_LATE_GAP, _LATE_FRAME = 1 / 32, 100_000


@dataclass(frozen=True, eq=False)
class Grid:
    times: Floats  # where each key goes, in seconds
    ticks: Ints  # the moment that it shows; the same, unless keys would be too close to keep
    holds: Bools


def key_grid(end: int, fps: Fraction, jumps: Ints) -> Grid:
    frame = float(TICKS / fps)
    gap = _GAP if end / frame < _LATE_FRAME else _LATE_GAP
    whole = frame_ticks(end, fps)
    marks = np.unique(np.append(jumps[(jumps > 0) & (jumps < end)], end))
    places = _clear_of_frames(marks, whole, frame, gap)
    roomy = np.append(np.diff(places) >= 2 * gap, True)
    marks, places = marks[roomy], places[roomy]

    snaps = np.isin(marks, jumps) & (marks > 0)
    before = places[snaps] - gap
    # The frame before a snap holds the old value itself where there is no room for another key.
    fits = before - np.floor(before + 1e-9) >= gap
    before_ticks = np.minimum((before * frame).astype(np.int64), marks[snaps] - 1)[fits]

    # Of two keys at one place the first is kept, so whole frames stay exact.
    every_place = np.concatenate([np.arange(len(whole)), places, before[fits]])
    kept, first = np.unique(every_place, return_index=True)
    holds = np.zeros(len(kept), bool)
    holds[np.searchsorted(kept, places[snaps]) - 1] = True
    return Grid(kept / float(fps), np.concatenate([whole, marks, before_ticks])[first], holds)


def _clear_of_frames(marks: Ints, whole: Ints, frame: float, gap: float) -> Floats:
    """Each mark's place in frames: on a frame, or far enough from one to be kept."""
    floor = np.searchsorted(whole, marks, side="right") - 1
    past = (marks - whole[floor]) / frame
    past = np.where(past > 0, np.maximum(past, gap), 0.0)
    return np.asarray(floor + np.where((past > 1 - gap) & (floor < len(whole) - 1), 1.0, past))
