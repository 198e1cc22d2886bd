"""What can be done with a sound file with no Blender: checking it, and reading plain WAV."""

from __future__ import annotations

import wave
from pathlib import Path

import numpy as np

from ..arrays import Floats
from ..limits import MAX_CARTOON_SECONDS, MAX_SOUND_BYTES
from ..problems import InputError, refuse

RATES = (1000, 768_000)  # a header that claims another is damaged


def unreadable(path: Path) -> InputError:
    says = f"{path.name} holds no sound that can be read"
    return refuse("bad-sound", says, "save it again as WAV, MP3, OGG or FLAC")


def check_size(path: Path) -> None:
    if path.stat().st_size > MAX_SOUND_BYTES:
        says = f"{path.name} is larger than {MAX_SOUND_BYTES // 10**6} MB"
        raise refuse("sound-too-large", says, "shorten or compress it")


def check_length(path: Path, seconds: float) -> None:
    if seconds > MAX_CARTOON_SECONDS:
        says = f"{path.name} is longer than {MAX_CARTOON_SECONDS // 60} minutes"
        raise refuse("sound-too-long", says, "cut it into shorter recordings")


def read_wav(path: Path) -> tuple[Floats, float] | None:
    """(samples, channels) and their rate. None for any other kind of file."""
    try:
        with wave.open(str(path)) as file:
            width, channels, rate = file.getsampwidth(), file.getnchannels(), file.getframerate()
            data = file.readframes(min(file.getnframes(), path.stat().st_size))
    except (wave.Error, EOFError, RuntimeError):
        return None
    if not RATES[0] <= rate <= RATES[1]:
        return None
    # The top two bytes of each sample are plenty for speech.
    raw = np.frombuffer(data, np.uint8, len(data) - len(data) % (width * channels))
    rows = raw.reshape(-1, channels, width)
    if width == 1:
        return rows[..., 0] / np.float32(128) - np.float32(1), rate
    return np.ascontiguousarray(rows[..., -2:]).view("<i2")[..., 0] / np.float32(32768), rate
