"""Some channels as key poses with glides between them, of which a stretch may repeat."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from ..arrays import Floats
from ..language.channels import CHANNELS
from ..language.curves import DEFAULT_EASE, EASES
from ..language.program import Block, Forever, Ramp, Repeat, Set, Wait
from .curves import Curves
from .moments import Cycle, Glides, repeated
from .pieces import CARRIERS, SHORT_LINE, TARGET, Piece, bounded, rounded, weight_of

_SHUFFLE = 8.0  # pixels: a foot that shifts less with no lift stays where it was


class KeyPoses:
    """Made once for some channels, and then asked for their blocks at any price."""

    def __init__(self, curves: Curves, keys: list[str], cycle: Cycle | None) -> None:
        self._curves, self._keys = curves, keys
        poses, last = _weighted(curves, keys), len(curves.times) - 1
        self._cycle = cycle = cycle or Cycle(0, last, 1)
        self._is_closed = curves.cut.loops or cycle.passes > 1
        starts = range(cycle.first, cycle.last, cycle.length)
        mean = np.mean([poses[it : it + cycle.length + 1] for it in starts], axis=0)
        stands = [curves.stands[it] for it in keys if curves.speed and it in curves.stands]
        self._stretches = (
            Glides(poses[: cycle.first + 1]),
            Glides(mean, stands[0] if stands else None),
            Glides(poses[cycle.last :]),
        )
        self._spreads = np.var(poses, axis=0)

    def piece(self, price: float) -> Piece:
        curves, cycle = self._curves, self._cycle
        each = price * len(curves.times) * (1 + 0.7 * TARGET * np.sum(self._spreads > price))
        before, within, after = (
            it.cheapest(each / passes)
            for it, passes in zip(self._stretches, (1, cycle.passes, 1), strict=True)
        )
        glides = [*before, *within, *after]
        ends = len(before), len(before) + len(within)  # the poses that the cycle runs between
        played = [*range(ends[0]), *[*range(*ends)] * cycle.passes, *range(ends[1], len(glides))]
        shares, frames = _shares(glides, played)
        loose = np.linalg.inv(shares.T @ shares + 1e-9 * np.eye(len(glides) + 1))
        values, missed, error = {}, {"": np.zeros(1)}, 0.0
        for key in self._keys:
            weight = weight_of(key, curves)
            wanted = curves.channels[key] + missed.get(CARRIERS.get(key, ""), 0.0)
            found = _Values(loose @ (shares.T @ wanted), loose)
            if self._is_closed:
                turns = (wanted[-1] - wanted[0]) / 360 * curves.cut.loops
                found.require(ends[1], ends[0], 360 * round(turns) * (key not in curves.stands))
            self._plant(key, found, frames)
            found.thin(CHANNELS[key].rest, price * TARGET * len(wanted) / weight)
            values[key] = rounded(key, bounded(key, found.values.round(4)))
            missed[key] = wanted - shares @ values[key]
            error += weight * float(np.mean(missed[key] ** 2))
        return self._written(values, glides, frames, ends, error)

    def _plant(self, key: str, found: _Values, frames: list[tuple[int, int]]) -> None:
        """A foot that is down at both ends of a glide does not slide in it."""
        curves = self._curves
        if (stands := curves.stands.get(key)) is None:
            return
        for number, (first, last) in enumerate(frames):
            if key.startswith("lift"):
                for pose in (it for it, at in ((number, first), (number + 1, last)) if stands[at]):
                    found.require(pose, None, 0.0)
            elif stands[first] and stands[last]:
                drift = curves.drifts[key] * (curves.times[last] - curves.times[first])
                if abs(curves.channels[key][last] - curves.channels[key][first] - drift) < _SHUFFLE:
                    found.require(number + 1, number, drift)

    def _written(
        self,
        values: dict[str, Floats],
        glides: list[tuple[int, str]],
        frames: list[tuple[int, int]],
        ends: tuple[int, int],
        error: float,
    ) -> Piece:
        times, lines = self._curves.times, []
        for number, ((_, ease), (first, last)) in enumerate(zip(glides, frames, strict=True)):
            to = tuple(
                (key, float(it[number + 1]))
                for key, it in values.items()
                if it[number + 1] != it[number]
            )
            seconds = round(float(times[last] - times[first]), 3)
            lines.append(Ramp(to, seconds, None if ease == DEFAULT_EASE else ease))
        before, within, after = (
            _with_waits(lines[a:b]) for a, b in pairwise((0, *ends, len(lines)))
        )
        start = tuple((k, float(it[0])) for k, it in values.items() if it[0] != CHANNELS[k].rest)
        wound = tuple((k, float(it[0])) for k, it in values.items() if it[0] != it[-1])
        body: list[Block]
        if not any(it.to for it in lines):
            return Piece(start, (), error, TARGET * len(start))
        if self._curves.cut.loops:  # a whole turn starts again from where it began
            body = [Forever((Set(wound), *within) if wound else tuple(within))]
        elif self._cycle.passes > 1:
            body = [*before, Repeat(float(self._cycle.passes), tuple(within)), *after]
        else:
            body = within
        while isinstance(body[-1], Wait):
            body.pop()
        size = 1 + self._is_closed + len(before) + len(within) + len(after)
        targets = len(start) + sum(len(it.to) + max(len(it.to) - SHORT_LINE, 0) for it in lines)
        return Piece(start, tuple(body), error, size + TARGET * targets)


def key_poses(curves: Curves, keys: list[str]) -> list[KeyPoses]:
    """Straight through, and with a `repeat` if something repeats."""
    cycle = None if curves.cut.loops else repeated(_weighted(curves, keys), float(curves.times[1]))
    return [KeyPoses(curves, keys, it) for it in dict.fromkeys((None, cycle))]


def _weighted(curves: Curves, keys: list[str]) -> Floats:
    return np.column_stack([curves.channels[it] * weight_of(it, curves) ** 0.5 for it in keys])


def _shares(
    glides: list[tuple[int, str]], played: list[int]
) -> tuple[Floats, list[tuple[int, int]]]:
    """How much of each pose is in each frame; and the frames at which each glide first plays."""
    shares = np.zeros((1 + sum(glides[it][0] for it in played), len(glides) + 1))
    frames: dict[int, tuple[int, int]] = {}
    shares[0, 0], now = 1.0, 0
    for number in played:
        length, ease = glides[number]
        along = EASES[ease](np.arange(1, length + 1) / length)
        shares[now + 1 : now + length + 1, number : number + 2] = np.column_stack(
            [1 - along, along]
        )
        frames.setdefault(number, (now, now + length))
        now += length
    return shares, list(frames.values())


def _with_waits(glides: list[Ramp]) -> list[Block]:
    blocks: list[Block] = []
    waited = 0.0
    for glide in glides:
        assert isinstance(glide.over, float)
        if glide.to:
            blocks.append(glide)
        else:
            blocks[len(blocks) - bool(waited) :] = [Wait(round(waited + glide.over, 3))]
        waited = 0.0 if glide.to else waited + glide.over
    return blocks


class _Values:
    """One channel's value in each pose, by least squares, as conditions are laid on them."""

    def __init__(self, values: Floats, loose: Floats) -> None:
        self.values, self._loose = values, loose  # the inverse of how firmly the frames hold them

    def require(self, pose: int, other: int | None, difference: float) -> None:
        row = np.zeros(len(self.values))
        row[pose] = 1
        if other is not None:
            row[other] -= 1
        pull = self._loose @ row
        if (give := pull @ row) > 1e-9:  # or what was required earlier has settled it
            self.values = self.values - pull * (self.values @ row - difference) / give
            self._loose = self._loose - np.outer(pull, pull / give)

    def thin(self, rest: float, worth: float) -> None:
        """Drops each target that spares less than `worth`: the channel then stays as it was."""
        while True:
            own = np.diag(self._loose)
            gives = np.append(own[0], own[1:] + own[:-1] - 2 * np.diag(self._loose, 1))
            costs = np.diff(self.values, prepend=rest) ** 2 / np.maximum(gives, 1e-9)
            pose = int(np.argmin(costs := np.where(gives > 1e-8, costs, np.inf)))
            if costs[pose] >= worth:
                return
            self.require(pose, pose - 1 if pose else None, 0.0 if pose else rest)
