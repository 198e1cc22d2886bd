"""The seven looks, in proportions that suit any face."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from ..language.channels import LOOKS


class Lids(NamedTuple):
    """Heights from the eye's middle, where 1 is the top of the resting eye."""

    corners: float
    top: float
    bottom: float
    tilt: float = 0.0  # degrees, with the inner corner down


class Lips(NamedTuple):
    """Heights from the resting mouth's middle, where 1 is the height of a wide-open mouth."""

    width: float
    corners: float
    top: float
    bottom: float
    skew: float = 0.0  # how much higher the left corner is than the two corners' mean


@dataclass(frozen=True)
class Expression:
    open_eye: Lids
    shut_eye: Lids
    quiet: Lips
    loud: Lips
    brow_lift: float = 0.0
    brow_tilt: float = 0.0
    pupil: float = 1.0
    glance: float = 0.0  # how far the pupils rise
    jaw: float = 0.0  # how far a beak hangs open


_BY_LOOK = {
    "normal": Expression(
        Lids(0.0, 1.0, -1.0),
        Lids(-0.15, -0.5, -0.5),
        Lips(1.0, 0.3, 0.0, 0.0),
        Lips(0.92, 0.26, 0.2, -0.72),
    ),
    "surprised": Expression(
        Lids(0.05, 1.2, -1.1),
        Lids(-0.1, -0.4, -0.4),
        Lips(0.6, -0.14, 0.3, -0.5),
        Lips(0.72, -0.24, 0.34, -0.8),
        brow_lift=0.42,
        brow_tilt=-6.0,
        pupil=0.66,
        jaw=0.5,
    ),
    "happy": Expression(
        Lids(-0.3, 1.0, -0.68),
        Lids(-0.4, 0.05, 0.05),
        Lips(1.12, 0.36, 0.22, -0.5),
        Lips(1.18, 0.44, 0.27, -0.78),
        brow_lift=0.2,
        brow_tilt=-4.0,
        glance=0.05,
        jaw=0.35,
    ),
    "sad": Expression(
        Lids(0.0, 0.5, -0.95, -17.0),
        Lids(-0.25, -0.55, -0.55, -14.0),
        Lips(0.82, -0.36, 0.14, 0.14),
        Lips(0.8, -0.5, 0.2, -0.52),
        brow_lift=-0.2,
        brow_tilt=-24.0,
        pupil=1.04,
        glance=-0.18,
    ),
    "angry": Expression(
        Lids(0.2, 0.36, -0.8, 22.0),
        Lids(-0.15, -0.25, -0.25, 20.0),
        Lips(0.92, -0.34, 0.18, -0.16),
        Lips(1.0, -0.52, 0.24, -0.66),
        brow_lift=-0.62,
        brow_tilt=28.0,
        pupil=0.92,
        glance=-0.08,
    ),
    "worried": Expression(
        Lids(0.0, 0.98, -0.78, -9.0),
        Lids(-0.2, -0.3, -0.3, -10.0),
        Lips(0.75, -0.2, 0.1, 0.06, 0.12),
        Lips(0.75, -0.3, 0.16, -0.5, 0.1),
        brow_lift=0.18,
        brow_tilt=-22.0,
        pupil=0.78,
        jaw=0.12,
    ),
    "sleepy": Expression(
        Lids(-0.14, -0.1, -0.85, -4.0),
        Lids(-0.3, -0.6, -0.6, -4.0),
        Lips(0.68, -0.02, 0.0, 0.0),
        Lips(0.66, -0.24, 0.26, -0.76),
        brow_lift=-0.3,
        brow_tilt=-7.0,
        glance=-0.25,
    ),
}
EXPRESSIONS = tuple(_BY_LOOK[look] for look in LOOKS)
