"""The shapes of eases and waves, and the functions that formulas may call."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce

import numpy as np

from ..arrays import Floats

Shape = Callable[[Floats], Floats]
TAU = 2 * np.pi
DEFAULT_EASE = "smooth"
_OVERSHOOT = 1.70158  # the value that overshoots by 10%


def smoothstep(u: Floats) -> Floats:
    u = np.clip(u, 0.0, 1.0)
    return np.asarray(u * u * (3 - 2 * u))


def stride(cycles: Floats, grounded: Floats) -> Floats:
    """A foot's place in its stride: 0.5 back to -0.5 at a steady pace, then forward again.

    `grounded` is the share of each cycle that the foot spends on the ground.
    """
    phase = cycles % 1.0
    u = (phase - grounded) / (1 - grounded)
    # The foot leaves and meets the ground at the ground's own speed, so it never scuffs.
    carry = -(1 - grounded) / grounded * u * (1 - u) * (1 - 2 * u) ** 3
    return np.where(phase < grounded, 0.5 - phase / grounded, smoothstep(u) - 0.5 + carry)


def arch(cycles: Floats, grounded: Floats) -> Floats:
    """A foot's height in the same stride: 0 on the ground, and 1 at the top of its swing."""
    u = np.clip((cycles % 1.0 - grounded) / (1 - grounded), 0.0, 1.0)
    return np.asarray(4 * u * (1 - u))


EASES: dict[str, Shape] = {
    "linear": lambda u: u,
    "in": lambda u: u * u,
    "out": lambda u: np.sin(u * np.pi / 2),
    "smooth": smoothstep,
    "in-reversed": lambda u: 1 - (1 - u) ** 2,
    "overshoot": lambda u: 1 + (u - 1) ** 2 * ((_OVERSHOOT + 1) * (u - 1) + _OVERSHOOT),
    "anticipate": lambda u: u * u * ((_OVERSHOOT + 1) * u - _OVERSHOOT),
}

# Each takes the number of periods since the wave began, and is continuous.
WAVES: dict[str, Shape] = {
    "sin": lambda p: np.sin(TAU * p),
    "abssin": lambda p: np.abs(np.sin(TAU * p)),
    "pulse": lambda p: (1 - np.cos(TAU * p)) / 2,
    "triangle": lambda p: 1 - np.abs((4 * p + 1) % 4 - 2),
}

# Name: (fewest arguments, most arguments, function).
FUNCTIONS: dict[str, tuple[int, int, Callable[..., Floats]]] = {
    "sin": (1, 1, np.sin),
    "cos": (1, 1, np.cos),
    "tan": (1, 1, np.tan),
    "abs": (1, 1, np.abs),
    "min": (2, 16, lambda *values: reduce(np.minimum, values)),
    "max": (2, 16, lambda *values: reduce(np.maximum, values)),
    "pow": (2, 2, np.power),
    "sqrt": (1, 1, np.sqrt),
    "floor": (1, 1, np.floor),
    "clamp": (3, 3, lambda value, low, high: np.minimum(np.maximum(value, low), high)),
    "smoothstep": (1, 1, smoothstep),
    "stride": (2, 2, stride),
    "arch": (2, 2, arch),
}
