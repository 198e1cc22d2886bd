"""Building a cartoon from a file or a text block, and updating it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import BoolProperty, IntProperty, StringProperty
from bpy.types import Event, OperatorProperties, Text

from ...engine.problems import InputError, Problem, Where, refuse
from ..base import UNLISTED, Operator
from ..lazy import core, outputs
from ..props import Definition, absolute, argument, file_path, picture_size
from ..shot.panel import look_through_camera
from ..text_editor import put_cursor, show_error, show_text
from ..typed import Context, Result
from ..voices.downloads import Speaking

if TYPE_CHECKING:
    from ...api.cartoons import BuiltCartoon

_STARTER = """\
Cast: Ann (kid), Rex (dog)
Ann: (happy, waves) Hello, Rex!
[Rex walks to Ann]
"""
_VOICES = "Speak each line that has no recording. A voice is downloaded the first time"
_MOST_KEPT = 5  # in a report; the panel lists the rest


def _places(_self: object, _context: object, _text: str) -> list[str]:
    return list(core.place_names())


def _voices_argument() -> Definition:
    return argument(BoolProperty, "Voices", _VOICES)


class C4C_OT_import_cartoon(Speaking):
    bl_idname = "c4c.import_cartoon"
    bl_label = "Import Cartoon"
    bl_description = (
        "Build a script or a cartoon's JSON in a new scene.\n"
        "A scene that was built from the same file is updated instead"
    )

    filepath: file_path("A script, or a cartoon's JSON")  # type: ignore[valid-type]
    size: picture_size(options={"SKIP_SAVE"})  # type: ignore[valid-type]
    captions: argument(  # type: ignore[valid-type]
        BoolProperty, "Captions", "Show the words in the picture", default=True
    )
    voices: _voices_argument()  # type: ignore[valid-type]
    place: argument(  # type: ignore[valid-type]
        StringProperty,
        "Place",
        "Stands in for every place that the script names. Leave it empty to keep those",
        search=_places,
    )

    def invoke(self, context: Context, event: Event) -> Result:  # type: ignore[override]
        return self.choose_file(context, self.filepath)

    def run(self, context: Context) -> tuple[Problem, ...]:
        if not self.filepath:
            raise refuse("no-file", "no file was chosen", "give the path of a cartoon")
        values = {"size": tuple(self.size), "captions": self.captions, "place": self.place}
        values["voices"] = self.voices
        given = {
            name: each for name, each in values.items() if self.properties.is_property_set(name)
        }
        return open_cartoon(self, context, absolute(self.filepath), **given)


def open_cartoon(
    operator: Speaking, context: Context, path: str, **given: Any
) -> tuple[Problem, ...]:
    """A scene that was built from this file keeps its rate, and every setting that is not given."""
    into = outputs.scene_made_from(path)
    fps = None if into else core.scene_rate(context.scene)
    with operator.shelf(context) as shelf:
        built = outputs.import_cartoon(
            path, outputs.CartoonSettings(fps, shelf=shelf, **given), into
        )
    _switch_to(context, built)
    return _reported(operator, built)


def _switch_to(context: Context, built: BuiltCartoon) -> None:
    # A script that has just opened a file has no window in its context.
    for window in [context.window] if context.window else context.window_manager.windows[:1]:
        window.scene = built.scene
    look_through_camera(context)


def _reported(operator: Operator, built: BuiltCartoon) -> tuple[Problem, ...]:
    if built.kept:
        more = len(built.kept) - _MOST_KEPT
        listed = "; ".join(built.kept[:_MOST_KEPT]) + f"; and {more} more" * (more > 0)
        operator.report({"INFO"}, f"Kept {listed}")
    return (*built.warnings, *outputs.notice_for_scene(built.scene))


class C4C_OT_new_script(Operator):
    bl_idname = "c4c.new_script"
    bl_label = "New Script"
    bl_description = "Start a cartoon in a new scene, from three lines that are kept in this file"

    def run(self, context: Context) -> tuple[Problem, ...]:
        script = bpy.data.texts.new("Script")
        script.from_string(_STARTER)
        built = outputs.start_cartoon(
            script, outputs.CartoonSettings(core.scene_rate(context.scene))
        )
        _switch_to(context, built)
        show_text(context, script)
        return built.warnings


class _ScriptOperator(Operator):
    @classmethod
    def why_not(cls, context: Context) -> str:
        return "" if core.script_of(context.scene) else "This scene holds no script"

    def script(self, context: Context) -> Text:
        script = core.script_of(context.scene)
        assert script is not None
        return script


class C4C_OT_update_cartoon(_ScriptOperator, Speaking):
    bl_idname = "c4c.update_cartoon"
    bl_label = "Update Cartoon"
    bl_description = (
        "Bring the scene up to date with its script.\n"
        "Your own objects, cameras, entries and edited keys are kept"
    )

    voices: _voices_argument()  # type: ignore[valid-type]

    @classmethod
    def description(cls, context: object, properties: OperatorProperties) -> str:
        return _VOICES if properties.is_property_set("voices") else cls.bl_description

    def run(self, context: Context) -> tuple[Problem, ...]:
        voices = self.voices if self.properties.is_property_set("voices") else None
        try:
            with self.shelf(context) as shelf:
                settings = outputs.CartoonSettings(voices=voices, shelf=shelf)
                return _reported(self, outputs.update_cartoon(context.scene, settings))
        except InputError as error:
            show_error(self.script(context), error)
            raise


class C4C_OT_reload_script(Speaking):
    bl_idname = "c4c.reload_script"
    bl_label = "Reload from File"
    bl_description = (
        "Read the script's file again, and update the scene.\n"
        "If you edited the script in Blender, that is kept as another text"
    )

    @classmethod
    def why_not(cls, context: Context) -> str:
        record = core.record_of(context.scene)
        return "" if record and record.source else "This scene was not built from a file"

    def run(self, context: Context) -> tuple[Problem, ...]:
        record = core.record_of(context.scene)
        assert record is not None
        with self.shelf(context) as shelf:
            settings = outputs.CartoonSettings(shelf=shelf)
            return _reported(self, outputs.import_cartoon(record.source, settings, context.scene))


class C4C_OT_edit_script(_ScriptOperator):
    bl_idname = "c4c.edit_script"
    bl_label = "Edit Script"
    bl_description = "Open the script in a Text Editor beside the view"
    bl_options = UNLISTED
    leaves_edit_mode = False

    line: argument(IntProperty, "Line", "Where to put the cursor, from 1", min=0)  # type: ignore[valid-type]

    def run(self, context: Context) -> None:
        if self.line:
            put_cursor(self.script(context), Where(self.line))
        show_text(context, self.script(context))
