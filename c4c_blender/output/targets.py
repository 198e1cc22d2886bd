"""What kind of render a path asks for. It needs no Blender, so a mistake is reported at once."""

from __future__ import annotations

import os
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from ..engine.problems import refuse
from .files import check_writable

SUFFIXES = (".mp4", ".gif", ".png")


@dataclass(frozen=True)
class Target:
    kind: str  # one of SUFFIXES, or "folder"
    path: Path


def render_target(path: str | os.PathLike[str], sprites: bool = False) -> Target:
    """A folder is a path that ends in a slash, or one that exists and has no suffix of ours."""
    given = os.fspath(path)
    suffix = Path(given).suffix.lower()
    slash = given.endswith(("/", os.sep))
    if sprites and (slash or suffix != ".png"):
        raise refuse("output", "a sprite sheet is a PNG", "end the name with .png", source=given)
    if slash or (given and suffix not in SUFFIXES and os.path.isdir(given)):  # noqa: PTH112
        return Target("folder", check_writable(given, folder=True))
    if suffix not in SUFFIXES:
        fix = f"end the name with {', '.join(SUFFIXES)}, or with / for a folder of frames"
        raise refuse("output", "cannot render to this kind of file", fix, source=given)
    if suffix == ".gif" and find_spec("PIL") is None:
        fix = "write an .mp4, or use the c4c command that pip installs"
        raise refuse("no-pillow", "a GIF needs Pillow, which Blender lacks", fix, source=given)
    if sprites:
        check_writable(Path(given).with_suffix(".json"))
    return Target(suffix, check_writable(given))
