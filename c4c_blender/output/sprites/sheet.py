"""Draws each frame of each tag, and writes the sheet and its atlas."""

from __future__ import annotations

import json
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import closing
from pathlib import Path

from bpy.types import Scene

from ...engine.problems import Problem, warning
from ...scene.timing import scene_rate
from ..files import replacing
from ..pictures import Picture, png_bytes, shrunk
from ..progress import Progress
from ..raster.painter import keeping_painter
from ..render.frames import each_picture
from ..render.tracing import changed
from ..side_files import write_side_file
from .atlas import Atlas, Tag
from .cell import Cell
from .packing import SAFE_SIDE, SMALLER, Cutout, cut_out, pack
from .settings import SpriteSettings

_TRACED_SIDE = 384  # a picture up to this size is traced in about the same time
_FAINT = 64  # of 255: what a soft filter can spread to a cell's edge


def write_sheet(
    scene: Scene,
    path: Path,
    tags: Mapping[Tag, Callable[[], object]],
    cell: Cell,
    settings: SpriteSettings,
) -> Generator[Progress, None, list[Problem]]:
    """With each tag comes what makes the scene show it."""
    total = sum(len(tag.frames) for tag in tags)
    # Sprites are small, and their thin lines need more than a ray a pixel.
    rays = min(max(_TRACED_SIDE // max(cell.width, cell.height), 2), 4)
    cutouts: list[Cutout] = []
    cut_off: dict[str, None] = {}

    def add(picture: Picture) -> None:
        small = shrunk(picture, rays)[::-1]
        if max(small[[0, -1], :, 3].max(), small[:, [0, -1], 3].max()) > _FAINT:
            cut_off[tag.move] = None
        cutouts.append(cut_out(small, settings.trims))

    slow: dict[Problem, None] = {}
    with changed(scene.render, resolution_percentage=100 * rays), keeping_painter():
        for tag, show in tags.items():
            show()
            with closing(each_picture(scene, tag.frames, add)) as steps:
                for step in steps:
                    slow |= dict.fromkeys(step.warnings)
                    yield Progress(len(cutouts), total)
    sheet, rects = pack(cutouts, grid=not settings.trims)
    frames = [(rect, cutout.offset) for rect, cutout in zip(rects, cutouts, strict=True)]
    size, fps = (sheet.shape[1], sheet.shape[0]), float(scene_rate(scene))
    atlas = Atlas(path, size, cell, fps, list(tags), frames).laid_out(settings.atlas)
    with replacing(path) as partial:
        partial.write_bytes(png_bytes(sheet[::-1], keep_alpha=True))
        kept = write_side_file(path.with_suffix(".json"), json.dumps(atlas, indent=1) + "\n")
    return [*slow, *kept, *map(_cut_off, cut_off), *_faults_of(sheet, cell, settings)]


def _cut_off(move: str) -> Problem:
    says = f"part of `{move}` is outside its cell, as the render shows more than the viewport"
    return warning("sprite-cut", says, "give each modifier the same settings for both")


def _faults_of(sheet: Picture, cell: Cell, settings: SpriteSettings) -> Iterator[Problem]:
    height, width = sheet.shape[:2]
    if max(width, height) > SAFE_SIDE:
        says = f"the sheet is {width}x{height}, and some phones load no texture over {SAFE_SIDE}"
        split = f"; sheets that are each made with --scale {cell.scale:g} match this one"
        yield warning(
            "sheet-size", says, ("" if settings.trims else "add --trim, ") + SMALLER + split
        )
    if not sheet[..., 3].any():
        says = "the sheet is empty, as nothing of the character shows in a render"
        yield warning("sheet-empty", says, "give it a mesh that is enabled in renders and opaque")
