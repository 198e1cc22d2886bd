"""The scene's `c4c` properties. Most store nothing: they read a recipe, and re-bake when set.

They are on the scene so that Blender makes one undo step of each edit.
"""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, StringProperty
from bpy.types import UILayout

from ..engine.problems import refuse
from . import deferred, state
from .lazy import core
from .props import Definition, Item, Items, Kind, as_typed, kept_alive, rna
from .typed import Context, current_context

if TYPE_CHECKING:
    from ..engine.playback.mix import Cue
    from ..timeline.keying import Outcome
    from ..timeline.stored import KeyedEntry


T = TypeVar("T")
Read = Callable[[Context], T | None]
Write = Callable[[Context, T], "Outcome | None"]

FACINGS = (
    ("stage", "Stage", "Turn with the move's view, for a camera that looks along +Y"),
    ("keep", "Keep", "Never turn: forward stays the character's own. Games need this"),
)
_made: list[str] = []
_wanted: dict[str, Callable[[], Definition]] = {}


def live(
    kind: Kind, name: str, description: str, read: Read[T], write: Write[T], **options: Any
) -> Definition:
    """A property that is read from the context, and whose edits may be refused."""
    empty = options.get("default", "" if kind is StringProperty else 0)

    def get(_self: object) -> object:
        value = read(current_context())
        return empty if value is None else value

    def set_(_self: object, value: T) -> None:
        if value != read(current_context()):
            state.from_widget(lambda context: write(context, value))

    flags = options.pop("options", set())  # not animatable
    return kind(name=name, description=description, get=get, set=set_, options=flags, **options)


def choice(
    name: str,
    text: str,
    items: Sequence[Item] | Callable[[Context], Iterable[Item]],
    read: Read[str],
    write: Write[str],
) -> Definition:
    """An enum whose `read` and `write` deal in its items' identifiers."""

    def offered(_self: object = None, _context: object = None) -> Sequence[Item]:
        return kept_alive(items(current_context())) if callable(items) else items

    def number(context: Context) -> int | None:
        keys = [item[0] for item in offered()]
        return keys.index(key) if (key := read(context)) in keys else None

    def put(context: Context, value: int) -> Outcome | None:
        return write(context, offered()[value][0])

    return live(EnumProperty, name, text, number, put, items=offered if callable(items) else items)


def made_to_measure(key: object, make: Callable[[], Definition]) -> str:
    """The name of a property with its own label, range and tooltip; empty until it is there.

    Blender cannot register one while it draws, so it is made just after the first request.
    """
    name = "widget_" + hashlib.sha256(ascii(key).encode()).hexdigest()[:16]
    if name not in _made:
        _wanted[name] = make
        deferred.ask("widgets", make_wanted)
    return name if name in _made else ""


def make_wanted() -> None:
    while _wanted:
        name, make = _wanted.popitem()
        setattr(C4C_Scene, name, make())
        _made.append(name)


def remove_made() -> None:
    _wanted.clear()
    while _made:
        delattr(C4C_Scene, _made.pop())


def draw_made(layout: UILayout, context: Context, name: str, **options: Any) -> None:
    if name:
        layout.prop(context.scene.c4c, name, **options)
    else:
        layout.label(text="")


def _of_entry(read: Callable[[KeyedEntry], T]) -> Read[T]:
    return lambda context: read(entry) if (entry := state.selected(context)) else None


def _of_cue(read: Callable[[Cue], T]) -> Read[T]:
    return lambda context: read(cue) if (cue := state.cue_of(context)) else None


def _cue_field(kind: Kind, field: str, name: str, description: str, **options: Any) -> Definition:
    def write(context: Context, value: float) -> Outcome:
        return state.change_cue(context, **{field: as_typed(value) if numeric else value})

    numeric = kind is FloatProperty
    return live(kind, name, description, _of_cue(lambda c: getattr(c, field)), write, **options)


def _change_options(context: Context, **changes: Any) -> Outcome:
    entry = state.required(context)
    options = replace(entry.recipe.options, **changes)
    return state.run(context, lambda rig: core.edits.change_options(rig, entry.action, options))


def _option(field: str, name: str, text: str, off: object = False, on: object = True) -> Definition:
    return live(
        BoolProperty,
        name,
        text,
        _of_entry(lambda entry: getattr(entry.recipe.options, field) == on),
        lambda context, value: _change_options(context, **{field: on if value else off}),
    )


def _row(context: Context) -> int | None:
    entry = state.selected(context)
    return [each.action for each in state.rows_of(context)].index(entry.action) if entry else None


def _select(context: Context, row: int) -> Outcome | None:
    entries = state.rows_of(context)
    if not 0 <= row < len(entries):
        return None
    return state.run(context, lambda armature: core.edits.select(armature, entries[row].action))


def _cues(_self: object, _context: Context) -> Items:
    entry = state.selected(current_context())
    cues = entry.recipe.cues if entry else ()
    return kept_alive((str(n), f"{n + 1}. {cue.move.name}", "") for n, cue in enumerate(cues))


def _choose_cue(context: Context, number: int) -> None:
    context.scene.c4c.chosen_cue, context.scene.c4c.block = number, 0


def _set_start(context: Context, start: int) -> Outcome:
    """Dragging the number past another move's start must not mute that move."""
    moved, entries = state.required(context), state.timeline_of(context)
    for other in () if core.is_acted(entries) else entries:
        if moved.is_base and other.is_base and other.start == start:
            says = f"{other.recipe.title} already starts on frame {start}"
            raise refuse("taken", says, "choose another frame, or mute that move")
    return state.change_entry(context, start=start)


def _set_keys(context: Context, fewest: bool) -> Outcome:
    return state.change_recipe(context, keys="fewest" if fewest else "every")


def _set_looping(context: Context, looping: bool) -> None:
    if looping:
        state.loop_playback(context)
    else:
        context.scene.use_preview_range = False


class C4C_Scene(bpy.types.PropertyGroup):
    __annotations__ = {
        "chosen": rna.StringProperty(description="The action of the selected move", options=set()),
        "chosen_cue": rna.IntProperty(min=0, options=set()),
        "block": rna.IntProperty(
            name="Block", description="The selected block", min=0, options=set()
        ),
        "gazes": rna.BoolProperty(
            name="Show Gazes", description="List whom the character watches", options=set()
        ),
        "row": live(IntProperty, "Move", "The selected move", _row, _select),
        "cue": live(
            EnumProperty,
            "Move",
            "Which of this clip's moves to adjust",
            lambda context: _of_entry(lambda entry: state.cue_number(context, entry))(context),
            _choose_cue,
            items=_cues,
        ),
        "start": live(
            IntProperty,
            "Start Frame",
            "The frame on which it begins",
            _of_entry(lambda entry: entry.start),
            _set_start,
        ),
        "length": live(
            FloatProperty,
            "Length (s)",
            "In seconds. A loop repeats, and another move holds its end or is cut short.\n"
            "0 goes back to the move's own length",
            _of_cue(lambda cue: core.seconds_of(cue)),
            lambda context, seconds: state.change_cue(context, seconds=as_typed(seconds) or None),
            min=0,
            soft_max=60,
            step=2,
        ),
        "speed": _cue_field(
            FloatProperty,
            "speed",
            "Speed",
            "2 is twice as fast",
            default=1.0,
            min=0.01,
            max=100,
            soft_min=0.1,
            soft_max=4,
            step=2,
        ),
        "fade": _cue_field(
            FloatProperty,
            "fade",
            "Fade In (s)",
            "Seconds in which to blend from the pose before",
            default=0.2,
            min=0,
            max=60,
            soft_max=2,
            step=1,
        ),
        "mirror": _cue_field(BoolProperty, "mirror", "Mirror", "Swap left and right"),
        "add": _cue_field(
            BoolProperty, "add", "Add On Top", "Add to the move underneath, in place of hiding it"
        ),
        "clip_name": live(
            StringProperty,
            "Clip Name",
            "In a game file or a sprite sheet. If it is empty, the move's own name",
            _of_entry(lambda entry: getattr(entry.recipe, "name", "")),
            lambda context, name: state.change_recipe(context, name=core.checked_name(name)),
        ),
        "fewest_keys": live(
            BoolProperty,
            "Fewest Keys",
            "Keep only the Bezier keys that hold every joint within 1 mm, for editing by hand",
            _of_entry(lambda entry: entry.recipe.keys == "fewest"),
            _set_keys,
        ),
        "facing": choice(
            "Facing",
            "Whether the character turns, in all of its moves",
            FACINGS,
            _of_entry(lambda entry: entry.recipe.options.facing),
            lambda context, facing: _change_options(context, facing=facing),
        ),
        "planted": _option(
            "feet", "Plant Feet", "Fit the legs so that feet do not slide or sink", "raw", "planted"
        ),
        "root_motion": _option("root_motion", "Travel", "Let walks move along (root motion)"),
        "springs": _option("springs", "Springs", "Let tails and ears follow through"),
        "looping": live(
            BoolProperty,
            "Loop These Moves",
            "Keep the preview range on this character's moves. A render does not use it",
            state.is_looping,
            _set_looping,
        ),
    }
