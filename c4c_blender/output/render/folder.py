"""Numbered PNG frames, named as Blender names them."""

from __future__ import annotations

from collections.abc import Generator, Sequence
from pathlib import Path
from typing import Any

from ...engine.problems import Problem, refuse, warning
from ..files import check_writable, replacing
from ..pictures import is_our_png, is_png, png_bytes, png_stamp
from .frames import Progress, open_reel

_ENOUGH_TO_TELL = 1024  # bytes


def check_folder(folder: Path, frames: Sequence[int], resume: bool) -> None:
    """Refuses a folder in which a frame would take the place of an input or of another's file."""
    foreign = []
    for file in (_file_of(folder, frame) for frame in frames):
        if file.exists() and not (resume and png_stamp(file) is not None):
            with check_writable(file).open("rb") as opened:
                start = opened.read(_ENOUGH_TO_TELL)
            if start and not (is_png(start) if resume else is_our_png(start)):
                foreign.append(file.name)
    if foreign:
        which = foreign[0] + (f" and {len(foreign) - 1} more" if foreign[1:] else "")
        says = f"the frames would replace {which}, which c4c did not write"
        fix = "choose another folder or move those files away; `--resume` keeps complete PNG files"
        raise refuse("foreign-frames", says, fix, source=str(folder))


def write_frames(
    scene: Any, folder: Path, frames: Sequence[int], resume: bool = False
) -> Generator[Progress, None, list[Problem]]:
    """A file that provably holds its picture is kept. With `resume`, so is any complete PNG."""
    with open_reel(scene) as reel:
        yield from reel.plan(frames)
        stamps = {}
        for frame in frames:
            stamp, there = reel.stamp(frame), png_stamp(_file_of(folder, frame))
            if there is not None and (resume or (stamp and there == stamp)):
                reel.skip(frame)
            else:
                stamps[frame] = stamp
        reel.share_out()
        for done, frame in enumerate(stamps, len(frames) - len(stamps)):
            yield Progress(done, len(frames))
            data = png_bytes(reel.picture(frame), stamps[frame], scene.render.film_transparent)
            with replacing(_file_of(folder, frame)) as partial:
                partial.write_bytes(data)
        yield Progress(len(frames), len(frames))
    return _strays(scene, folder)


def _file_of(folder: Path, frame: int) -> Path:
    return folder / f"{frame:04d}.png"


def _strays(scene: Any, folder: Path) -> list[Problem]:
    numbers = [int(file.stem) for file in folder.glob("*.png") if file.stem.isdecimal()]
    if max(numbers, default=0) <= scene.frame_end:
        return []
    says = f"the folder also holds frames after {scene.frame_end}, where this shot ends"
    return [warning("stray-frames", says, "delete them if they are old", source=str(folder))]
