"""A transparent sprite sheet on an even grid, and its atlas in Aseprite's JSON layout."""

from __future__ import annotations

import json
import math
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from bpy.types import Scene

from ...engine import limits
from ...engine.problems import Problem, refuse
from ...scene.timing import scene_rate
from ..files import replacing
from ..pictures import Picture, png_bytes, shrunk
from ..side_files import write_side_file
from .frames import Progress, each_picture
from .tracing import changed, whole_picture

ATLAS_VERSION = 1
_OVERSAMPLING = 2  # sprites are small, and their thin lines need more than a ray a pixel


@dataclass(frozen=True)
class Animation:
    name: str
    frames: range
    loops: bool
    show: Callable[[], object]  # makes the scene play it


def write_sprites(
    scene: Scene, path: Path, animations: Sequence[Animation], pivot: tuple[float, float]
) -> Generator[Progress, None, list[Problem]]:
    """`pivot` is where the feet stand, as shares of a cell from its top left corner."""
    _, _, width, height = whole_picture(scene)
    total = sum(len(animation.frames) for animation in animations)
    columns, rows = _grid(total, width, height)
    sheet = np.zeros((rows * height, columns * width, 4), np.uint8)
    cells: list[dict[str, int]] = []

    def add(picture: Picture) -> None:
        x, y = len(cells) % columns * width, len(cells) // columns * height
        sheet[::-1][y : y + height, x : x + width] = shrunk(picture, _OVERSAMPLING)[::-1]
        cells.append({"x": x, "y": y, "w": width, "h": height})

    with changed(scene.render, resolution_percentage=100 * _OVERSAMPLING):
        for animation in animations:
            animation.show()
            with closing(each_picture(scene, animation.frames, add)) as steps:
                for _ in steps:
                    yield Progress(len(cells), total)
    atlas = _atlas(animations, cells, float(scene_rate(scene)), pivot)
    atlas["meta"] |= {"image": path.name, "size": {"w": columns * width, "h": rows * height}}
    with replacing(path) as partial:
        partial.write_bytes(png_bytes(sheet, keep_alpha=True))
        return write_side_file(path.with_suffix(".json"), json.dumps(atlas, indent=1) + "\n")


def _grid(cells: int, width: int, height: int) -> tuple[int, int]:
    """The columns and rows of the squarest sheet."""
    most = limits.MAX_SHEET_SIDE
    columns = min(math.ceil(math.sqrt(cells * height / width)), cells, most // width)
    rows = math.ceil(cells / columns)
    if rows * height > most:
        says = f"{cells} sprites of {width}x{height} do not fit on a sheet of {most} pixels a side"
        raise refuse("sheet-size", says, "use a smaller --size, a lower --fps or fewer moves")
    return columns, rows


def _atlas(
    animations: Sequence[Animation],
    cells: Sequence[dict[str, int]],
    fps: float,
    pivot: tuple[float, float],
) -> dict[str, Any]:
    frames: list[dict[str, Any]] = []
    tags = []
    for animation in animations:
        first, count = len(frames), len(animation.frames)
        # Whole milliseconds that add up to the animation's length.
        durations = np.diff(np.rint(np.arange(count + 1) * 1000 / fps)).astype(int).tolist()
        for index, (cell, duration) in enumerate(zip(cells[first:], durations, strict=False)):
            frames.append(
                {
                    "filename": f"{animation.name}_{index:04d}",
                    "frame": cell,
                    "rotated": False,
                    "trimmed": False,
                    "spriteSourceSize": {**cell, "x": 0, "y": 0},
                    "sourceSize": {"w": cell["w"], "h": cell["h"]},
                    "pivot": {"x": round(pivot[0], 5), "y": round(pivot[1], 5)},
                    "duration": duration,
                }
            )
        span = {"name": animation.name, "from": first, "to": first + count - 1}
        once = {} if animation.loops else {"repeat": "1"}
        tags.append({**span, "direction": "forward", "loop": animation.loops, **once})
    meta = {"app": "c4c-blender", "v": ATLAS_VERSION, "format": "RGBA8888", "scale": "1"}
    return {"frames": frames, "meta": {**meta, "fps": round(fps, 6), "frameTags": tags}}
