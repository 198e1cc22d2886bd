"""What speech means on any face: its channels, how far each shape opens, and a mood's manner."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from ..arrays import Floats
from ..language.channels import LOOKS

# How far a line's shapes have the mouth. Only a motion with it keys what speech alone moves.
SPEAKING = "speaking"
UNSHAPED = "unshaped"  # how far the mouth is open in a line that has no shapes
WHOLE = "whole shape"  # drives what shows in a shape, but not on the way to it
BROWS = "brows"  # how far they are lifted, on top of the look
# The weight of each of Rhubarb's shapes. What they leave is X, the look's own mouth.
LIPS = tuple(f"lips:{shape}" for shape in "ABCDEFGH")
# Each shape as a mouth that can only open. The `mouth` channel includes this.
OPENINGS = np.array([0.0, 0.2, 0.55, 1.0, 0.45, 0.24, 0.1, 0.62])
_WIDTHS = np.array([0.8, 0.95, 0.9, 0.92, 0.46, 0.2, 0.66, 0.78])
FURTHEST_APART = ((1, 5), (0, 3))  # of LIPS: B and F in width, and A and D in height

# Looks that speak alike share one set of shapes, which keeps a face quick to build and to store.
_LOOKS_OF: Mapping[str, tuple[str, ...]] = {
    "easy": ("normal", "embarrassed"),
    "smiling": ("happy",),
    "level": ("surprised", "sleepy"),
    "downcast": ("sad", "worried", "crying"),
    "snarling": ("angry", "disgusted", "scared"),
    "smirking": ("smug",),
    "crooked": ("suspicious", "confused"),
}
MANNERS = tuple(_LOOKS_OF)
FROWNING = (*_LOOKS_OF["downcast"], *_LOOKS_OF["snarling"])
MANNER_OF_LOOKS: Floats = np.array(
    [[float(look in looks) for looks in _LOOKS_OF.values()] for look in LOOKS]
)


def betweenness(lips: Floats) -> Floats:
    """(N, 2): how far the mouth is between a wide shape and a round one, and a shut and an open.

    Each is 0 in any one shape, and 1 halfway between its pair of FURTHEST_APART.
    """
    sizes = np.column_stack([1.0 - _WIDTHS, OPENINGS])  # X has 0 of each
    spread = lips @ sizes**2 - (lips @ sizes) ** 2
    ones, others = sizes[np.transpose(FURTHEST_APART), [0, 1]]
    return np.asarray(np.maximum(spread / ((ones - others) / 2) ** 2, 0.0).round(9))
