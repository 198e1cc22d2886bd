"""`c4c render` against the first release, against the clock, and against Blender's own engines.

Each side is a process of its own, so start-up and encoding count for both.
"""

from __future__ import annotations

import io
import os
import subprocess
import sys
import tarfile
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from .measuring import ROOT, Row, in_own_process

FIRST_RELEASE = "acc32a9"
DIALOGUE = """\
Place: Room
Cast: Mia (kid), Leo (person)
Mia: (worried) Did you eat my sandwich?
Leo: What sandwich?
Mia: (angry) The one on your chin!
Leo: (sad) It was very small.
Mia: It was as long as your arm, and it had my name on it.
Leo: I thought that was the name of the sandwich.
Mia: (surprised) Who would call a sandwich Mia?
Leo: (happy) Someone who was very fond of it.
Mia: You owe me a lunch, with pudding.
Leo: I have some bad news about the pudding.
"""
_TIMEOUT = 3600
_FRAMES_TIMED = 6
_PAN = 0.8  # metres, over the whole shot


def rows() -> Iterator[Row]:
    with TemporaryDirectory() as name:
        folder = Path(name)
        script, still, panning = (folder / it for it in ("a.txt", "still.blend", "panning.blend"))
        script.write_text(DIALOGUE, encoding="utf-8")
        archive = subprocess.check_output(["git", "archive", FIRST_RELEASE], cwd=ROOT)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(old := folder / "first release", filter="data")

        def render(*arguments: object, release: Path = ROOT) -> float:
            command = ["-m", "c4c_blender", "render", *arguments, "-o", "a.mp4"]
            return _seconds([sys.executable, *map(str, command)], folder, release)

        # Both have their Python compiled first, as an installed package has.
        render(script, "--frames", 1, release=old)
        render(script, "--frames", 1, "--blend", still)
        length = in_own_process(save_with_a_pan, str(still), str(panning))
        full = (script, "--size", "1920x1080")
        title = "The first release / this one, a dialogue at 1080p"
        yield Row(title, render(*full, release=old), render(*full), at_least=3)
        yield Row("Its running time / rendering it at 720p", length, render(script))
        yield Row("Its running time / `--draft`", length, render(script, "--draft"), at_least=1)
        yield Row("A panning camera / a still one", render(panning), render(still), at_most=1.4)
        ours = in_own_process(seconds_a_frame, str(still), name, "")
        for engine in ("Workbench", "EEVEE", "Cycles"):
            theirs = in_own_process(seconds_a_frame, str(still), name, engine)
            yield Row(f"{engine} / ours, a 720p frame of it", theirs, ours)


def save_with_a_pan(still: str, panning: str) -> float:
    """Returns the shot's running time."""
    import bpy

    bpy.ops.wm.open_mainfile(filepath=still)
    scene = bpy.context.scene
    assert scene is not None
    for camera in (obj for obj in scene.objects if obj.type == "CAMERA"):
        for frame, x in ((1, -_PAN / 2), (scene.frame_end, _PAN / 2)):
            camera.delta_location.x = x
            camera.keyframe_insert("delta_location", frame=frame)
    bpy.ops.wm.save_as_mainfile(filepath=panning)
    return scene.frame_end / scene.render.fps


def seconds_a_frame(blend: str, folder: str, engine: str) -> float:
    """To an MP4, without the first frames, in which shaders are compiled."""
    import bpy

    from c4c_blender.api.rendering import render_shot
    from c4c_blender.scene import compat

    bpy.ops.wm.open_mainfile(filepath=blend)
    scene: Any = bpy.context.scene
    render, times = scene.render, []
    render.filepath = f"{folder}/a.mp4"
    if not engine:  # it works many frames ahead, so it needs a longer run
        render_shot(scene, render.filepath, (1, 241), lambda _: times.append(time.perf_counter()))
        return (times[-1] - times[-193]) / 192
    engines = {"Workbench": "BLENDER_WORKBENCH", "EEVEE": compat.eevee_engine(), "Cycles": "CYCLES"}
    render.engine, scene.frame_end = engines[engine], _FRAMES_TIMED + 2
    scene.display.render_aa, scene.display.shading.light = "OFF", "FLAT"
    for name, value in compat.output_format("FFMPEG", render.image_settings).items():
        setattr(render.image_settings, name, value)
    bpy.app.handlers.render_post.append(lambda *_: times.append(time.perf_counter()))
    bpy.ops.render.render(animation=True)
    return (times[-1] - times[1]) / _FRAMES_TIMED


def _seconds(command: list[str], folder: Path, release: Path) -> float:
    environment = {
        **os.environ,
        "PYTHONPATH": str(release),
        "PYTHONDONTWRITEBYTECODE": "",
        "PYTHONPYCACHEPREFIX": str(folder / "compiled"),
    }
    start = time.perf_counter()
    subprocess.run(
        command, cwd=folder, env=environment, check=True, capture_output=True, timeout=_TIMEOUT
    )
    return time.perf_counter() - start
