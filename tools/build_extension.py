"""Build and validate the extension zip with Blender's own tool. Usage: build_extension.py FOLDER"""

import importlib.util
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
LINKED = ("engine", "packs")
LITTER = ("__pycache__", ".*", "*.blend1")


def blender_ext(*arguments: str | Path) -> None:
    spec = importlib.util.find_spec("bpy")
    if spec is None or spec.origin is None:
        sys.exit("bpy is not installed; run `make build`, which installs it")
    tool = next(Path(spec.origin).parent.glob("*/scripts/addons_core/bl_pkg/cli/blender_ext.py"))
    subprocess.run([sys.executable, tool, *arguments], check=True, timeout=120)


def stage(folder: Path) -> None:
    """Blender's builder drops linked folders in silence, so it is given real copies."""
    shutil.copytree(ROOT / "c4c_blender", folder, ignore=shutil.ignore_patterns(*LITTER, *LINKED))
    for name in LINKED:
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns(*LITTER))
    for name in ("blender_manifest.toml", "LICENSE"):
        shutil.copy(ROOT / name, folder)


def build(output: Path) -> None:
    manifest = tomllib.loads((ROOT / "blender_manifest.toml").read_text(encoding="utf-8"))
    package = output / f"{manifest['id']}-{manifest['version']}.zip"
    output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch) / "source"
        stage(source)
        blender_ext("build", "--source-dir", source, "--output-filepath", package)
    blender_ext("validate", package)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    build(Path(sys.argv[1]).resolve())
