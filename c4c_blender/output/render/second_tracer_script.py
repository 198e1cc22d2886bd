"""Runs in a second Blender process, and traces the pieces named on standard input."""

from __future__ import annotations

import json
import os
import sys
from importlib import import_module, util
from pathlib import Path

import bpy
import numpy as np

SCENE_FILE, NAME_FILE, READY_FILE = "shot.blend", "scene-name", "ready"
_PACKAGE = "c4c_second_tracer"


def _load_package() -> None:
    """From its folder, as an installed extension is not on the import path."""
    spec = util.spec_from_file_location(_PACKAGE, Path(__file__).parents[2] / "__init__.py")
    assert spec is not None and spec.loader is not None
    sys.modules[_PACKAGE] = util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[_PACKAGE])


def _serve(folder: Path) -> None:
    _load_package()
    patches = import_module(f"{_PACKAGE}.output.render.patches")
    bpy.ops.wm.open_mainfile(filepath=str(folder / SCENE_FILE), load_ui=False, use_scripts=False)
    scene = bpy.data.scenes[(folder / NAME_FILE).read_text(encoding="utf-8")]
    (folder / READY_FILE).touch()
    for key, frame, box in map(json.loads, sys.stdin):
        partial = folder / "piece.npy"
        np.save(partial, patches.trace_piece(scene, folder, frame, box and patches.Box(*box)))
        partial.replace(folder.parent / f"{key}.npy")


if __name__ == "__main__":
    try:
        _serve(Path(sys.argv[-1]))
    finally:
        os._exit(0)  # bpy can crash or hang while Python shuts down
