"""The Voices panel: each language's voices, their licences, and which are downloaded."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

import bpy
from bpy.props import StringProperty
from bpy.types import UILayout

from ...engine.problems import InputError, refuse
from ...engine.speech.libraries import HOW_TO_GET_SPEECH, has
from .. import state
from ..base import UNLISTED, Operator
from ..drawing import CLOSED, List, Panel, fit_rows, hint, paragraph
from ..lazy import outputs
from ..props import Items, argument, kept_alive, rna
from ..typed import Context, current_context
from . import downloads

if TYPE_CHECKING:
    from ...engine.speech.voices.catalogue import Listed

_OFFLINE = "Turn on Allow Online Access, under System in the Preferences"
_listed: list[Listed] = []  # a list asks for its rows one by one


def known_voices() -> dict[str, Listed]:
    """Remembered, as a panel is drawn too often to search folders."""
    if not state.voices:
        state.voices.update(downloads.usual_shelf().listing())
    return state.voices


def licence_of(voice: Listed) -> str:
    return voice.licence or ("see its model card" if voice.path else "your own voice")


def _languages(_self: object, _context: object) -> Items:
    with suppress(InputError):  # the panel shows it
        known_voices()
    names = {it.family or "?": outputs.language_name(it.language) for it in state.voices.values()}
    first = sorted(names, key=lambda family: (family != "en", names[family]))
    return kept_alive((family, names[family] or "Unknown", "") for family in first)


def _shown(context: Context) -> list[Listed]:
    """Those that are here come first, and then those that are cast without being asked for."""
    voices, family = known_voices().values(), context.window_manager.c4c_voices.language
    found = (each for each in voices if (each.family or "?") == family)
    return sorted(found, key=lambda each: (not each.file, not each.usual))


def _picked(context: Context) -> Listed | None:
    voices = _shown(context)
    return voices[min(context.window_manager.c4c_voices.row, len(voices) - 1)] if voices else None


def _to_top(_self: object, _context: object) -> None:
    current_context().window_manager.c4c_voices.row = 0


class C4C_Voices(bpy.types.PropertyGroup):
    __annotations__ = {
        "language": rna.EnumProperty(name="Language", items=_languages, update=_to_top),
        "row": rna.IntProperty(name="Voice", min=0),
        "rows": rna.CollectionProperty(type=bpy.types.PropertyGroup),
    }


class C4C_PT_voices(Panel):
    bl_label = "Voices"
    bl_options = CLOSED
    needs = "outputs"

    def draw_contents(self, layout: UILayout, context: Context) -> None:
        if not has("piper"):
            paragraph(layout, context, f"This copy cannot speak: {HOW_TO_GET_SPEECH}.", "INFO")
        widgets, _listed[:] = context.window_manager.c4c_voices, _shown(context)
        row = layout.row(align=True)
        row.prop(widgets, "language", text="")
        row.operator("c4c.reload_voices", text="", icon="FILE_REFRESH")
        fit_rows(widgets, "rows", len(_listed))
        height = min(max(len(_listed), 2), 6)
        layout.template_list("C4C_UL_voices", "", widgets, "rows", widgets, "row", rows=height)
        if voice := _picked(context):
            _draw_voice(layout, context, voice)
        downloads.draw_progress(layout)


def _draw_voice(layout: UILayout, context: Context, voice: Listed) -> None:
    facts = [voice.key, voice.sex, f"{voice.speakers} speakers" * (voice.speakers > 1)]
    paragraph(layout, context, ", ".join(filter(None, facts)))
    terms = ", not for films that are sold" * (voice.free is False)
    hint(layout, context, f"Licence: {licence_of(voice)}{terms}")
    if voice.file:
        paragraph(layout, context, "On this computer", "CHECKMARK")
    elif not downloads.running:
        text = f"Download ({voice.size / 1e6:.0f} MB)"
        layout.operator("c4c.download_voice", text=text, icon="IMPORT").voice = voice.key
        if not bpy.app.online_access:
            hint(layout, context, f"{_OFFLINE}.")


class C4C_UL_voices(List):
    order = "Those on this computer come first"

    @staticmethod
    def draw_row(layout: UILayout, index: int) -> None:
        voice, row = _listed[index], layout.split(factor=0.48)
        name = voice.key.removeprefix(f"{voice.language}-").removesuffix("-medium")
        row.label(text=name, icon="CHECKMARK" if voice.file else "BLANK1", translate=False)
        row.label(text=voice.licence or "?" * bool(voice.path), translate=False)


class C4C_OT_download_voice(downloads.Speaking):
    bl_idname = "c4c.download_voice"
    bl_label = "Download Voice"
    bl_description = "Fetch this voice from its model hub, once. Esc stops it"
    bl_options = UNLISTED
    leaves_edit_mode = False

    voice: argument(StringProperty, "Voice", "Its key, or its short name")  # type: ignore[valid-type]

    @classmethod
    def why_not(cls, context: Context) -> str:
        return "" if bpy.app.online_access else _OFFLINE

    def has_moved_on(self, context: Context) -> bool:
        return False

    def run(self, context: Context) -> None:
        if not self.voice:
            raise refuse("unknown-voice", "no voice was named", "choose one in the Voices panel")
        with self.shelf(context) as shelf:
            voice = shelf.fetch(self.voice)
        if voice in (shown := _shown(context)):
            context.window_manager.c4c_voices.row = shown.index(voice)
        self.report({"INFO"}, f"The voice {voice.key} is ready")


class C4C_OT_reload_voices(Operator):
    bl_idname = "c4c.reload_voices"
    bl_label = "Reload Voices"
    bl_description = "Look again in your folder of voices, and among those that were downloaded"
    bl_options = UNLISTED
    leaves_edit_mode = False

    def run(self, context: Context) -> None:
        state.voices.clear()
