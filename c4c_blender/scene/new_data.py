"""Takes back all that a piece of work added to the file."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import bpy

_KINDS = (
    *("collections", "objects", "meshes", "armatures", "cameras", "actions", "materials"),
    *("node_groups", "images", "sounds", "texts", "worlds", "lights", "fonts", "curves"),
)


@contextmanager
def removing_new_data(only_on_error: bool = False) -> Iterator[Callable[[], None]]:
    """It gives a function that keeps the data, whatever happens afterwards."""
    scenes = set(bpy.data.scenes)
    before = {kind: set(getattr(bpy.data, kind)) for kind in _KINDS}
    try:
        yield before.clear
        if only_on_error:
            before.clear()
    finally:
        if before:
            for scene in set(bpy.data.scenes) - scenes:
                bpy.data.scenes.remove(scene)
            made = (set(getattr(bpy.data, kind)) - old for kind, old in before.items())
            bpy.data.batch_remove([each for kind in made for each in kind])
