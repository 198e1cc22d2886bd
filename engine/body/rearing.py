"""Stands a body with four legs on its hind pair, where it takes a pose as two legs do."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..language.curves import smoothstep
from ..playback.motion import Motion
from .chains import SIDES
from .kinematics import swing_of
from .links import ARMS
from .rig import Rig
from .rotations import X, about, inverse, multiply

_UPRIGHT = np.radians(84)
_SPRAWLED_SHARE = 0.35
_FULLY_OFF = 0.45  # of the way up, by when the front paws have let go of the floor
# These take the trunk's tip back, so as to hang or to look as they did.
_STAYS_LEVEL = ("head", "arm", "leg", "tail")


def tip_of(rig: Rig) -> float:
    """In radians. A lizard or a spider stays down, and only frees its front legs."""
    if not rig.front_legs or rig.middle_legs or rig.sprawl > 0.5:
        return 0.0
    return float(_UPRIGHT - 0.4 * rig.slope)


def reared(motion: Motion, rig: Rig) -> Floats:
    return np.clip(motion["reared"], 0, 1) if rig.front_legs else np.zeros(1)


def with_paws_free(motion: Motion, rig: Rig) -> Motion:
    if not (up := reared(motion, rig)).any():
        return motion
    held = 1 - smoothstep(up / _FULLY_OFF)
    if not tip_of(rig):  # a sprawled leg is far too long for a whole gesture
        turns = (
            f"{it}:{part}" for it in ("pitch", "roll", "twist") for arm in ARMS for part in arm
        )
        motion = motion.plus({it: (_SPRAWLED_SHARE - 1) * up * motion[it] for it in turns})
    names = (f"{it}:hand{side}" for it in ("plant", "step", "lift", "spread") for side in SIDES)
    return replace(motion, channels={**motion.channels, **{it: held * motion[it] for it in names}})


def rearing_swings(motion: Motion, rig: Rig) -> dict[str, Floats]:
    if not (angle := tip_of(rig) * reared(motion, rig)).any():
        return {}
    tip, swings = about(-X, angle), {}
    for name, link in rig.links.items():
        swing = swing_of(motion, link.part, link.share)
        if link.parent is None:
            swings[name] = multiply(swing, tip)
        elif link.stem == "torso":
            swings[name] = multiply(inverse(tip), swing, tip)
        elif link.stem in _STAYS_LEVEL and rig.links[link.parent].stem in ("hips", "torso"):
            swings[name] = multiply(inverse(tip), swing)
    return swings
