"""Text that goes beside an output under a name that the user did not give: subtitles, an atlas.

Players need it plain, so it is marked from outside: the microseconds of its time of change are a
checksum of its bytes. An edit breaks the mark, and so does a copy that drops the time, which only
makes us leave the file alone.
"""

from __future__ import annotations

import os
import time
import zlib
from itertools import chain
from pathlib import Path

from ..engine.problems import Problem, warning
from .files import is_writable, numbered_names, replacing

_MICROSECONDS = 10**6


def write_side_file(path: Path, text: str) -> list[Problem]:
    """Replaces only a file that we wrote and nobody has edited. Otherwise it takes another name."""
    data = text.encode()
    chosen = next(name for name in chain([path], numbered_names(path)) if _is_free(name, data))
    if not (chosen.exists() and chosen.read_bytes() == data):
        with replacing(chosen) as partial:
            partial.write_bytes(data)
            marked = 1000 * ((int(time.time()) - 1) * _MICROSECONDS + _mark(data))
            os.utime(partial, ns=(marked, marked))
    if chosen == path:
        return []
    says = f"this file may hold your own work, so it was kept, and the new one is {chosen.name}"
    return [warning("side-file", says, "delete or move it to free the name", source=str(path))]


def remove_side_file(path: Path) -> list[Problem]:
    """For an output that has none now. Only a file that we wrote and nobody has edited goes."""
    if not path.is_file():
        return []
    if _is_free(path, None):
        path.unlink()
        return []
    says = "this file may hold your own work, so it was kept, but the new output has none like it"
    return [warning("side-file", says, "delete it if it is old", source=str(path))]


def _is_free(path: Path, wanted: bytes | None) -> bool:
    if not path.is_file():
        return not os.path.lexists(path)
    if not os.access(path, os.R_OK):
        return False
    there, changed = path.read_bytes(), path.stat().st_mtime_ns // 1000
    return there == wanted or (changed % _MICROSECONDS == _mark(there) and is_writable(path))


def _mark(data: bytes) -> int:
    """Never 0, which is all that a disk with coarse times stores."""
    return 1 + zlib.crc32(data) % (_MICROSECONDS - 1)
