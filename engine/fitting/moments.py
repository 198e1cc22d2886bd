"""When the key poses of some channels fall, how each glide eases, and which stretch repeats."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..language.curves import EASES

EASE_NAMES = ("smooth", "linear", "in", "out")  # the first wins a tie, as it needs no word
_LINEAR = EASE_NAMES.index("linear")
_LONGEST = 160  # frames in one glide
_SHORTEST_CYCLE, _LONGEST_CYCLE = 0.3, 4.0  # seconds
_ALIKE = 4.0  # how many times more a repeat must move than it differs from the pass before


class Cycle(NamedTuple):
    """In frames."""

    first: int
    length: int
    passes: int

    @property
    def last(self) -> int:
        return self.first + self.length * self.passes


class Glides:
    """What each glide from one frame's pose to a later one's would miss on the way."""

    def __init__(self, poses: Floats, stands: Ints | None = None) -> None:
        """A foot that `stands` on a moving floor goes steadily, from its landing to its leaving."""
        count, poses = len(poses), poses - poses.mean(axis=0)
        longest, products = min(count - 1, _LONGEST), poses @ poses.T
        sizes = np.diag(products)
        self._misses = np.full((count, longest + 1), np.inf)  # by last frame and length
        self._eases = np.zeros((count, longest + 1), int)
        for length in range(1, longest + 1):
            first = np.arange(count - length)[:, None]
            last, within = first + length, first + np.arange(length + 1)
            from_first = products[within, first] - sizes[first]
            along = products[within, last] - products[first, last] - from_first
            gone = (sizes[within] - sizes[first] - 2 * from_first).sum(axis=1, keepdims=True)
            shapes = np.array([EASES[it](np.linspace(0, 1, length + 1)) for it in EASE_NAMES])
            misses = gone - 2 * along @ shapes.T + along[:, -1:] * np.square(shapes).sum(axis=1)
            misses[:, 1:] += 0.1 * misses[:, 1:] + 1e-6
            if stands is not None:
                down = stands[within] > 0
                misses[down.all(axis=1)] += np.where(np.arange(len(shapes)) == _LINEAR, 0, np.inf)
                misses[down[:, 1:-1].any(axis=1) & ~down.all(axis=1)] = np.inf
            self._misses[length:, length] = misses.min(axis=1)
            self._eases[length:, length] = misses.argmin(axis=1)

    def cheapest(self, price: float) -> list[tuple[int, str]]:
        """Each glide's length and ease, where one more must spare `price` of misses."""
        count, width = self._misses.shape
        totals, lengths = np.zeros(count), np.zeros(count, int)
        for last in range(1, count):
            most = min(last, width - 1)
            options = totals[last - most : last][::-1] + self._misses[last, 1 : most + 1]
            lengths[last] = (best := int(options.argmin())) + 1
            totals[last] = options[best] + price
        glides, last = [], count - 1
        while last:
            glides.append((int(lengths[last]), EASE_NAMES[self._eases[last, lengths[last]]]))
            last -= int(lengths[last])
        return glides[::-1]


def repeated(poses: Floats, step: float) -> Cycle | None:
    """The stretch in which most motion happens again, from a moment when little moves."""
    speeds = np.square(np.gradient(poses, axis=0)).sum(axis=1)
    calm = np.r_[True, (speeds[1:-1] <= speeds[:-2]) & (speeds[1:-1] <= speeds[2:]), False]
    best, found = 0.0, None
    longest = min(round(_LONGEST_CYCLE / step), (len(poses) - 1) // 2)
    for length in range(max(round(_SHORTEST_CYCLE / step), 2), longest + 1):
        apart = np.square(poses[length:] - poses[:-length]).sum(axis=1)
        half = length // 2
        moves = np.square(poses[half : half - length] - poses[:-length]).sum(axis=1)
        gains = np.append(0.0, np.cumsum(moves - _ALIKE * apart))
        for passes in range(2, (len(poses) - 1) // length + 1):
            starts = np.flatnonzero(calm[: len(poses) - passes * length])
            totals = gains[starts + (passes - 1) * length] - gains[starts]
            if totals.max() > best:
                best, found = totals.max(), Cycle(int(starts[totals.argmax()]), length, passes)
    return found
