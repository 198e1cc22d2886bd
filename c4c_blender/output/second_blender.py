"""Starts another Blender on one of our scripts, which reads its work from standard input."""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import bpy

LOG_FILE = "log"


@contextmanager
def running(script: str, folder: Path, answers: bool = False) -> Iterator[subprocess.Popen[bytes]]:
    """The script gets `folder` as its last argument, and its log is written there.

    If it `answers`, the log is its standard output instead, which must be read.
    """
    with (folder / LOG_FILE).open("wb") as log:
        process = subprocess.Popen(
            [*_command(script), str(folder)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE if answers else log,
            stderr=subprocess.STDOUT,
            env=_environment(folder),
            start_new_session=True,  # Ctrl-C is ours to handle
        )
    assert process.stdin is not None
    try:
        yield process
    finally:
        process.kill()
        process.wait()
        if process.stdout is not None:
            process.stdout.close()
        with suppress(OSError):  # what is still buffered has nowhere to go
            process.stdin.close()


def _command(script: str) -> list[str]:
    if bpy.app.binary_path:
        return [bpy.app.binary_path, "-b", "--factory-startup", "--python", script, "--"]
    return [sys.executable, "-P", script]


def _environment(folder: Path) -> dict[str, str]:
    # Blender's own temporary files then go when the folder does.
    environment = {**os.environ, "TMPDIR": str(folder), "TEMP": str(folder)}
    if not bpy.app.binary_path:
        beside_bpy = Path(bpy.utils.resource_path("LOCAL")).parents[1]
        paths = (os.environ.get("PYTHONPATH"), str(beside_bpy))
        environment["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    return environment
