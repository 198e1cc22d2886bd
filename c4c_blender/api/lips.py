"""Lip sync to a sound strip: a line on the character's timeline, which the strip itself plays."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from bpy.types import Action, Object, Scene

from ..engine.body.face import mute_warning, speaks_with
from ..engine.problems import InputError, Problem, refuse, warning
from ..engine.suggest import quote
from ..engine.timeline.entries import Entry
from ..engine.timeline.recipes import LineRecipe
from ..output.export.nla import users_actions_over
from ..scene import compat
from ..scene.actions import shape_actions
from ..scene.rigs.reading import read_rig
from ..scene.sound_strips import damage_in, file_laid, heard_of, sound_strips
from ..timeline.edits import options_for
from ..timeline.keying import Outcome, apply
from ..timeline.stored import KeyedEntry, entries_of
from .lines import listened

if TYPE_CHECKING:
    from bpy.types import SoundSequence as SoundStrip

_MOST_LISTED = 8
_ABOUT_THE_FACE = ("linked-shapes", "rest-position")  # among the warnings about a rig


def usual_strip(scene: Scene) -> SoundStrip | None:
    """The active one, or the only one. A cartoon's own sounds do not count against that."""
    strips = sound_strips(scene)
    active = scene.sequence_editor and scene.sequence_editor.active_strip
    if active and active.name in strips:
        return strips[active.name]
    found = [each for each in strips.values() if not file_laid(each)] or list(strips.values())
    return found[0] if len(found) == 1 else None


def strip_called(scene: Scene, name: str) -> SoundStrip:
    strips = sound_strips(scene)
    if (strip := strips.get(name) if name else usual_strip(scene)) is not None:
        return strip
    says = f"there is no sound strip {quote(name)}" if name else "no sound strip is active"
    listed = ", ".join(map(quote, list(strips)[:_MOST_LISTED])) + ", …" * (
        len(strips) > _MOST_LISTED
    )
    fix = f"select or name one of {listed}" if strips else "add one in the Video Sequencer"
    raise refuse("no-strip", says, fix)


def lip_sync(
    scene: Scene, armature: Object, name: str = "", text: str = "", language: str = ""
) -> tuple[Outcome, str]:
    """Gives what was done, in words too. It replaces an earlier lip sync to the same strip."""
    strip, entries = strip_called(scene, name), entries_of(armature)
    _refuse_own_line(armature, strip, entries)
    rig, notes = read_rig(armature)
    notes = [each for each in notes if each.code in _ABOUT_THE_FACE]
    if mute := mute_warning(rig, armature.name):
        raise InputError([replace(mute, severity="error"), *notes])
    first, stop = compat.frames_of(strip)
    line = LineRecipe(options=options_for(armature), text=text.strip(), strip=strip.name)
    line, how, doubts = listened(scene, replace(line, language=language), *heard_of(scene, strip))
    earlier = [each for each in entries if _followed(scene, each, strip)]
    new = Entry(line, first)
    if earlier:
        new = replace(earlier[0], recipe=line, start=first, delay=0.0, muted=False)
    others = [each for each in entries if each not in earlier]
    outcome = apply(armature, [*others, new], focus=new, again=[new], rig=rig)
    assert outcome.focus is not None
    outcome.warnings += damage_in(strip)
    outcome.warnings += [*doubts, *notes, *_covered(armature, outcome.focus, first, stop)]
    return outcome, f"{armature.name} follows “{strip.name}” with {speaks_with(rig)}: {how}"


def _followed(scene: Scene, entry: KeyedEntry, strip: SoundStrip) -> bool:
    """A strip that was renamed is known by its frames."""
    if not (name := getattr(entry.recipe, "strip", "")):
        return False
    first, stop = compat.frames_of(strip)
    overlaps = entry.start < stop and entry.end > first
    return name == strip.name or (overlaps and name not in sound_strips(scene))


def _refuse_own_line(armature: Object, strip: SoundStrip, entries: list[KeyedEntry]) -> None:
    if any(getattr(each.recipe, "recording", "") == file_laid(strip) for each in entries):
        says = f"the strip {quote(strip.name)} is one of {quote(armature.name)}'s lines already"
        raise refuse("own-line", says, "change that line in the Moves panel, or choose another")


def _covered(armature: Object, lips: Action, first: int, stop: int) -> list[Problem]:
    def keyed(*actions: Action) -> set[str]:
        return {curve.data_path for action in actions for curve in compat.fcurves(action)}

    ours = keyed(lips, *(shapes for _, shapes in shape_actions(lips)))
    fix = "delete its keys of the mouth, or push it down and move its track below those of C4C"
    return [
        warning("users-action", f"your action `{action.name}` plays over the lips", fix)
        for action in users_actions_over(armature, first, stop)
        if keyed(action) & ours
    ]
