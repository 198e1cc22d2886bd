"""What kind of move this is, measured from its motion, so that a copy acts as its original does.

Posture is measured on the two-legged reference body, where a sit is the same shape whoever wrote
it. Distances are in leg lengths and angles in degrees.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np

from ..arrays import Bools, Floats
from ..language.channels import HAND_PLACES
from ..language.program import Move
from .blend import ankle, unit_of
from .mix import Cue, perform, seconds_of
from .motion import Motion, rest_of

Hand = Literal["left", "right", ""]

_SIDES = (".L", ".R")
_STANCE = frozenset(
    ("leg.L", "leg.R", "forward", "left", "down", "root", "speed", "grounded", "limp")
)
_NO_GESTURE = ("blink", "facing", "leg")
_RATE, _MOST_SAMPLES = 30, 2000
_SLOWEST_GAIT = 0.05  # a second
_FEET_AHEAD, _SEAT_HEIGHT = 0.25, 0.75  # of the hips, and the hips above the ankles
_IN_THE_AIR, _KICK, _RAISED_PAW = 0.03, 0.13, 0.5
_LOW = 0.45  # a squat, or on the knees
_TIPPED_OVER, _TURNED_ROUND = 60.0, 90.0
_LEADING_HAND = 0.35  # of an arm's length
# Above a hanging hand, in lengths of the arm.
_PLACE_HEIGHTS = dict.fromkeys(HAND_PLACES, 1.3) | dict.fromkeys(("chest", "elbow", "front"), 0.7)
_PLACE_HEIGHTS |= dict.fromkeys(("belly", "hip", "back", "knee", "floor"), 0.3)
_SIDELONG = 0.45  # of the eyes' travel
_SMALL_SHIFT, _SMALL_LEAN = 0.06, 20.0


@dataclass(frozen=True)
class Traits:
    travels: bool  # a gait that goes ahead
    sits_down: bool
    seated: bool  # throughout
    stands_up: bool
    lies_down: bool  # ends on the floor, and does not get up by itself
    starts_lying: bool
    ends_flat: bool  # so that it takes a move to get it up
    at_rest: bool  # it ends lying with its hands on its body, and not sprawled
    needs_feet: bool  # a sitter gets up for it
    on_the_spot: bool  # a gesture that leaves the legs to another move
    hand: Hand  # the hand that leads, if one does
    raises_a_paw: bool  # on four legs only
    looks_about: bool  # so it watches no one meanwhile
    small: bool  # it reads in a close-up
    aims: bool  # it has a setting `aim`


@lru_cache(maxsize=512)
def traits_of(move: Move, legs: int = 2) -> Traits:
    motion = _played(move, 2)
    own = motion if legs == 2 else _played(move, legs)
    feet = np.stack([_along(motion, ankle(dict(motion.channels), side)) for side in _SIDES])
    sitting = _sitting(motion, feet)
    out_cold = sitting[-1] and motion["blink"][-1] > 0.9 and motion["down"][-1] > 0.5
    tipped = max(abs((motion[f"{axis}:root"][-1] + 180) % 360 - 180) for axis in ("pitch", "roll"))
    limp = motion["limp"] > 0.5
    lies_down = bool(limp[-1] or (not motion.loops and (out_cold or tipped > _TIPPED_OVER)))
    sitting = sitting & ~limp.any()
    strides = bool(own["travel"][-1] > _SLOWEST_GAIT * own.times[-1])
    travels = strides and own.loops and not own["course:back"].any()
    turns = bool(np.ptp(motion["twist:root"]) > _TURNED_ROUND or motion["lag:foot.L"].any())
    goes_low = not sitting.any() and motion["down"].max() > _LOW
    rears = legs >= 4 and own["reared"].any()
    floored = goes_low or any(motion[it].any() for it in ("limp", "grounded", "on-floor:hand.R"))
    leaps = not sitting.any() and _leaps(motion, feet[:, 1])
    # A body with no legs floats, so its height is no part of a stance.
    written = {*map(unit_of, motion.channels), *map(unit_of, own.channels if legs else ())}
    gestures = any(np.any(own[name] != rest_of(name)) for name in own.channels.keys() - _NO_GESTURE)
    on_the_spot = gestures and not written & _STANCE and not rears
    hand = _leading_hand(motion)
    glances = min(motion["gaze:x"].max(), -motion["gaze:x"].min()) > _SIDELONG
    looks_about = bool(turns or (glances and not sitting.any()))
    paws = np.abs(own["lift:hand.L"] - own["lift:hand.R"]).max()
    return Traits(
        travels=travels,
        sits_down=bool(sitting[-1] and not sitting[0] and not lies_down),
        seated=bool(sitting.all() and not lies_down),
        stands_up=bool(sitting[0] and not sitting[-1] and not lies_down),
        lies_down=lies_down,
        starts_lying=bool(limp[0]),
        ends_flat=bool(limp[-1]),
        at_rest=bool(limp[-1] and motion["on-belly:hand.L"][-1] > 0.5),
        needs_feet=bool(strides or lies_down or turns or leaps or floored or rears),
        on_the_spot=on_the_spot,
        hand=hand,
        raises_a_paw=bool(legs >= 4 and on_the_spot and paws > _RAISED_PAW),
        looks_about=looks_about,
        # One hand's gesture is made at something outside a close-up, unless the eyes act it too.
        small=(looks_about or not hand) and not (turns or strides) and _keeps_its_place(motion),
        aims="aim" in move.program.values,
    )


@lru_cache(maxsize=512)
def places_both_hands(move: Move) -> bool:
    """As a clap does. This and the next depend on a move's settings, where its traits do not."""
    motion = _played(move, 2)
    weights = ([motion[f"on-{place}:hand{side}"].max() for place in HAND_PLACES] for side in _SIDES)
    return all(max(each) > 0.5 for each in weights)


@lru_cache(maxsize=512)
def time_of_hit(move: Move) -> float | None:
    motion = _played(move, 2)
    return float(motion.times[motion["hit"].argmax()]) if motion["hit"].any() else None


def _played(move: Move, legs: int) -> Motion:
    seconds = seconds_of(Cue(move), legs)
    return perform(
        [Cue(move)], _RATE if seconds * _RATE < _MOST_SAMPLES else 1, legs, at_ease=False
    )


def _along(motion: Motion, values: Floats) -> Floats:
    """With a value for each time, where a channel that never changes has only one."""
    return np.broadcast_to(values, (*values.shape[:-1], len(motion.times)))


def _sitting(motion: Motion, feet: Floats) -> Bools:
    """When both feet are well ahead of the hips, and not far below them."""
    ahead, below = feet[:, 0] - motion["forward"], 1 - motion["down"] - feet[:, 1]
    folded = ((ahead > _FEET_AHEAD) & (below < _SEAT_HEIGHT)).all(axis=0)
    return np.asarray(folded & (motion["down"] > -_IN_THE_AIR))


def _leaps(motion: Motion, heights: Floats) -> bool:
    """A bounce that comes with a feeling, as in a cheer, is left to the face and the arms."""
    in_the_air = heights.min(axis=0) > _IN_THE_AIR
    feeling = sum(motion[name].mean() for name in motion.channels if name.startswith("look:"))
    kicks = np.ptp(heights, axis=0).max() > _KICK
    return bool(kicks or in_the_air[0] or in_the_air[-1] or (in_the_air.any() and feeling < 0.5))


def _leading_hand(motion: Motion) -> Hand:
    """The hand that is raised well above the other."""

    def highest(side: str) -> float:
        joints = ("pitch:arm", "roll:arm", "pitch:forearm")
        pitch, roll, elbow = (np.radians(motion[joint + side]) for joint in joints)
        placed = sum(motion[f"on-{place}:hand{side}"] * it for place, it in _PLACE_HEIGHTS.items())
        swung = -np.cos(roll) * (np.cos(pitch) + np.cos(pitch + elbow)) / 2
        return float(np.maximum(swung, placed - 1).max())

    lead = highest(".R") - highest(".L")
    return "" if abs(lead) < _LEADING_HAND else "right" if lead > 0 else "left"


def _keeps_its_place(motion: Motion) -> bool:
    """Whether the head stays in a close-up's frame, and nothing happens in the legs."""
    shifts = ("forward", "left", "down", "lift:foot.L", "lift:foot.R")
    lean = motion["pitch:hips"] + motion["pitch:torso"] + motion["pitch:root"]
    knees = (name for name in motion.channels if name.endswith(("leg.L", "leg.R")))
    return bool(
        all(np.ptp(np.append(motion[name], 0)) < _SMALL_SHIFT for name in shifts)
        and np.abs(lean).max() < _SMALL_LEAN
        and not any(np.any(motion[name]) for name in knees)
    )
