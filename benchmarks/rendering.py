"""`c4c render` against Blender's own Render Animation of the shot that the command saved.

Each side is a process of its own that writes an MP4, so start-up and encoding count for both.
Run this file to print its rows; `--cpu` times by CPU seconds, which a busy machine disturbs less.
"""

from __future__ import annotations

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[1]
Row = tuple[str, float, float, float | None]  # name, our seconds, theirs, the speed-up to reach

DIALOGUE = """\
Place: Room
Cast: Mia (kid), Leo (person)
Mia: (worried) Did you eat my sandwich?
Leo: What sandwich?
Mia: (angry) The one on your chin!
Leo: (sad) It was very small.
"""
_TIMEOUT = 3600
_FRAMES_TIMED = 4


def rows(clock: Callable[[], float] = time.perf_counter) -> list[Row]:
    """Seconds for ours and for theirs. The last row, a frame of each engine, has no target."""

    def seconds(*arguments: object) -> float:
        start = clock()
        _python(*arguments)
        return clock() - start

    def against_blender(folder: Path, name: str, *shot: object) -> tuple[float, float]:
        render, blend = ("-m", "c4c_blender", "render", *shot), folder / f"{name}.blend"
        ours = seconds(*render, "-o", folder / "ours.mp4", "--blend", blend)
        return ours, seconds(__file__, "animation", blend, folder / "theirs.mp4")

    def a_frame(*arguments: object) -> float:
        """Without start-up and the first frame, in which EEVEE compiles its shaders."""
        one, more = (seconds(*arguments, count) for count in (1, 1 + _FRAMES_TIMED))
        return (more - one) / _FRAMES_TIMED

    with TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "dialogue.txt").write_text(DIALOGUE, encoding="utf-8")
        dialogue = against_blender(folder, "dialogue", folder / "dialogue.txt")
        groove = against_blender(folder, "groove", "groove", "--seconds", 10)
        ours = a_frame(__file__, "ours", folder / "groove.blend", folder)
        try:
            eevee = a_frame(__file__, "eevee", folder / "groove.blend", folder)
        except subprocess.CalledProcessError:  # no EGL
            eevee = float("nan")
    return [
        ("Render Animation / `c4c render`, a dialogue at 720p", *dialogue, 1.5),
        ("Render Animation / `c4c render`, 10 s of Groove at 720p", *groove, 4.0),
        ("EEVEE at 4 samples / ours, a 720p frame", ours, eevee, None),
    ]


def cpu_clock() -> float:
    times = os.times()
    return times.children_user + times.children_system


def _python(*arguments: object) -> None:
    environment = {**os.environ, "PYTHONPATH": str(ROOT), "OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, *map(str, arguments)]
    subprocess.run(command, env=environment, check=True, capture_output=True, timeout=_TIMEOUT)


def _in_blender(job: str, blend: str, output: str, count: str = "") -> None:
    import bpy

    from c4c_blender.scene import compat

    bpy.ops.wm.open_mainfile(filepath=blend)
    scene = bpy.context.scene
    if count:
        scene.frame_end, output = int(count), f"{output}/{job}{count}/"
    scene.render.filepath = output
    if job == "ours":
        from c4c_blender.api.rendering import render_shot

        render_shot(scene, output)
        return
    if job == "eevee":
        scene.render.engine, scene.eevee.taa_render_samples = compat.eevee_engine(), 4
        scene.render.use_compositing = False  # its samples smooth the edges
    else:
        for name, value in compat.output_format("FFMPEG", scene.render.image_settings).items():
            setattr(scene.render.image_settings, name, value)
        scene.render.ffmpeg.format, scene.render.ffmpeg.codec = "MPEG4", "H264"
    bpy.ops.render.render(animation=True)


if __name__ == "__main__":
    if len(sys.argv) > 2:
        _in_blender(*sys.argv[1:])
        os._exit(0)  # bpy can crash or hang while Python shuts down
    for title, our_time, their_time, target in rows(
        cpu_clock if "--cpu" in sys.argv else time.perf_counter
    ):
        goal = f" (target {target:g})" if target else ""
        ratio = their_time / our_time
        print(f"{title}: {our_time:.2f} s, {their_time:.2f} s, {ratio:.1f} times{goal}")
