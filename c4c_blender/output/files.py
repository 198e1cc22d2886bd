"""Writing a file: it is complete or not there at all, and never replaces what the job reads."""

from __future__ import annotations

import glob
import os
import re
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..engine.files.inputs import inputs
from ..engine.problems import InputError, refuse

_ANOTHER_PATH = "choose another output path"
_NUMBER = re.compile(r"<UDIM>|<UVTILE>|\d+(?=\D*$)")


def check_writable(
    path: str | os.PathLike[str], folder: bool = False, over_open_file: bool = False
) -> Path:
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
        for read in _files_read(over_open_file):
            if os.path.isfile(read) and target.samefile(read):  # noqa: PTH113
                known_as = "" if Path(read) == target else f", which is read as {read}"
                says = f"the output would overwrite this input{known_as}"
                raise refuse("output", says, _ANOTHER_PATH, source=given)
        nearest = target.parent
    if not nearest.is_dir():
        raise _cannot_write(given, f"{nearest} is a file, not a folder")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise _cannot_write(given, f"the folder {nearest} is read-only")
    return target


def is_writable(path: Path) -> bool:
    try:
        check_writable(path)
    except InputError:
        return False
    return True


@contextmanager
def replacing(path: str | os.PathLike[str], over_open_file: bool = False) -> Iterator[Path]:
    """A hidden path beside `path`, with its suffix, that becomes `path` if the block succeeds.

    After an error or Ctrl-C it is removed, and whatever was at `path` is as it was.
    """
    target = check_writable(path, over_open_file=over_open_file)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        # A name of our own, because Blender gives meanings to # and {} in a file's name.
        partial = target.with_name(f".c4c-{secrets.token_hex(6)}{Path(path).suffix.lower()}")
        partial.touch()
        partial.unlink()
    except OSError as error:
        raise _cannot_write(os.fspath(path), error.strerror or str(error)) from error
    try:
        yield partial
        check_writable(path, over_open_file=over_open_file)  # the block may have read more
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def _files_read(over_open_file: bool) -> Iterator[str]:
    """The job's inputs, and every file that the data in Blender came from."""
    yield from map(str, inputs())
    if "bpy" not in sys.modules:
        return
    import bpy

    if not over_open_file:
        yield bpy.data.filepath
    # Packed ones count: an importer packs the textures that it finds beside a model.
    yield from bpy.utils.blend_paths(absolute=True, packed=True)
    for image in bpy.data.images:
        if image.source in ("SEQUENCE", "TILED"):  # one path stands for many files
            file = Path(bpy.path.abspath(image.filepath, library=image.library))
            yield from map(str, file.parent.glob(_NUMBER.sub("*[0-9]", glob.escape(file.name), 1)))


def _exists(path: Path) -> bool:
    try:
        path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return False
    return True


def _cannot_write(path: str, reason: str) -> InputError:
    return refuse("output", f"cannot write here: {reason}", _ANOTHER_PATH, source=path)
