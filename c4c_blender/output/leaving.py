"""Ends a process that may have loaded `bpy`, which can crash or hang while Python shuts down."""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import NoReturn


def leave(status: int) -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError):  # full, or closed
            stream.flush()
    if blender := sys.modules.get("_bpy"):  # it is there even if `import bpy` was stopped
        folder = Path(blender.app.tempdir)
        # Where Blender cannot make a folder of its own, it gives the one that everybody shares.
        if folder.name.startswith("blender_"):
            with suppress(OSError):
                folder.rmdir()
    os._exit(status)
