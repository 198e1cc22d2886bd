"""Writing a file: it is complete or not there at all, and never replaces what the job reads."""

from __future__ import annotations

import errno
import glob
import os
import re
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from ..engine.files.inputs import inputs
from ..engine.files.room import WriteError, lack_of_room, needing_room
from ..engine.problems import InputError, refuse

_ANOTHER_PATH = "choose another output path"
_NUMBER = re.compile(r"<UDIM>|<UVTILE>|\d+(?=\D*$)")


class NotReplacedError(WriteError):
    def __init__(self, target: Path, kept: Path, reason: str) -> None:
        says = f"{target} could not be replaced ({reason}), so the new file is {kept.name}"
        super().__init__(f"{says}; close any program that has the old one open, and rename it")
        self.kept = kept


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
        _refuse_input(target, given, over_open_file)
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

    After an error or Ctrl-C it is removed, and whatever was at `path` is as it was. If it is
    finished and cannot take that place, it gets another name, which a `NotReplacedError` gives.
    """
    target = check_writable(path, over_open_file=over_open_file)
    # A name of our own, because Blender gives meanings to # and {} in a file's name.
    partial = target.with_name(f".c4c-{secrets.token_hex(6)}{Path(path).suffix.lower()}")
    with needing_room(target):
        _try_writing(partial, os.fspath(path))
    try:
        with needing_room(target):
            yield partial
        _refuse_input(target, os.fspath(path), over_open_file)  # the block may have read more
    except BaseException:
        for litter in (partial, Path(f"{partial}@")):  # Blender saves by way of the second
            litter.unlink(missing_ok=True)
        raise
    _put_in_place(partial, target)


def numbered_names(path: Path) -> Iterator[Path]:
    """NAME-2, NAME-3 and so on."""
    return (path.with_stem(f"{path.stem}-{number}") for number in count(2))


def _try_writing(file: Path, given: str) -> None:
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()
        file.unlink()
    except OSError as error:
        if lack_of_room(error):
            raise
        raise _cannot_write(given, error.strerror or str(error)) from error


def _put_in_place(finished: Path, target: Path) -> None:
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, "it is read-only")
        finished.replace(target)
    except OSError as error:  # on Windows, a file that is open in a player
        if not finished.exists():
            raise
        with suppress(OSError):  # even under its hidden name, it is better kept than lost
            free = next(name for name in numbered_names(target) if not os.path.lexists(name))
            finished = finished.rename(free)
        raise NotReplacedError(target, finished, error.strerror or str(error)) from error


def _refuse_input(target: Path, given: str, over_open_file: bool) -> None:
    for read in _files_read(over_open_file) if target.exists() else ():
        if os.path.isfile(read) and target.samefile(read):  # noqa: PTH113
            known_as = "" if Path(read) == target else f", which is read as {read}"
            says = f"the output would overwrite this input{known_as}"
            raise refuse("output", says, _ANOTHER_PATH, source=given)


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
