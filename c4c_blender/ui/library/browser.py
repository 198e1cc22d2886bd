"""The Library panel: a grid of moves, and the buttons that put one on a character."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import TYPE_CHECKING

import bpy
from bpy.types import UILayout

from ...engine.problems import InputError
from .. import state
from ..drawing import Menu, Panel, hint, panel_width, paragraph, problems_box
from ..lazy import core
from ..props import Items, kept_alive, rna
from ..typed import Browser, Context
from . import catalog

if TYPE_CHECKING:
    from ...engine.language.program import Move


_ROWS = 2
_CELL = 72  # pixels across
_PICTURE = 3.3  # rows high
_POPOVER_COLUMNS = 9
_MOST_PROBLEMS = 3


def _categories(_self: object, _context: Context) -> Items:
    return _category_items(catalog.cards())


@lru_cache(maxsize=1)
def _category_items(cards: tuple[catalog.MoveCard, ...]) -> Items:
    items: Items = [(catalog.EVERYTHING, "All", "Show every move", 0)]
    for name in sorted({card.category for card in cards} - {catalog.EVERYTHING}):
        title = name.replace("_", " ").capitalize()
        items.append((name, title, f"Show only: {title}", _number_of(name)))
    return kept_alive(items)


def _number_of(name: str) -> int:
    """An enum stores a number, which has to mean the same when the list changes."""
    return 1 + hash(name) % (2**23)


def _moves(_self: object, _context: Context) -> Items:
    return _move_items(catalog.cards())


@lru_cache(maxsize=1)
def _move_items(cards: tuple[catalog.MoveCard, ...]) -> Items:
    return kept_alive((c.key, c.move.name, c.move.description, _number_of(c.key)) for c in cards)


def _picked(self: Browser) -> int:
    card = catalog.picked(self)
    return _number_of(card.key) if card else 0


def _pick(self: Browser, number: int) -> None:
    self.key = next(card.key for card in catalog.cards() if _number_of(card.key) == number)
    keys = [card.key for card in catalog.shown(self)]
    if self.key in keys:
        self.page = keys.index(self.key) // self.page_size + 1


def _to_first_page(self: Browser, _context: Context) -> None:
    self.page = 1


def _keep_to_pages(self: Browser, _context: Context) -> None:
    if self.page > (pages := _pages(self)):
        self.page = pages


def _pages(browser: Browser) -> int:
    return max(math.ceil(len(catalog.shown(browser)) / browser.page_size), 1)


class C4C_Browser(bpy.types.PropertyGroup):
    """On the window manager, so that browsing is not saved and makes no undo steps."""

    __annotations__ = {
        "search": rna.StringProperty(
            name="Search",
            description="Find moves by name, verb, tag or description",
            options={"TEXTEDIT_UPDATE"},
            update=_to_first_page,
        ),
        "category": rna.EnumProperty(name="Category", items=_categories, update=_to_first_page),
        "move": rna.EnumProperty(name="Move", items=_moves, get=_picked, set=_pick),
        "key": rna.StringProperty(),
        "page": rna.IntProperty(name="Page", default=1, min=1, update=_keep_to_pages),
        "page_size": rna.IntProperty(default=6, min=1),
        "rows": rna.CollectionProperty(type=bpy.types.PropertyGroup),
        "cuts": rna.CollectionProperty(type=bpy.types.PropertyGroup),
        "lines": rna.CollectionProperty(type=bpy.types.PropertyGroup),
    }


class C4C_PT_library(Panel):
    bl_label = "Library"

    def draw_header_preset(self, context: Context) -> None:  # type: ignore[override]
        catalog.is_loaded()  # asked for first, so that the panels appear in one step
        row = self.layout.row(align=True)
        row.operator("c4c.paste_move", text="", icon="PASTEDOWN", emboss=False)
        row.operator("c4c.import_move", text="", icon="FILEBROWSER", emboss=False)
        row.menu("C4C_MT_library", text="", icon="DOWNARROW_HLT")

    def draw_contents(self, layout: UILayout, context: Context) -> None:
        browser = context.window_manager.c4c
        if not catalog.is_loaded():
            hint(layout, context, "Reading the library…")
            return
        row = layout.split(factor=0.62, align=True)
        row.prop(browser, "search", text="", icon="VIEWZOOM")
        row.prop(browser, "category", text="")
        _draw_page(layout, context, browser)
        if card := catalog.picked(browser):
            _draw_buttons(layout, context, card)
        problems = catalog.problems()
        problems_box(layout, context, problems[:_MOST_PROBLEMS])
        if len(problems) > _MOST_PROBLEMS:
            hint(layout, context, f"Reload Library lists {len(problems) - _MOST_PROBLEMS} more.")


class C4C_PT_about(Panel):
    bl_label = ""
    bl_parent_id = "C4C_PT_library"

    def draw_header(self, context: Context) -> None:  # type: ignore[override]
        card = catalog.picked(context.window_manager.c4c) if catalog.is_loaded() else None
        self.layout.label(text=f"About {card.move.name}" if card else "About", translate=False)

    def draw_contents(self, layout: UILayout, context: Context) -> None:
        card = catalog.picked(context.window_manager.c4c)
        if card is None:
            return
        move = card.move
        if move.description:
            paragraph(layout, context, move.description)
        facts = (_length(move), move.license or "no licence given", move.author)
        box = layout.box().column(align=True)
        paragraph(box, context, " · ".join(filter(None, facts)), inset=1)
        box.separator()
        hint(box, context, "Works on")
        for body, parts in catalog.works_on(move).items():
            paragraph(box, context, f"{body.capitalize()}: {parts or '…'}", inset=1)


class C4C_PT_all_moves(bpy.types.Panel):
    bl_label = "All Moves"
    bl_description = "Show every page of the library at once"
    bl_space_type, bl_region_type = "VIEW_3D", "HEADER"
    bl_ui_units_x = 4 * _POPOVER_COLUMNS
    layout: UILayout

    def draw(self, context: Context) -> None:  # type: ignore[override]
        browser = context.window_manager.c4c
        _draw_grid(self.layout, browser, catalog.shown(browser), _POPOVER_COLUMNS)


class C4C_MT_library(Menu):
    bl_label = "Library"
    bl_description = "More ways to bring in moves"

    def draw_contents(self, layout: UILayout) -> None:
        layout.operator("c4c.import_move", text="Import Move…", icon="FILEBROWSER")
        layout.operator("c4c.paste_move", icon="PASTEDOWN")
        layout.menu("C4C_MT_texts", icon="TEXT")
        layout.operator("c4c.make_move", icon="ACTION")
        layout.separator()
        layout.operator("c4c.forget_move", icon="X")
        layout.operator("c4c.reload_library", icon="FILE_REFRESH")


class C4C_MT_texts(Menu):
    bl_label = "Import Text Block"

    def draw_contents(self, layout: UILayout) -> None:
        for text in bpy.data.texts:
            layout.operator("c4c.import_text", text=text.name, translate=False).text = text.name
        if not bpy.data.texts:
            layout.label(text="This file has no text blocks")


def _draw_page(layout: UILayout, context: Context, browser: Browser) -> None:
    cards = catalog.shown(browser)
    if not cards:
        hint(layout, context, "No move matches.")
        return
    columns = max(int(panel_width(context) // _CELL), 2)
    if browser.page_size != columns * _ROWS:
        browser.page_size = columns * _ROWS
    pages = _pages(browser)
    page = min(browser.page, pages) - 1
    first = page * browser.page_size
    _draw_grid(layout, browser, cards[first : first + browser.page_size], columns)
    if pages > 1:
        row = layout.row(align=True)
        label = f"{first + 1}–{min(first + browser.page_size, len(cards))} of {len(cards)}"
        row.operator("c4c.turn_page", text="", icon="TRIA_LEFT").page = (page - 1) % pages + 1
        row.popover("C4C_PT_all_moves", text=f"{label} · Show All", translate=False)
        row.operator("c4c.turn_page", text="", icon="TRIA_RIGHT").page = (page + 1) % pages + 1


def _draw_grid(
    layout: UILayout, browser: Browser, cards: list[catalog.MoveCard], columns: int
) -> None:
    grid = layout.grid_flow(row_major=True, columns=columns, even_columns=True, align=True)
    for card in cards:
        cell = grid.column(align=True)
        # A picture cannot be clicked, so it is drawn over a button that takes up no room.
        behind = cell.column(align=True)
        behind.ui_units_y = 0.01
        button = behind.column(align=True)
        button.scale_y = _PICTURE
        button.prop_enum(browser, "move", card.key, text=" ")
        if icon := catalog.thumbnail(card):
            cell.template_icon(icon, scale=_PICTURE)
        else:
            blank = cell.row()
            blank.alignment, blank.scale_y = "CENTER", _PICTURE
            blank.label(text="", icon="ARMATURE_DATA")
        cell.prop_enum(browser, "move", card.key, text=card.move.name, translate=False)
    for _ in range(columns - len(cards)):
        grid.label(text="")


def _draw_buttons(layout: UILayout, context: Context, card: catalog.MoveCard) -> None:
    busy = (old := state.selected(context)) is not None and old.recipe.kind == "move"
    column = layout.column(align=True)
    main = column.row(align=True)
    main.scale_y = 1.4
    label = f"Play {card.move.name}" + " Instead" * busy
    main.operator("c4c.play_move", text=label, icon="PLAY", translate=False).move = card.key
    if state.armature_of(context):
        row = column.row(align=True)
        for place, text in (("AFTER", "Add After"), ("HERE", "Add Here"), ("LAYER", "Layer")):
            button = row.operator("c4c.add_move", text=text)
            button.move, button.place = card.key, place


def _length(move: Move) -> str:
    try:
        length = core.measure(move.program, 2)
    except InputError as error:
        return error.problems[0].says
    return f"{length.seconds:.3g} s" + ", loops" * length.loops
