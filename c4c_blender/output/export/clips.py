"""What is to be exported, and what the clips are called."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import count

import bpy

from ...engine.body.course import RootCourse
from ...scene.rigs.own_state import OwnState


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
    squashes: bool = True
    course: RootCourse | None = None
    markers: Sequence[tuple[str, float]] = ()  # the user's own events, in seconds
    named: bool = False  # by the user, so that nothing is added to the name
    # For an action that the rig came with: the bones' values that it counts on and does not key.
    own_state: OwnState | None = None

    @property
    def is_own(self) -> bool:
        return self.own_state is not None


def clip_names(clips: Sequence[GameClip], loop_ending: str = "_loop") -> list[str]:
    """Repeats are numbered, and `_loop` comes last, where Godot looks for it."""
    names: dict[int, str] = {}
    for number in sorted(range(len(clips)), key=lambda at: not clips[at].named):
        clip = clips[number]
        ending = loop_ending if clip.loops and not clip.named else ""
        stems = (f"{clip.name}_{repeat}" if repeat > 1 else clip.name for repeat in count(1))
        names[number] = next(it + ending for it in stems if it + ending not in names.values())
    return [names[number] for number in range(len(clips))]
