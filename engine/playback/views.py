"""What depends on the view: which one a body starts in, and the mirror image of a move."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..arrays import Ints
from ..language.channels import CHANNELS, HINGES, VIEWS
from .sample import Samples

SIDE, BACK = VIEWS.index("side"), VIEWS.index("back")
_SIDEWAYS = ("roll", "twist", "lag", "sway", "ripple")


def starting_view(legs: int) -> str:
    return "side" if legs >= 4 else "front"


def views_of(samples: Samples, start: str) -> Ints:
    return np.where(samples.view < 0, VIEWS.index(start), samples.view)


def is_hinge(key: str) -> bool:
    return CHANNELS[key].part.partition(".")[0] in HINGES


def other_side(key: str) -> str:
    stem, _, side = key.rpartition(":")
    return {"1": f"{stem}:-1", "-1": f"{stem}:1"}.get(side, key)


def mirrored(samples: Samples, start: str) -> Samples:
    unless_side = np.where(views_of(samples, start) == SIDE, 1.0, -1.0)
    channels = {}
    for key, values in samples.channels.items():
        aspect = CHANNELS[key].aspect
        if aspect in _SIDEWAYS or key in ("turn", "course", "gaze:x"):
            values = -values
        elif key in ("dx", "rot") or (aspect == "part" and not is_hinge(key)):
            values = values * unless_side
        channels[other_side(key)] = values
    return replace(samples, channels=channels)
