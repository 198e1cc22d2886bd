"""What can be done with a sound file with no Blender: checking it, and reading plain WAV."""

from __future__ import annotations

import struct
import wave
from pathlib import Path
from typing import BinaryIO

import numpy as np

from ..arrays import Floats
from ..limits import MAX_CARTOON_SECONDS, MAX_SOUND_BYTES
from ..problems import InputError, Problem, refuse, warning

RATES = (1000, 768_000)  # a header that claims another is damaged

_LONGEST_OGG_PAGE = 65_307
_UNKNOWN_SIZE = 0x7FF0_0000  # and up: what a program writes when its output is a pipe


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


def damage_of(path: Path) -> list[Problem]:
    """A warning for a WAV or OGG file that stops before its end. Decoders say nothing of that."""
    with path.open("rb") as file:
        start, size = file.read(12), path.stat().st_size
        if start[:4] == b"RIFF" and start[8:] == b"WAVE":
            is_cut = _wav_end(file) > size
        else:
            is_cut = start[:4] == b"OggS" and not _ends_on_a_last_page(file, size)
    says = f"{path.name} is cut off, so the end of its sound is missing"
    return [warning("sound-cut-off", says, "copy or save it again")] if is_cut else []


def _wav_end(file: BinaryIO) -> int:
    """Where the samples should end, or 0 if the header does not tell."""
    for _ in range(100):
        if len(head := file.read(8)) < 8:
            break
        name, size = struct.unpack("<4sI", head)
        if name == b"data":
            return file.tell() + int(size) if size < _UNKNOWN_SIZE else 0
        file.seek(size + size % 2, 1)
    return 0


def _ends_on_a_last_page(file: BinaryIO, size: int) -> bool:
    file.seek(max(size - 2 * _LONGEST_OGG_PAGE, 0))
    _, mark, page = file.read().rpartition(b"OggS\0")
    if not mark or len(page) < 22:
        return False
    flags, count = page[0], page[21]
    return bool(flags & 4) and len(page) >= 22 + count + sum(page[22 : 22 + count])
