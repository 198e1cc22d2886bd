"""Lays sounds in the scene's sequencer, packed into the file."""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, cast

import bpy
import numpy as np
from bpy.types import Scene, Sound

from ...engine.cartoon.planning.feasibility import too_many_sounds
from ...engine.limits import MAX_SOUNDS_AT_ONCE
from ...engine.speech.mixing import Keys, Measured, Track, measure, mix
from ...engine.timeline.arrangement import digest
from ...engine.timeline.scene import Playing
from .. import compat
from ..sound_files import has_sound, read_samples
from ..timing import scene_rate
from ..typed import custom_properties
from .upkeep import FINGERPRINT, SOURCE, is_made, key_on, note_made

if TYPE_CHECKING:
    from bpy.types import SoundSequence as SoundStrip  # its name before Blender 4.4

_FADES = "c4c_fades"  # on a strip whose volume is keyed: a digest of those keys
_FADE_OUT = 0.6  # seconds, at the end of music
_SHORTEST_MUSIC = 0.5
_measures: dict[tuple[str, object], Measured] = {}


def lay_sounds(scene: Scene, sounds: Sequence[Playing]) -> list[str]:
    """A strip for each, or a row of them for music. Lists those that stay as the user put them."""
    if not has_sound() or not (sounds or scene.sequence_editor):
        return []
    strips, fps = compat.strips_of(scene.sequence_editor_create()), float(scene_rate(scene))
    found: dict[str, list[SoundStrip]] = defaultdict(list)
    for strip in filter(is_made, strips):
        found[key_on(strip)].append(strip)
    packed = {key.rpartition(" ")[0]: each[0].sound for key, each in found.items()}
    edited = {key: each[0] for key, each in found.items() if key and any(map(_is_edited, each))}
    wanted, counts = {}, Counter[str]()
    for playing in sorted(sounds, key=lambda each: each.start):
        counts[playing.file] += 1
        wanted[f"{playing.file} {counts[playing.file]}"] = playing
    heard = {file: _measured(file, packed.get(file)) for file in counts}
    tracks = [
        Track(heard[it.file], it.start, it.volume, it.is_speech, it.end) for it in wanted.values()
    ]
    volumes = dict(zip(wanted, mix(tracks), strict=True))
    sources = {
        key: digest(each, fps, _version_of(each.file), volumes[key]) for key, each in wanted.items()
    }
    for key in found.keys() - edited.keys():
        if not key or custom_properties(found[key][0])[SOURCE] != sources.get(key):
            for strip in found.pop(key):
                strips.remove(strip)
    for key in edited.keys() & wanted.keys():
        if wanted[key].end is None:
            _retime(edited[key], 1 + round(wanted[key].start * fps))
    loaded: dict[str, Sound] = {}
    for key in (key for key in wanted if key not in found):
        with _on_disk(Path(wanted[key].file), packed.get(wanted[key].file)) as file:
            for strip in _add_strips(scene, wanted[key], volumes[key], file, loaded):
                note_made(strip, key, sources[key], _fingerprint(strip))
    bpy.data.batch_remove([each for each in set(packed.values()) if each and not each.users])
    if loaded:
        scene.sync_mode = "AUDIO_SYNC"
    return [f"your changes to the sound `{strip.name}`" for strip in edited.values()]


def _measured(file: str, packed: Sound | None) -> Measured:
    """Each edit of a line mixes all the sounds again, so what was measured is remembered."""
    key = file, _version_of(file)
    if key not in _measures:
        with _on_disk(Path(file), packed) as there:
            _measures[key] = measure(*(read_samples(there) or (np.zeros(1), 1.0)))
    return _measures[key]


def _version_of(file: str) -> object:
    return Path(file).stat().st_mtime_ns if Path(file).is_file() else None


@contextmanager
def _on_disk(file: Path, packed: Sound | None) -> Iterator[Path]:
    """A strip is made from a file, so one that is gone is unpacked for the moment."""
    if file.is_file() or packed is None or packed.packed_file is None:
        yield file
        return
    with TemporaryDirectory(prefix="c4c-") as folder:
        (copy := Path(folder) / file.name).write_bytes(cast(bytes, packed.packed_file.data))
        yield copy


def _add_strips(
    scene: Scene, playing: Playing, volumes: Keys, file: Path, loaded: dict[str, Sound]
) -> Iterator[SoundStrip]:
    """Music repeats to its end, and fades out there."""
    strips, fps = compat.strips_of(scene.sequence_editor_create()), float(scene_rate(scene))
    frames = _measures[playing.file, _version_of(playing.file)].seconds * fps
    first = 1 + round(playing.start * fps)
    stop = first if playing.end is None else 1 + math.ceil(playing.end * fps)
    every = max(int(frames), math.ceil(_SHORTEST_MUSIC * fps))
    spans = ((each.channel, *compat.frames_of(each)) for each in strips)
    taken = {channel for channel, start, end in spans if start <= stop + frames and end > first}
    channel = min(set(range(1, MAX_SOUNDS_AT_ONCE + 1)) - taken, default=0)
    if not channel:
        raise too_many_sounds(playing)
    for start in [first] if playing.end is None else range(first, stop, every):
        strip = strips.new_sound(file.stem, str(file), channel, start)
        if loaded.setdefault(playing.file, own := strip.sound) == own:
            own.pack()
        else:
            strip.sound = loaded[playing.file]
            bpy.data.sounds.remove(own)
        strip.volume = volumes[0][1]
        if playing.end is not None:
            compat.set_strip_length(strip, min(every, stop - start))
            _key_volume(strip, _with_fade(volumes, stop, fps), start, start + every)
        yield strip


def _with_fade(volumes: Keys, stop: int, fps: float) -> Keys:
    """By frame, and down to nothing at the last."""
    frames, levels = np.transpose([(1 + time * fps, volume) for time, volume in volumes])
    fades = min(stop - _FADE_OUT * fps, stop - 2)
    before = ((frame, level) for frame, level in zip(frames, levels, strict=True) if frame < fades)
    return (*before, (fades, float(np.interp(fades, frames, levels))), (stop - 1, 0.0))


def _key_volume(strip: SoundStrip, keys: Keys, start: int, end: int) -> None:
    frames = [frame for frame, _ in keys]
    own = keys[max(bisect_left(frames, start) - 1, 0) : bisect_right(frames, end) + 1]
    strip.volume = own[0][1]
    if len({volume for _, volume in own}) > 1:
        for frame, volume in own:
            strip.volume = volume
            strip.keyframe_insert("volume", frame=frame)
        custom_properties(strip)[_FADES] = _keys_of(strip)


def _keys_of(strip: SoundStrip) -> str:
    data, path = cast(Scene, strip.id_data).animation_data, strip.path_from_id("volume")
    curves = compat.fcurves(data.action) if data and data.action else ()
    return digest(
        [key.co[:] for it in curves if it.data_path == path for key in it.keyframe_points]
    )


def _fingerprint(strip: SoundStrip) -> str:
    volume = None if _FADES in custom_properties(strip) else round(strip.volume, 4)
    return f"{compat.frames_of(strip)[0]} {digest(strip.mute, volume)}"


def _retime(strip: SoundStrip, frame: int) -> None:
    """One that the user only muted or made louder stays in step with the picture."""
    laid, rest = custom_properties(strip)[FINGERPRINT].split()
    if laid == str(compat.frames_of(strip)[0]) != str(frame):
        compat.move_strip(strip, frame)
        custom_properties(strip)[FINGERPRINT] = f"{frame} {rest}"


def _is_edited(strip: SoundStrip) -> bool:
    keys = custom_properties(strip).get(_FADES)  # earlier releases noted only that it had some
    rekeyed = isinstance(keys, str) and keys != _keys_of(strip)
    return rekeyed or bool(custom_properties(strip)[FINGERPRINT] != _fingerprint(strip))
