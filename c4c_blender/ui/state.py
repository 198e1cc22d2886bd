"""What the user is working on: the active character, its selected move and that move's block."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from bpy.types import Action, Area, Object

from ..engine.problems import InputError, Problem, refuse
from .lazy import core
from .typed import Context, current_context

if TYPE_CHECKING:
    from ..engine.language.program import Move
    from ..engine.playback.mix import Cue
    from ..timeline.keying import Outcome
    from ..timeline.stored import KeyedEntry


# What the last edit of a widget had to say. A widget cannot report as an operator does.
notices: list[Problem] = []


def armature_of(context: Context) -> Object | None:
    """The active armature, or the one that moves the active mesh; otherwise None."""
    obj = context.view_layer.objects.active
    if obj is None or obj.type == "ARMATURE":
        return obj
    parent = obj.parent if obj.parent and obj.parent.type == "ARMATURE" else None
    return obj.find_armature() or parent


def required_armature(context: Context) -> Object:
    armature = armature_of(context)
    if armature is None:
        raise refuse("no-armature", "no armature is selected", "select one, or add a character")
    return armature


def action_of(obj: Object) -> Action | None:
    return obj.animation_data.action if obj.animation_data else None


def timeline_of(context: Context) -> list[KeyedEntry]:
    """The active character's entries; none where they cannot be read."""
    armature = armature_of(context)
    try:
        return core.entries_of(armature) if armature else []
    except InputError:
        return []


def selected(context: Context, entries: list[KeyedEntry] | None = None) -> KeyedEntry | None:
    entries = timeline_of(context) if entries is None else entries
    if not entries:
        return None
    name, active = context.scene.c4c.chosen, action_of(required_armature(context))
    return max(entries, key=lambda entry: (entry.action.name == name, entry.action == active))


def required(context: Context) -> KeyedEntry:
    entry = selected(context)
    if entry is None:
        raise refuse("no-move", "no baked move is selected", "select a character that has one")
    return entry


def cue_number(context: Context, entry: KeyedEntry) -> int:
    return min(context.scene.c4c.chosen_cue, len(entry.recipe.cues) - 1)


def cue_of(context: Context) -> Cue | None:
    entry = selected(context)
    return entry.recipe.cues[cue_number(context, entry)] if entry and entry.recipe.cues else None


def required_cue(context: Context) -> Cue:
    entry = required(context)
    return entry.recipe.cues[cue_number(context, entry)]


def change_cue(context: Context, **changes: Any) -> Outcome:
    entry = required(context)
    return change_entry(
        context, recipe=entry.recipe.with_cue(cue_number(context, entry), **changes)
    )


def change_move(context: Context, edit: Callable[[Move], Move]) -> Outcome:
    return change_cue(context, move=edit(required_cue(context).move))


def change_entry(context: Context, **changes: Any) -> Outcome:
    action = required(context).action
    return run(context, lambda armature: core.edits.change(armature, action, **changes))


def run(context: Context, change: Callable[[Object], Outcome]) -> Outcome:
    """Makes a change to the active character's timeline, and selects what it was about."""
    scene, looped = context.scene, is_looping(context)
    outcome = change(required_armature(context))
    notices.clear()
    if outcome.focus is not None and outcome.focus.name != scene.c4c.chosen:
        scene.c4c.chosen, scene.c4c.chosen_cue, scene.c4c.block = outcome.focus.name, 0, 0
    if looped:
        loop_playback(context)
    redraw()
    return outcome


def from_widget(edit: Callable[[Context], Outcome | None]) -> None:
    """Runs a widget's edit. A refusal changes nothing, and the panel shows its words."""
    try:
        outcome = edit(current_context())
    except InputError as error:
        notify(error.problems)
    else:
        notify(outcome.warnings if outcome else ())


def notify(problems: Iterable[Problem]) -> None:
    notices[:] = [each for each in problems if each.severity == "error"]
    redraw()


def span_of(context: Context) -> tuple[int, int] | None:
    return core.edits.span_of(required_armature(context)) if timeline_of(context) else None


def is_looping(context: Context) -> bool:
    scene = context.scene
    preview = (scene.frame_preview_start, scene.frame_preview_end)
    return bool(scene.use_preview_range and preview == span_of(context))


def loop_playback(context: Context) -> None:
    """Sets the preview range, which a render does not use, to the character's moves."""
    scene, span = context.scene, span_of(context)
    scene.use_preview_range = span is not None
    if span is not None:
        scene.frame_preview_start, scene.frame_preview_end = span


def all_areas() -> list[Area]:
    windows = current_context().window_manager.windows
    return [area for window in windows for area in window.screen.areas]


def redraw() -> None:
    for area in all_areas():
        area.tag_redraw()
