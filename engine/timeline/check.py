"""What a bake of some moves would refuse, found with no Blender."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ..body.rig import Rig
from ..playback.check import USUAL_RATE, check_cue
from ..problems import InputError, Problem
from .entries import Entry
from .plain import PlainArrangement
from .recipes import MoveRecipe

_SHORT = 300  # seconds, which fit in memory on any body of ours


def check_clips(clips: Sequence[MoveRecipe], source: str, rig: Callable[[], Rig]) -> list[Problem]:
    """With the usual options. The rig is asked for only if they are long."""
    problems = [problem for clip in clips for problem in check_cue(clip.cues[0])]
    if any(each.severity == "error" for each in problems):
        return list(InputError(problems).within(source).problems)
    if sum(clip.seconds(2) for clip in clips) > _SHORT:
        entries = [Entry(clip, 1, muted=number > 0) for number, clip in enumerate(clips)]
        try:
            PlainArrangement(entries, rig(), USUAL_RATE).require_memory(entries)
        except InputError as error:
            problems += error.within(source).problems
    return problems
