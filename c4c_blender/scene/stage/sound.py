"""Reads recordings, and lays sounds in the scene's sequencer, packed into the file."""

from __future__ import annotations

import importlib
import math
import wave
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...engine import limits
from ...engine.arrays import Floats
from ...engine.cartoon.planning.plan import Playing
from ...engine.problems import InputError, refuse
from .. import compat
from ..timing import scene_rate

_FADE_OUT = 0.6  # seconds, at the end of music
_CHANNELS = 128  # all that the sequencer has
_SHORTEST_MUSIC = 0.5


def has_sound() -> bool:
    return bool(bpy.app.build_options.audaspace)


def read_samples(path: Path) -> tuple[Floats, float] | None:
    """(samples, channels) and their rate. None where this Blender has no decoder for the file."""
    try:
        if path.stat().st_size > limits.MAX_SOUND_BYTES:
            says = f"{path.name} is larger than {limits.MAX_SOUND_BYTES // 10**6} MB"
            raise refuse("sound-too-large", says, "shorten or compress it")
        found = _decoded(path) if has_sound() else _read_wav(path)
    except OSError as error:
        raise _unreadable(path) from error
    if found is not None and not len(found[0]):
        raise _unreadable(path)
    return found and (np.nan_to_num(found[0]), found[1])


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


def _read_wav(path: Path) -> tuple[Floats, float] | None:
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


def add_sounds(scene: Any, sounds: Sequence[Playing], seconds: dict[Path, float]) -> None:
    """`seconds` is the length of each file. Music repeats to its end, and fades out there."""
    strips = compat.strips_of(scene.sequence_editor_create())
    fps = float(scene_rate(scene))
    packed: dict[Path, Any] = {}
    free_from: list[int] = []  # for each channel
    for playing in sorted(sounds, key=lambda each: each.start):
        first, length = 1 + round(playing.start * fps), math.ceil(seconds[playing.file] * fps)
        stop = first + length if playing.end is None else 1 + math.ceil(playing.end * fps)
        every = max(int(seconds[playing.file] * fps), math.ceil(_SHORTEST_MUSIC * fps))
        channel = next((i for i, free in enumerate(free_from) if free <= first), len(free_from))
        if channel >= _CHANNELS:
            says = f"more than {_CHANNELS} sounds play at {playing.start:.1f} s"
            raise refuse("too-many-sounds", says, "put waits between them")
        free_from[channel : channel + 1] = [stop + length if playing.end else stop]
        for start in [first] if playing.end is None else range(first, stop, every):
            strip = strips.new_sound(playing.file.stem, str(playing.file), channel + 1, start)
            _share_sound(strip, playing.file, packed)
            strip.volume = playing.volume
            if playing.end is not None:
                compat.set_strip_length(strip, min(every, stop - start))
                _fade_out(strip, stop, _FADE_OUT * fps, start + every)
    scene.sync_mode = "AUDIO_SYNC"


def _share_sound(strip: Any, file: Path, packed: dict[Path, Any]) -> None:
    own = strip.sound
    if file not in packed:
        own.pack()
        packed[file] = own
    elif own != packed[file]:
        strip.sound = packed[file]
        bpy.data.sounds.remove(own)


def _fade_out(strip: Any, stop: int, frames: float, strip_end: int) -> None:
    if strip_end > stop - frames:
        for frame, volume in ((stop - frames, strip.volume), (stop - 1, 0.0)):
            strip.volume = volume
            strip.keyframe_insert("volume", frame=frame)
