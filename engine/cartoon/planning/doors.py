"""When each door of a scene stands open, and the way through it."""

from __future__ import annotations

from dataclasses import dataclass

from ...timeline.course import Build
from ...timeline.recipes import Point
from ...timeline.scene import DoorOpen, Staged
from .furniture import Piece

SWING = 0.45  # seconds, to open or to shut
_QUEUE = 1.1  # seconds between two who come in together


@dataclass(frozen=True)
class Doorway:
    behind: Point  # hidden by the shut leaf
    porch: Point  # clear of the open one


def doorway(door: Piece, build: Build) -> Doorway:
    nose = -float(build.figure.shape().box[0, 1])
    behind = door.on_stage(0.0, min(nose + 0.2, 1.2))[:2]
    return Doorway(behind, door.on_stage(0.1, -0.9 * door.prop.size[0])[:2])


class Doors:
    def __init__(self) -> None:
        self._spans: list[DoorOpen] = []
        self._open_since: dict[str, float] = {}
        self._last_used: dict[str, float] = {}

    def open(self, door: Piece, time: float) -> None:
        self._open_since.setdefault(door.name, time)

    def open_since(self, door: Piece) -> float | None:
        return self._open_since.get(door.name)

    def shut(self, door: Piece, time: float) -> None:
        """It starts to swing at this time."""
        if (since := self._open_since.pop(door.name, None)) is not None:
            self._spans.append(DoorOpen(since, max(time - since, SWING) + SWING, door.name))

    def let_through(self, door: Piece, start: float, end: float) -> None:
        self._spans.append(DoorOpen(start, end + SWING - start, door.name))

    def turn_at(self, door: Piece, time: float) -> float:
        """When the next one can come in."""
        time = self._last_used[door.name] = max(
            time, self._last_used.get(door.name, -_QUEUE) + _QUEUE
        )
        return time

    def entries(self, end: float) -> list[Staged]:
        ajar = (DoorOpen(at, end + SWING - at, name) for name, at in self._open_since.items())
        return [*self._spans, *ajar]
