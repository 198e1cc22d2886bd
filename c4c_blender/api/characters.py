"""The character maker: changing one of our cast where it stands, and its file."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path

from bpy.types import Object

from ..engine.cast.alterations import fitted, same_shape
from ..engine.cast.describing.files import character_text, read_character_file
from ..engine.cast.describing.reading import asked_for, reworded
from ..engine.cast.description import Description
from ..engine.problems import InputError, Problem, warning
from ..output.files import replacing
from ..scene.cast.remaking import remake, required_description
from ..scene.timing import scene_of
from ..timeline.edits import rebake
from ..timeline.stored import entries_of


def change(armature: Object, who: Description) -> list[Problem]:
    """Makes it this character, and bakes its timeline again for the new body."""
    current, who = required_description(armature), fitted(who)
    entries = entries_of(armature)  # a damaged timeline is refused before anything changes
    warnings = remake(armature, who)
    if same_shape(current, who):
        return warnings
    playing = armature.animation_data.action if armature.animation_data else None
    try:
        warnings += rebake(armature, playing).warnings if entries else []
        warnings += _staged_again(armature)
    except InputError as error:  # the change itself was made, and can be undone
        warnings += (warning(it.code, it.says, it.fix, it.where) for it in error.problems)
    return warnings


def describe(
    armature: Object, text: str, afresh: bool = False, find_file: Callable[[str], Path] = Path
) -> list[Problem]:
    """The words change what they name; `afresh`, they are all of its description."""
    current = required_description(armature)
    read = reworded if afresh else asked_for
    reading = read(text, base=current, find_file=find_file)
    return [*reading.warnings, *change(armature, reading.description)]


def load(armature: Object, path: str | os.PathLike[str]) -> list[Problem]:
    warnings: list[Problem] = []
    who, _ = read_character_file(os.fspath(path), warnings.append)
    return warnings + change(armature, who)


def save(armature: Object, path: str | os.PathLike[str]) -> None:
    text = character_text(required_description(armature))
    with replacing(path) as partial:
        partial.write_text(text, encoding="utf-8")


def _staged_again(armature: Object) -> list[Problem]:
    """Its shadow, its seats and the framing depend on its size."""
    from .staging import is_staged, kept_warnings, stage  # the panel is drawn without these

    scene = scene_of(armature)
    return kept_warnings(stage(scene)) if is_staged(scene) else []
