"""Follow-through: tails and ears lag behind the body, and swing past when it stops."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats
from ..playback.motion import Motion
from .links import DANGLING
from .rig import Rig
from .rotations import cross, dot, vectors

_HERTZ, _DAMPING = 3.0, 0.35
_RATE = 60  # the spring's own samples a second, so that the frame rate does not change it
_SETTLE_SECONDS = 2.0
_MOST_DEGREES = 40.0


def with_springs(motion: Motion, rig: Rig) -> Motion:
    if len(motion.times) < 2:
        return motion
    changes = {}
    for part in DANGLING:
        if part in rig.links:
            lag = lag_of(motion, _carried_turn(motion, rig, part))
            lag = _MOST_DEGREES * np.tanh(lag / _MOST_DEGREES)
            for aspect, degrees in zip(("pitch", "roll", "twist"), lag.T, strict=True):
                changes[f"{aspect}:{part}"] = degrees
    return motion.plus(changes)


def _carried_turn(motion: Motion, rig: Rig, part: str) -> Floats:
    """The pitch, roll and twist that would carry the part's tip as the body does."""
    link = rig.links[part]
    skin = np.concatenate([each.skin for each in rig.links.values() if each.part == part])
    tip = 2 * (skin.mean(axis=0) - link.joint)
    travel = rig.leg_length * vectors(motion["left"], -motion["forward"], -motion["down"])
    turn = np.degrees(cross(tip, travel) / max(float(dot(tip, tip)), 1e-12)) * [-1, 1, 1]
    for carrier in ("root", "hips", "torso", *(() if part == "tail" else ("head",))):
        # A spin is left out: its angle does not return to where it began.
        twist = motion[f"twist:{carrier}"] * (carrier != "root")
        turn = turn + vectors(motion[f"pitch:{carrier}"], motion[f"roll:{carrier}"], twist)
    return np.broadcast_to(turn, (len(motion.times), 3))


def lag_of(motion: Motion, drive: Floats) -> Floats:
    """A damped spring's output less its input, solved in the frequency domain."""
    seconds = float(motion.times[-1])
    # A loop wraps round on itself. Anything else is given time to settle at both ends.
    margin = 0.0 if motion.loops else _SETTLE_SECONDS
    period = seconds + 2 * margin
    count = max(round(period * _RATE), 4)
    moments = np.arange(count) * (period / count) - margin
    ratio = np.fft.rfftfreq(count, period / count) / _HERTZ
    response = 1 / (1 - ratio**2 + 2j * _DAMPING * ratio)
    lags = []
    for values in drive.T:
        even = np.interp(moments, motion.times, values)
        followed = np.fft.irfft(np.fft.rfft(even) * response, count)
        lags.append(np.interp(motion.times, moments, followed, period=period) - values)
    return vectors(*lags)
