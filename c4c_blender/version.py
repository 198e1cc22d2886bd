"""The version, whose one source is the extension's manifest."""

import tomllib
from pathlib import Path


def version() -> str:
    package = Path(__file__).parent
    manifest = package / "blender_manifest.toml"
    if not manifest.exists():  # a checkout keeps it one level up
        manifest = package.parent / manifest.name
    return str(tomllib.loads(manifest.read_text(encoding="utf-8"))["version"])
