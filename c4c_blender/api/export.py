"""Baked moves as clips for a game engine."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

import bpy

from ..engine.problems import Problem, refuse
from ..output.export.clips import GameClip
from ..output.export.write import GAME_SUFFIXES, write_game_file

__all__ = ["GAME_SUFFIXES", "GameClip", "export_clips"]


def export_clips(
    armature: bpy.types.Object, path: str | os.PathLike[str], clips: Sequence[GameClip]
) -> list[Problem]:
    """Write the character and its clips as .glb or .fbx, and return any warnings.

    The scene is not changed, and after an error neither is a file that was at `path`.
    """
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
    return write_game_file(armature, Path(path), clips)
