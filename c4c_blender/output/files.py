"""Writing a file so that it is either complete or not there at all."""

from __future__ import annotations

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..engine.problems import InputError, refuse

_ANOTHER_PATH = "choose another output path"


def check_writable(path: str | os.PathLike[str], folder: bool = False) -> Path:
    """The absolute path, once it is known that a file (or a folder of files) can be put there.

    Nothing is created: missing folders are made when the output is written.
    """
    given = os.fspath(path)
    try:
        target = Path(os.path.realpath(Path(given).expanduser()))
        nearest = next(each for each in (target, *target.parents) if _exists(each))
    except (OSError, ValueError, RuntimeError) as error:
        raise _cannot_write(given, getattr(error, "strerror", None) or str(error)) from error
    if nearest == target and not folder:
        if not target.is_file():
            raise _cannot_write(given, "it is a folder" if target.is_dir() else "it is not a file")
        if not os.access(target, os.W_OK):
            raise _cannot_write(given, "it is read-only")
        nearest = target.parent
    if not nearest.is_dir():
        raise _cannot_write(given, f"{nearest} is a file, not a folder")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise _cannot_write(given, f"the folder {nearest} is read-only")
    return target


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """A hidden path beside `path`, with its suffix, that becomes `path` if the block succeeds.

    After an error or Ctrl-C it is removed, and whatever was at `path` is as it was.
    """
    target = check_writable(path)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        # A name of our own, because Blender gives meanings to # and {} in a file's name.
        draft = target.with_name(f".c4c-{secrets.token_hex(6)}{Path(path).suffix.lower()}")
        draft.touch()
        draft.unlink()
    except OSError as error:
        raise _cannot_write(os.fspath(path), error.strerror or str(error)) from error
    try:
        yield draft
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _exists(path: Path) -> bool:
    try:
        path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return False
    return True


def _cannot_write(path: str, reason: str) -> InputError:
    return refuse("output", f"cannot write here: {reason}", _ANOTHER_PATH, source=path)
