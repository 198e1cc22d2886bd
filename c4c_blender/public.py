"""The functions of `c4c_blender` that later releases keep as they are.

Each raises `InputError` for bad input, and changes nothing then. What the command would print as
a warning is a `UserWarning`. Only `sample` works without Blender, unless it reads a recording.
"""

from __future__ import annotations

import logging
import os
import warnings
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from .engine.files.inputs import one_job
from .engine.problems import Problem, refuse

if TYPE_CHECKING:
    from bpy.types import Action, Object, Scene
    from numpy.typing import NDArray

    from .engine.language.program import Move
    from .engine.playback.mix import Cue

Settings = Mapping[str, float | str] | str


def sample(
    move: str | os.PathLike[str],
    *,
    fps: float | Fraction | str = 24,
    seconds: float | None = None,
    settings: Settings | None = None,
) -> dict[str, NDArray[Any]]:
    """The columns of `c4c sample`: `t` and each channel as floats, `view` and `look` as words.

    `move` is a file, `FILE#CLIP`, or a library move's id, slug or name. `seconds` is its own length
    by default, and `settings` is a mapping such as `{"on": "chair"}` or text such as `"on=chair"`.
    """
    from .engine.language.library import find_move
    from .engine.playback.clock import frame_rate
    from .engine.playback.table import columns_of

    return columns_of(_cue(find_move(os.fspath(move)), seconds, settings), frame_rate(fps))


def bake(
    armature: Object,
    move: str | os.PathLike[str],
    *,
    frame: int = 1,
    seconds: float | None = None,
    settings: Settings | None = None,
) -> Action:
    """Adds a move to the armature's timeline at a frame, and returns its action.

    It replaces the same move there. `move` may also name one that is kept in the open file.
    """
    from .api.kept_moves import find_any_move
    from .engine.language.licences import licence_notice
    from .engine.timeline.recipes import MoveRecipe
    from .timeline import edits

    if isinstance(frame, bool) or not isinstance(frame, int | float) or frame % 1:
        raise refuse("bad-frame", f"a move cannot start on frame {frame!r}", "give a whole number")
    cue = _cue(find_any_move(os.fspath(move)), seconds, settings)
    outcome = edits.add(_armature(armature), MoveRecipe((cue,)), int(frame))
    _warn([*outcome.warnings, *licence_notice([cue.move])])
    assert outcome.focus is not None
    return outcome.focus


def export(armature: Object, path: str | os.PathLike[str]) -> None:
    """Writes the character and a clip for each of its moves, as `.glb` or `.fbx`."""
    from .api.export import export_timeline
    from .scene.timing import scene_of, working_in

    with one_job(), working_in(scene_of(_armature(armature))):
        _warn(export_timeline(armature, _absolute(path)))


def render(scene: Scene, path: str | os.PathLike[str]) -> None:
    """Renders the scene's frames to `.mp4`, `.gif`, `.png` (a contact sheet) or `FOLDER/`.

    A scene that has moves and no camera has its shot set up first.
    """
    import bpy

    from .api.rendering import render_shot
    from .api.staging import ShotSettings, stage_if_needed
    from .output.quiet import quiet
    from .output.targets import render_target
    from .scene.timing import working_in

    if not isinstance(scene, bpy.types.Scene):
        raise refuse("no-scene", f"{scene!r} is not a scene", "give one, such as bpy.context.scene")
    with one_job(), working_in(scene), quiet():
        render_target(path := _absolute(path))
        problems = stage_if_needed(scene, ShotSettings()) + render_shot(scene, path)
    _warn(problems)


def _cue(move: Move, seconds: float | None, settings: Settings | None) -> Cue:
    from .engine.language.tweaks import with_any_settings
    from .engine.playback.mix import Cue

    if seconds is not None and not (isinstance(seconds, int | float) and seconds >= 0):
        says = f"a length of {seconds!r} cannot be played"
        raise refuse("bad-length", says, "give a number of seconds above 0, such as 1.5")
    move, problems = with_any_settings(move, settings or {})
    _warn(problems)
    return Cue(move, seconds=seconds or None)


def _armature(given: Object) -> Object:
    import bpy

    if not isinstance(given, bpy.types.Object) or given.type != "ARMATURE":
        name = getattr(given, "name", given)
        raise refuse("no-armature", f"`{name}` is not an armature", "give an armature's object")
    if given.library is not None:
        raise refuse("linked", f"`{given.name}` is linked", "make a library override of it first")
    return given


def _absolute(path: str | os.PathLike[str]) -> str:
    import bpy

    return bpy.path.abspath(os.fspath(path))


def _warn(problems: Iterable[Problem]) -> None:
    for text, code in {str(each): each.code for each in problems}.items():
        if code == "slow-render":  # the result is right, so it must not stop a strict program
            logging.getLogger(__package__).warning("%s", text)
        else:
            warnings.warn(text, stacklevel=3)
