"""Names of recorded motion, `FILE` or `FILE#CLIP`, and the hook by which Blender reads it."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from .program import Move

RECORDING_SUFFIXES = (".bvh", ".glb", ".gltf", ".vrm", ".fbx", ".blend")
_FILE_END = re.compile(rf"(?:{'|'.join(map(re.escape, RECORDING_SUFFIXES))})(?=#|\Z)", re.I)

Reader = Callable[[str], "Move"]
_readers: list[Reader] = []


class Reference(NamedTuple):
    path: str
    clip: str = ""  # none for the file's only clip


def reference_in(name: str, folder: str | os.PathLike[str] = "") -> Reference | None:
    """None if it names no recording. A file's name may hold `#`, and so may a clip's."""
    found = [Reference(name[: it.end()], name[it.end() + 1 :]) for it in _FILE_END.finditer(name)]
    # os.path gives False where pathlib raises, as for a name that is too long to be a path.
    real = [it for it in found if os.path.isfile(os.path.join(folder, it.path))]  # noqa: PTH113, PTH118
    if not real and os.path.isfile(os.path.join(folder, name)):  # noqa: PTH113, PTH118
        return None
    return real[-1] if real else next(iter(found), None)


def use_reader(reader: Reader) -> Reader:
    """The engine has no importers, so the package lends it Blender's."""
    _readers[:] = [reader]
    return reader


def read_recorded(reference: str) -> Move:
    return _readers[0](reference)
