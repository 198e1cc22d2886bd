"""Numbered PNG frames, named as Blender names them."""

from __future__ import annotations

from collections.abc import Generator, Sequence
from pathlib import Path
from typing import Any

from ...engine.problems import Problem, warning
from ..files import replacing
from ..pictures import png_bytes, png_stamp
from .frames import Progress, open_reel


def write_frames(
    scene: Any, folder: Path, frames: Sequence[int], resume: bool = False
) -> Generator[Progress, None, list[Problem]]:
    """A file that provably holds its picture is kept. With `resume`, so is any complete PNG."""
    with open_reel(scene) as reel:
        yield from reel.plan(frames)
        stamps = {}
        for frame in frames:
            stamp, there = reel.stamp(frame), png_stamp(folder / f"{frame:04d}.png")
            if there is not None and (resume or (stamp and there == stamp)):
                reel.skip(frame)
            else:
                stamps[frame] = stamp
        reel.share_out()
        for done, frame in enumerate(stamps, len(frames) - len(stamps)):
            yield Progress(done, len(frames))
            data = png_bytes(reel.picture(frame), stamps[frame], scene.render.film_transparent)
            with replacing(folder / f"{frame:04d}.png") as draft:
                draft.write_bytes(data)
        yield Progress(len(frames), len(frames))
    return _strays(scene, folder)


def _strays(scene: Any, folder: Path) -> list[Problem]:
    numbers = [int(file.stem) for file in folder.glob("*.png") if file.stem.isdecimal()]
    if max(numbers, default=0) <= scene.frame_end:
        return []
    says = f"the folder also holds frames after {scene.frame_end}, where this shot ends"
    return [warning("stray-frames", says, "delete them if they are old", source=str(folder))]
