"""A recording as its settings leave it: trimmed, looped, pushed, and parted from its way."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ...arrays import Floats, Ints
from ...body.rotations import Z, about, continuous, norm, rotate, unit
from ...language.program import Program
from ...language.recorded_moves import BEST_LOOP, ONCE
from ...problems import refuse
from ..clock import to_ticks
from . import looping
from .exaggerating import exaggerated
from .tracks import (
    Tracks,
    at_frames,
    facing_ahead,
    feet_of,
    heading_of,
    mirrored,
    off_square,
    shifted,
    smoothed,
    start_heading,
    turned_round,
)

_SHORTEST = 0.01  # seconds
_PATH = 0.3  # seconds: what is quicker is the body's sway, and not its way
_ON_ITS_SPOT = 0.5  # leg lengths
_CROUCHED = 0.3  # leg lengths down
_A_TURN = np.radians(50)


@dataclass(frozen=True, eq=False)
class Cut:
    """Beside a recording's tracks it has `way` and `heading`, and `stretch` if it is pushed.

    On four legs or more, each foot has a `stroke` too.
    """

    tracks: Tracks
    ticks: int
    loops: bool
    speed: Floats  # of a loop over the floor, in leg lengths a second
    legs: int
    exaggerate: float

    @property
    def travels(self) -> bool:
        """Whether it leaves the body elsewhere, or facing another way."""
        return not self.loops and bool(self.tracks["way"].any() or self.tracks["heading"].any())

    def at(self, ticks: Ints) -> Tracks:
        ticks = ticks % self.ticks if self.loops else np.minimum(ticks, self.ticks)
        return at_frames(self.tracks, ticks / self.ticks * (len(self.tracks["place"]) - 1))


@lru_cache(maxsize=32)
def cut_of(program: Program, mirror: bool = False) -> Cut:
    assert program.recording is not None
    values, legs = program.values, program.recording.legs
    tracks, seconds = _trimmed(program)
    rate, loops = (len(tracks["place"]) - 1) / seconds, values["loop"] != ONCE
    faced = start_heading(program.recording.tracks, rate)
    if values["loop"] == BEST_LOOP and len(tracks["place"]) > 2:
        first, last = looping.best_loop(tracks, rate)
        tracks = {name: it[first : last + 1] for name, it in tracks.items()}
        seconds = (last - first) / rate
    elif (
        loops
        and seconds == program.recording.seconds
        and (short := looping.missing_frame(tracks, rate))
    ):
        tracks, seconds = looping.run_on(tracks, short), seconds + short / rate
        rate = (len(tracks["place"]) - 1) / seconds
    tracks = _turned_ahead(tracks, rate, loops, faced)
    tracks = mirrored(tracks) if mirror else tracks
    way, speed = np.zeros_like(tracks["place"]), np.zeros(3)
    if loops:
        tracks, stride = looping.closed(tracks, seconds)
        speed = stride / seconds if stride.any() else looping.treadmill(tracks, rate)
        if legs >= 4 and speed.any():  # a person's legs keep the performer's angles
            tracks = looping.steadied(tracks, speed / rate)
        middle = tracks["place"].mean(axis=0) * (1, 1, 0)
        tracks = shifted(tracks, -middle * (stride.any() or norm(middle) > _ON_ITS_SPOT))
    else:
        start = tracks["place"][0] * (1, 1, 0)
        tracks = shifted(tracks, -start * (norm(start) > _ON_ITS_SPOT / 2))
        way = smoothed(tracks["place"] * (1, 1, 0), _PATH * rate)
        way = (way - way[0]) * (norm(way - way[0]).max() > _ON_ITS_SPOT)
        tracks = shifted(tracks, -way)
    if values["exaggerate"]:
        tracks = exaggerated(tracks, values["exaggerate"], rate, loops)
    heading = smoothed(heading_of(tracks["turn:hips"]), _PATH * rate)
    heading = (heading - heading[0]) * (np.ptp(heading) > _A_TURN and not loops)
    tracks |= {"way": way * values["travel"], "heading": heading}
    if legs >= 4:
        tracks |= {f"stroke:{it}": _stroke(tracks, it, loops) for it in feet_of(tracks)}
    speed = speed * values["travel"]
    return Cut(tracks, max(to_ticks(seconds), 1), loops, speed, legs, values["exaggerate"])


def _stroke(tracks: Tracks, foot: str, loops: bool) -> Floats:
    """How far a paw gets ahead of its place under the body, and behind it, in each stand."""
    back = about(Z, -tracks[f"bearing:{foot}"][:, 0])
    behind = rotate(back, tracks[f"tread:{foot}"] - tracks["place"])[:, 1]
    behind = behind * (tracks["place"][:, 2] > -_CROUCHED)
    down = np.flatnonzero(tracks[f"contact:{foot}"][:, 0] > 0.5)
    if not len(down):
        return np.zeros((len(behind), 2))
    stands = [down] if loops else np.split(down, np.flatnonzero(np.diff(down) > 1) + 1)
    ways = (
        np.concatenate([np.full(len(it), way[it].max(initial=0)) for it in stands])
        for way in (-behind, behind)
    )
    return np.column_stack([np.interp(np.arange(len(behind)), down, it) for it in ways])


def _trimmed(program: Program) -> tuple[Tracks, float]:
    assert program.recording is not None
    whole, length = program.recording.tracks, program.recording.seconds
    whole = {name: continuous(unit(it)) if "turn:" in name else it for name, it in whole.items()}
    start, end = program.values["start"], program.values["end"]
    if end - start < min(_SHORTEST, length):
        says = f"nothing is left of the recording from {start:g} s to {end:g} s"
        raise refuse("bad-setting", says, f"give a `start` before the `end`, within {length:g} s")
    rate = (len(whole["place"]) - 1) / length
    frames = np.linspace(start * rate, end * rate, max(round((end - start) * rate), 1) + 1)
    return at_frames(whole, frames), end - start


def _turned_ahead(tracks: Tracks, rate: float, loops: bool, first: float) -> Tracks:
    """A stretch from the middle faces as the recording did at `first`. A gait goes straight."""
    gone = (tracks["place"][-1] - tracks["place"][0]) * (1, 1, 0)
    heading = heading_of(tracks["turn:hips"])
    if not loops or np.ptp(heading) > 2 * _A_TURN:  # a spin has no mean heading
        return facing_ahead(tracks, start_heading(tracks, rate) - first)
    angle = float(heading.mean())
    if norm(gone) < _ON_ITS_SPOT:
        return facing_ahead(tracks, angle - first)
    return turned_round(tracks, -angle - off_square(float(np.arctan2(gone[1], gone[0])) - angle))
