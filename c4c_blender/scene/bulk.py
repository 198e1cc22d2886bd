"""Reads one property of every item of a Blender collection in one call."""

from __future__ import annotations

from typing import Any

import bpy
import numpy as np
from numpy.typing import DTypeLike, NDArray


def read_all(
    items: bpy.types.bpy_prop_collection[Any], name: str, *shape: int, kind: DTypeLike = np.float32
) -> NDArray[Any]:
    """A row of that shape for each item. It is fast only with the `kind` that Blender stores."""
    values = np.empty((len(items), *shape), kind)
    items.foreach_get(name, values.ravel())
    return values
