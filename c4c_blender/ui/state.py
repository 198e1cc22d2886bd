"""What the user is working on: the active character, its selected entry and that move's block."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import bpy
from bpy.types import Action, Area, Object

from ..engine.problems import InputError, Problem, refuse
from .lazy import core, outputs
from .typed import Context, Scene, current_context

if TYPE_CHECKING:
    from ..engine.language.program import Move
    from ..engine.playback.mix import Cue
    from ..engine.speech.voices.catalogue import Listed
    from ..timeline.keying import Outcome
    from ..timeline.stored import KeyedEntry


# What the last edit of a widget had to say. A widget cannot report as an operator does.
notices: list[Problem] = []
# Blender asks each widget for its value several times a redraw, and an actor has many entries.
_drawn: dict[int, list[KeyedEntry]] = {}
# The voices as they were last looked for, by their keys.
voices: dict[str, Listed] = {}


def armature_of(context: Context) -> Object | None:
    return armature_for(context.view_layer.objects.active)


def armature_for(obj: Object | None) -> Object | None:
    """An armature itself, or the one that moves a mesh; otherwise None."""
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
        return (_drawn.get(armature.session_uid) or core.entries_of(armature)) if armature else []
    except InputError:
        return []


def read_to_draw(armature: Object) -> list[KeyedEntry]:
    """The widgets then share these entries, until anything changes."""
    forget_drawn()
    return _drawn.setdefault(armature.session_uid, core.entries_of(armature))


def forget_drawn() -> None:
    _drawn.clear()


def rows_of(context: Context) -> list[KeyedEntry]:
    """The entries that the Moves list shows."""
    own = [each for each in timeline_of(context) if not each.is_automatic or each.waiting]
    return own if context.scene.c4c.gazes else [e for e in own if e.recipe.kind != "gaze"] or own


def selected(context: Context) -> KeyedEntry | None:
    entries = rows_of(context)
    if not entries:
        return None
    wanted = bpy.data.actions.get(context.scene.c4c.chosen), action_of(required_armature(context))
    return next((e for action in wanted for e in entries if e.action == action), entries[0])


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
    cue = cue_of(context)
    if cue is None:
        raise refuse("no-move", "the selected entry plays no move", "select a move or a walk")
    return cue


def change_cue(context: Context, **changes: Any) -> Outcome:
    required_cue(context)
    entry = required(context)
    return change_entry(
        context, recipe=entry.recipe.with_cue(cue_number(context, entry), **changes)
    )


def change_move(context: Context, change: Callable[[Move], Move]) -> Outcome:
    return change_cue(context, move=change(required_cue(context).move))


def change_recipe(context: Context, **changes: Any) -> Outcome:
    return change_entry(context, recipe=replace(required(context).recipe, **changes))


def change_entry(context: Context, **changes: Any) -> Outcome:
    action = required(context).action
    return run(context, lambda armature: core.edits.change(armature, action, **changes))


def run(context: Context, change: Callable[[Object], Outcome]) -> Outcome:
    """Makes a change to the active character's timeline, and selects what it was about."""
    scene, looped = context.scene, is_looping(context)
    outcome = edit(scene, required_armature(context), change)
    notices.clear()
    if outcome.focus is not None and outcome.focus.name != scene.c4c.chosen:
        scene.c4c.chosen, scene.c4c.chosen_cue, scene.c4c.block = outcome.focus.name, 0, 0
    if looped:
        loop_playback(context)
    redraw()
    return outcome


def edit(scene: Scene, armature: Object, change: Callable[[Object], Outcome]) -> Outcome:
    """In a staged scene, captions and voices follow the character's lines, and props its hands."""
    forget_drawn()
    was_rearranged = core.was_rearranged(armature)
    lines, handlings = (
        None if was_rearranged else _of_kind(armature, it) for it in ("line", "handle")
    )
    outcome = change(armature)
    try:
        if _of_kind(armature, "line") != lines and outputs.is_staged(scene):
            outputs.stage_words(scene)
        if _of_kind(armature, "handle") != handlings:
            outcome.warnings += outputs.kept_warnings(outputs.restage_props(scene))
    except InputError as error:  # the change itself was made, and can be undone
        outcome.warnings += error.problems
    return outcome


def _of_kind(armature: Object, kind: str) -> list[object]:
    entries = core.entries_of(armature)
    return [(e.recipe, e.start) for e in entries if e.recipe.kind == kind and not e.muted]


def from_widget(write: Callable[[Context], Outcome | None]) -> None:
    """Runs a widget's edit. A refusal changes nothing, and the panel shows its words."""
    forget_drawn()
    try:
        outcome = write(current_context())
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


def show_status(context: Context, words: str | None) -> None:
    if context.workspace is not None:
        context.workspace.status_text_set(words)
    redraw()
