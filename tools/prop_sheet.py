"""Draws the picture in docs/props.md, or a sheet of the props that are named."""

from __future__ import annotations

import argparse
import math
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import bpy
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from c4c_blender.engine.staging.framing import UP, Framing
from c4c_blender.engine.staging.props.library import find_prop, prop_names
from c4c_blender.engine.staging.props.model import Prop
from c4c_blender.scene.stage.camera import add_camera
from c4c_blender.scene.stage.props import add_prop
from c4c_blender.scene.stage.render_settings import make_transparent, set_up_render

PICTURE = Path(__file__).resolve().parents[1] / "docs" / "pictures" / "props.png"
_WIDTH = 1440
_PAPER, _LETTERS = (236, 232, 222), (43, 27, 46)
_NAME_ROOM, _FILLS = 0.17, 0.76  # of a cell
_INK = 1.5  # pixels
_FINER = 2


def sheet_of(props: Sequence[Prop], columns: int, turn: float) -> Image.Image:
    """Each is scaled to fill its cell, which is a metre wide."""
    rows, cell = math.ceil(len(props) / columns), _WIDTH // columns
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    set_up_render(scene, (_FINER * cell * columns, _FINER * cell * rows))
    make_transparent(scene)
    for index, prop in enumerate(props):
        width, depth, height = prop.size
        fitted = prop.scaled(_FILLS / max(0.85 * width, height + UP[1] * depth))
        body, *children = add_prop(prop.name, fitted, scene.collection)
        row, column = divmod(index, columns)
        foot = rows - row - 1 + _NAME_ROOM + UP[1] * fitted.size[1] / 2
        body.location = np.array([column + 0.5, 0, 0]) + foot * UP
        body.rotation_euler.z = math.radians(turn)
        for each in (body, *children):
            each.hide_render = not each.modifiers
            for hull in each.modifiers:
                hull.thickness = _INK / cell
    centre = np.array([columns / 2, 0, 0]) + rows / 2 * UP
    scene.camera = add_camera(scene, Framing(tuple(centre), columns, rows))
    page = Image.new("RGB", (cell * columns, cell * rows), _PAPER)
    with TemporaryDirectory() as folder:
        scene.render.filepath = str(Path(folder) / "props.png")
        bpy.ops.render.render(write_still=True)
        with Image.open(scene.render.filepath) as picture:
            small = picture.resize(page.size, Image.Resampling.BOX)
    page.paste(small, mask=small)
    pen, font = ImageDraw.Draw(page), ImageFont.load_default(12)
    for index, prop in enumerate(props):
        row, column = divmod(index, columns)
        pen.text(((column + 0.5) * cell, (row + 1) * cell - 3), prop.name, _LETTERS, font, "ms")
    return page


def main() -> None:
    parser = argparse.ArgumentParser(description="Draws a labelled sheet of props.")
    parser.add_argument("names", nargs="*", default=prop_names())
    parser.add_argument("--columns", type=int, default=15)
    parser.add_argument("--turn", type=float, default=0.0, help="degrees about the vertical")
    parser.add_argument("-o", type=Path, default=PICTURE)
    options = parser.parse_args()
    props = [find_prop(name) or parser.error(f"no prop {name!r}") for name in options.names]
    props.sort(key=lambda prop: not prop.carry)
    sheet_of(props, options.columns, options.turn).save(options.o, optimize=True)


if __name__ == "__main__":
    main()
    sys.stdout.flush()
    os._exit(0)  # bpy can crash or hang while Python shuts down
