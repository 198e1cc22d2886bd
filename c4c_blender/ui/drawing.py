"""What the panels share."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import Any

import blf
import bpy

from ..engine.problems import Problem
from . import deferred, lazy

CLOSED: Any = {"DEFAULT_CLOSED"}
_MARGINS = 50  # pixels of a sidebar that the tabs and a panel's edges take
_INSET = 14
_ICON = 24
_MOST_LINES = 12


class Panel(bpy.types.Panel):
    bl_space_type: Any = "VIEW_3D"
    bl_region_type: Any = "UI"
    bl_category = "C4C"

    needs = "core"  # the module of `lazy` that it draws from

    def draw(self, context: Any) -> None:
        if lazy.is_loaded(self.needs):
            self.draw_contents(self.layout, context)
        else:
            deferred.ask(self.needs, partial(lazy.load, self.needs))
            hint(self.layout, context, "Loading…")

    def draw_contents(self, layout: Any, context: Any) -> None:
        raise NotImplementedError

    def form(self) -> Any:
        """A column with names on the left and values on the right."""
        layout: Any = self.layout
        column = layout.column()
        column.use_property_split, column.use_property_decorate = True, False
        return column


def panel_width(context: Any) -> float:
    """In pixels at a scale of 1."""
    scale = context.preferences.system.ui_scale or 1.0
    return float((context.region.width if context.region else 280) / scale - _MARGINS)


def paragraph(layout: Any, context: Any, text: str, icon: str = "NONE", inset: int = 0) -> Any:
    """Blender's labels do not wrap by themselves. `inset` counts the boxes around it."""
    width = panel_width(context) - _INSET * inset - _ICON * (icon != "NONE")
    column = layout.column(align=True)
    column.scale_y = 0.8
    lines = _wrapped(context, text, width)
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES - 1 :] = ["…"]
    for number, line in enumerate(lines):
        shown = icon if number == 0 or icon == "NONE" else "BLANK1"
        column.label(text=line, icon=shown, translate=False)
    return column


def hint(layout: Any, context: Any, text: str, inset: int = 0) -> None:
    paragraph(layout, context, text, inset=inset).active = False


def problems_box(layout: Any, context: Any, problems: Iterable[Problem]) -> None:
    for problem in problems:
        paragraph(layout.box(), context, str(problem), icon="ERROR", inset=1)


def _wrapped(context: Any, text: str, width: float) -> list[str]:
    blf.size(0, context.preferences.ui_styles[0].widget.points)
    measure: Any = blf.dimensions
    lines = [""]
    for word in text[:2000].split():
        longer = f"{lines[-1]} {word}".lstrip()
        if lines[-1] and measure(0, longer)[0] > width:
            lines.append(word)
        else:
            lines[-1] = longer
    return lines
