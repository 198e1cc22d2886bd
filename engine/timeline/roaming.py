"""The way over the floor of a recording that leaves its spot, which an actor's path follows."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats
from ..playback.clock import TICKS
from ..playback.mix import Cue, seconds_of
from ..playback.recorded.cutting import cut_of
from .course import Build


@dataclass(frozen=True, eq=False)
class Roam:
    times: Floats  # from the cue's start
    places: NDArray[np.complex128]  # x + iy in metres, for one who starts at 0, facing the camera
    turns: Floats  # degrees


def roam_of(cue: Cue, build: Build) -> Roam | None:
    cut = cut_of(cue.move.program, cue.mirror) if cue.move.program.recording else None
    if cut is None or not cut.travels or cue.parts is not None:
        return None
    way, heading = cut.tracks["way"], cut.tracks["heading"][:, 0]
    frames = np.linspace(0, cut.ticks / TICKS / cue.speed, len(way))
    end = min(seconds_of(cue, build.legs), frames[-1])
    times = np.append(frames[frames < end], end)
    x, y, turns = (np.interp(times, frames, it) for it in (way[:, 0], way[:, 1], heading))
    return Roam(times, np.asarray((x + 1j * y) * build.leg_length), np.degrees(turns))
