"""One PNG that shows a shot at a glance: evenly spaced frames in a grid, with their numbers."""

from __future__ import annotations

import math
from collections.abc import Generator, Sequence
from pathlib import Path

import numpy as np
from bpy.types import Scene

from ...engine.arrays import Bools
from ...engine.problems import Problem
from ...scene.timing import scene_rate
from ..files import replacing
from ..pictures import Picture, png_bytes, shrunk
from ..progress import Progress
from .frames import each_picture
from .tracing import whole_picture

_FEWEST, _MOST = 12, 24  # cells; between the two, there is one for each second
_LARGEST_CELL = 640
_PAPER, _INK = (250, 247, 240, 255), (43, 27, 46, 255)
# Three pixels wide and five high: an octal digit for each row, from the top.
_DIGITS = (
    *(0o75557, 0o26227, 0o71747, 0o71717, 0o55711),
    *(0o74717, 0o74757, 0o71111, 0o75757, 0o75717),
)


def write_contact_sheet(
    scene: Scene, path: Path, frames: range
) -> Generator[Progress, None, list[Problem]]:
    """A single frame is written as it is."""
    seconds = len(frames) / float(scene_rate(scene))
    count = min(len(frames), int(np.clip(4 * math.ceil(seconds / 4), _FEWEST, _MOST)))
    shown = [frames[round(index)] for index in np.linspace(0, len(frames) - 1, count)]
    factor = math.ceil(max(whole_picture(scene)) / _LARGEST_CELL) if count > 1 else 1
    cells: list[Picture] = []
    slow = yield from each_picture(scene, shown, lambda each: cells.append(shrunk(each, factor)))
    with replacing(path) as partial:
        partial.write_bytes(png_bytes(_sheet(cells, shown) if count > 1 else cells[0]))
    return slow


def _sheet(cells: Sequence[Picture], frames: Sequence[int]) -> Picture:
    height, width = cells[0].shape[:2]
    dot = max(1, max(width, height) // 200)
    gap, caption = 2 * dot, 9 * dot
    columns = min(len(cells), 4 if width >= height else 6)
    rows = math.ceil(len(cells) / columns)
    sheet = np.empty((rows * (height + caption) + gap, columns * (width + gap) + gap, 4), np.uint8)
    sheet[:] = _PAPER
    for index, (cell, frame) in enumerate(zip(cells, frames, strict=True)):
        x = gap + index % columns * (width + gap)
        y = (rows - 1 - index // columns) * (height + caption) + caption
        sheet[y : y + height, x : x + width] = cell
        number = _number(frame).repeat(dot, axis=0).repeat(dot, axis=1)[:, :width]
        sheet[y - 7 * dot : y - 2 * dot, x : x + number.shape[1]][number] = _INK
    return sheet


def _number(frame: int) -> Bools:
    """The pixels of a number, bottom row first."""
    bits = np.arange(5)[:, None] * 3 + np.array([2, 1, 0, 15])
    return np.hstack([_DIGITS[int(digit)] >> bits & 1 for digit in str(abs(frame))]).astype(bool)
