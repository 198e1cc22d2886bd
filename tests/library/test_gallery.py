"""The library's page and pictures are those of today's moves."""

import re
import shlex

import numpy as np
from PIL import Image

from c4c_blender.cli.main import main
from c4c_blender.engine.language.library import library
from tools import gallery


def test_the_page_is_up_to_date():
    written = gallery.PAGE.read_text(encoding="utf-8")
    assert written == gallery.page(), "run `python -m tools.gallery`, with the moves that changed"


def test_the_page_has_one_row_for_each_move_with_its_settings():
    rows = gallery.page().splitlines()
    for move in library():
        (row,) = (row for row in rows if f"(library/{move.slug}.gif)" in row)
        assert row.count("|") == 4
        assert f"**{move.name}** · `{move.slug}`" in row and move.description in row
        assert all(f"`{setting.name}=" in row for setting in move.program.settings)


def test_each_move_has_a_picture_and_a_thumbnail():
    slugs = {move.slug for move in library()}
    for folder in (gallery.PICTURES, gallery.THUMBNAILS):
        assert {path.stem for path in folder.iterdir()} == slugs
    assert sum(path.stat().st_size for path in gallery.PICTURES.iterdir()) < 10_000_000
    for slug in slugs:
        with Image.open(gallery.PICTURES / f"{slug}.gif") as picture:
            assert picture.n_frames > 5, slug


def test_a_thumbnail_fills_its_square(blender, tmp_path):
    move = next(move for move in library() if move.slug == "jump")
    gallery.write_thumbnail(move, tmp_path / "jump.png")
    with Image.open(tmp_path / "jump.png") as picture:
        assert picture.size == (gallery.THUMBNAIL_SIDE,) * 2
        drawn = np.asarray(picture)[..., 3] > 0
    assert drawn.any(axis=1).mean() > 0.8 and drawn.mean() < 0.6


def test_the_pages_layered_example_renders(blender, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (example,) = re.findall(r"(?m)^c4c (.*--layer.*)$", gallery.INTRODUCTION)
    assert main([*shlex.split(example), "--size", "64x36", "--frames", "12"]) == 0
    assert (tmp_path / "seated.mp4").stat().st_size > 0
