"""The few blocks with which a fitted program also plays on other kinds of body."""

from __future__ import annotations

import numpy as np

from ..arrays import Bools
from ..language.channels import CHANNELS
from ..language.program import Block, Body, Follow, Forever, If, Ramp, Set, Targets, Wait, Wave
from ..language.text.formula_parsing import parse_formula
from ..playback.recorded.angles import PIXELS, SIDES, angles_of, off_its_feet
from ..playback.recorded.translating import lying, rearing, sitting, strides_in
from .curves import Curves
from .waves import share_of

_CALM, _STILL = 20.0, 0.06 * PIXELS  # degrees of the trunk and pixels of a foot, on all fours
_FLOP = 0.4  # seconds
_SEATED = (("sitting", 1.0), ("dx", -80.0), ("dy", 80.0))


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


def resting(curves: Curves) -> Body:
    """Four legs' own way, in place of a move that is about lying or sitting, or nothing.

    A reared dog would lie and sit on its tail.
    """
    cut, (stance, lies) = curves.cut, lying(curves.cut)
    if _is_the_point(lies > 0.5):
        return _taking(((stance, 1.0),), lies > 0.5, curves)
    sits = sitting(angles_of(cut)) > 0.5
    if _is_the_point(sits) and not rearing(cut, off_its_feet(cut))[sits].any():
        planted = Set(tuple((f"plant:foot:{it}", 1.0) for _, it, _ in SIDES))
        return (planted, *_taking(_SEATED, sits, curves))
    return ()


def _is_the_point(frames: Bools) -> bool:
    return bool(frames[0] or frames[-1] or frames.mean() > 1 / 3)


def _taking(pose: Targets, held: Bools, curves: Curves) -> Body:
    """It goes into the pose on the frames where that is `held`, and out of it on the others."""
    body: list[Block] = [Set(pose)] if held[0] else []
    standing, now = tuple((key, 0.0) for key, _ in pose), 0.0
    for frame in np.flatnonzero(np.diff(held)) + 1:
        start = max(round(curves.seconds * int(frame) / len(held) - _FLOP / 2, 2), now)
        end = min(start + _FLOP, curves.seconds)
        body += [Wait(round(start - now, 3))] if start > now else []
        body.append(Ramp(pose if held[frame] else standing, round(end - start, 3)))
        now = end
    body += [Wait(round(curves.seconds - now, 3))] if now < curves.seconds else []
    return (Forever(tuple(body)),) if curves.cut.loops else tuple(body)
