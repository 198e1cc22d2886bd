"""Draws the rows of characters in docs/characters.md."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from c4c_blender.cli.main import main as c4c

PICTURES = Path(__file__).resolve().parents[1] / "docs" / "pictures"
_WIDTH, _HEIGHT, _MARGIN = 1800, 620, 14
_PAPER = (250, 247, 240)
_ROWS = {
    "cast": (
        ("man", "woman", "person", "grandpa", "grandma", "boy", "kid", "girl", "baby", "robot"),
        ("horse", "bear", "fox", "rabbit", "dog", "cat", "raccoon", "bird", "monster"),
    ),
    "wardrobe": (
        (
            "woman, dark skin, afro, yellow dress",
            "stout man, blue suit, top hat, moustache",
            "woman, brown skin, green headscarf, coat",
            "girl, pale skin, ginger pigtails, dungarees",
            "tall thin old man, bald, long white beard, glasses",
            "chef",
            "boy, dark skin, cap, T-shirt, shorts",
            "fox on two legs, jacket, jeans",
        ),
    ),
}


def row_of(bodies: Sequence[str], folder: Path) -> Image.Image:
    path = folder / "row.png"
    options = ["--place", "transparent", "--size", f"{_WIDTH}x{_HEIGHT}", "--frames", "1"]
    if c4c(["render", "breathe", *(f"--body={it}" for it in bodies), *options, "-o", str(path)]):
        raise RuntimeError(f"{bodies} did not render")
    with Image.open(path) as picture:
        return picture.crop(picture.getbbox())


def main() -> None:
    for name, groups in _ROWS.items():
        with TemporaryDirectory() as folder:
            rows = [row_of(bodies, Path(folder)) for bodies in groups]
        width = max(row.width for row in rows) + 2 * _MARGIN
        height = sum(row.height + _MARGIN for row in rows) + _MARGIN
        page, top = Image.new("RGB", (width, height), _PAPER), _MARGIN
        for row in rows:
            page.paste(row, ((width - row.width) // 2, top), row)
            top += row.height + _MARGIN
        page.save(PICTURES / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main()
    sys.stdout.flush()
    os._exit(0)  # bpy can crash or hang while Python shuts down
