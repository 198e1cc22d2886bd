"""Where each frame goes on the sheet: in a grid of whole cells, or trimmed and packed in rows."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...engine import limits
from ...engine.problems import InputError, refuse
from ..pictures import Picture

SMALLER = "use a smaller --size or --scale, a lower --fps, or fewer moves or --directions"
SAFE_SIDE = 4096  # some phones refuse a larger texture
_WIDTHS = np.linspace(1.0, 1.3, 31)  # to try, as multiples of a full square's side

Pair = tuple[int, int]


class Rect(NamedTuple):
    """Pixels from a picture's top left corner."""

    x: int
    y: int
    w: int
    h: int


@dataclass(frozen=True)
class Cutout:
    """The part of a cell that goes on the sheet, top row first.

    Its outermost pixels are clear, so that a filtered frame takes nothing from its neighbours.
    """

    pixels: Picture
    frame: Rect  # in `pixels`: what an engine draws
    offset: Pair  # of the frame, in its cell


def cut_out(cell: Picture, trim: bool) -> Cutout:
    """The cell's own edge is made clear."""
    pixels = _with_colour_spread(np.pad(cell[1:-1, 1:-1], ((1, 1), (1, 1), (0, 0))))
    if not trim:
        return Cutout(pixels, Rect(0, 0, cell.shape[1], cell.shape[0]), (0, 0))
    # An engine cannot make a texture of no size, so an empty frame keeps one pixel.
    rows, columns = np.nonzero(pixels[..., 3]) if pixels[..., 3].any() else np.ones((2, 1), int)
    x, y = int(columns.min()), int(rows.min())
    w, h = int(columns.max()) + 1 - x, int(rows.max()) + 1 - y
    return Cutout(pixels[y - 1 : y + h + 1, x - 1 : x + w + 1].copy(), Rect(1, 1, w, h), (x, y))


def _with_colour_spread(pixels: Picture) -> Picture:
    """Clear pixels take a neighbour's colour, or filtering with straight alpha adds a dark rim."""
    spread, cover = pixels.copy(), pixels[..., 3].copy()
    clear = cover == 0
    for shift in ((y, x) for y in (-1, 0, 1) for x in (-1, 0, 1) if x or y):
        beside = np.roll(pixels, shift, axis=(0, 1))
        better = clear & (beside[..., 3] > cover)
        spread[better, :3], cover[better] = beside[better, :3], beside[better, 3]
    return spread


def arrange(sizes: Sequence[Pair], grid: bool) -> tuple[list[Pair], Pair]:
    """The top left corner of each, and the size of the sheet that holds them."""
    corners, sheet = _in_grid(len(sizes), *sizes[0]) if grid else _in_rows(sizes)
    if max(sheet) > limits.MAX_SHEET_SIDE:
        raise _too_large(len(sizes), max(w for w, _ in sizes), max(h for _, h in sizes))
    return corners, sheet


def _in_grid(count: int, width: int, height: int) -> tuple[list[Pair], Pair]:
    most = limits.MAX_SHEET_SIDE // width
    columns = min(math.ceil(math.sqrt(count * height / width)), count, most)
    corners = [(n % columns * width, n // columns * height) for n in range(count)]
    return corners, (columns * width, math.ceil(count / columns) * height)


def _in_rows(sizes: Sequence[Pair]) -> tuple[list[Pair], Pair]:
    order = sorted(range(len(sizes)), key=lambda n: sizes[n][::-1], reverse=True)

    def within(limit: float) -> tuple[list[Pair], Pair]:
        """Tallest first, each in the first row with room, so that narrow frames fill the ends."""
        corners, bottom = [(0, 0)] * len(sizes), 0
        ends: dict[int, int] = {}  # of each row, by its top
        for n in order:
            w, h = sizes[n]
            y = next((top for top, end in ends.items() if end + w <= limit), bottom)
            x = ends.get(y, 0)
            corners[n], ends[y], bottom = (x, y), x + w, max(bottom, y + h)
        return corners, (max(ends.values()), bottom)

    side = math.sqrt(sum(w * h for w, h in sizes))
    tries = (within(side * share) for share in _WIDTHS)
    return min(tries, key=lambda each: _cost(each[1]))


def _cost(sheet: Pair) -> tuple[bool, bool, int, int]:
    """Within the limits if it can be, then small, then near a square."""
    longest = max(sheet)
    return longest > limits.MAX_SHEET_SIDE, longest > SAFE_SIDE, sum(sheet), longest


def _too_large(count: int, width: int, height: int) -> InputError:
    most = limits.MAX_SHEET_SIDE
    says = f"{count} sprites of {width}x{height} do not fit on a sheet of {most} pixels a side"
    return refuse("sheet-size", says, SMALLER)


def pack(cutouts: Sequence[Cutout], grid: bool) -> tuple[Picture, list[Rect]]:
    """The sheet, top row first, and where each frame is on it."""
    sizes = [(each.pixels.shape[1], each.pixels.shape[0]) for each in cutouts]
    corners, (width, height) = arrange(sizes, grid)
    sheet, frames = np.zeros((height, width, 4), np.uint8), []
    for cutout, (x, y), (w, h) in zip(cutouts, corners, sizes, strict=True):
        sheet[y : y + h, x : x + w] = cutout.pixels
        frames.append(cutout.frame._replace(x=x + cutout.frame.x, y=y + cutout.frame.y))
    return sheet, frames
