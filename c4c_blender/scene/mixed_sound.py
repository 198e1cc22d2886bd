"""Mixing a scene's sound down. That also decodes a file in a Blender with no `aud`, as Debian's."""

from __future__ import annotations

from pathlib import Path
from tempfile import TemporaryDirectory

import bpy

from ..engine.arrays import Floats
from ..engine.files.room import require_room
from ..engine.limits import MAX_CARTOON_SECONDS
from ..engine.speech.recordings import read_wav
from . import compat
from .timing import scene_rate

_FPS = 200  # a mix lasts a whole number of frames
_CHANNELS = {"MONO": 1, "STEREO": 2, "SURROUND4": 4, "SURROUND51": 6, "SURROUND71": 8}
_SPARE = 2**16  # bytes, for the header and a last buffer


def write_mix(scene: bpy.types.Scene, file: Path) -> None:
    """The sound of the scene's frames, as a WAV. Blender would crash if the disk filled."""
    settings = scene.render.ffmpeg
    assert settings is not None
    seconds = (scene.frame_end - scene.frame_start + 1) / scene_rate(scene)
    size = int(seconds * settings.audio_mixrate) * 2 * _CHANNELS[settings.audio_channels]
    require_room(file, size + _SPARE)
    file.unlink()
    with bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0]):
        bpy.ops.sound.mixdown(filepath=str(file), container="WAV", codec="PCM", format="S16")


def mixed_down(path: Path) -> tuple[Floats, float] | None:
    """None if it holds no sound. It is cut just after the length of the longest cartoon."""
    scene, sounds = bpy.data.scenes.new("Sound"), set(bpy.data.sounds)
    scene.render.fps = _FPS
    try:
        strip = compat.strips_of(scene.sequence_editor_create()).new_sound("sound", str(path), 1, 1)
        if (frames := compat.frames_of(strip)[1] - 1) <= 1:  # a file that it cannot read
            return None
        scene.frame_end = min(frames, (MAX_CARTOON_SECONDS + 1) * _FPS)
        with TemporaryDirectory(prefix="c4c-") as folder:
            write_mix(scene, file := Path(folder) / "sound.wav")
            return read_wav(file)
    except RuntimeError:
        return None
    finally:
        bpy.data.batch_remove([scene, *(set(bpy.data.sounds) - sounds)])
