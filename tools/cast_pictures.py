"""Draws the Character panel's thumbnails: one for each body and each garment."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from c4c_blender.engine.arrays import Floats
from c4c_blender.engine.cast.alterations import OPTIONAL, wearing
from c4c_blender.engine.cast.characters import character_names, load_character, model_of
from c4c_blender.engine.cast.description import Description
from c4c_blender.engine.cast.wardrobe import NOTHING, SPOTS, garments_for
from c4c_blender.engine.staging.framing import frame_bounds

FOLDER = Path(__file__).resolve().parents[1] / "packs" / "cast_pictures"
SIDE = 96
_COLOURS = 48
_MODEL = Description(
    wears=(("hair", "short"), ("top", "t_shirt")), colours=(("clothes", "#7cc4f2"),)
)
# What is seen of each spot, in shares of the height. The others are on the head.
_SEEN = {"top": (0.14, 0.66), "neck": (0.36, 0.7), "bottom": (0.0, 0.46), "shoes": (-0.04, 0.22)}
_TURNS = {"hair": 40.0, "shoes": 35.0}  # degrees
_USUAL_TURN, _ANIMALS_TURN = 15.0, 50.0


def subjects() -> Iterator[tuple[str, str, Description]]:
    yield from (("body", name, Description(name)) for name in character_names())
    for spot in SPOTS:
        names = [each.name for each in garments_for(spot)] + [NOTHING] * (spot in OPTIONAL)
        yield from ((spot, name, wearing(_MODEL, spot, name)) for name in names)


def write_picture(kind: str, who: Description, path: Path) -> None:
    import bpy

    from c4c_blender.api.rendering import render_shot
    from c4c_blender.output.quiet import quiet
    from c4c_blender.scene.cast.building import build_character
    from c4c_blender.scene.stage.camera import add_camera
    from c4c_blender.scene.stage.render_settings import make_transparent, set_up_render

    with quiet():
        bpy.ops.wm.read_homefile(use_empty=True)
        scene, armature = bpy.context.scene, build_character(who)
        on_all_fours = load_character(who).legs == 4
        turn = np.radians(_ANIMALS_TURN if on_all_fours else _TURNS.get(kind, _USUAL_TURN))
        armature.rotation_euler.z = turn
        set_up_render(scene, (2 * SIDE, 2 * SIDE))
        make_transparent(scene)
        scene.camera = add_camera(scene, frame_bounds(_bounds(kind, who, turn), 1.0, margin=0.0))
        path.parent.mkdir(parents=True, exist_ok=True)
        render_shot(scene, path, (1, 1))
    with Image.open(path) as picture:
        small = picture.convert("RGBA").resize((SIDE, SIDE), Image.Resampling.LANCZOS)
    small.quantize(_COLOURS).save(path, optimize=True)


def _bounds(kind: str, who: Description, turn: float) -> Floats:
    model = model_of(who)
    x, y, z = model.body.mesh.points.T
    cos, sin = np.cos(turn), np.sin(turn)
    points = np.column_stack([x * cos - y * sin, x * sin + y * cos, z])
    if kind == "body":
        return np.array([points.min(axis=0), points.max(axis=0)])
    height = model_of(replace(who, wears=_MODEL.wears)).height
    neck = load_character(who).joints["head"][0, 2]
    low, high = np.multiply(_SEEN[kind], height) if kind in _SEEN else (neck - 0.2, z.max() + 0.03)
    half = (high - low) / 2 if kind in _SEEN else np.abs(points[z > neck, 0]).max()
    return np.array([[-half, -0.01, low], [half, 0.01, high]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="draw only these, or these spots; all by default")
    names = set(parser.parse_args().names)
    wanted = {FOLDER / kind / f"{name}.png": (kind, who) for kind, name, who in subjects()}
    for stale in set(FOLDER.glob("*/*.png")) - wanted.keys():
        stale.unlink()
    for path, (kind, who) in wanted.items():
        if not names or names & {kind, path.stem}:
            print(kind, path.stem, flush=True)
            write_picture(kind, who, path)


if __name__ == "__main__":
    main()
    sys.stdout.flush()
    os._exit(0)  # bpy can crash or hang while Python shuts down
