"""Which moves need something to sit on, and the shape of a seat that fits a seated body."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

import numpy as np

from ..arrays import Floats
from ..language.program import Move
from ..playback.mix import Cue
from ..playback.motion import Motion

SeatKind = Literal["chair", "ledge"]
Plank = tuple[tuple[float, float, float], tuple[float, float, float], str]  # corners and colour

_KINDS: dict[float, SeatKind] = {1: "chair", 2: "ledge"}
_LEAST_SHIFT = 0.25  # of a leg's length; a body that moved less has not sat down
_SAME_FACING = 30.0
_THINNEST = 0.04  # of the sitter's height
_WOOD, _DARK_WOOD, _CUSHION = "#d99a5b", "#b87841", "#e8605a"
_BRICKS, _CAP = ("#d9836a", "#e39578", "#cf7760"), "#e9dfd0"


@dataclass(frozen=True)
class Seat:
    """In the sitter's space: it faces -Y, and the floor is at z = 0."""

    x: float
    front: float
    back: float
    width: float
    top: float
    rest: float  # how high a chair's back reaches, or 0 where a tail or a round body is in its way
    unit: float  # the size of the woodwork


@dataclass(frozen=True)
class SeatUse:
    """A seat, a time at which the body is on it, and the times between which it is on stage."""

    kind: SeatKind
    seated: float
    first: float
    last: float


def seat_of(move: Move) -> SeatKind | None:
    """What a move sits on, by its setting `on`: 0 is the ground, 1 a chair and 2 a ledge."""
    return _KINDS.get(move.program.values.get("on", 0))


def sittings(cues: Sequence[Cue], motion: Motion) -> list[SeatUse]:
    """One for each run of moves on one kind of seat.

    Chained moves share an origin, so a seat would be in the way of a body that has turned. It
    stays for as long as the body faces the same way and no other seat is needed.
    """
    times = motion.times
    bases = sorted((cue for cue in cues if cue.parts is None), key=lambda cue: cue.start)
    edges = np.searchsorted(times, [*(cue.start - 1e-9 for cue in bases), np.inf]).tolist()
    shift = np.broadcast_to(np.abs(motion["forward"]) + motion["down"], times.shape)
    facing = np.broadcast_to(motion["facing"], times.shape)
    runs = []
    for kind, members in groupby(range(len(bases)), lambda index: seat_of(bases[index].move)):
        indices = list(members)
        # A move begins seated, or ends so. The later moment wins a tie.
        moments = [key for i in indices for key in (edges[i], max(edges[i + 1] - 1, 0))][::-1]
        seated = max(moments, key=lambda key: round(float(shift[min(key, len(times) - 1)]), 2))
        if kind and seated < len(times) and shift[seated] >= _LEAST_SHIFT:
            runs.append((kind, seated, edges[indices[0]], edges[indices[-1] + 1]))
    found, free_from = [], 0
    for index, (kind, seated, start, end) in enumerate(runs):
        free_until = runs[index + 1][2] if index + 1 < len(runs) else len(times)
        turned = np.flatnonzero(np.abs(facing - facing[seated]) > _SAME_FACING)
        first = int(turned[turned < start].max(initial=free_from - 1)) + 1
        free_from = int(turned[turned >= end].min(initial=free_until))
        found.append(SeatUse(kind, *(float(times[key]) for key in (seated, first, free_from - 1))))
    return found


def fit_seat(skin: Floats, rump: Floats, hips: Floats, knees: Floats | None, height: float) -> Seat:
    """The seat under a body's `rump`, which is some of the points of its `skin`.

    `hips` and `knees` are each the middle of a pair of joints.
    """
    thigh = float(hips[1] - knees[1]) if knees is not None else 0.0
    top = max(float(rump[:, 2].min()), _THINNEST * height)
    trunk = np.vstack([rump, skin[(skin[:, 2] > top) & (skin[:, 2] < top + 0.2 * height)]])
    width = float(np.clip(np.ptp(rump[:, 0]), 0.2 * height, 0.5 * height))
    x, unit = float(hips[0]), 0.027 * height
    if thigh < 0.04 * height:  # no shins hang over the front edge
        front, back = (float(hips[1] + side * max(0.16 * height, width / 2)) for side in (-1, 1))
        paws = skin[(skin[:, 2] < top - 0.7 * unit) & (skin[:, 1] < hips[1] + 1.3 * unit)]
        return Seat(x, float(paws[:, 1].max(initial=front)), back, width, top, 0.0, unit)
    behind = float(trunk[:, 1].max() - hips[1])
    depth = float(np.clip(behind, 0.09 * height, 0.2 * height))
    rest = top + 0.22 * height if behind <= depth else 0.0
    return Seat(x, float(hips[1] - 0.42 * thigh), float(hips[1] + depth), width, top, rest, unit)


def planks_of(seat: Seat, kind: SeatKind) -> list[Plank]:
    """A body that sits too low for a chair's legs gets a cushion."""
    if kind == "ledge":
        return _ledge(seat)
    if seat.top > (2.5 if seat.rest else 4.5) * seat.unit:
        return _chair(seat)
    half = seat.width / 2
    return [((seat.x - half, seat.front, 0.0), (seat.x + half, seat.back, seat.top), _CUSHION)]


def _chair(seat: Seat) -> list[Plank]:
    unit = min(seat.unit, seat.top / 4.5)
    left, right = seat.x - seat.width / 2, seat.x + seat.width / 2
    board, rear = seat.top - 0.8 * unit, seat.back + unit
    planks: list[Plank] = [
        ((left, seat.front, board), (right, seat.back, seat.top), _CUSHION),
        ((left, seat.front, board - 0.9 * unit), (right, rear, board), _WOOD),
    ]
    for x in (left, right - unit):
        legs = (seat.front + 0.3 * unit, board - 0.9 * unit), (seat.back, seat.rest or board - unit)
        planks += [((x, y, 0.0), (x + unit, y + unit, top), _DARK_WOOD) for y, top in legs]
    if seat.rest:
        for top in (seat.rest - 0.3 * unit, seat.rest - 3.6 * unit):
            low = (left + unit, seat.back + 0.1 * unit, top - 2.2 * unit)
            planks.append((low, (right - unit, rear - 0.1 * unit, top), _WOOD))
    return planks


def _ledge(seat: Seat) -> list[Plank]:
    """A low brick wall under a capstone, running back from the sitter."""
    unit = min(seat.unit, seat.top / 2.5)
    left, right = seat.x - 0.6 * seat.width, seat.x + 0.6 * seat.width
    back, wall = seat.back + 6 * seat.unit, seat.top - 1.4 * unit
    planks: list[Plank] = [((left, seat.front, wall), (right, back, seat.top), _CAP)]
    lip = 0.5 * unit
    courses = np.linspace(0, wall, int(np.clip(round(wall / (2.8 * unit)), 1, 12)) + 1)
    for row in range(len(courses) - 1):
        shares = (0.0, 0.25, 0.75, 1.0) if row % 2 else (0.0, 0.5, 1.0)
        joints = np.interp(shares, (0, 1), (seat.front + lip, back - lip))
        for column in range(len(joints) - 1):
            low = (left + lip, float(joints[column]), float(courses[row]))
            high = (right - lip, float(joints[column + 1]), float(courses[row + 1]))
            planks.append((low, high, _BRICKS[(row + 2 * column) % len(_BRICKS)]))
    return planks
