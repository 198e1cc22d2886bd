"""Time as whole ticks, so that every frame rate agrees on when a block begins."""

from __future__ import annotations

import math
from fractions import Fraction

import numpy as np

from ..arrays import Ints
from ..limits import MAX_FPS, MAX_FRAMES, MAX_SECONDS
from ..problems import NOWHERE, Where, refuse

TICKS = 705_600_000  # a second; every common frame rate divides it
NEVER = 2**62
_NTSC_RATES = tuple(Fraction(whole * 1000, 1001) for whole in (24, 30, 48, 60, 120))


def to_ticks(seconds: float) -> int:
    return round(seconds * TICKS) if seconds < NEVER / TICKS else NEVER


def frame_rate(value: str | float | Fraction) -> Fraction:
    """An exact rate. 29.97 and its kin mean 30000/1001 and so on."""
    try:
        top, _, bottom = str(value).partition("/")
        number = float(top) / float(bottom or 1)
    except (ValueError, ZeroDivisionError):
        number = math.nan
    if not 1 <= number <= MAX_FPS:
        raise refuse(
            "bad-fps",
            f"`{value}` is not a frame rate that can be used",
            f"give a number from 1 to {MAX_FPS}, such as 24 or 29.97",
        )
    for rate in _NTSC_RATES:
        if abs(number - rate) < 0.005:
            return rate
    return Fraction(number).limit_denominator(1001)


def require_playable(seconds: float, fps: Fraction, where: Where = NOWHERE) -> None:
    if not seconds >= 0:
        raise refuse("bad-length", f"a length of {seconds:g} s cannot be played", "give 0 or more")
    if seconds > MAX_SECONDS:
        says = f"the length is past the limit of {MAX_SECONDS:,} s"
        raise refuse("too-long", says, "make it shorter", where)
    if seconds * fps > MAX_FRAMES:
        says = f"{seconds:g} s at {float(fps):g} fps is past the limit of {MAX_FRAMES:,} frames"
        raise refuse("too-long", says, "ask for a shorter length or a lower frame rate", where)


def frame_ticks(end: int, fps: Fraction) -> Ints:
    """The tick of each whole frame from 0 to `end`."""
    frame = TICKS / fps
    count = math.floor((end + Fraction(1, 2)) / frame) + 1
    scaled = np.arange(count, dtype=np.int64) * frame.numerator + frame.denominator // 2
    return np.minimum(scaled // frame.denominator, end)


def row_ticks(end: int, fps: Fraction) -> Ints:
    """Each whole frame, then the exact end where that falls between frames."""
    ticks = frame_ticks(end, fps)
    return ticks if ticks[-1] == end else np.append(ticks, end)
