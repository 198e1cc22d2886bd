"""Animated GIFs, written a frame at a time. Pillow does the compression."""

from __future__ import annotations

import struct
from collections.abc import Generator
from pathlib import Path
from typing import BinaryIO

import numpy as np
from bpy.types import Scene
from numpy.typing import NDArray

from ...engine.arrays import Bools, Floats
from ...engine.problems import Problem
from ...scene.timing import scene_rate
from ..files import replacing
from ..pictures import Picture
from ..progress import Progress
from ..render.frames import each_picture

_CLEAR = 255  # the palette's last entry
_SHORTEST_DELAY = 2  # hundredths of a second; browsers slow down anything shorter
_LOOP_FOREVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\0\0\0"
_NOTICEABLE = 24.0  # a distance between sRGB colours
_KEEP, _ERASE = 1, 2  # what becomes of a frame when the next is drawn


def write_gif(scene: Scene, path: Path, frames: range) -> Generator[Progress, None, list[Problem]]:
    rate = float(scene_rate(scene))
    ticks = [
        round(100 * (frame - frames[0]) / rate) for frame in (*frames, frames[-1] + frames.step)
    ]
    kept = [0]
    for index in range(1, len(frames)):
        if min(ticks[index] - ticks[kept[-1]], ticks[-1] - ticks[index]) >= _SHORTEST_DELAY:
            kept.append(index)
    delays = iter(np.diff([ticks[index] for index in (*kept, -1)]).clip(_SHORTEST_DELAY, 0xFFFF))
    with replacing(path) as partial, partial.open("wb") as file:
        gif = _Gif(file, scene.render.film_transparent)
        shown = [frames[index] for index in kept]
        slow = yield from each_picture(scene, shown, lambda it: gif.add(it, int(next(delays))))
        file.write(b";")
    return slow


class _Gif:
    """Stores only the pixels that changed, and keeps a palette for as long as it fits."""

    def __init__(self, file: BinaryIO, transparent: bool) -> None:
        self._file, self._transparent = file, transparent
        self._before: Picture | None = None
        self._palette: Floats = np.zeros((0, 3), np.float32)

    def add(self, picture: Picture, delay: int) -> None:
        picture = np.ascontiguousarray(picture[::-1])
        height, width = picture.shape[:2]
        if self._before is None:
            self._file.write(b"GIF89a" + struct.pack("<HHB2x", width, height, 0x70) + _LOOP_FOREVER)
        drawn = picture[..., 3] >= (128 if self._transparent else 0)
        wanted = drawn
        if self._before is not None and not self._transparent:
            wanted = picture.view(np.uint32)[..., 0] != self._before.view(np.uint32)[..., 0]
        indices = self._indices(picture, wanted)
        if indices is None:
            self._palette = _palette_for(picture[drawn])
            wanted = drawn
            indices = self._indices(picture, wanted, force=True)
        assert indices is not None
        self._write(indices, wanted, delay)
        self._before = picture

    def _indices(self, picture: Picture, wanted: Bools, force: bool = False) -> Picture | None:
        """The palette entry of each wanted pixel, or None if too many have no close one."""
        if not len(self._palette):
            return None
        colours, which, counts = _distinct(picture[wanted])
        scores = (self._palette**2).sum(axis=1) - 2 * colours @ self._palette.T
        nearest = scores.argmin(axis=1)
        wrong = np.linalg.norm(colours - self._palette[nearest], axis=1) > _NOTICEABLE
        a_cut = wanted.mean() > 0.5 and not self._transparent
        if not force and (a_cut or counts[wrong].sum() > 0.0005 * wanted.size):
            return None
        indices = np.full(wanted.shape, _CLEAR, np.uint8)
        indices[wanted] = nearest[which]
        return indices

    def _write(self, indices: Picture, wanted: Bools, delay: int) -> None:
        from PIL import GifImagePlugin, Image

        rows, columns = (np.flatnonzero(wanted.any(axis=axis)) for axis in (1, 0))
        top, left = (int(rows[0]), int(columns[0])) if len(rows) else (0, 0)
        bottom, right = (int(rows[-1]), int(columns[-1])) if len(rows) else (0, 0)
        image = Image.fromarray(indices[top : bottom + 1, left : right + 1])
        image.putpalette(self._palette.astype(np.uint8).tobytes().ljust(768, b"\0"))
        settings = {
            "duration": 10 * delay,
            "disposal": _ERASE if self._transparent else _KEEP,
            "transparency": _CLEAR,
            "include_color_table": True,
        }
        self._file.writelines(GifImagePlugin.getdata(image, (left, top), **settings))


def _distinct(pixels: Picture) -> tuple[Floats, NDArray[np.intp], NDArray[np.intp]]:
    """The colours among pixels (n, 4), which of them each pixel has, and how many have each."""
    packed, which, counts = np.unique(
        np.ascontiguousarray(pixels).view(np.uint32).ravel(),
        return_inverse=True,
        return_counts=True,
    )
    return packed.view(np.uint8).reshape(-1, 4)[:, :3].astype(np.float32), which, counts


def _palette_for(pixels: Picture) -> Floats:
    """Adds the worst served colour until it is full, so flat colours come out exact."""
    colours, _, counts = _distinct(pixels)
    if not len(colours):
        return np.zeros((1, 3), np.float32)
    weights, errors = counts**0.7, np.full(len(colours), 1e6)
    chosen: list[int] = []
    while len(chosen) < _CLEAR and errors.any():
        chosen.append(int((weights * errors).argmax()))
        errors = np.minimum(errors, ((colours - colours[chosen[-1]]) ** 2).sum(axis=1))
    return colours[chosen]
