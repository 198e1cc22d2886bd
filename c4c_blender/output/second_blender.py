"""Starts another Blender on one of our scripts, which reads its work from standard input."""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import bpy

_DONE = b"c4c done"


class Stopped(Exception):
    """Its text is the last thing that the process said."""


@contextmanager
def running(script: str, folder: Path) -> Iterator[subprocess.Popen[bytes]]:
    """The script gets `folder` as its last argument. Its log must be read, with `await_answer`."""
    process = subprocess.Popen(
        [*_command(script), str(folder)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=_environment(folder),
        start_new_session=True,  # Ctrl-C is ours to handle
    )
    assert process.stdin is not None and process.stdout is not None
    try:
        yield process
    finally:
        process.kill()
        process.wait()
        process.stdout.close()
        with suppress(OSError):  # what is still buffered has nowhere to go
            process.stdin.close()


def send(process: subprocess.Popen[bytes], message: bytes) -> None:
    assert process.stdin is not None
    try:
        process.stdin.write(message)
        process.stdin.flush()
    except OSError:
        while True:  # to its last words
            await_answer(process)


def await_answer(process: subprocess.Popen[bytes]) -> None:
    """A script answers with a line of its own among those of Blender's log."""
    assert process.stdout is not None
    said = b"it gave no reason"
    for line in filter(None, map(bytes.strip, process.stdout)):
        if line == _DONE:
            return
        said = line
    raise Stopped(said.decode(errors="replace"))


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
