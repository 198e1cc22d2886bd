"""What the panels share."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, cast

import blf
import bpy
from bpy.types import UILayout

from ..engine.problems import InputError, Problem
from . import deferred, lazy
from .typed import Context

if TYPE_CHECKING:
    from bpy.stub_internal.rna_enums import IconItems

CLOSED: set[Literal["DEFAULT_CLOSED", "HIDE_HEADER", "INSTANCED", "HEADER_LAYOUT_EXPAND"]] = {
    "DEFAULT_CLOSED"
}
_MARGINS = 50  # pixels of a sidebar that the tabs and a panel's edges take
_INSET = 14
_ICON = 24
_MOST_LINES = 12


class Panel(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "C4C"

    layout: UILayout
    needs = "core"  # the module of `lazy` that it draws from

    def draw(self, context: Context) -> None:  # type: ignore[override]
        if not lazy.is_loaded(self.needs):
            deferred.ask(self.needs, partial(lazy.load, self.needs))
            hint(self.layout, context, "Loading…")
            return
        try:
            self.draw_contents(self.layout, context)
        except InputError as error:  # what the file stores is damaged, or is from a newer release
            problems_box(self.layout, context, error.problems)

    def draw_contents(self, layout: UILayout, context: Context) -> None:
        raise NotImplementedError

    def form(self) -> UILayout:
        """A column with names on the left and values on the right."""
        column = self.layout.column()
        column.use_property_split, column.use_property_decorate = True, False
        return column


class Menu(bpy.types.Menu):
    layout: UILayout

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.operator_context = "INVOKE_DEFAULT"
        self.draw_contents(self.layout)

    def draw_contents(self, layout: UILayout) -> None:
        raise NotImplementedError


class List(bpy.types.UIList):
    """Draws each row from its number. It cannot be sorted, so it says what `order` it is in."""

    order = ""

    def draw_item(
        self,
        context: bpy.types.Context,
        layout: UILayout,
        data: object,
        item: object,
        icon: int | None,
        active_data: object,
        active_property: str | None,
        index: int | None = 0,
        flt_flag: int | None = 0,
    ) -> None:
        self.draw_row(layout, index or 0)

    @staticmethod
    def draw_row(layout: UILayout, index: int) -> None:
        raise NotImplementedError

    def draw_filter(self, context: bpy.types.Context, layout: UILayout) -> None:
        layout.label(text=self.order)


def fit_rows(owner: object, name: str, count: int) -> None:
    """A list needs a collection. Ours are blank, and only their number counts."""
    rows = getattr(owner, name)
    while len(rows) < count:
        rows.add()
    while len(rows) > count:
        rows.remove(len(rows) - 1)


def panel_width(context: Context) -> float:
    """In pixels at a scale of 1."""
    scale = context.preferences.system.ui_scale or 1.0
    return float((context.region.width if context.region else 280) / scale - _MARGINS)


def printable(text: str) -> str:
    """The start of a user's text, without the characters that Blender refuses in a label."""
    text = text[:2000]
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def paragraph(
    layout: UILayout,
    context: Context,
    text: str,
    icon: IconItems = "NONE",
    inset: int = 0,
    most: int = _MOST_LINES,
) -> UILayout:
    """Blender's labels do not wrap by themselves. `inset` counts the boxes around it."""
    width = panel_width(context) - _INSET * inset - _ICON * (icon != "NONE")
    column = layout.column(align=True)
    column.scale_y = 0.8
    lines = _wrapped(context, text, width)
    if len(lines) > most:
        lines[most - 1 :] = ["…"]
    for number, line in enumerate(lines):
        shown = icon if number == 0 or icon == "NONE" else "BLANK1"
        column.label(text=line, icon=shown, translate=False)
    return column


def folding(layout: UILayout, key: str) -> tuple[UILayout, UILayout | None]:
    """A header with an arrow, and its body while it is open. The stubs say that it is void."""
    panel = cast("Callable[..., tuple[UILayout, UILayout | None]]", layout.panel)
    return panel(key, default_closed=True)


def hint(layout: UILayout, context: Context, text: str, inset: int = 0) -> None:
    paragraph(layout, context, text, inset=inset).active = False


def problems_box(layout: UILayout, context: Context, problems: Iterable[Problem]) -> None:
    for problem in problems:
        paragraph(layout.box(), context, str(problem), icon="ERROR", inset=1)


def _wrapped(context: Context, text: str, width: float) -> list[str]:
    blf.size(0, context.preferences.ui_styles[0].widget.points)
    measure: Any = blf.dimensions  # the stubs say that nothing is returned
    lines = [""]
    for word in printable(text).split():
        longer = f"{lines[-1]} {word}".lstrip()
        if lines[-1] and measure(0, longer)[0] > width:
            lines.append(word)
        else:
            lines[-1] = longer
    return lines
