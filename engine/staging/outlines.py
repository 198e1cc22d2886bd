"""Where an actor or a thing is over time, as far as a camera needs to know."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Bools, Floats, Ints
from .framing import joined_bounds

# Bounds grow to a grid of this share of the body's height, so that a small change of the acting
# moves no camera, and leaves the pictures around it as they were.
_GRID = 0.03


@dataclass(frozen=True, eq=False)
class Outline:
    """At each of the times that it is seen. A thing's head is its body."""

    times: Floats
    body: Floats  # boxes, as (times, 2, 3)
    head: Floats
    heading: Floats
    standing: Bools  # a walker may pass through the side of a picture, and nobody else may
    acting: Bools  # in a move
    height: float
    hands: Floats | None = None  # as (times, hands, 2, 3)

    def rows(self, kept: Bools | Ints | slice) -> Outline:
        times, body, head = self.times[kept], self.body[kept], self.head[kept]
        flags = self.standing[kept], self.acting[kept]
        hands = None if self.hands is None else self.hands[kept]
        return Outline(times, body, head, self.heading[kept], *flags, self.height, hands)

    def box(self, boxes: Floats) -> Floats:
        (low, high), step = joined_bounds([boxes]), _GRID * max(self.height, 1e-3)
        return np.array([step * np.floor(low / step + 1e-3), step * np.ceil(high / step - 1e-3)])

    def seen_from(self, across: Floats) -> Outline:
        """As a camera sees it that is this far along the stage at each of the times."""
        shift = np.outer(across, (1.0, 0.0, 0.0))[:, None]
        hands = None if self.hands is None else self.hands - shift[:, None]
        return replace(self, body=self.body - shift, head=self.head - shift, hands=hands)


def is_thing(key: str) -> bool:
    return key.startswith("@")
