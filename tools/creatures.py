"""Draws a strip of poses for each rig file, into docs/creatures/.

python -m tools.creatures dog.glb eagle.glb
"""

import argparse
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from c4c_blender.cli.main import main as c4c

PICTURES = Path(__file__).resolve().parents[1] / "docs" / "creatures"
_WIDTH, _HEIGHT = 200, 160
# Each move, and the frame that tells most about it.
_POSES = {"idle": 20, "walk": 12, "run": 6, "jump": 14, "sit_down": 22, "swim": 8, "fly": 2}


def write_strip(rig: Path) -> None:
    strip = Image.new("RGB", (_WIDTH * len(_POSES), _HEIGHT))
    for column, (move, frame) in enumerate(_POSES.items()):
        with TemporaryDirectory() as folder:
            shot = ["--size", f"{_WIDTH}x{_HEIGHT}", "--frames", f"{frame}-{frame}"]
            if c4c(["render", move, "--rig", str(rig), *shot, "-o", f"{folder}/"]):
                raise RuntimeError(f"{move} did not render on {rig}")
            strip.paste(Image.open(next(Path(folder).glob("*.png"))), (column * _WIDTH, 0))
    strip.quantize(dither=Image.Dither.NONE).save(PICTURES / f"{rig.stem}.png", optimize=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("rigs", nargs="+", type=Path)
    PICTURES.mkdir(exist_ok=True)
    for path in parser.parse_args().rigs:
        write_strip(path)
    sys.stdout.flush()
    os._exit(0)  # bpy can crash or hang while Python shuts down
