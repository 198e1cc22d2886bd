"""MP4 files. Pictures stream to an encoder that runs beside the renderer."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast

import bpy
import numpy as np
from bpy.types import Scene

from ...engine.files.room import require_room
from ...engine.problems import Problem, warning
from ...scene import compat
from ...scene.mixed_sound import write_mix
from ...scene.new_data import removing_new_data
from .. import second_blender
from ..blend import writing_blend
from ..files import replacing
from ..pictures import Picture, is_opaque, mapped_tiff, on_white
from ..progress import Progress
from ..render.frames import each_picture
from ..render.tracing import changed
from . import encoder
from .index import copy_for_streaming

_AT_ONCE = 4  # pictures that may wait, so that neither process does
_NO_SOUND = warning(
    "no-sound",
    "this build of Blender has no sound, so the video is silent",
    "use Blender itself, or the bpy package 4.5 or later",
)
_FLATTENED = warning(
    "mp4-alpha", "an MP4 cannot be transparent, so it is on white", "write PNG frames to keep alpha"
)


def write_video(
    scene: Scene, path: Path, frames: range
) -> Generator[Progress, None, list[Problem]]:
    with replacing(path) as partial, ExitStack() as stack:
        video = _Video(scene, frames, stack)
        slow = yield from each_picture(scene, frames, video.add)
        copy_for_streaming(video.finish(), partial)
    return [*slow, *video.warnings]


class _Video:
    """It is set up at the first picture, because only that is sure to show the size."""

    def __init__(self, scene: Scene, frames: range, stack: ExitStack) -> None:
        self._scene, self._frames = scene, frames
        self._folder = Path(stack.enter_context(TemporaryDirectory(prefix="c4c-")))
        self._process = stack.enter_context(second_blender.running(encoder.__file__, self._folder))
        self._files: list[Picture] = []
        stack.callback(self._files.clear)  # Windows deletes no file that is mapped
        self._last: Picture | None = None
        self._written = self._waiting = 0
        self.warnings: dict[Problem, None] = {}

    def add(self, picture: Picture) -> None:
        with self._explaining():
            if not self._files:
                self._set_up(picture.shape[1], picture.shape[0])
            if self._waiting == _AT_ONCE:
                second_blender.await_answer(self._process)
                self._waiting -= 1
            if picture is not self._last:
                self._write(picture)
            name = _picture_file((self._written - 1) % _AT_ONCE)
            second_blender.send(self._process, name.encode() + b"\n")
            self._waiting += 1

    def finish(self) -> Path:
        with self._explaining():
            for _ in range(self._waiting + 1):  # the last answer is for the whole video
                second_blender.await_answer(self._process)
        return self._folder / encoder.VIDEO_FILE

    def _write(self, picture: Picture) -> None:
        self._last = picture
        if not is_opaque(picture):
            self.warnings[_FLATTENED], picture = None, on_white(picture)
        self._files[self._written % _AT_ONCE][:] = self._even(picture)
        self._written += 1

    def _even(self, picture: Picture) -> Picture:
        height, width = picture.shape[:2]
        if not (height % 2 or width % 2):
            return picture
        says = f"an MP4 needs even sides, so it is {width + width % 2}x{height + height % 2}"
        self.warnings[warning("odd-size", says, "give an even size to avoid this")] = None
        return np.pad(picture, ((height % 2, 0), (0, width % 2), (0, 0)), mode="edge")

    def _set_up(self, width: int, height: int) -> None:
        size = width + width % 2, height + height % 2
        self._files += (
            mapped_tiff(self._folder / _picture_file(n), *size) for n in range(_AT_ONCE)
        )
        with removing_new_data():
            copy = bpy.data.scenes.new("C4C encoder")
            _set_up_encoding(copy, self._scene, self._frames, self._folder)
            copy.render.resolution_x, copy.render.resolution_y = size
            if _has_sound(self._scene) and not bpy.app.build_options.audaspace:
                self.warnings[_NO_SOUND] = None
            elif _has_sound(self._scene):
                _add_sound(copy, _mix_down(self._scene, self._frames, self._folder))
            with writing_blend(file := self._folder / encoder.SCENE_FILE):
                bpy.data.libraries.write(str(file), {copy})
        second_blender.send(self._process, encoder.SCENE_FILE.encode() + b"\n")

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except second_blender.Stopped as error:
            require_room(self._folder / encoder.VIDEO_FILE)
            raise OSError(f"the video encoder stopped: {error}") from None


def _picture_file(number: int) -> str:
    return f"picture {number}.tif"


def _set_up_encoding(copy: Scene, scene: Scene, frames: range, folder: Path) -> None:
    render = copy.render
    assert render.ffmpeg is not None
    copy.frame_start, copy.frame_end = 1, len(frames)
    cast(Any, copy.view_settings).view_transform = "Standard"  # the stubs list no views
    render.fps, render.fps_base = scene.render.fps, scene.render.fps_base * frames.step
    render.resolution_percentage, render.dither_intensity = 100, 0.0
    render.filepath, render.use_file_extension = str(folder / encoder.VIDEO_FILE), False
    for name, value in compat.output_format("FFMPEG", render.image_settings).items():
        setattr(render.image_settings, name, value)
    render.image_settings.color_mode = "RGB"
    render.ffmpeg.format, render.ffmpeg.codec = "MPEG4", "H264"
    # The next preset gives the same quality in half the file, in twice the time.
    render.ffmpeg.constant_rate_factor, render.ffmpeg.ffmpeg_preset = "HIGH", "REALTIME"
    render.ffmpeg.gopsize = max(1, min(round(2 * render.fps / render.fps_base), 250))
    render.ffmpeg.audio_codec = "NONE"
    editor = copy.sequence_editor_create()
    compat.disable_strip_caches(editor)
    strip = compat.strips_of(editor).new_image("picture", str(folder / _picture_file(0)), 1, 1)
    strip.blend_type = "REPLACE"
    compat.set_strip_length(strip, len(frames))


def _has_sound(scene: Scene) -> bool:
    editor = scene.sequence_editor
    strips = compat.strips_of(editor) if editor else ()
    return any(strip.type in ("SOUND", "META") and not strip.mute for strip in strips) or any(
        isinstance(obj.data, bpy.types.Speaker) and obj.data.sound for obj in scene.objects
    )


def _mix_down(scene: Scene, frames: range, folder: Path) -> Path:
    file = folder / "sound.wav"
    with changed(scene, frame_start=frames[0], frame_end=frames[-1]):
        write_mix(scene, file)
    return file


def _add_sound(copy: Scene, file: Path) -> None:
    compat.strips_of(copy.sequence_editor_create()).new_sound("sound", str(file), 2, 1)
    assert copy.render.ffmpeg is not None
    copy.render.ffmpeg.audio_codec = "AAC"
