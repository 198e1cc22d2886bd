"""A character's timeline as a file for a game engine."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from bpy.types import Object
from mathutils import Matrix

from ..engine.body.pose import PoseOptions
from ..engine.problems import Problem, refuse
from ..engine.timeline.entries import is_acted
from ..output.export.clips import GameClip
from ..output.export.write import GAME_SUFFIXES, write_game_file
from ..timeline.edits import options_for
from ..timeline.stored import entries_of
from .clips import clips_of
from .own_clips import left_out, own_clips, renamed


def export_timeline(
    armature: Object,
    path: str | os.PathLike[str],
    options: PoseOptions | None = None,
    chain: bool = False,
    keep_clips: bool = False,
) -> list[Problem]:
    """Writes a clip for each move, or with `chain` one of all that plays. An actor gets both.

    The scene is not changed, and after an error neither is a file that was at `path`.
    """
    options = options or replace(options_for(armature), facing="keep")
    entries = entries_of(armature)
    whole = chain or is_acted(entries) or any(entry.is_lip_sync for entry in entries)
    own = own_clips(armature)
    with clips_of(armature, options, each=not chain, whole=whole) as found:
        if keep_clips:
            notes, clips = renamed(found.clips, own), [*found.clips, *own]
        else:
            notes, clips = left_out([it for it in own if it.action not in found.over]), found.clips
        return [*found.warnings, *notes, *export_clips(armature, path, clips, found.at)]


def export_clips(
    armature: Object,
    path: str | os.PathLike[str],
    clips: Sequence[GameClip],
    at: Matrix | None = None,
) -> list[Problem]:
    if Path(path).suffix.lower() not in GAME_SUFFIXES:
        says = "this is not the name of a game file"
        raise refuse("output", says, "end it in .glb or .fbx", source=os.fspath(path))
    if armature.pose is None or not len(armature.pose.bones):
        says = f"{armature.name!r} is not an armature with bones"
        raise refuse("no-armature", says, "choose the character's armature")
    if not clips:
        raise refuse("no-clips", f"{armature.name!r} has no clips to export", "bake a move first")
    for clip in clips:
        if not (clip.name and clip.name.isprintable()):
            raise refuse(
                "bad-clip", f"a clip cannot be named {clip.name!r}", "give it a plain name"
            )
    return write_game_file(armature, Path(path), clips, at)
