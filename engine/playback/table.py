"""A move's channels on each frame, as CSV."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..language.channels import CHANNELS, LOOKS, VIEWS
from .clock import TICKS, row_ticks, to_ticks
from .mix import Cue, player_of, require_short_enough, seconds_of
from .sample import written_channels
from .views import other_side


def columns_of(cue: Cue, fps: Fraction, legs: int = 2) -> dict[str, NDArray[Any]]:
    """A row for each frame, and one for the exact end."""
    require_short_enough(cue, fps, legs)
    end = to_ticks(seconds_of(cue, legs))
    ticks = row_ticks(end, fps)
    samples = player_of(cue, legs, end).samples(ticks)
    columns: dict[str, NDArray[Any]] = {"t": ticks / TICKS}
    for key in written_channels(cue.move.program):
        key = other_side(key) if cue.mirror else key
        columns[key] = samples.channels.get(key, CHANNELS[key].rest) + np.zeros(len(ticks))
    if cue.move.program.recording:
        columns |= {key: values for key, values in samples.channels.items() if values.any()}
    views, looks = np.array([*VIEWS, ""]), np.array([*LOOKS, ""])
    return columns | {"view": views[samples.view], "look": looks[samples.look]}


def csv_lines(cue: Cue, fps: Fraction, legs: int = 2) -> Iterator[str]:
    """A header, and then the rows. Each ends in a newline."""
    columns = columns_of(cue, fps, legs)
    *numbers, views, looks = columns.values()
    row = "%.9f," * len(numbers) + "%s,%s\n"
    yield ",".join(columns) + "\n"
    # Adding 0 turns -0 into 0.
    for values, view, look in zip(np.stack(numbers, 1).round(9) + 0, views, looks, strict=True):
        yield row % (*values.tolist(), view, look)
