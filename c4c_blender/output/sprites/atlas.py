"""A sheet's JSON, in the layout of Aseprite, Phaser or PixiJS."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from .cell import Cell
from .packing import Pair, Rect

ATLAS_VERSION = 1

Json = dict[str, Any]


@dataclass(frozen=True)
class Tag:
    """One move, seen from one direction."""

    move: str
    facing: str  # a point of the compass, or empty on a sheet with one view
    frames: range  # of the scene
    loops: bool

    @property
    def name(self) -> str:
        return f"{self.move}_{self.facing}" if self.facing else self.move


@dataclass(frozen=True)
class Atlas:
    image: Path
    size: Pair
    cell: Cell
    fps: float
    tags: Sequence[Tag]
    frames: Sequence[tuple[Rect, Pair]]  # each one's place on the sheet, and its offset in the cell

    def laid_out(self, layout: str) -> Json:
        meta = {"app": "c4c-blender", "v": ATLAS_VERSION, "format": "RGBA8888", "scale": "1"}
        size = {"w": self.size[0], "h": self.size[1]}
        more = {"fps": round(self.fps, 6), "frameTags": self._spans(), "image": self.image.name}
        written = {"aseprite": _aseprite, "phaser": _phaser, "pixi": _pixi}[layout]
        all_meta = {**meta, **more, "size": size, "pixelsPerMetre": self.cell.scale}
        return {**written(self._frames(), all_meta, self.image.stem), "meta": all_meta}

    def _frames(self) -> list[Json]:
        cell, places, frames = self.cell, iter(self.frames), []
        x, y = cell.anchor[0] / cell.width, cell.anchor[1] / cell.height
        for tag in self.tags:
            # Whole milliseconds that add up to the animation's length.
            ends = np.rint(np.arange(len(tag.frames) + 1) * 1000 / self.fps)
            for number, duration in enumerate(np.diff(ends).astype(int).tolist()):
                rect, offset = next(places)
                frames.append(
                    {
                        "filename": f"{tag.name}_{number:04d}",
                        "frame": rect._asdict(),
                        "rotated": False,
                        "trimmed": rect[2:] != (cell.width, cell.height),
                        "spriteSourceSize": Rect(*offset, *rect[2:])._asdict(),
                        "sourceSize": {"w": cell.width, "h": cell.height},
                        "pivot": {"x": x, "y": y},
                        "duration": duration,
                    }
                )
        return frames

    def _spans(self) -> list[Json]:
        spans, first = [], 0
        for tag in self.tags:
            span = {"name": tag.name, "from": first, "to": first + len(tag.frames) - 1}
            once = {} if tag.loops else {"repeat": "1"}
            view = {"move": tag.move, "facing": tag.facing} if tag.facing else {}
            spans.append({**span, "direction": "forward", "loop": tag.loops, **once, **view})
            first += len(tag.frames)
        return spans


def _aseprite(frames: list[Json], meta: Json, _key: str) -> Json:
    """Our frames have names, and Phaser's `createFromAseprite` finds a frame only by its number.

    Phaser cuts its frames from `textures` if that is there, so there each is listed both ways.
    """
    page = {"image": meta["image"], "frames": frames + _numbered(frames)}
    return {"frames": frames, "textures": [page]}


def _phaser(frames: list[Json], meta: Json, key: str) -> Json:
    """`createFromAseprite` plays each tag once. `anims`, for `anims.fromJSON`, has the loops."""
    anims = [
        {
            "key": f"{key}/{tag['name']}",
            "type": "frame",
            "frames": [{"key": key, "frame": str(n)} for n in range(tag["from"], tag["to"] + 1)],
            "frameRate": meta["fps"],
            "repeat": -1 if tag["loop"] else 0,
        }
        for tag in meta["frameTags"]
    ]
    return {"frames": _numbered(frames), "anims": anims}


def _pixi(frames: list[Json], meta: Json, key: str) -> Json:
    """All of a game's sheets share one cache, so a frame's name starts with its sheet's."""
    renamed = [
        {"anchor" if field == "pivot" else field: value for field, value in frame.items()}
        for frame in frames
    ]
    names = [f"{key}/{frame.pop('filename')}" for frame in renamed]
    animations = {tag["name"]: names[tag["from"] : tag["to"] + 1] for tag in meta["frameTags"]}
    return {"frames": dict(zip(names, renamed, strict=True)), "animations": animations}


def _numbered(frames: list[Json]) -> list[Json]:
    return [{**frame, "filename": str(number)} for number, frame in enumerate(frames)]
