"""Program to Schedule: for each channel, its writes in order and the layers that add to it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..language import program as blocks
from ..language.channels import CHANNELS, LOOKS, VIEWS
from ..language.curves import DEFAULT_EASE, EASES
from ..language.program import Program
from .clock import NEVER, TICKS
from .recorded.cutting import cut_of
from .runs import ORIGIN, START, STOP, WRITER, Writer, unroll
from .scope import Scope
from .timing import Timing
from .voice import Voice

UNSET = -1.0  # the view or look before the move sets one; then they index VIEWS and LOOKS
_EASE_NAMES = tuple(EASES)


@dataclass(frozen=True)
class Length:
    ticks: int
    loops: bool
    lead_in: int = 0

    @property
    def seconds(self) -> float:
        return self.ticks / TICKS


@dataclass(frozen=True, eq=False)
class Writes:
    """The base value of a channel. The first write is its rest value, before time begins."""

    starts: Ints
    durations: Ints  # 0 for a set
    stops: Ints  # where a `for` cuts a glide off
    eases: Ints
    origins: Floats
    targets: Floats


@dataclass(frozen=True, eq=False)
class Addition:
    """A wave or a follow, with each stretch of time in which it runs."""

    block: blocks.Wave | blocks.Follow
    starts: Ints
    stops: Ints
    origins: Ints


@dataclass(frozen=True, eq=False)
class Schedule:
    tracks: Mapping[str, Writes]  # by channel key, with "view", "look" and its "strength"
    layers: tuple[Addition, ...]
    scope: Scope
    end: int  # values hold after this
    moments: Ints  # where a value may jump


def measure(program: Program, legs: int = 2) -> Length:
    """The move's own length, and whether it loops."""
    if program.recording:
        return Length(cut_of(program).ticks, cut_of(program).loops)
    return _measure(program, Timing(program, legs))


def _measure(program: Program, timing: Timing) -> Length:
    ticks = max(map(timing.of_body, program.scripts), default=0)
    if ticks < NEVER and (ticks or not any(map(timing.leaves_running, program.scripts))):
        return Length(ticks, loops=False)
    lead_in, cycle = timing.lead_in_and_cycle(program.scripts)
    return Length(lead_in + cycle, loops=True, lead_in=lead_in)


def schedule(program: Program, horizon: int, legs: int = 2, voice: Voice | None = None) -> Schedule:
    """Everything that the move does up to tick `horizon`."""
    timing = Timing(program, legs)
    length = _measure(program, timing)
    end = horizon if length.loops else min(horizon, length.ticks)
    runs = unroll(program.scripts, timing, end)
    scope = Scope(timing.names, voice)
    by_writer = np.argsort(runs.table[WRITER], kind="stable")
    edges = np.searchsorted(runs.table[WRITER, by_writer], np.arange(len(runs.writers) + 1))

    writes: dict[str, list[tuple[Ints, Floats]]] = defaultdict(list)
    layers = []
    for number, writer in enumerate(runs.writers):
        columns = by_writer[edges[number] : edges[number + 1]]
        mine = runs.table[:, columns]
        if isinstance(writer, blocks.Wave | blocks.Follow):
            if isinstance(writer, blocks.Wave):
                timing.period(writer)
            layers.append(Addition(writer, mine[START], mine[STOP], mine[ORIGIN]))
        else:
            for key, targets in _targets(writer, mine, scope):
                writes[key].append((columns, targets))

    glides = np.array([_glide(writer, timing) for writer in runs.writers], np.int64)
    tracks = {key: _track(key, found, runs.table, glides) for key, found in writes.items()}
    moments = np.unique(runs.table[[START, STOP]])
    return Schedule(tracks, tuple(layers), scope, end, moments[(moments > 0) & (moments <= end)])


def _targets(
    writer: blocks.Set | blocks.Ramp | blocks.View | blocks.Look, runs: Ints, scope: Scope
) -> Iterator[tuple[str, Floats]]:
    if isinstance(writer, blocks.View):
        yield "view", np.full(runs.shape[1], float(VIEWS.index(writer.view)))
    elif isinstance(writer, blocks.Look):
        yield "look", np.full(runs.shape[1], float(LOOKS.index(writer.look)))
        strength = 1.0 if writer.strength is None else writer.strength
        yield "strength", scope.value(strength, runs[START], runs[ORIGIN], writer.where).clip(0, 1)
    else:
        for key, value in writer.to:
            yield key, scope.value(value, runs[START], runs[ORIGIN], writer.where)


def _glide(writer: Writer, timing: Timing) -> tuple[int, int]:
    ease = writer.ease if isinstance(writer, blocks.Ramp) else None
    return timing.of_block(writer), _EASE_NAMES.index(ease or DEFAULT_EASE)


def _track(key: str, writes: list[tuple[Ints, Floats]], table: Ints, glides: Ints) -> Writes:
    columns = np.concatenate([columns for columns, _ in writes])
    order = np.argsort(columns, kind="stable")
    runs = table[:, columns[order]]
    rest = CHANNELS[key].rest if key in CHANNELS else UNSET
    targets = np.append(rest, np.concatenate([targets for _, targets in writes])[order])
    starts, stops = np.append(-1, runs[START]), np.append(NEVER, runs[STOP])
    durations, eases = (np.append(0, row) for row in glides[runs[WRITER]].T)
    elapsed = np.minimum(starts[1:], stops[:-1]) - starts[:-1]
    reached = progress(elapsed, durations[:-1], eases[:-1])
    origins = np.append(rest, _compose(1 - reached, reached * targets[:-1]))
    return Writes(starts, durations, stops, eases, origins, targets)


def progress(elapsed: Ints, durations: Ints, eases: Ints) -> Floats:
    """How far each glide has gone toward its target. It is exactly 1 once it is over."""
    shares = np.ones(len(elapsed))
    gliding = np.flatnonzero(elapsed < durations)
    used = eases[gliding]
    for ease in np.flatnonzero(np.bincount(used)):
        these = gliding[used == ease]
        shares[these] = EASES[_EASE_NAMES[ease]](elapsed[these] / durations[these])
    return shares


def _compose(scales: Floats, offsets: Floats) -> Floats:
    """Solves x[i] = scales[i] * x[i - 1] + offsets[i] by doubling, with scales[0] = 0.

    A glide that interrupts another starts from wherever that one had got to.
    """
    reach = 1
    while scales.any():
        offsets[reach:] = offsets[reach:] + scales[reach:] * offsets[:-reach]
        scales[reach:] = scales[reach:] * scales[:-reach]
        reach *= 2
    return offsets
