"""What is to be exported, and what the clips are called."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import count

import bpy


@dataclass(frozen=True)
class GameClip:
    """The `seconds` of an action that begin at `start_frame`, at `fps` or the scene's rate.

    With no action it is all that the character plays, with `swaps` in place of some actions.
    """

    action: bpy.types.Action | None
    name: str
    seconds: float
    loops: bool = False
    start_frame: float = 1.0
    fps: Fraction | float | None = None
    swaps: Mapping[bpy.types.Action, bpy.types.Action] = field(default_factory=dict)
    under_users: bool = False  # what of the user's plays over our tracks plays over the action
    fewest: bool = False  # only the keys that keep each joint within a millimetre


def clip_names(clips: Sequence[GameClip]) -> list[str]:
    """Repeats are numbered, and `_loop` comes last, where Godot looks for it."""
    names: list[str] = []
    for clip in clips:
        ending = "_loop" if clip.loops else ""
        stems = (f"{clip.name}_{number}" if number > 1 else clip.name for number in count(1))
        names.append(next(stem + ending for stem in stems if stem + ending not in names))
    return names
