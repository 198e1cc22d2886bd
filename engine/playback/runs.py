"""Unrolls a program into arrays: when each block that writes a channel runs."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..arrays import Ints
from ..language import program as blocks
from ..language.program import Block, Body
from ..limits import MAX_EVENTS
from ..problems import Where, refuse
from .clock import NEVER
from .timing import Timing

Writer = blocks.Set | blocks.Ramp | blocks.Wave | blocks.Follow | blocks.View | blocks.Look

# The rows of a run table. STOP and ORIGIN are the end and start of the enclosing `for`.
WRITER, START, STOP, ORIGIN = range(4)
_NO_ORIGIN = -NEVER
_EMPTY: Ints = np.zeros((4, 0), np.int64)


@dataclass(frozen=True, eq=False)
class Runs:
    writers: tuple[Writer, ...]
    table: Ints  # a column for each run, in the order that they take effect


def unroll(scripts: tuple[Body, ...], timing: Timing, horizon: int) -> Runs:
    """Every run that starts by `horizon`."""
    unroller = _Unroller(timing)
    table = _join(unroller.body(script, 0, horizon) for script in scripts)
    # Columns are in listing order, so a stable sort settles writes at one instant.
    table = table[:, np.argsort(table[START], kind="stable")]
    table = table[:, table[START] <= horizon]
    table[ORIGIN] = np.where(table[ORIGIN] < 0, table[START], table[ORIGIN])
    return Runs(tuple(unroller.writers), table)


def _join(tables: Iterable[Ints]) -> Ints:
    return np.concatenate([_EMPTY, *tables], axis=1)


class _Unroller:
    def __init__(self, timing: Timing) -> None:
        self.timing = timing
        self.writers: list[Writer] = []
        self.events = 0

    def body(self, body: Body, now: int, horizon: int) -> Ints:
        tables = []
        for block in body:
            if now > horizon:
                break
            tables.append(self._block(block, now, horizon))
            now += self.timing.of_block(block)
        return _join(tables)

    def _block(self, block: Block, now: int, horizon: int) -> Ints:
        match block:
            case blocks.Wait():
                return _EMPTY
            case blocks.Together():
                return _join(self.body(branch, now, horizon) for branch in block.branches)
            case blocks.If():
                return self.body(self.timing.chosen(block), now, horizon)
            case blocks.Repeat():
                return self._loop(block, self.timing.times(block), now, horizon)
            case blocks.Forever():
                return self._loop(block, NEVER, now, horizon)
            case blocks.For():
                return self._limited(block, now, horizon)
        self._count(
            len(block.to) if isinstance(block, blocks.Set | blocks.Ramp) else 1, block.where
        )
        self.writers.append(block)
        return np.array([[len(self.writers) - 1], [now], [NEVER], [_NO_ORIGIN]], np.int64)

    def _loop(
        self, block: blocks.Repeat | blocks.Forever, times: int, now: int, horizon: int
    ) -> Ints:
        before = self.events
        once = self.body(block.body, now, horizon) if times else _EMPTY
        if once.size == 0:
            return _EMPTY
        period = self.timing.of_body(block.body)
        if period:
            times = min(times, (horizon - now) // period + 1)
        self._count((self.events - before) * (times - 1), block.where)
        table = np.tile(once, times)
        table[START:] += np.repeat(np.arange(times, dtype=np.int64) * period, once.shape[1])
        return table

    def _limited(self, block: blocks.For, now: int, horizon: int) -> Ints:
        end = now + self.timing.of_block(block)
        table = self.body(block.body, now, min(horizon, end))
        if now + self.timing.of_body(block.body) > end:
            table = table[:, table[START] < end]
        table[STOP] = np.minimum(table[STOP], end)
        table[ORIGIN] = np.where(table[ORIGIN] < 0, now, table[ORIGIN])
        return table

    def _count(self, events: int, where: Where) -> None:
        self.events += events
        if self.events > MAX_EVENTS:
            raise refuse(
                "too-many-events",
                f"with its loops unrolled, the move is past the limit of {MAX_EVENTS:,} events",
                "repeat fewer times, wait longer in the loop, or ask for a shorter length",
                where,
            )
