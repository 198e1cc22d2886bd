"""A second Blender that traces some of a shot's pieces.

Much of each call to the renderer runs on one core, so two processes finish sooner than one. If
the second fails, its pieces are simply traced by the first.
"""

from __future__ import annotations

import json
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import bpy
from bpy.types import Scene

from .. import second_blender
from . import second_tracer_script
from .tracing import Box, uses_cycles

_FEWEST_PIECES = 40
_QUEUE = 2


class TraceOrder(NamedTuple):
    key: str
    frame: int
    box: Box | None


def can_share(scene: Scene, pieces: int) -> bool:
    on_cpu = uses_cycles(scene) and scene.cycles and scene.cycles.device == "CPU"
    cores = min(os.cpu_count() or 1, scene.render.threads)
    # The second tracer reads a saved copy, which would lack unsaved paint and edits.
    unsaved = any(each.is_dirty for each in bpy.data.images) or bpy.context.mode.startswith("EDIT")
    return bool(on_cpu and cores > 1 and pieces >= _FEWEST_PIECES and not unsaved)


class SecondTracer:
    def __init__(self, process: subprocess.Popen[bytes], folder: Path) -> None:
        self._process, self._folder = process, folder
        self._given: set[str] = set()

    def has_room(self) -> bool:
        self._given = set(filter(self.is_tracing, self._given))
        ready = (self._folder / second_tracer_script.READY_FILE).exists()
        return ready and len(self._given) < _QUEUE and self._process.poll() is None

    def give(self, order: TraceOrder) -> None:
        assert self._process.stdin is not None
        self._given.add(order.key)
        with suppress(OSError):  # it has stopped, which `is_tracing` will say
            self._process.stdin.write(f"{json.dumps(order)}\n".encode())
            self._process.stdin.flush()

    def is_tracing(self, key: str) -> bool:
        if key in self._given and (self._folder.parent / f"{key}.npy").exists():
            self._given = self._given - {key}
        return key in self._given and self._process.poll() is None


@contextmanager
def start_second_tracer(scene: Scene, scratch: Path) -> Iterator[SecondTracer]:
    """Its pieces appear in `scratch`, as KEY.npy."""
    folder = scratch / "second"
    folder.mkdir()
    (folder / second_tracer_script.NAME_FILE).write_text(scene.name, encoding="utf-8")
    bpy.data.libraries.write(
        str(folder / second_tracer_script.SCENE_FILE), {scene}, path_remap="ABSOLUTE"
    )
    with second_blender.running(second_tracer_script.__file__, folder) as process:
        yield SecondTracer(process, folder)
