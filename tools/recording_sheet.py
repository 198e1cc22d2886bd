"""Draws one capture on three bodies, for docs/recordings.md."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from c4c_blender.cli.main import main as c4c

ROOT = Path(__file__).resolve().parents[1]
PICTURE = ROOT / "docs" / "pictures" / "recording.png"
_SHARED = ROOT.parent / "shared"
_CELL, _COLUMNS, _PAPER = (150, 170), 7, (223, 233, 240)


def cells_of(capture: Path, who: Sequence[str]) -> list[Image.Image]:
    """A second of its best loop, drawn at twice the size to be smoothed."""
    shot = ["--size", "x".join(str(2 * it) for it in _CELL), "--place", "transparent"]
    play = ["--loop", "--facing", "keep", "--fps", str(_COLUMNS), "--seconds", "1"]
    with TemporaryDirectory() as folder:
        if c4c(["render", str(capture), *who, *play, *shot, "-o", f"{folder}/"]):
            raise RuntimeError(f"{capture} did not render on {who[-1]}")
        return [Image.open(it).reduce(2) for it in sorted(Path(folder).glob("*.png"))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--capture", type=Path, default=_SHARED / "motion/cmu_jumping_jacks.bvh")
    parser.add_argument("--rig", type=Path, default=_SHARED / "rigs/m2m_human_male.glb")
    args = parser.parse_args()
    if missing := next((it for it in (args.capture, args.rig) if not it.is_file()), None):
        print(f"{PICTURE.name} is left as it is, since there is no {missing}")
        return
    bodies = ("--rig", str(args.rig)), ("--body", "girl"), ("--body", "dog")
    sheet = Image.new("RGB", (_CELL[0] * _COLUMNS, _CELL[1] * len(bodies)), _PAPER)
    for row, who in enumerate(bodies):
        for column, cell in enumerate(cells_of(args.capture, who)):
            sheet.paste(cell, (column * _CELL[0], row * _CELL[1]), cell)
    sheet.quantize(dither=Image.Dither.NONE).save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
    sys.stdout.flush()
    os._exit(0)  # bpy can crash or hang while Python shuts down
