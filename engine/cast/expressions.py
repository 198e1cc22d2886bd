"""The looks, in proportions that suit any face."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

from ..language.channels import LOOKS


class Lids(NamedTuple):
    """Heights from the eye's middle, where 1 is the top of the resting eye."""

    corners: Any  # a number, or an array of them
    top: Any
    bottom: Any
    tilt: Any = 0.0  # degrees, with the inner corner down


class Eye(NamedTuple):
    open: Lids
    shut: Lids
    brow_lift: float = 0.0
    brow_tilt: float = 0.0


class Lips(NamedTuple):
    """Heights from the resting mouth's middle, where 1 is the height of a wide-open mouth."""

    width: float
    corners: float
    top: float
    bottom: float
    skew: float = 0.0  # how much higher the left corner is than the two corners' mean
    side: float = 0.0  # how far both corners are drawn to the left, in half widths
    wave: float = 0.0  # the height of a wobble along it
    grit: float = 0.0  # the share of the opening that clenched teeth fill
    bite: float = 0.0  # the upper teeth grow to fill the rest of it at 1, and are gone at -1
    hollow: float = 0.0  # how far the tongue sinks out of sight


@dataclass(frozen=True)
class Expression:
    left: Eye
    quiet: Lips
    loud: Lips
    right: Eye | None = None  # by default the left one's mirror image
    pupil: float = 1.0
    glance: float = 0.0  # how far the pupils rise
    jaw: float = 0.0  # how far a beak hangs open


_BY_LOOK = {
    "normal": Expression(
        Eye(Lids(0.0, 1.0, -1.0), Lids(-0.15, -0.5, -0.5)),
        Lips(1.0, 0.3, 0.0, 0.0),
        Lips(0.92, 0.26, 0.2, -0.72),
    ),
    "surprised": Expression(
        Eye(Lids(0.05, 1.2, -1.1), Lids(-0.1, -0.4, -0.4), 0.42, -6.0),
        Lips(0.6, -0.14, 0.3, -0.5),
        Lips(0.72, -0.24, 0.34, -0.8),
        pupil=0.66,
        jaw=0.5,
    ),
    "happy": Expression(
        Eye(Lids(-0.3, 1.0, -0.68), Lids(-0.4, 0.05, 0.05), 0.2, -4.0),
        Lips(1.12, 0.36, 0.22, -0.5),
        Lips(1.18, 0.44, 0.27, -0.78),
        glance=0.05,
        jaw=0.35,
    ),
    "sad": Expression(
        Eye(Lids(0.0, 0.5, -0.95, -17.0), Lids(-0.25, -0.55, -0.5, -14.0), -0.2, -24.0),
        Lips(0.82, -0.36, 0.14, 0.14),
        Lips(0.8, -0.5, 0.2, -0.52),
        pupil=1.04,
        glance=-0.18,
    ),
    "angry": Expression(
        Eye(Lids(0.2, 0.36, -0.8, 22.0), Lids(-0.15, -0.25, -0.25, 20.0), -0.62, 28.0),
        Lips(0.92, -0.3, 0.18, -0.24, grit=1.0),
        Lips(1.0, -0.52, 0.24, -0.66),
        pupil=0.92,
        glance=-0.08,
    ),
    "worried": Expression(
        Eye(Lids(0.0, 0.98, -0.78, -9.0), Lids(-0.2, -0.3, -0.3, -10.0), 0.18, -22.0),
        Lips(0.75, -0.2, 0.1, 0.06, skew=0.05),
        Lips(0.75, -0.3, 0.16, -0.5, skew=0.05),
        pupil=0.78,
        jaw=0.12,
    ),
    "sleepy": Expression(
        Eye(Lids(-0.14, -0.1, -0.85, -4.0), Lids(-0.3, -0.6, -0.6, -4.0), -0.3, -7.0),
        Lips(0.68, -0.02, 0.0, 0.0),
        Lips(0.66, -0.24, 0.26, -0.76),
        glance=-0.25,
    ),
    "suspicious": Expression(
        Eye(Lids(-0.02, 0.2, -0.44, 7.0), Lids(-0.1, -0.2, -0.2, 6.0), -1.0, 16.0),
        Lips(0.62, -0.12, 0.0, 0.0, skew=-0.06, side=-0.2),
        Lips(0.7, -0.2, 0.1, -0.42, skew=-0.06, side=-0.15),
        right=Eye(Lids(0.0, 0.28, -0.5, 3.0), Lids(-0.1, -0.2, -0.2, 3.0), -0.62, 12.0),
        pupil=0.72,
        glance=-0.08,
    ),
    "disgusted": Expression(
        Eye(Lids(-0.2, 0.32, -0.36, 16.0), Lids(-0.2, 0.05, 0.05, 15.0), -0.92, 26.0),
        Lips(0.95, -0.46, 0.3, -0.24, skew=0.1, wave=0.03),
        Lips(0.95, -0.52, 0.32, -0.6, skew=0.1, wave=0.03),
        right=Eye(Lids(-0.2, 0.48, -0.36, 12.0), Lids(-0.2, 0.05, 0.05, 12.0), -0.6, 20.0),
        pupil=0.6,
        jaw=0.45,
    ),
    "scared": Expression(
        Eye(Lids(0.0, 1.22, -1.08, -8.0), Lids(-0.2, 0.0, 0.0, -10.0), 0.42, -28.0),
        Lips(1.12, -0.32, 0.16, -0.3, grit=1.0),
        Lips(1.02, -0.52, 0.28, -0.72, wave=0.03),
        pupil=0.42,
        jaw=0.7,
    ),
    "smug": Expression(
        Eye(Lids(0.05, 0.2, -0.72, -2.0), Lids(-0.15, -0.45, -0.45), 0.22, 10.0),
        Lips(0.9, 0.32, -0.04, -0.04, skew=0.26, side=0.16),
        Lips(0.92, 0.3, 0.12, -0.52, skew=0.2, side=0.12),
        right=Eye(Lids(0.0, 0.1, -0.72, -2.0), Lids(-0.15, -0.45, -0.45), -0.42, -4.0),
        pupil=0.9,
        glance=-0.15,
    ),
    "embarrassed": Expression(
        Eye(Lids(-0.15, 0.78, -0.72, -10.0), Lids(-0.35, 0.0, 0.0, -8.0), 0.05, -20.0),
        Lips(0.82, 0.14, 0.0, 0.0, wave=0.07),
        Lips(0.8, 0.12, 0.12, -0.44, wave=0.03),
        pupil=0.86,
    ),
    "confused": Expression(
        Eye(Lids(0.05, 1.18, -0.98), Lids(-0.1, -0.4, -0.4), 0.55, -14.0),
        Lips(0.62, -0.1, 0.04, 0.04, skew=0.15, side=-0.18, wave=0.025),
        Lips(0.66, -0.16, 0.18, -0.5, skew=0.12, side=-0.12),
        right=Eye(Lids(0.0, 0.56, -0.62, 4.0), Lids(-0.15, -0.3, -0.3, 4.0), -0.46, 12.0),
        pupil=0.72,
        jaw=0.18,
    ),
    "crying": Expression(
        Eye(Lids(-0.3, 0.02, 0.02, -13.0), Lids(-0.3, 0.02, 0.02, -13.0), -0.3, -30.0),
        Lips(1.0, -0.52, 0.36, -0.68),
        Lips(1.05, -0.62, 0.42, -0.9),
        pupil=0.65,
        glance=0.1,
        jaw=0.8,
    ),
}
EXPRESSIONS = tuple(_BY_LOOK[look] for look in LOOKS)
