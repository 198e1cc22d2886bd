"""A move's channels on each frame, as CSV."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from ..language.channels import CHANNELS, LOOKS, VIEWS
from .clock import TICKS, row_ticks, to_ticks
from .mix import Cue, Player, seconds_of
from .sample import written_channels
from .views import other_side


def csv_lines(cue: Cue, fps: Fraction, legs: int = 2) -> Iterator[str]:
    """A header, a row for each frame, and one for the exact end. Each ends in a newline."""
    end = to_ticks(seconds_of(cue, legs))
    ticks = row_ticks(end, fps)
    samples = Player(cue, legs, end).samples(ticks)

    keys = [other_side(key) if cue.mirror else key for key in written_channels(cue.move.program)]
    columns = [samples.channels.get(key, CHANNELS[key].rest) for key in keys]
    numbers = np.stack(np.broadcast_arrays(ticks / TICKS, *columns), axis=1)
    row = "%.9f," * numbers.shape[1] + "%s,%s\n"
    views, looks = (*VIEWS, ""), (*LOOKS, "")
    yield ",".join(["t", *keys, "view", "look"]) + "\n"
    # Adding 0 turns -0 into 0.
    for values, view, look in zip(numbers.round(9) + 0, samples.view, samples.look, strict=True):
        yield row % (*values.tolist(), views[view], looks[look])
