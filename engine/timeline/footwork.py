"""Keeps each foot on its spot of the floor while the body sets off, curves, stops and turns."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Bools, Floats
from ..body.rig import Rig
from ..body.roles import pair_of, spread_over_legs
from ..language.curves import smoothstep
from ..playback.motion import Channels, value_of
from .course import Course, Steps
from .gaits import GROUNDED
from .role import Role

_AFTER = 0.3  # seconds: the gait is still fading out
_SPARE = 0.1
_TURNING_LIFT = 0.1  # leg lengths
_LYING = 0.05  # a swimmer or a flier has no foot on the floor
_MOST_SWIVEL = 55.0


def plant_feet(channels: Channels, times: Floats, stances: Floats, role: Role, rig: Rig) -> None:
    """Changes the foot channels in place. `stances` is the body's x, y and heading at `times`."""
    steps = [e for e in role.course.steps if e.start < times[-1] and e.end + _AFTER > times[0]]
    if not steps:
        return
    spans = list(_spans(times, role.course))
    upright = value_of(channels, "level:spine") + np.zeros(len(times)) < _LYING
    spread_over_legs(channels, rig)
    for limb in rig.all_legs:
        foot = limb[2]
        names = [f"{aspect}:{foot}" for aspect in ("plant", "lift", "step", "spread")]
        names.append(f"twist:{rig.links[limb[0]].part}")
        for name in names:
            channels[name] = value_of(channels, name) + np.zeros(len(times))
        plant, lift, step, spread, twist = (channels[name] for name in names)
        outward = 1.0 if foot.endswith(".L") else -1.0
        for each in steps:
            if each.rounds:
                # The foot on the inside of the turn goes first; on more legs, diagonals pair up.
                leads = (each.turn * outward > 0) == (rig.legs < 4 or pair_of(rig, limb) % 2 == 1)
                _step_round(plant, lift, times, each, leads)
        home = complex(*rig.standing[foot][:2]) / rig.leg_length
        for span in spans:
            x, y, heading = stances[span].T
            facing = np.exp(1j * np.radians(heading))
            body = (x + 1j * y) / role.build.leg_length
            place = body + facing * (home + outward * spread[span] - 1j * step[span])
            down = (lift[span] < GROUNDED) & upright[span]
            shift = _slip(place, down) / facing
            spread[span] += outward * shift.real
            step[span] -= shift.imag
            twist[span] += np.clip(_slip(heading, down), -_MOST_SWIVEL, _MOST_SWIVEL)


def _step_round(plant: Floats, lift: Floats, times: Floats, turn: Steps, leads: bool) -> None:
    span = slice(*np.searchsorted(times, [turn.start, turn.end + _AFTER]))
    shares = np.minimum((times[span] - turn.start) / (turn.end - turn.start), 1.0)
    swing = np.clip(2 * (shares * turn.rounds % 1.0) - (0 if leads else 1), 0.0, 1.0)
    lift[span] += _TURNING_LIFT * np.sin(np.pi * swing)
    inside = np.minimum(times[span] - turn.start, turn.end + _AFTER - times[span])
    plant[span] = np.maximum(plant[span], smoothstep(inside / 0.08))


def stretches(course: Course) -> Iterator[tuple[float, float]]:
    """Steps that follow closely on each other are one stretch, unless the body jumps between."""
    start = None
    for each, following in zip(course.steps, [*course.steps[1:], None], strict=False):
        start, jump = each.start if start is None else start, course.next_jump(each.start)
        if following is None or following.start >= min(each.end + _AFTER + 2 * _SPARE, jump):
            yield start, min(each.end + _AFTER + _SPARE, jump)
            start = None


def _spans(times: Floats, course: Course) -> Iterator[slice]:
    for start, end in stretches(course):
        first, last = np.searchsorted(times, [start, end])
        # It begins on the last sample at rest, which is where the feet are held.
        first -= first > 0 and course.next_jump(times[first - 1]) > start
        if last - first > 2:
            yield slice(first, last)


def _slip(values: NDArray[Any], down: Bools) -> NDArray[Any]:
    """What to add so that `values` hold still while the foot is down, and end as they would."""
    down = down.copy()
    down[[0, -1]] = True
    edges = np.flatnonzero(np.diff(down, prepend=False, append=False))
    firsts, lengths = edges[::2], edges[1::2] - edges[::2]
    if len(firsts) < 2:
        return np.zeros_like(values)
    anchors = firsts + lengths // 2
    anchors[0], anchors[-1] = 0, len(values) - 1
    held = np.repeat(values[anchors], lengths) - values[down]
    return np.asarray(np.interp(np.arange(len(values)), np.flatnonzero(down), held))
