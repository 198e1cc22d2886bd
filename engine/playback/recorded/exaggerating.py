"""Pushes a capture toward a cartoon: wider moves, with a wind-up before and an overshoot after."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from ...arrays import Floats
from ...body.rotations import continuous, inverse, multiply, norm, unit
from ...language.curves import smoothstep
from .tracks import Tracks, feet_of, from_vectors, smoothed, to_vectors

_HELD, _QUICK = 0.6, 0.08  # seconds: what is slower is the pose, and what is quicker an accent
_WIDER, _SNAP = 0.45, 0.9
_MOST_TURN = np.radians(32)  # for each unit of the setting
_SHARES = {"hips": 0.5, "torso": 1.2, "head": 1.3, "forearm": 0.7}
_HIGHER, _LOWEST = 0.6, 0.15  # of a leap or a step; and leg lengths of extra crouch
_STRETCH, _MOST_STRETCH = 0.045, 0.16  # for each leg length a second


def exaggerated(tracks: Mapping[str, Floats], amount: float, rate: float, loops: bool) -> Tracks:
    """The feet come down where they did. It adds a track `stretch`."""
    pushed, feet = dict(tracks), feet_of(tracks)

    def eased(values: Floats, seconds: float) -> Floats:
        return smoothed(values, seconds * rate, loops)

    for name, turns in tracks.items():
        kind, _, part = name.partition(":")
        if kind == "turn" and part.partition("#")[0] not in feet:
            slow, quick = (
                to_vectors(multiply(inverse(unit(eased(turns, it))), turns))
                for it in (_HELD, _QUICK)
            )
            share = _SHARES.get(part.partition(".")[0].partition("#")[0], 1.0) * amount
            more = share * (_WIDER * slow + _SNAP * eased(quick, _QUICK / 3))
            most = _MOST_TURN * amount
            more = unit(more) * most * np.tanh(norm(more) / most)[:, None]
            if part.startswith("forearm"):  # an elbow opens no further than straight
                more *= smoothstep(norm(to_vectors(turns)) / (1.5 * norm(more) + 1e-9))[:, None]
            pushed[name] = continuous(multiply(turns, from_vectors(more)))
    height = tracks["place"][:, 2:]
    lifts = [tracks[f"tread:{it}"][:, 2:] for it in feet]
    leap = np.min(lifts, axis=0) if lifts else np.zeros_like(height)
    leap = np.maximum(leap - leap.min(), 0)
    dip = height - leap - eased(height - leap, _HELD)
    dip = _LOWEST * np.tanh(_HIGHER * dip / _LOWEST) * smoothstep((height + 0.7) / 0.3)
    pushed["place"] = tracks["place"] + amount * (_HIGHER * leap + dip) * (0, 0, 1)
    for foot, lift in zip(feet, lifts, strict=True):
        step = _HIGHER * leap + _LOWEST * np.tanh(np.maximum(lift - leap, 0) / _LOWEST / 1.5)
        pushed[f"tread:{foot}"] = tracks[f"tread:{foot}"] + amount * step * (0, 0, 1)
    # It is drawn out while it rises or falls fast, and squashed where it is braked.
    speed = eased(np.gradient(height, axis=0) * rate, _QUICK / 2)
    brake = eased(np.maximum(np.gradient(speed, axis=0) * rate, 0), _QUICK / 2)
    stretch = amount * _STRETCH * (np.abs(speed) - 0.16 * brake) / _MOST_STRETCH
    stretch = _MOST_STRETCH * np.tanh(stretch)
    ramp = np.linspace(0.0, 1.0, len(height))[:, None]
    return pushed | {"stretch": stretch + ramp * (stretch[0] - stretch[-1]) * loops}
