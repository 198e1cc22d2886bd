"""Rhubarb's mouth shapes A to H as our cast draws them, in each manner of speaking."""

from __future__ import annotations

from typing import NamedTuple

from ..body.lips import MANNERS
from .design import Mouth
from .expressions import Lips


class Shape(NamedTuple):
    lips: Lips
    rounded: float = 0.0  # rounded lips have no corners for a mood to move
    marks: tuple[str, ...] = ()  # those of `lip_marks` that it shows


class _Manner(NamedTuple):
    corners: float
    width: float = 1.0
    skew: float = 0.0
    side: float = 0.0
    gape: float = 1.0


_SHAPES = {
    "A": Shape(Lips(0.76, -0.08, -0.02, -0.02), marks=("crease", "pout")),
    "B": Shape(Lips(0.92, -0.06, 0.17, -0.3, grit=0.42, bite=0.5)),
    "C": Shape(Lips(0.86, -0.06, 0.18, -0.52, hollow=0.15)),
    "D": Shape(Lips(0.9, -0.16, 0.34, -0.88, bite=-0.15)),
    "E": Shape(Lips(0.46, -0.19, 0.24, -0.6, bite=-1.0, hollow=0.2), 0.85),
    "F": Shape(Lips(0.2, -0.11, 0.09, -0.31, bite=-1.0, hollow=1.0), 1.0, ("crease", "pout")),
    "G": Shape(Lips(0.68, -0.1, 0.13, 0.0, bite=-1.0, hollow=1.0), 0.3, ("bite", "pout")),
    "H": Shape(Lips(0.74, -0.14, 0.24, -0.7, bite=-0.2, hollow=0.2), marks=("tip",)),
}
# With no upper row, the teeth that it clenches are the only ones that it has to show.
_CLENCHED = {"B": Shape(Lips(0.92, -0.06, 0.1, -0.26, grit=1.0))}
_TOOTHLESS = {"B": Shape(Lips(0.92, -0.06, 0.1, -0.24, grit=0.55))}
_MANNERS = {
    "easy": _Manner(0.17),
    "smiling": _Manner(0.38, width=1.16),
    "level": _Manner(-0.04, width=0.86),
    "downcast": _Manner(-0.3, width=0.94, gape=0.92),
    "snarling": _Manner(-0.3, width=1.08, gape=1.02),
    "smirking": _Manner(0.22, width=0.96, skew=0.2, side=0.13, gape=0.85),
    "crooked": _Manner(-0.06, width=0.8, skew=0.1, side=-0.16, gape=0.85),
}
_USUAL_ASPECT = 1.16  # a person's half width, over the height of its open mouth
# A beak's width, length and thickness: it spreads for EE, tucks in for F and purses for OO.
BEAK_SCALES = (
    *((1.04, 1.0, 0.9), (1.14, 0.96, 1.0), (1.06, 1.0, 1.0), (1.04, 1.04, 1.0)),
    *((0.88, 1.1, 1.0), (0.78, 1.24, 0.9), (1.0, 0.72, 1.0), (0.94, 1.0, 1.15)),
)


def spoken_shapes(mouth: Mouth) -> list[Shape]:
    """A to H in the first of MANNERS, then in the second, and so on."""
    shapes = _SHAPES if mouth.teeth == "row" else _SHAPES | _CLENCHED
    if mouth.teeth == "none" and mouth.size[0] < 1.3 * mouth.size[1]:  # a baby's, and no muzzle
        shapes = shapes | _TOOTHLESS
    return [_in_manner(it, _MANNERS[name], mouth) for name in MANNERS for it in shapes.values()]


def _in_manner(shape: Shape, manner: _Manner, mouth: Mouth) -> Shape:
    lips, free = shape.lips, 1.0 - 0.75 * shape.rounded
    # A muzzle's mouth runs back along its sides, and comes to the front to make a ring.
    narrower = min(_USUAL_ASPECT * mouth.size[1] / mouth.size[0], 1.0) ** (0.5 * shape.rounded)
    # A smile's upper lip is flat and a frown's lower one, so the middle goes against the corners.
    sag = -0.18 * manner.corners * free
    lips = lips._replace(
        width=lips.width * manner.width**free * narrower,
        corners=lips.corners + manner.corners * free * (1.0 - 0.25 * (lips.top == lips.bottom)),
        top=lips.top * manner.gape + sag,
        bottom=lips.bottom * manner.gape + sag,
        skew=manner.skew * free,
        side=manner.side * free * min(lips.width / 0.7, 1.0),
    )
    return shape._replace(lips=lips)
