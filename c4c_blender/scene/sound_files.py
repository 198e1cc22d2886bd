"""Reads a sound file's samples, with Blender's decoders where it has them."""

from __future__ import annotations

import importlib
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ..engine import limits
from ..engine.arrays import Floats
from ..engine.problems import InputError, refuse
from ..engine.speech.recordings import read_wav


def has_sound() -> bool:
    return bool(bpy.app.build_options.audaspace)


def read_samples(path: Path) -> tuple[Floats, float] | None:
    """(samples, channels) and their rate. None where this Blender has no decoder for the file."""
    try:
        if path.stat().st_size > limits.MAX_SOUND_BYTES:
            says = f"{path.name} is larger than {limits.MAX_SOUND_BYTES // 10**6} MB"
            raise refuse("sound-too-large", says, "shorten or compress it")
        found = _decoded(path) if has_sound() else read_wav(path)
    except OSError as error:
        raise _unreadable(path) from error
    if found is not None and not len(found[0]):
        raise _unreadable(path)
    return found and (np.nan_to_num(found[0]), found[1])


def required_samples(path: Path) -> tuple[Floats, float]:
    if not path.is_file():
        says = f"there is no file `{path.name}` in `{path.parent}`"
        raise refuse("no-file", says, "choose a WAV, MP3, OGG or FLAC")
    if (found := read_samples(path)) is None:
        raise refuse("bad-sound", f"this Blender cannot read {path.name}", "save it as plain WAV")
    return found


def _unreadable(path: Path) -> InputError:
    says = f"{path.name} holds no sound that can be read"
    return refuse("bad-sound", says, "save it again as WAV, MP3, OGG or FLAC")


def _decoded(path: Path) -> tuple[Floats, float]:
    aud: Any = importlib.import_module("aud")  # absent from builds that have no sound
    try:
        sound = aud.Sound(str(path))
        rate, channels = sound.specs
        samples = sound.limit(0, limits.MAX_CARTOON_SECONDS + 1).data()
    except aud.error as error:
        raise _unreadable(path) from error
    return np.reshape(samples, (-1, int(channels))), float(rate)
