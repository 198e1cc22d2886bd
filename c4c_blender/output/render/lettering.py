"""Draws words, outlined or on a plate, with the fonts and text strips of the sequencer."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import bpy
import numpy as np
from bpy.types import Scene

from ...engine.arrays import Floats
from ...engine.cast.colours import INK, Colour
from ...engine.staging.right_to_left import display_order
from ...engine.staging.subtitles import LINE_HEIGHT, OUTLINE, text_width
from ...scene import compat
from ..pictures import Picture
from .tracing import trace

# Blender's default strip font has a fixed pitch, but only it falls back to other scripts' fonts.
_FONT, _IN_FONT = "Inter.woff2", re.compile("[ -\u024f\u0384-\u03ce\u0400-\u045f\u1e00-\u2027€]*")
_PADDING = (0.5, 0.25)  # in letter sizes
_ROUNDING, _BOLDER = 0.4, 0.012
_GRID = 2  # plates have even sides, so that they halve exactly


class Letterer:
    def __init__(self, scene: Scene, font: bpy.types.VectorFont | None, scratch: Path) -> None:
        self._scene, self._font, self._scratch = scene, font, scratch

    def outlined(self, text: str, size: float, colour: Colour) -> Picture:
        cover = _grown(self._padded(text, size), round(_BOLDER * size))
        return _painted(cover, _grown(cover, math.ceil(OUTLINE * size)), colour, INK)

    def plate(self, text: str, size: float, ink: Colour, paper: Colour, opacity: float) -> Picture:
        cover = self._padded(text, size)
        behind = opacity * _rounded(cover.shape[0], cover.shape[1], _ROUNDING * size)
        return _painted(cover, cover + behind * (1 - cover), ink, paper)

    def _padded(self, text: str, size: float) -> Floats:
        """`size` is the letters' size in pixels."""
        cover = self._letters(text.split("\n"), size)
        columns = np.flatnonzero(cover.any(axis=0))
        cover = cover[:, columns[0] : columns[-1] + 1] if len(columns) else cover[:, :1]
        side = round(_PADDING[0] * size)
        return np.pad(cover, ((0, 0), (side, side + cover.shape[1] % _GRID)))[..., None]

    def _letters(self, lines: list[str], size: float) -> Floats:
        """How much of each pixel the letters cover. Each line is a strip, so each is centred."""
        render = self._scene.render
        tall = size * (len(lines) * LINE_HEIGHT + 2 * _PADDING[1])
        render.resolution_y = _GRID * math.ceil(tall / _GRID)
        render.resolution_x = math.ceil(size * (2 * max(map(text_width, lines)) + 4))
        strips = compat.strips_of(self._scene.sequence_editor_create())
        for strip in list(strips):
            strips.remove(strip)
        plain = _IN_FONT.fullmatch("".join(lines))
        for row, line in enumerate(reversed(lines)):
            strip = compat.new_text_strip(strips, "Line", row + 1, 1, 1)
            strip.text, strip.font_size, strip.wrap_width = display_order(line), size, 1.0
            strip.font, strip.use_bold = self._font if plain else None, bool(plain)
            strip.blend_type = "ALPHA_OVER"
            middle = size * (_PADDING[1] + (row + 0.5) * LINE_HEIGHT)
            compat.centre_text(strip, middle / render.resolution_y)
        with bpy.context.temp_override(scene=self._scene, view_layer=self._scene.view_layers[0]):
            return trace(self._scene, self._scratch, sequencer=True)[..., 3] / 255


@contextmanager
def letterer() -> Iterator[Letterer]:
    scene: Any = bpy.data.scenes.new("C4C lettering")  # the stubs lack Cycles and the views
    utilities: Any = bpy.utils  # and this function
    file = Path(utilities.system_resource("DATAFILES", path="fonts")) / _FONT
    font = bpy.data.fonts.load(str(file)) if file.is_file() else None
    try:
        scene.render.engine = "CYCLES"  # the others need a GPU, even to trace nothing
        scene.render.resolution_percentage, scene.render.dither_intensity = 100, 0.0
        scene.view_settings.view_transform = "Standard"
        compat.disable_strip_caches(scene.sequence_editor_create())
        with TemporaryDirectory(prefix="c4c-") as scratch:
            yield Letterer(scene, font, Path(scratch))
    finally:
        bpy.data.scenes.remove(scene)
        if font is not None:
            bpy.data.fonts.remove(font)


def _rounded(height: int, width: int, radius: float) -> Floats:
    y, x = (
        np.maximum(np.abs(np.arange(count) + 0.5 - count / 2) - count / 2 + radius, 0)
        for count in (height, width)
    )
    return np.asarray(np.clip(radius + 0.5 - np.hypot(y[:, None], x), 0, 1))[..., None]


def _grown(cover: Floats, pixels: int) -> Floats:
    """By a cross and a square in turn, which adds up to nearly a disc."""
    for step in range(pixels):
        across = np.maximum.reduce([np.roll(cover, by, axis=1) for by in (-1, 0, 1)])
        source = across if step % 2 else cover
        cover = np.maximum.reduce([across, *(np.roll(source, by, axis=0) for by in (-1, 1))])
    return cover


def _painted(cover: Floats, alpha: Floats, ink: Colour, paper: Colour) -> Picture:
    colour = paper + np.subtract(ink, paper) * cover / np.maximum(alpha, 1e-6)
    return np.asarray(np.rint(255 * np.concatenate([colour, alpha], axis=2)), np.uint8)
