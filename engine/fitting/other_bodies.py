"""The few blocks with which a fitted program also plays on other kinds of body."""

from __future__ import annotations

import numpy as np

from ..language.channels import CHANNELS
from ..language.program import Block, Body, Follow, Forever, If, Ramp, Set, Targets, Wait, Wave
from ..language.text.formula_parsing import parse_formula
from ..playback.recorded.angles import PIXELS, SIDES, off_its_feet
from ..playback.recorded.translating import lying, rearing, strides_in
from .curves import Curves
from .waves import share_of

_CALM, _STILL = 20.0, 0.06 * PIXELS  # degrees of the trunk and pixels of a foot, on all fours
_FLOP = 0.4  # seconds


def suits_four_legs(curves: Curves) -> bool:
    """A nod does. For steps, bows and gestures, a dog stands up on its hind legs."""
    feet = [np.ptp(curves.channels[key]) for key in curves.stands]
    trunk = [
        np.abs(it).max()
        for key, it in curves.channels.items()
        if CHANNELS[key].part in ("hips", "torso") or key == "dy"
    ]
    return bool(
        max(feet, default=0) < _STILL
        and max(trunk) < _CALM
        and not rearing(curves.cut, off_its_feet(curves.cut)).any()
    )


def _footfall(curves: Curves) -> tuple[float, float]:
    """The share of the cycle at which the left foot lands, and that for which it is down."""
    down = curves.stands["lift:foot:-1"][:-1] > 0
    middle = np.angle(np.sum(down * np.exp(2j * np.pi * np.arange(len(down)) / len(down))))
    grounded = float(np.clip(down.mean(), 0.2, 0.7))
    return round(float(middle / (2 * np.pi) - grounded / 2) % 1, 2), round(grounded, 2)


def trotting(curves: Curves) -> Body:
    """Four legs take the gait's pace and stride, and their own footfalls."""
    (lands, grounded), steps = _footfall(curves), strides_in(curves.cut)
    length = curves.speed * curves.seconds / steps
    grounded = round(min(max(grounded, 0.35), PIXELS / length), 2)
    stride: Targets = (("stride:length", round(length, 1)), ("stride:lift", 25.0))
    stride += (("stride:grounded", grounded), ("stride:roll", 25.0), ("dy", 14.0))
    stride += (("stride:lag", 0.5),) * (grounded < 0.5)
    cycles = f"{f'{steps}*' * (steps > 1)}t/{curves.seconds:g}" + f" - {lands:g}" * bool(lands)
    return (
        Set(stride),
        Follow("stride", parse_formula(cycles)),
        Wave("sin", ("dy", "pitch:head"), share_of(curves.seconds, 2 * steps), 4.0),
        Wave("sin", ("roll:tail",), share_of(curves.seconds, steps), 18.0),
    )


def swimming(curves: Curves) -> Body:
    every = share_of(curves.seconds, strides_in(curves.cut))
    waves = (
        Wave("sin", ("sway:spine",), every, 30.0, 0.25),
        Wave("sin", ("ripple:spine",), every, 30.0),
    )
    return (If(parse_formula("legs == 0"), waves),)


def swinging(curves: Curves) -> list[Block]:
    """Two legs walk over their feet, and swing each arm against its own leg."""
    steps, step = strides_in(curves.cut), curves.channels["step:foot:-1"][:-1]
    phase = round(float(np.angle(1j * np.fft.rfft(step)[steps])) / (2 * np.pi) % 1, 2)
    every = share_of(curves.seconds, steps)
    waves = (Wave("sin", (f"pitch:arm:{it}",), every, -25 * sign, phase) for _, it, sign in SIDES)
    ahead = float(np.mean(step - curves.channels["dx"][:-1]).round())  # of the hips
    return [If(parse_formula("legs != 4"), (Follow("dx", ahead), *waves))]


def lying_down(curves: Curves) -> Body:
    """In place of a move that is about lying: on its back, a reared dog would stand on its tail."""
    stance, weights = lying(curves.cut)
    lies = weights > 0.5
    if not (lies[0] or lies[-1] or lies.mean() > 1 / 3):
        return ()
    body: list[Block] = [Set(((stance, 1.0),))] if lies[0] else []
    now = 0.0
    for frame in np.flatnonzero(np.diff(lies)) + 1:
        start = max(round(curves.seconds * int(frame) / len(lies) - _FLOP / 2, 2), now)
        end = min(start + _FLOP, curves.seconds)
        body += [Wait(round(start - now, 3))] if start > now else []
        body.append(Ramp(((stance, float(lies[frame])),), round(end - start, 3)))
        now = end
    body += [Wait(round(curves.seconds - now, 3))] if now < curves.seconds else []
    return (Forever(tuple(body)),) if curves.cut.loops else tuple(body)
