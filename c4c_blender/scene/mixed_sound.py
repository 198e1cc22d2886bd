"""Decodes a sound by mixing it down, for a Blender that has sound but no `aud`, as Debian's."""

from __future__ import annotations

from pathlib import Path
from tempfile import TemporaryDirectory

import bpy

from ..engine.arrays import Floats
from ..engine.limits import MAX_CARTOON_SECONDS
from ..engine.speech.recordings import read_wav
from . import compat

_FPS = 200  # a mix lasts a whole number of frames


def mixed_down(path: Path) -> tuple[Floats, float] | None:
    """None if it holds no sound. It is cut just after the length of the longest cartoon."""
    scene, sounds = bpy.data.scenes.new("Sound"), set(bpy.data.sounds)
    scene.render.fps = _FPS
    try:
        strip = compat.strips_of(scene.sequence_editor_create()).new_sound("sound", str(path), 1, 1)
        if (frames := compat.frames_of(strip)[1] - 1) <= 1:  # a file that it cannot read
            return None
        scene.frame_end = min(frames, (MAX_CARTOON_SECONDS + 1) * _FPS)
        with (
            TemporaryDirectory(prefix="c4c-") as folder,
            bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0]),
        ):
            file = Path(folder) / "sound.wav"
            bpy.ops.sound.mixdown(filepath=str(file), container="WAV", codec="PCM", format="S16")
            return read_wav(file)
    except RuntimeError:
        return None
    finally:
        bpy.data.batch_remove([scene, *(set(bpy.data.sounds) - sounds)])
