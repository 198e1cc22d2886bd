"""The Character panel: adding one of the cast, and making it look as it should."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bpy.types import UILayout

from .. import state
from ..drawing import CLOSED, Panel, hint, panel_width, problems_box
from ..lazy import core
from ..typed import Context
from ..widgets import draw_made
from . import fields, pictures

if TYPE_CHECKING:
    from ...engine.cast.description import Description

_CELL = 68  # pixels
_THUMBNAIL, _IN_A_POPUP = 3.0, 4.5  # in rows of the interface
_FITS_THE_FIELD = 6.5  # pixels for each letter


class C4C_PT_character(Panel):
    bl_label = "Character"
    bl_options = CLOSED

    def draw_contents(self, layout: UILayout, context: Context) -> None:
        layout.menu("C4C_MT_characters", text="Add Character", icon="OUTLINER_OB_ARMATURE")
        row = layout.row(align=True)
        row.operator("c4c.load_character", text="Load", icon="FILE_FOLDER")
        row.operator("c4c.save_character", text="Save", icon="FILE_TICK")
        if (armature := state.armature_of(context)) is None:
            return
        slots, who = core.colours_of(armature), core.description_of(armature)
        if not slots:
            hint(layout, context, "Your own character's colours are in its materials.")
            return
        is_local = not (armature.library or armature.override_library)
        if not is_local:
            hint(layout, context, "It is linked from another file. Change it there.")
        maker = layout.column()
        maker.enabled = is_local
        if who:
            _draw_words(maker, context, who)
            problems_box(maker, context, fields.last_said(armature))
            _draw_thumbnails(maker, context, who)
            _draw_skin_tones(maker, who)
        form = self.form()
        form.enabled = is_local
        if who:
            _draw_size(form, context, who)
        colours = form.column(align=True)
        for slot in slots:
            draw_made(colours, context, fields.colour_widget(slot))


def _draw_words(layout: UILayout, context: Context, who: Description) -> None:
    draw_made(layout, context, fields.words_widget(), text="", icon="GREASEPENCIL")
    if len(words := core.in_words(who)) * _FITS_THE_FIELD > panel_width(context):
        hint(layout, context, words)


def _draw_thumbnails(layout: UILayout, context: Context, who: Description) -> None:
    cells = [(fields.body_widget(), who.body.capitalize(), True)]
    for spot in (each for each in core.SPOTS if fields.choices_for(who, each)):
        # A bare spot shows its own name, greyed, as "No moustache" is wider than a cell.
        is_worn = (worn := fields.worn_on(who, spot)) != core.NOTHING
        title = fields.title_of(spot, worn) if is_worn else fields.worn_at(spot).capitalize()
        cells.append((fields.garment_widget(spot), title, is_worn))
    columns = max(int(panel_width(context) // _CELL), 2)
    grid = layout.grid_flow(row_major=True, columns=columns, even_columns=True)
    for name, title, is_worn in cells:
        cell = grid.column(align=True)
        if name:
            cell.template_icon_view(
                context.scene.c4c, name, show_labels=True, scale=_THUMBNAIL, scale_popup=_IN_A_POPUP
            )
        label = cell.row()
        label.alignment, label.scale_y, label.active = "CENTER", 0.8, is_worn
        label.label(text=title, translate=False)


def _draw_skin_tones(layout: UILayout, who: Description) -> None:
    if core.is_person(who):
        tones, chosen = core.tones("skin"), dict(who.colours).get("skin")
        row = layout.grid_flow(row_major=True, columns=len(tones), even_columns=True, align=True)
        for name, code in tones.items():
            icon = pictures.swatch(code)
            button = row.operator(
                "c4c.change_character", text="", icon_value=icon, depress=code == chosen
            )
            button.words = f"{name} skin"


def _draw_size(layout: UILayout, context: Context, who: Description) -> None:
    legs = core.load_character(who).legs
    if legs == 4 or who.upright:
        draw_made(layout, context, fields.upright_widget())
    column = layout.column(align=True)
    draw_made(column, context, fields.height_widget())
    for name in ("build", "stature") if legs else ():
        draw_made(column, context, fields.proportion_widget(name), slider=True)
