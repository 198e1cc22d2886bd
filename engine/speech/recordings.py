"""Reads a plain WAV file, which needs no Blender."""

from __future__ import annotations

import wave
from pathlib import Path

import numpy as np

from ..arrays import Floats


def read_wav(path: Path) -> tuple[Floats, float] | None:
    try:
        with wave.open(str(path)) as file:
            width, channels, rate = file.getsampwidth(), file.getnchannels(), file.getframerate()
            data = file.readframes(file.getnframes())
    except (wave.Error, EOFError):
        return None
    # The top two bytes of each sample are plenty for its loudness.
    raw = np.frombuffer(data, np.uint8, len(data) - len(data) % (width * channels))
    rows = raw.reshape(-1, channels, width)
    if width == 1:
        return (rows[..., 0] - 128.0) / 128, rate
    return (rows[..., -2:].copy().view("<i2")[..., 0] / 32768, rate) if rate else None
