"""The cell that all of a sheet's frames share: its size, its scale and where the feet stand."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from ...engine import limits
from ...engine.arrays import Floats
from ...engine.problems import refuse

_CLEAR = 1.25  # pixels at each edge: an empty one, and what smoothing spreads an outline by
_SMALLEST = 1e-6


@dataclass(frozen=True)
class Cell:
    width: int
    height: int
    scale: float  # pixels for a metre
    anchor: tuple[int, int]  # from the top left corner. Whole, so a sprite lands on whole pixels


def fit_cell(seen: Floats, size: tuple[int, int] | None, scale: float | None) -> Cell:
    """The cell that holds these points (..., 2), which are metres right of and above the anchor.

    Of its `size` and its `scale`, one that is not given makes the points fill it.
    """
    points = np.reshape(seen, (-1, 2))
    left, below = np.maximum(-points.min(axis=0), _SMALLEST).tolist()
    right, above = np.maximum(points.max(axis=0), _SMALLEST).tolist()
    if scale is None:
        assert size is not None
        most = min(_most_scale(size[0], left, right), _most_scale(size[1], below, above))
        scale = _rounded_down(most)
    to_left, to_right, down, up = (
        math.ceil(reach * scale + _CLEAR - 1e-3) for reach in (left, right, below, above)
    )
    needed, least = (to_left + to_right, down + up), limits.MIN_PICTURE_SIDE
    width, height = size or (max(needed[0], least), max(needed[1], least))
    if needed[0] > width or needed[1] > height or max(needed) > limits.MAX_PICTURE_SIDE:
        says = f"at {scale:g} pixels a metre the moves need a cell of {needed[0]}x{needed[1]}"
        fix = "use a smaller --scale" + (", or leave out --size" if size else "")
        raise refuse("sheet-size", says, fix)
    # In the middle if there is room, where an engine that knows no anchor flips a sprite.
    across = min(max(width // 2, to_left), width - to_right)
    return Cell(width, height, scale, (across, height - down))


def _most_scale(pixels: int, before: float, after: float) -> float:
    anchors = np.arange(pixels + 1)
    return float(np.minimum((anchors - _CLEAR) / before, (pixels - anchors - _CLEAR) / after).max())


def _rounded_down(scale: float) -> float:
    """To four digits, so that the number in an atlas gives another sheet the very same scale."""
    unit = 10.0 ** (math.floor(math.log10(scale)) - 3)
    return float(f"{math.floor(scale / unit) * unit:.4g}")
