"""The widgets of an actor's entries: walks, turns, marks, moods, gazes and lines."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import BoolProperty, FloatProperty, FloatVectorProperty, StringProperty
from bpy.types import UILayout

from ...engine.language.channels import LOOKS
from ...engine.problems import refuse
from .. import state
from ..drawing import hint
from ..lazy import core, outputs
from ..library import catalog
from ..props import Definition, Items, as_typed, whole_path
from ..typed import Context
from ..voices.downloads import shelf_for_widgets
from ..voices.speaking import draw_voice, selected_line
from ..widgets import Read, Write, choice, live

if TYPE_CHECKING:
    from ...engine.timeline.recipes import LineRecipe, Recipe
    from ...timeline.keying import Outcome

    _Change = Callable[[Context, LineRecipe, str], LineRecipe]

MOODS = [(look, look.capitalize(), f"Look {look} from here on") for look in LOOKS]
HEADING = "Degrees from facing the camera. 90 faces the right of the picture"
STRENGTH = "How much of the look shows"
_AHEAD = "@ahead"  # an enum's item needs a name
_METHODS = {
    "aligned": "The lips are aligned to the words.",
    "recognised": "The lips follow the sounds that were recognised.",
    "loudness": "The lips follow the loudness and the tone.",
}
_SHOWN = {
    "walk": ("gait", "to", "turns"),
    "turn": ("heading",),
    "step": ("to", "heading"),
    "perch": ("to", "heading"),
    "mark": ("at", "heading", "appears"),
    "mood": ("look", "strength"),
    "gaze": ("target",),
}


def draw_entry(form: UILayout, context: Context, recipe: Recipe) -> None:
    widgets = context.scene.c4c_entry
    if isinstance(recipe, core.recipes.LineRecipe):
        _draw_line(form, context, recipe)
    for name in _SHOWN.get(recipe.kind, ()):
        form.prop(widgets, name)
    if isinstance(recipe, core.recipes.WalkRecipe) and recipe.heading is not None:
        form.prop(widgets, "heading")


def _draw_line(form: UILayout, context: Context, line: LineRecipe) -> None:
    widgets = context.scene.c4c_entry
    form.prop(widgets, "text", text="")
    if line.strip:
        hint(form, context, f"It follows the sound strip “{line.strip}”.")
    else:
        draw_voice(form, line)
    if line.diction and not line.delivery:
        hint(form, context, _METHODS.get(line.diction.method, ""))
    names = ["recording"] * (not line.delivery) + ["unseen", "seconds"]
    for name in () if line.strip else names:
        form.prop(widgets, name)


def gaits() -> Items:
    return [(card.key, card.move.name, "") for card in catalog.cards() if card.travels]


def targets(context: Context) -> Items:
    """Whom the active character can watch."""
    cast, own = core.armatures_by_key(context.scene), state.armature_of(context)
    others = [(key, obj.name, "") for key, obj in cast.items() if obj != own]
    return [(_AHEAD, "Ahead", ""), (core.recipes.CAMERA, "Camera", ""), *others]


def target_named(context: Context, name: str) -> str:
    """What a gaze stores for one of the `targets`, by its key or its label."""
    known = targets(context)
    keys = {item[1].casefold(): item[0] for item in known} | {item[0]: item[0] for item in known}
    if (key := keys.get(name.casefold())) is None:
        fix = f"choose one of: {', '.join(item[1] for item in known)}"
        raise refuse("no-target", f"there is no `{name}` to watch", fix)
    return "" if key == _AHEAD else key


def _read(field: str) -> Read[Any]:
    return lambda context: getattr((e := state.selected(context)) and e.recipe, field, None)


def _write(field: str) -> Write[Any]:
    def write(context: Context, value: object) -> Outcome | None:
        if not hasattr(state.required(context).recipe, field):
            return None
        if isinstance(value, tuple):
            value = tuple(map(as_typed, value))
        # A way round others was planned for the old spot, and a place to watch for the old target.
        changes = {field: as_typed(value) if isinstance(value, float) else value}
        stale = {"to": ("via", ()), "target": ("at", None)}.get(field)
        stales = (
            dict([stale]) if stale and hasattr(state.required(context).recipe, stale[0]) else {}
        )
        return state.change_recipe(context, **changes, **stales)

    return write


def _spot(field: str, name: str) -> Definition:
    options = {"size": 2, "subtype": "XYZ", "unit": "LENGTH", "default": (0.0, 0.0), "step": 10}
    text = "A spot on the floor"
    return live(FloatVectorProperty, name, text, _read(field), _write(field), **options)


def _flag(field: str, name: str, text: str) -> Definition:
    return live(BoolProperty, name, text, _read(field), _write(field))


def _speech(field: str, name: str, text: str, change: _Change, **options: Any) -> Definition:
    def write(context: Context, value: str) -> Outcome | None:
        if (line := selected_line(context)) is None:
            return None
        return state.change_entry(context, recipe=change(context, line, value))

    return live(StringProperty, name, text, _read(field), write, **options)


def _reworded(context: Context, line: LineRecipe, text: str) -> LineRecipe:
    return outputs.with_words(context.scene, line, text, shelf_for_widgets())[0]


def _recorded(context: Context, line: LineRecipe, path: str) -> LineRecipe:
    return outputs.with_recording(context.scene, line, whole_path(path) if path else None)[0]


def _gait(context: Context) -> str | None:
    cue = state.cue_of(context)
    return next((item[0] for item in _gaits(context) if cue and item[1] == cue.move.name), None)


def _gaits(context: Context) -> Items:
    """With the selected walk's own, which may have left the library."""
    cue, known = state.cue_of(context), gaits()
    is_known = cue is None or any(item[1] == cue.move.name for item in known)
    return known if is_known or cue is None else [*known, (cue.move.slug, cue.move.name, "")]


def _targets(context: Context) -> Items:
    """With the selected gaze's own, who may have left the scene."""
    key, known = _read("target")(context), targets(context)
    gone = key and all(item[0] != key for item in known)
    label = str(key) if _read("at")(context) else f"{key} (missing)"
    return [*known, (key, label, "")] if key and gone else known


class C4C_Entry(bpy.types.PropertyGroup):
    __annotations__ = {
        "gait": choice(
            "Gait",
            "Any move that travels",
            _gaits,
            _gait,
            lambda context, key: state.change_cue(context, move=catalog.move_for(key)),
        ),
        "to": _spot("to", "To"),
        "at": _spot("at", "At"),
        "turns": live(
            BoolProperty,
            "Turn at the End",
            "End in a heading of your own, in place of the way that it walked",
            lambda context: _read("heading")(context) is not None,
            lambda context, turns: _write("heading")(context, 0.0 if turns else None),
        ),
        "heading": live(
            FloatProperty,
            "Heading (°)",
            HEADING,
            _read("heading"),
            _write("heading"),
            min=-720,
            max=720,
            step=500,
            precision=0,
        ),
        "appears": _flag("appears", "Enter Here", "If this is its first mark, it is unseen before"),
        "look": choice("Mood", "The face's expression", MOODS, _read("look"), _write("look")),
        "strength": live(
            FloatProperty,
            "Strength",
            STRENGTH,
            _read("strength"),
            _write("strength"),
            min=0,
            max=1,
            subtype="FACTOR",
        ),
        "target": choice(
            "Watch",
            "Whom the head and the eyes follow",
            _targets,
            lambda context: _read("target")(context) or _AHEAD,
            lambda context, key: _write("target")(context, target_named(context, key)),
        ),
        "text": _speech("text", "Words", "They move the mouth, and are the caption", _reworded),
        "recording": _speech(
            "recording",
            "Recording",
            "It moves the mouth, and is heard",
            _recorded,
            subtype="FILE_PATH",
        ),
        "unseen": _flag("unseen", "Voice Only", "The mouth and the hands stay still"),
        "seconds": live(
            FloatProperty,
            "Length (s)",
            "In seconds. 0 goes back to the time that the words or the recording take",
            lambda context: (
                max(line.speech.seconds, line.seconds or 0)
                if (line := selected_line(context))
                else None
            ),
            lambda context, seconds: _write("seconds")(context, seconds or None),
            min=0,
            max=600,
            soft_max=20,
            step=10,
        ),
    }
