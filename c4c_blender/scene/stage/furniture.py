"""A place's real furniture, stood where the place says and lit as it is."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np
from bpy.types import Collection, Object

from ...engine.staging.framing import AHEAD
from ...engine.staging.places import Furnishing
from ...engine.staging.setting import Setting
from .props import add_prop


def add_furnishing(
    piece: Furnishing, setting: Setting, collection_named: Callable[[str], Collection]
) -> list[Object]:
    home, tint = collection_named(setting.title), None if piece.glows else setting.tinted
    objects = add_prop(piece.name.capitalize(), piece.model, home, piece.colour, "", tint)
    spot = np.array([*piece.at, 0.0]) + setting.set_back * AHEAD
    objects[0].location = tuple(setting.origin + setting.unit * spot)
    objects[0].rotation_euler.z = math.radians(piece.heading)
    objects[0].scale = (setting.unit,) * 3
    return objects
