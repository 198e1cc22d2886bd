"""Runs in a second Blender process, and encodes the pictures that arrive on standard input.

Blender's FFmpeg can only be reached by rendering an animation. This renders a prepared scene whose
one image strip shows a file, and replaces that file before each frame.
"""

from __future__ import annotations

import os
import sys
import traceback
from pathlib import Path

import bpy

SCENE_FILE, PICTURE_FILE, VIDEO_FILE = "encoder.blend", "picture.tif", "video.mp4"


def _encode(folder: Path) -> None:
    def receive_picture(*_: object) -> None:
        size = int.from_bytes(sys.stdin.buffer.read(4), "little")
        data = sys.stdin.buffer.read(size)
        if not size or len(data) != size:  # the sender has stopped
            os._exit(1)
        if (folder / PICTURE_FILE).write_bytes(data) != size:
            os._exit(1)

    bpy.ops.wm.open_mainfile(filepath=str(folder / SCENE_FILE), load_ui=False)
    scene = next(scene for scene in bpy.data.scenes if scene.sequence_editor)
    bpy.app.handlers.render_pre.append(receive_picture)
    bpy.ops.render.render(animation=True, scene=scene.name)


if __name__ == "__main__":
    # Leaving through os._exit avoids the crashes of bpy's shutdown, and Blender's habit of
    # carrying on after an error in a handler.
    def _fail(_kind: object, error: BaseException, _trace: object) -> None:
        traceback.print_exception(error)
        sys.stderr.flush()
        os._exit(1)

    sys.excepthook = _fail
    _encode(Path(sys.argv[-1]))
    os._exit(0)
