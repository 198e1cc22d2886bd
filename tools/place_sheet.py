"""Draws the picture of every place in every light, in docs/places.md."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import bpy
import numpy as np
from PIL import Image, ImageDraw

import c4c_blender
from c4c_blender.api.places import stage_places
from c4c_blender.api.rendering import render_shot
from c4c_blender.engine.staging.cameras import FramedShot
from c4c_blender.engine.staging.framing import Framing
from c4c_blender.engine.staging.lighting import LIGHTS
from c4c_blender.engine.staging.places import find_place, place_names
from c4c_blender.engine.timeline.scene import CameraCut, Light, PlaceChange, SceneTimeline
from c4c_blender.scene.cast.building import build_character
from c4c_blender.scene.rigs.reading import read_rig
from c4c_blender.scene.stage.camera import add_camera, aim
from c4c_blender.scene.stage.ink import steady_ink
from c4c_blender.scene.stage.render_settings import set_up_render
from c4c_blender.scene.stage.shadow import add_shadow
from c4c_blender.scene.stage.upkeep import Upkeep

SHEET = Path(__file__).resolve().parents[1] / "docs" / "pictures" / "places.jpg"
WIDE = Framing((0.0, 0.0, 1.45), 7.2, 4.05)
_CAST = {"woman": (-0.75, -0.2), "kid": (0.7, -0.3)}
_CELL, _PLACES_ACROSS, _GAP, _LABEL = (288, 162), 2, 4, 20
_PAPER, _INK = (250, 247, 240), (43, 27, 46)


def set_up() -> None:
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    for number, (body, spot) in enumerate(_CAST.items()):
        armature = build_character(body)
        c4c_blender.bake(armature, "breathe")
        armature.location = (*spot, 0.0)
        add_shadow(scene, armature, read_rig(armature)[0], 0.0, number)
    add_camera(scene, WIDE)


def picture_of(name: str, light: Light, framing: Framing, size: tuple[int, int]) -> Image.Image:
    scene = bpy.context.scene
    upkeep, timeline = Upkeep(scene, "place"), SceneTimeline((PlaceChange(0.0, name, light),), 1.0)
    shots = [FramedShot(CameraCut(0.0), 1.0, framing, 0)]
    stage_places(upkeep, timeline, shots, np.zeros((2, 3)), 0.0, 0.0)
    upkeep.close()
    steady_ink(scene.objects)
    set_up_render(scene, size)
    aim(scene.camera, framing)
    with TemporaryDirectory() as folder:
        render_shot(scene, Path(folder) / "place.png", frames=(1, 1))
        with Image.open(Path(folder) / "place.png") as picture:
            return picture.convert("RGB")


def sheet_of(names: Sequence[str]) -> Image.Image:
    width, height = len(LIGHTS) * (_CELL[0] + _GAP) + 2 * _GAP, _CELL[1] + _LABEL + _GAP
    rows = -(-len(names) // _PLACES_ACROSS)
    page = Image.new("RGB", (_PLACES_ACROSS * width, rows * height), _PAPER)
    for number, name in enumerate(names):
        row, column = divmod(number, _PLACES_ACROSS)
        x, y = column * width + _GAP, row * height
        ImageDraw.Draw(page).text((x, y + 2), name, _INK, font_size=14)
        for step, light in enumerate(LIGHTS):
            picture = picture_of(name, light, WIDE, (2 * _CELL[0], 2 * _CELL[1]))
            page.paste(picture.reduce(2), (x + step * (_CELL[0] + _GAP), y + _LABEL))
    return page


def main() -> None:
    set_up()
    sheet = sheet_of([name for name in place_names() if not find_place(name).transparent])
    sheet.save(SHEET, quality=84, optimize=True)


if __name__ == "__main__":
    main()
    sys.stdout.flush()
    os._exit(0)  # bpy can crash or hang while Python shuts down
