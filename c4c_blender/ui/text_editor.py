"""Showing a text block beside the 3D view, with its cursor on a problem."""

from __future__ import annotations

from typing import Any

import bpy
from bpy.types import Area, SpaceTextEditor, Text

from ..engine.problems import InputError, Where
from . import state
from .typed import Context

_LINES_ABOVE = 5  # the cursor, when the editor scrolls to it


def show_error(text: Text, error: InputError) -> None:
    errors = (e for e in error.problems if e.severity == "error" and e.source in ("", text.name))
    if where := next((each.where for each in errors if each.where.line), None):
        put_cursor(text, where)


def put_cursor(text: Text, where: Where) -> None:
    line = min(where.line, len(text.lines)) - 1
    text.cursor_set(line, character=min(max(where.column - 1, 0), len(text.lines[line].body)))
    for space in (area.spaces.active for area in state.all_areas()):
        if isinstance(space, SpaceTextEditor) and space.text == text:
            space.top = max(line - _LINES_ABOVE, 0)
    state.redraw()


def show_text(context: Context, text: Text) -> None:
    if bpy.app.background:
        return
    area = next((area for area in state.all_areas() if area.type == "TEXT_EDITOR"), None)
    if area is None:
        area = _split_off(context)
        area.type = "TEXT_EDITOR"
    space = area.spaces.active
    assert isinstance(space, SpaceTextEditor)
    space.text, space.top = text, max(text.current_line_index - _LINES_ABOVE, 0)
    space.show_region_footer = True
    space.show_word_wrap = space.show_line_numbers = space.show_line_highlight = True


def _split_off(context: Context) -> Area:
    """The left of the 3D view, so that the character stays in sight."""
    before = state.all_areas()
    split: Any = bpy.ops.screen.area_split  # the stubs lack `poll`
    if context.area is not None and split.poll():
        split(direction="VERTICAL", factor=0.35)
    if state.all_areas() == before:
        bpy.ops.wm.window_new()
    return next(area for area in state.all_areas() if area not in before)
