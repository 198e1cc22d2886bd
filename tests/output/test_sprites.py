"""Sprite sheets, read by Phaser's and PixiJS's own code, and judged by their pixels."""

import json

import numpy as np
import pytest
from output.exporting import node
from PIL import Image

import c4c_blender
from c4c_blender.api.sprites import export_sprites
from c4c_blender.engine.problems import InputError
from c4c_blender.output.sprites.packing import arrange
from c4c_blender.output.sprites.settings import SpriteSettings
from c4c_blender.scene.cast.building import build_character
from c4c_blender.scene.timing import set_rate

SIZE = (48, 48)


@pytest.fixture
def dog(blender):
    set_rate(blender.context.scene, 4)
    armature = build_character("dog")
    c4c_blender.bake(armature, "walk")
    c4c_blender.bake(armature, "sit_down", frame=20)
    return armature


def sheet(armature, path, **settings):
    warnings = export_sprites(armature, path, SpriteSettings(**{"size": SIZE, **settings}))
    assert [each.code for each in warnings] == ["licence"]  # of Sit down
    return np.array(Image.open(path)), json.loads(path.with_suffix(".json").read_text())


def drawn(picture, frames):
    """As an engine draws them, with the anchor in the middle of a larger canvas."""
    canvases = np.zeros((len(frames), 128, 128, 4), np.uint8)
    for canvas, frame in zip(canvases, frames, strict=True):
        (x, y, w, h), (left, top) = frame["rect"], np.rint(frame["corner"]).astype(int) + 64
        canvas[top : top + h, left : left + w] = picture[y : y + h, x : x + w]
    return canvases * (canvases[..., 3:] > 0)


def test_each_layout_draws_the_same_frames_in_its_engine(dog, tmp_path):
    shown = {}
    for layout in ("aseprite", "phaser", "pixi"):
        picture, _ = sheet(dog, tmp_path / f"{layout}.png", atlas=layout)
        atlas = tmp_path / f"{layout}.json"
        read = node("pixi.js", atlas) if layout == "pixi" else node("phaser.js", layout, atlas)
        assert not read.get("warnings")
        assert {name: len(it["frames"]) for name, it in read["tags"].items()} == {
            "walk": 4,
            "sit_down": 5,
        }
        shown[layout] = np.concatenate(
            [drawn(picture, it["frames"]) for it in read["tags"].values()]
        )
        shown[layout, "area"] = picture.size
    assert (shown["aseprite"] == shown["phaser"]).all() and (
        shown["aseprite"] == shown["pixi"]
    ).all()
    assert shown["pixi", "area"] < 0.8 * shown["aseprite", "area"]
    soles = [np.flatnonzero(it[..., 3].any(axis=1)).max() for it in shown["pixi"]]
    assert 63 <= min(soles) <= max(soles) <= 68

    loops = node("phaser.js", "phaser", tmp_path / "phaser.json")["fromJSON"]
    assert {name: it["loops"] for name, it in loops.items()} == {
        "phaser/walk": True,
        "phaser/sit_down": False,
    }


def test_each_direction_faces_its_way_and_height_shows_the_back(dog, tmp_path):
    picture, atlas = sheet(dog, tmp_path / "a.png", directions=4, atlas="pixi")
    assert list(atlas["animations"]) == [
        f"{m}_{d}" for m in ("walk", "sit_down") for d in ("s", "e", "n", "w")
    ]
    tags = node("pixi.js", tmp_path / "a.json")["tags"]
    views = {way: drawn(picture, tags[f"walk_{way}"]["frames"])[0] for way in "senw"}

    def head_at(view):
        rows, columns = np.nonzero(view[..., 3])
        return columns[rows < rows.min() + 8].mean() - 63.5

    assert head_at(views["e"]) > 3 > abs(head_at(views["s"])) and head_at(views["w"]) < -3
    whites = {way: (views[way][..., :3] > 215).all(axis=2)[:48].sum() for way in "sn"}
    assert whites["s"] > whites["n"]

    sizes = {}
    for elevation in (0, 90):
        _, above = sheet(
            dog,
            tmp_path / "b.png",
            directions=1,
            elevation=elevation,
            scale=20,
            size=None,
            atlas="pixi",
        )
        sizes[elevation] = next(iter(above["frames"].values()))["spriteSourceSize"]
    assert sizes[0]["y"] + sizes[0]["h"] > 0 and sizes[0]["h"] != sizes[90]["h"]
    assert abs(sizes[0]["w"] - sizes[90]["w"]) <= 1


def test_the_order_of_the_moves_changes_no_frame(c4c, blender, tmp_path):
    del build_character("kid")["c4c_character"]
    blender.ops.wm.save_as_mainfile(filepath=str(tmp_path / "kid.blend"))
    found = []
    for moves in (["flinch", "wave_hello"], ["wave_hello", "flinch"]):
        options = ["--sprites", "--atlas", "pixi", "--fps", "3", "--size", "40x40"]
        c4c("render", *moves, "--rig", tmp_path / "kid.blend", *options, "-o", tmp_path / "a.png")
        picture, tags = (
            np.array(Image.open(tmp_path / "a.png")),
            node("pixi.js", tmp_path / "a.json")["tags"],
        )
        found.append(np.concatenate([drawn(picture, tags[it]["frames"]) for it in sorted(tags)]))
    assert np.abs(found[0].astype(int) - found[1]).max() <= 2


def test_the_knight_fills_his_cell(c4c, shared, tmp_path):
    options = ["--sprites", "--fps", "2", "--size", "96x96", "--trim", "-o", tmp_path / "a.png"]
    c4c("render", "idle", "walk", "--rig", shared / "rigs" / "kaykit_knight.glb", *options)
    frames = json.loads((tmp_path / "a.json").read_text())["frames"]
    assert min(each["frame"]["h"] for each in frames) > 80


@pytest.mark.parametrize(
    ("settings", "says"),
    [
        ({"directions": 5}, "1, 4 or 8"),
        ({"elevation": 120}, "from 0"),
        ({"size": SIZE, "scale": 500}, "need a cell of"),
        ({"size": (8192, 8192), "directions": 8}, "do not fit on a sheet"),
    ],
)
def test_a_sheet_that_cannot_be_made_is_refused(dog, tmp_path, settings, says):
    with pytest.raises(InputError, match=says):
        export_sprites(dog, tmp_path / "a.png", SpriteSettings(**settings))
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("count", [40, 300])
def test_trimmed_frames_fill_the_sheet_and_never_overlap(count):
    sizes = np.random.default_rng(count).integers((25, 60), 90, (count, 2))
    corners, (width, height) = arrange(list(map(tuple, sizes.tolist())), grid=False)
    cover = np.zeros((height, width), int)
    for (x, y), (w, h) in zip(corners, sizes, strict=True):
        cover[y : y + h, x : x + w] += 1
    assert cover.max() == 1 and cover.sum() == sizes.prod(axis=1).sum()
    assert cover.mean() > 0.9


@pytest.mark.parametrize(("size", "limit"), [((4900, 4600), 16384), ((1225, 1150), 4096)])
def test_a_tighter_sheet_is_not_chosen_over_one_within_a_limit(size, limit):
    assert max(arrange([size] * 8, grid=False)[1]) <= limit
