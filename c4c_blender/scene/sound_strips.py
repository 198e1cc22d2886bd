"""The sequencer's sound strips, and what is heard of each."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, cast

import bpy
import numpy as np
from bpy.types import Scene, Sound

from ..engine.arrays import Floats
from ..engine.problems import Problem, refuse
from ..engine.speech.damage import damage_of
from ..engine.suggest import quote
from . import compat
from .sound_files import required_samples
from .stage.upkeep import is_made, key_on
from .timing import scene_rate

if TYPE_CHECKING:
    from bpy.types import SoundSequence as SoundStrip  # its name before Blender 4.4

_UNSTRETCHED = 2  # frames by which a strip's length may differ from its sound's


def sound_strips(scene: Scene) -> dict[str, SoundStrip]:
    """By name, with those inside meta strips."""
    strips = compat.all_strips_of(scene.sequence_editor) if scene.sequence_editor else ()
    return {strip.name: strip for strip in strips if strip.type == "SOUND"}


def heard_of(scene: Scene, strip: SoundStrip) -> tuple[Floats, float]:
    """(samples, channels) from its first frame to its last, and their rate."""
    sound = strip.sound
    if sound is None or not (sound.packed_file or _file_of(sound).is_file()):
        lost = f"its file `{_file_of(sound)}`" if sound else "its sound"
        says = f"the strip {quote(strip.name)} has lost {lost}"
        raise refuse("no-file", says, "use File > External Data > Find Missing Files")
    samples, rate = samples_of(sound)
    fps, (first, stop) = float(scene_rate(scene)), compat.frames_of(strip)
    origin, frames = compat.source_frames_of(strip)
    keys = len(getattr(strip, "retiming_keys", ()))
    if keys > 2 or (keys and abs(frames - len(samples) / rate * fps) > _UNSTRETCHED):
        says = f"the strip {quote(strip.name)} is retimed"
        raise refuse("retimed", says, "reset its retiming, or use a strip of its Render Audio file")
    start = round(((first - origin) / fps - getattr(strip, "sound_offset", 0.0)) * rate)
    end = start + round((stop - first) / fps * rate)
    heard = samples[max(start, 0) : max(end, 0)]
    if not heard.any():
        says = f"the strip {quote(strip.name)} is silent from frame {first} to {stop - 1}"
        raise refuse("silent", says, "drag its handles over the speech, or choose another strip")
    return np.pad(heard, ((max(-start, 0), 0), (0, 0))), rate


def samples_of(sound: Sound) -> tuple[Floats, float]:
    with _played_file(sound) as file:
        return required_samples(file)


def damage_in(strip: SoundStrip) -> list[Problem]:
    """For a strip that can be heard."""
    assert strip.sound is not None
    with _played_file(strip.sound) as file:
        return damage_of(file)


@contextmanager
def _played_file(sound: Sound) -> Iterator[Path]:
    """Blender plays what is packed, even where a newer file has its name."""
    if sound.packed_file is None:
        yield _file_of(sound)
        return
    with TemporaryDirectory(prefix="c4c-") as folder:
        copy = Path(folder) / (bpy.path.basename(sound.filepath) or "sound")
        copy.write_bytes(cast(bytes, sound.packed_file.data))
        yield copy


def file_laid(strip: SoundStrip) -> str | None:
    """The file that a timeline names, if we laid this strip for one."""
    return key_on(strip).rpartition(" ")[0] if is_made(strip) else None


def packed_copy(scene: Scene, file: str) -> Sound | None:
    sounds = (each.sound for each in sound_strips(scene).values() if file_laid(each) == file)
    return next((each for each in sounds if each and each.packed_file), None)


def _file_of(sound: Sound) -> Path:
    return Path(bpy.path.abspath(sound.filepath, library=sound.library))
