"""What is to be exported, and what the clips are called."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import bpy


@dataclass(frozen=True)
class GameClip:
    """The `seconds` of an action that begin at `start_frame`, at `fps` or the scene's rate."""

    action: bpy.types.Action
    name: str
    seconds: float
    loops: bool = False
    start_frame: float = 1.0
    fps: Fraction | float | None = None


def clip_names(clips: Sequence[GameClip]) -> list[str]:
    """Repeats are numbered, and `_loop` comes last, where Godot looks for it."""
    names: list[str] = []
    for clip in clips:
        ending = "_loop" if clip.loops else ""
        name, number = clip.name + ending, 1
        while name in names:
            number += 1
            name = f"{clip.name}_{number}{ending}"
        names.append(name)
    return names
