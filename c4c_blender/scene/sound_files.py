"""Reads a sound file's samples, with Blender's decoders where it has them."""

from __future__ import annotations

import importlib
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ..engine import limits
from ..engine.arrays import Floats
from ..engine.files.room import lack_of_room
from ..engine.problems import refuse
from ..engine.speech.recordings import RATES, check_length, check_size, read_wav, unreadable
from .mixed_sound import mixed_down


def has_sound() -> bool:
    return bool(bpy.app.build_options.audaspace)


def read_samples(path: Path, whole: bool = False) -> tuple[Floats, float] | None:
    """(samples, channels) and their rate. None where this Blender has no decoder for the file.

    What is longer than any cartoon is cut short, or refused if it is needed `whole`.
    """
    try:
        check_size(path)
        found = _decoded(path, whole) if has_sound() else read_wav(path)
    except OSError as error:
        if lack_of_room(error):
            raise
        raise unreadable(path) from error
    if found is None:
        return None
    samples, rate = found
    if not len(samples):
        raise unreadable(path)
    if whole:
        check_length(path, len(samples) / rate)
    return np.nan_to_num(samples, copy=False, posinf=0.0, neginf=0.0), rate


def required_samples(path: Path, whole: bool = True) -> tuple[Floats, float]:
    if not path.is_file():
        says = f"there is no file `{path.name}` in `{path.parent}`"
        raise refuse("no-file", says, "choose a WAV, MP3, OGG or FLAC")
    if (found := read_samples(path, whole)) is None:
        raise refuse("bad-sound", f"this Blender cannot read {path.name}", "save it as plain WAV")
    return found


def _decoded(path: Path, whole: bool) -> tuple[Floats, float]:
    try:
        aud: Any = importlib.import_module("aud")
    except ImportError:
        if (found := read_wav(path) or mixed_down(path)) is None:
            raise unreadable(path) from None
        return found
    try:
        sound = aud.Sound(str(path))
        rate, channels = sound.specs
        if not RATES[0] <= rate <= RATES[1]:
            raise unreadable(path)
        if whole:
            check_length(path, sound.length / rate)  # from its header, before the long decoding
        samples = sound.limit(0, limits.MAX_CARTOON_SECONDS + 1).data()
    except aud.error as error:
        raise unreadable(path) from error
    return np.reshape(samples, (-1, int(channels))), float(rate)
