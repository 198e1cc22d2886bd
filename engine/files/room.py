"""A write that fails for lack of room: telling one, and saying where to make some."""

from __future__ import annotations

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_PROBE = 2**20  # bytes: more than any disk's block


class WriteError(OSError):
    """Good input whose output could not be written. Its text names the place and the fix."""


def lack_of_room(error: BaseException) -> int | None:
    """The system's number for it. Blender passes on only the system's words."""
    if isinstance(error, OSError) and error.errno:
        return error.errno if error.errno in _NO_ROOM else None
    if isinstance(error, OSError | RuntimeError):
        return next((each for each in _NO_ROOM if os.strerror(each) in str(error)), None)
    return None


@contextmanager
def needing_room(path: Path | None = None) -> Iterator[None]:
    """Turns a lack of room, for this output or for temporary files, into a `WriteError`."""
    try:
        yield
    except WriteError:
        raise
    except (OSError, RuntimeError) as error:
        if (number := lack_of_room(error)) is None:
            raise
        says = f"there is no room to write {path or 'a file'} ({os.strerror(number)})"
        raise WriteError(f"{says}; {_fix(number, path)}") from error


def require_room(file: Path, size: int = _PROBE) -> None:
    """Adds that many bytes to a file that is of no use, which raises if they do not fit."""
    piece = os.urandom(min(size, _PROBE))  # a disk that compresses has room for any zeros
    with file.open("ab") as opened:
        for done in range(0, size, _PROBE):
            opened.write(piece[: size - done])


def cut_short(file: Path) -> OSError:
    """For a file of ours that Blender left unfinished without a word. Writing on finds out why."""
    try:
        require_room(file)
    except OSError as error:
        return error
    return OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))  # some room has been freed since


def _fix(number: int, path: Path | None) -> str:
    if number == errno.EFBIG:
        return "raise the limit on a file's size (`ulimit -f`), or use a disk for larger files"
    folders = {"its folder": path.parent} if path else {}
    if temporary := tempfile.tempdir:  # None until it is used, and where none can be written to
        folders[f"the temporary folder {temporary}"] = Path(temporary)
    free = (f"{name} has {_free_megabytes(folder):,} MB free" for name, folder in folders.items())
    return " and ".join(free) + (", so make room" if folders else "make room")


def _free_megabytes(folder: Path) -> int:
    there = next(each for each in (folder, *folder.parents) if each.exists())
    return shutil.disk_usage(there).free // 10**6
