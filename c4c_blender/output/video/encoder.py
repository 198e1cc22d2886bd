"""Runs in a second Blender process, and encodes the files named on standard input.

Blender's FFmpeg can only be reached by rendering an animation. The first file is a prepared scene
with one image strip. This renders it, and points the strip at the next file before each frame.
"""

from __future__ import annotations

import os
import sys
import traceback
from pathlib import Path
from typing import Any

import bpy

SCENE_FILE, VIDEO_FILE = "encoder.blend", "video.mp4"


def _encode(folder: Path) -> None:
    def next_file() -> str:
        return sys.stdin.readline().strip() or os._exit(1)  # the sender has stopped

    def receive_picture(*_: object) -> None:
        strip.elements[0].filename = next_file()

    def answer(*_: object) -> None:
        os.write(1, b"\nc4c done\n")

    bpy.ops.wm.open_mainfile(filepath=str(folder / next_file()), load_ui=False)
    scene = next(scene for scene in bpy.data.scenes if scene.sequence_editor)
    editor: Any = scene.sequence_editor  # its strips were renamed in 4.4
    strip = (editor.strips if hasattr(editor, "strips") else editor.sequences)["picture"]
    bpy.app.handlers.render_pre.append(receive_picture)
    bpy.app.handlers.render_post.append(answer)
    bpy.ops.render.render(animation=True, scene=scene.name)
    answer()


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
