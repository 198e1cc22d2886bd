"""Opening a Blender file, and saving the one that is open."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import bpy

from ..engine.files.room import WriteError, cut_short, require_room
from ..engine.problems import refuse
from ..scene.timing import current_scene
from ..timeline.near_strips import whole_only_when_saved
from .files import check_writable, is_writable, replacing

_MOST_BACKUPS = 32  # as in Blender's preferences
_LARGE_FILE = 200 * 10**6  # bytes
_LAST_BYTES = bytes.fromhex("b1ea928f")  # of the table that ends a seekable Zstandard file


def open_blend(path: str | os.PathLike[str]) -> bpy.types.Scene:
    """Runs none of its scripts, and gives the scene that it was saved in."""
    file, source = Path(path).absolute(), os.fspath(path)
    if not file.is_file():
        raise refuse("no-file", "no such file", "check the path", source=source)
    try:
        bpy.ops.wm.open_mainfile(filepath=str(file), load_ui=False, use_scripts=False)
    except RuntimeError:
        says = "Blender cannot read this as a .blend"
        fix = f"check that it is whole, and that Blender {bpy.app.version_string} is new enough"
        raise refuse("bad-blend", says, fix, source=source) from None
    if bpy.context.mode.startswith("EDIT"):
        bpy.ops.object.mode_set(mode="OBJECT")
    return current_scene()


def save_blend(path: str | os.PathLike[str], over_open_file: bool = False) -> None:
    """Saves a copy of the open file, and keeps the one that it replaces as NAME.blend1.

    The session keeps its own name and unsaved state.
    """
    target = check_writable(path, over_open_file=over_open_file)
    with ExitStack() as stack:
        if target.exists():
            shutil.copy2(target, stack.enter_context(replacing(_backup_of(target))))
        with replacing(path, over_open_file) as partial:
            with writing_blend(partial), whole_only_when_saved(current_scene()):
                bpy.ops.wm.save_as_mainfile(filepath=str(partial), copy=True, compress=True)
            _require_whole(partial)


@contextmanager
def writing_blend(file: Path) -> Iterator[None]:
    """Blender gives no reason for a failed write, or a wrong one, so the disk itself is asked."""
    try:
        yield
    except (RuntimeError, OSError) as error:
        require_room(file, _LARGE_FILE)
        raise WriteError(f"Blender could not save a .blend ({str(error).strip()})") from error


def _require_whole(file: Path) -> None:
    """Blender does not notice a failure to write the last pieces of a compressed file."""
    with file.open("rb") as opened:
        opened.seek(max(file.stat().st_size - len(_LAST_BYTES), 0))
        is_whole = opened.read() == _LAST_BYTES
    if not is_whole:
        raise cut_short(file)


def _backup_of(target: Path) -> Path:
    """NAME.blend1, or a later number where that is an input, a link or read-only."""
    names = [Path(f"{target}{number + 1}") for number in range(_MOST_BACKUPS)]
    return next((name for name in names if is_writable(name) and not name.is_symlink()), names[0])
