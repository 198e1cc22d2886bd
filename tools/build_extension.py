"""Build the extension zip. It needs only Python. Usage: build_extension.py FOLDER"""

import re
import sys
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
MANIFEST = "blender_manifest.toml"
LINKED = ("engine", "packs")


def files_in(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "__pycache__")) or path.suffix == ".blend1":
            continue
        # The links are plain files in a Windows checkout, so their targets are packed instead.
        if folder != ROOT / "c4c_blender" or path.name not in LINKED:
            yield from files_in(path) if path.is_dir() else [path]


def manifest_text() -> str:
    return (ROOT / MANIFEST).read_text(encoding="utf-8")


def stem() -> str:
    # Not tomllib, which the Python of macOS is too old for.
    about = dict(re.findall(r'(?m)^(\w+) = "(.*)"', manifest_text()))
    return f"{about['id']}-{about['version']}"


def write_zip(package: Path, manifest: str, more_wheels: Iterable[Path] = ()) -> Path:
    paths = [path for name in ("c4c_blender", "wheels", *LINKED) for path in files_in(ROOT / name)]
    package.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(package, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        entry = zipfile.ZipInfo.from_file(ROOT / MANIFEST, MANIFEST, strict_timestamps=False)
        archive.writestr(entry, manifest)
        for path in (ROOT / "LICENSE", *paths):
            archive.write(path, path.relative_to(ROOT).as_posix().removeprefix("c4c_blender/"))
        for path in more_wheels:  # they are compressed already
            archive.write(path, f"wheels/{path.name}", zipfile.ZIP_STORED)
    return package


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    print(write_zip(Path(sys.argv[1]) / f"{stem()}.zip", manifest_text()))
