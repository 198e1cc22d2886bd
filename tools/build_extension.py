"""Build the extension zip. It needs only Python. Usage: build_extension.py FOLDER"""

import re
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
LINKED = ("engine", "packs")


def files_in(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "__pycache__")) or path.suffix == ".blend1":
            continue
        # The links are plain files in a Windows checkout, so their targets are packed instead.
        if folder != ROOT / "c4c_blender" or path.name not in LINKED:
            yield from files_in(path) if path.is_dir() else [path]


def build(output: Path) -> Path:
    manifest = ROOT / "blender_manifest.toml"
    # Not tomllib, which the Python of macOS is too old for.
    about = dict(re.findall(r'(?m)^(\w+) = "(.*)"', manifest.read_text(encoding="utf-8")))
    paths = [path for name in ("c4c_blender", "wheels", *LINKED) for path in files_in(ROOT / name)]
    package = output / f"{about['id']}-{about['version']}.zip"
    output.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(package, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in (manifest, ROOT / "LICENSE", *paths):
            archive.write(path, path.relative_to(ROOT).as_posix().removeprefix("c4c_blender/"))
    return package


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    print(build(Path(sys.argv[1])))
