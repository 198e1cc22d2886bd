"""Keeps the outline one weight in the picture, however close the camera is."""

from __future__ import annotations

from collections.abc import Iterable
from typing import cast

import bpy
import numpy as np
from bpy.types import Object, SolidifyModifier

from .. import compat
from ..materials import is_outline
from ..rigs.skin import world_matrix
from ..typed import animation_of

_WEIGHT = 0.004  # of the picture's shorter side
_THINNEST = 1.3  # pixels
_WIDEST = 1.4  # of its own width; any more would fill in the fingers of someone far away
_OUR_OUTLINE = "Outline"
# What the driver reads from the scene. With no camera, the outline has its own width.
_INPUTS = {
    "kind": "camera.data.type",
    "seen": "camera.data.ortho_scale",
    "x": "render.resolution_x",
    "y": "render.resolution_y",
}
_ORTHOGRAPHIC = 1
WIDTH_PATH = f'modifiers["{_OUR_OUTLINE}"].thickness'


def steady_ink(objects: Iterable[Object]) -> None:
    """Blender works out so simple a driver itself, with Python scripts turned off."""
    for obj in objects:
        hull = obj.modifiers.get(_OUR_OUTLINE)
        if hull and is_outline(hull) and obj.is_editable and not _is_animated(obj):
            _drive(cast(SolidifyModifier, hull), float(np.linalg.norm(world_matrix(obj)[:3, 2])))


def has_steady_ink(obj: Object) -> bool:
    """Whether its outline's width follows the camera, and nothing else."""
    data = animation_of(obj)
    driver = curve.driver if data and (curve := data.drivers.find(WIDTH_PATH)) else None
    if driver is None or "frame" in driver.expression:
        return False
    return {each.name: each.targets[0].data_path for each in driver.variables} == _INPUTS


def _is_animated(obj: Object) -> bool:
    data = animation_of(obj)
    keyed = compat.fcurves(data.action) if data and data.action else ()
    return data is not None and any(it.data_path == WIDTH_PATH for it in (*data.drivers, *keyed))


def _drive(hull: SolidifyModifier, scale: float) -> None:
    own = hull.thickness
    curve = hull.driver_add("thickness")
    curve.keyframe_points.clear()
    driver = cast(bpy.types.Driver, curve.driver)
    for name, path in _INPUTS.items():
        variable = driver.variables.new()
        variable.name, variable.type = name, "CONTEXT_PROP"
        (target,) = variable.targets
        target.context_property, target.data_path = "ACTIVE_SCENE", path
        target.use_fallback_value = True
    pixels = f"max({_WEIGHT} * min(x, y), {_THINNEST})"
    wanted = f"{pixels} * seen / max(x, y) / {scale or 1:.6g}"
    driver.expression = (
        f"min({wanted}, {_WIDEST * own:.6g}) if kind == {_ORTHOGRAPHIC} else {own:.6g}"
    )
