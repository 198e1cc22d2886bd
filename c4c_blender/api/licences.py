"""The notice about moves that are not CC0, for what is on timelines."""

from __future__ import annotations

import math
from collections.abc import Iterable

from bpy.types import Scene

from ..engine.language.licences import licence_notice
from ..engine.problems import Problem
from ..engine.timeline.entries import Entry
from ..timeline.stored import entries_of
from .performers import performers_in


def notice_for_entries(entries: Iterable[Entry]) -> list[Problem]:
    return licence_notice(cue.move for entry in entries for cue in entry.recipe.cues)


def notice_for_scene(scene: Scene, last_frame: float = math.inf) -> list[Problem]:
    """For all that has played by a frame, as a move's last pose outlasts it."""
    entries = (entry for each in performers_in(scene).values() for entry in entries_of(each))
    return notice_for_entries(e for e in entries if not e.muted and e.start <= last_frame)
