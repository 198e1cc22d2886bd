"""Some channels of a loop as a pose and a few waves on it."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats
from ..language.channels import CHANNELS
from ..language.formula import Value
from ..language.program import Wave
from ..language.text.formula_parsing import parse_formula
from .curves import Curves
from .pieces import CARRIERS, TARGET, Piece, rounded, weight_of

_QUICKEST = 5.0  # waves a second


def as_waves(curves: Curves, keys: list[str], price: float) -> Piece:
    cycles = curves.times[:-1] / curves.seconds
    most = min(max(round(_QUICKEST * curves.seconds), 2), (len(cycles) - 1) // 2)
    start, waves, error = [], [], 0.0
    missed: dict[str, Floats] = {}
    for key in keys:
        weight, rest = weight_of(key, curves), CHANNELS[key].rest
        left = curves.channels[key][:-1] + missed.get(CARRIERS.get(key, ""), 0.0) - rest
        middle = float(rounded(key, left.mean(keepdims=True))[0])
        if weight * middle**2 > price * TARGET:
            start.append((key, round(rest + middle, 2)))
            left = left - middle
        for count in range(1, most + 1):
            found = 2j * np.mean(left * np.exp(-2j * np.pi * count * cycles))
            amp = float(rounded(key, np.abs([found]))[0])
            if weight * amp**2 / 2 > price * (1 + TARGET):
                phase = round(float(np.angle(found)) / (2 * np.pi) % 1, 2)
                left = left - amp * np.sin(2 * np.pi * (count * cycles + phase))
                amp, phase = amp * (-1) ** int(2 * phase), round(phase % 0.5, 2)
                waves.append(
                    Wave("sin", (key,), share_of(curves.seconds, count), amp, phase or None)
                )
        missed[key] = left
        error += weight * float(np.mean(left**2))
    return Piece(tuple(start), tuple(waves), error, len(waves) * (1 + TARGET) + len(start) * TARGET)


def share_of(seconds: float, count: int) -> Value:
    """Exactly, as a period that is a little off would never close the loop."""
    if round(seconds * 1000) % count:
        return parse_formula(f"{seconds:g}/{count}")
    return round(seconds / count, 3)
