"""The word on the front and the back of a stand-in, as text objects."""

from __future__ import annotations

import math
import textwrap
from typing import cast

import bpy
import numpy as np
from bpy.types import Material, Object, TextCurve

from ...engine.staging.props.model import Point
from ...engine.staging.right_to_left import display_order
from ..rigs.skin import positions

_FILLS = 0.84  # of the side
_LIFT = 0.002
_LINE, _MOST_LINES, _MOST_LETTERS = 9, 3, 16
_BOLD = 0.01  # of the letters' size


def add_labels(name: str, words: str, size: Point, material: Material) -> list[Object]:
    width, depth, height = size
    longest = min(max(_LINE, *map(len, words.split()), len(words) // 2), _MOST_LETTERS)
    lines = textwrap.wrap(words, longest, max_lines=_MOST_LINES, placeholder="…")
    text = cast(TextCurve, bpy.data.curves.new(f"{name} label", "FONT"))
    text.body = "\n".join(map(display_order, lines))
    text.align_x, text.align_y, text.resolution_u = "CENTER", "CENTER", 3
    text.materials.append(material)
    labels = []
    for side, way in (("label", -1), ("back label", 1)):
        labels.append(label := bpy.data.objects.new(f"{name} {side}", text))
        label.location = (0.0, way * (depth / 2 + _LIFT), height / 2)
        label.rotation_euler = (math.pi / 2, 0.0, math.pi * (way > 0))
    drawn = labels[0].to_mesh()
    wide = float(np.ptp(positions(drawn)[:, 0])) if drawn and drawn.vertices else 1.0
    labels[0].to_mesh_clear()
    text.size = _FILLS * min(width / wide, height / len(lines))
    text.offset = _BOLD * text.size
    return labels
