"""Schedule to Samples: the value of each channel at any set of moments."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Ints
from ..language import program as blocks
from ..language.channels import CHANNELS
from ..language.curves import WAVES
from ..language.formula import evaluate
from ..language.program import Program
from ..language.slots import channels_of
from ..limits import MAX_LAYER_SAMPLES
from ..problems import refuse
from .clock import TICKS
from .schedule import UNSET, Addition, Schedule, Writes, progress
from .scope import Scope

_SMALLEST_JUMP = 1e-4
_BATCH = 1_000_000  # samples of one layer at a time, to bound memory


@dataclass(frozen=True, eq=False)
class Samples:
    channels: dict[str, Floats]
    view: Ints  # an index into VIEWS, or -1 until the move sets one
    look: Ints  # the same for LOOKS
    strength: Floats  # of the look


def written_channels(program: Program) -> list[str]:
    """The key of each channel that any block writes, in the order of the listing."""
    keys = (key for block in blocks.walk(program.scripts) for key in _written_by(block))
    return list(dict.fromkeys(keys))


def sample(scheduled: Schedule, ticks: Ints) -> Samples:
    """`ticks` must be in rising order."""
    held = np.minimum(ticks, scheduled.end)
    spans = [_span(layer, held) for layer in scheduled.layers]
    _require_few_enough(scheduled.layers, spans)
    channels = {key: _base(track, held) for key, track in scheduled.tracks.items()}
    for layer, span in zip(scheduled.layers, spans, strict=True):
        added = _layer_sum(layer, span, held, scheduled.scope)
        for key in _written_by(layer.block):
            channels[key] = channels.get(key, CHANNELS[key].rest) + added
    view, look = (
        channels.pop(key, np.full(len(ticks), UNSET)).astype(np.int64) for key in ("view", "look")
    )
    strength = channels.pop("strength", np.zeros(len(ticks))).clip(0.0, 1.0)
    return Samples(channels, view, look, strength)


def jumps(scheduled: Schedule) -> Ints:
    """The ticks at which some value snaps."""
    moments = scheduled.moments
    # A bad value is left for the frames to find, so that the first one is reported.
    lenient = replace(scheduled, scope=replace(scheduled.scope, refuses=False))
    jumped = np.zeros(len(moments), bool)
    with np.errstate(all="ignore"):
        both = sample(lenient, np.sort(np.append(moments - 1, moments)))
        for values in (*both.channels.values(), both.view, both.look, both.strength):
            jumped |= np.abs(values[1::2] - values[::2]) > _SMALLEST_JUMP
    return np.asarray(moments[jumped])


def _base(track: Writes, ticks: Ints) -> Floats:
    write = np.searchsorted(track.starts, ticks, side="right") - 1
    targets = track.targets[write]
    if not track.durations.any():
        return np.asarray(targets)
    elapsed = np.minimum(ticks, track.stops[write]) - track.starts[write]
    share = progress(elapsed, track.durations[write], track.eases[write])
    return np.asarray(targets + (track.origins[write] - targets) * (1 - share))


def _written_by(block: blocks.Block) -> tuple[str, ...]:
    return (block.channel,) if isinstance(block, blocks.Follow) else channels_of(block)


def _span(layer: Addition, ticks: Ints) -> tuple[Ints, Ints]:
    """For each of the layer's runs, its first sample and how many it covers."""
    first = np.searchsorted(ticks, layer.starts)
    return first, np.searchsorted(ticks, layer.stops) - first


def _require_few_enough(layers: tuple[Addition, ...], spans: list[tuple[Ints, Ints]]) -> None:
    sizes = [int(counts.sum()) for _, counts in spans]
    if sum(sizes) > MAX_LAYER_SAMPLES:
        raise refuse(
            "too-many-layers",
            f"the waves and follows are past the limit of {MAX_LAYER_SAMPLES:,} samples",
            "a loop adds another on each pass, so start this one before the loop or inside a `for`",
            layers[int(np.argmax(sizes))].block.where,
        )


def _layer_sum(layer: Addition, span: tuple[Ints, Ints], ticks: Ints, scope: Scope) -> Floats:
    total = np.zeros(len(ticks))
    for run, index in _batches(*span):
        values = _layer_values(layer, run, ticks[index], scope)
        total += np.bincount(index, values, minlength=len(ticks))
    return total


def _batches(first: Ints, counts: Ints) -> Iterator[tuple[Ints, Ints]]:
    """Every pair of a run and a sample that it covers."""
    ends = np.cumsum(counts)
    size = int(counts.sum())
    for begin in range(0, size, _BATCH):
        pair = np.arange(begin, min(begin + _BATCH, size))
        run = np.searchsorted(ends, pair, side="right")
        yield run, pair + (first + counts - ends)[run]


def _layer_values(layer: Addition, run: Ints, ticks: Ints, scope: Scope) -> Floats:
    block, origins = layer.block, layer.origins[run]
    if isinstance(block, blocks.Follow):
        return scope.value(block.value, ticks, origins, block.where)
    periods = (ticks - layer.starts[run]) / (TICKS * evaluate(block.every, scope.names))
    if block.phase is not None:
        periods += scope.value(block.phase, ticks, origins, block.where)
    return scope.value(block.amp, ticks, origins, block.where) * WAVES[block.shape](periods)
