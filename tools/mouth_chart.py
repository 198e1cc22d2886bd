"""Draws the chart of mouth shapes in docs/faces.md."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image, ImageDraw

from c4c_blender.engine.body.face import face_curves
from c4c_blender.engine.body.lips import LIPS, OPENINGS, SPEAKING
from c4c_blender.engine.cast.characters import load_character, model_of
from c4c_blender.engine.playback.motion import Motion
from c4c_blender.engine.speech.diction import SHAPES
from c4c_blender.engine.staging.framing import Framing

PICTURE = Path(__file__).resolve().parents[1] / "docs" / "pictures" / "mouths.png"
_ROWS = ("person:normal", "girl:happy", "man:angry", "dog:normal", "bird:normal", "monster:sad")
_SOUNDS = ("M B P", "S T EE", "EH", "AH", "AW", "OO W", "F V", "L", "rest")
_PAPER, _HEADING, _COLOURS = (223, 233, 240), 18, 128
_TURN, _BEAKS_TURN = 10.0, 50.0  # degrees


def saying(shape: str, look: str) -> Motion:
    weights = np.eye(len(SHAPES))[SHAPES.index(shape), : len(LIPS)]
    values = {SPEAKING: 1.0, f"look:{look}": 1.0, "mouth": weights @ OPENINGS}
    values |= dict(zip(LIPS, weights, strict=True))
    return Motion(np.zeros(1), np.zeros(1, bool), {k: np.array([v]) for k, v in values.items()})


def row_of(body: str, look: str, side: int, path: Path) -> Iterator[Image.Image]:
    import bpy

    from c4c_blender.api.rendering import render_shot
    from c4c_blender.output.quiet import quiet
    from c4c_blender.scene.cast.building import build_character
    from c4c_blender.scene.stage.camera import add_camera
    from c4c_blender.scene.stage.render_settings import make_transparent, set_up_render

    character = load_character(body)
    turn = np.radians(_TURN if character.mouth else _BEAKS_TURN)
    _, y, z = character.mouth.centre if character.mouth else character.joints["jaw"][0]
    span = 1.9 * character.eyes.radius
    with quiet():
        bpy.ops.wm.read_homefile(use_empty=True)
        scene, armature = bpy.context.scene, build_character(body)
        armature.rotation_euler.z = turn
        set_up_render(scene, (2 * side, 2 * side))
        make_transparent(scene)
        centre = (-y * np.sin(turn), y, z + 0.14 * span)
        scene.camera = add_camera(scene, Framing(centre, span, span))
    for shape in SHAPES:
        for curve in face_curves(model_of(body).face, saying(shape, look)):
            setattr(armature.pose.bones[curve.name], curve.prop, curve.values[0])
        with quiet():
            render_shot(scene, path, (1, 1))
        with Image.open(path) as picture:
            yield picture.convert("RGBA").resize((side, side), Image.Resampling.LANCZOS)


def chart(rows: Sequence[str], side: int) -> Image.Image:
    page = Image.new("RGB", (side * len(SHAPES), side * len(rows) + _HEADING), _PAPER)
    for column, (shape, sounds) in enumerate(zip(SHAPES, _SOUNDS, strict=True)):
        ImageDraw.Draw(page).text((column * side + 6, 3), f"{shape}: {sounds}", fill="black")
    with TemporaryDirectory() as folder:
        for row, (body, look) in enumerate(each.split(":") for each in rows):
            for column, cell in enumerate(row_of(body, look, side, Path(folder) / "cell.png")):
                page.paste(cell, (column * side, _HEADING + row * side), cell)
    return page


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", default=_ROWS, metavar="BODY:LOOK")
    parser.add_argument("-o", "--output", default=PICTURE)
    parser.add_argument("--side", type=int, default=124, help="of each cell, in pixels")
    args = parser.parse_args()
    chart(args.rows, args.side).quantize(_COLOURS, Image.Quantize.FASTOCTREE).save(args.output)


if __name__ == "__main__":
    main()
    sys.stdout.flush()
    os._exit(0)  # bpy can crash or hang while Python shuts down
