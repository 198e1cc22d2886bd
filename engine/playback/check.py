"""The mistakes that show only when a move is played."""

from __future__ import annotations

from ..language.program import Move
from ..language.validation import body_kinds_of
from ..problems import InputError, Problem
from .mix import Cue, perform, seconds_of


def check_move(move: Move) -> list[Problem]:
    """Plays the move once on each kind of body that it tells apart, and gives what went wrong."""
    cue = Cue(move)
    problems: list[Problem] = []
    for legs in body_kinds_of(move.program):
        try:
            # 120 fps lands on every frame of 24, 30 and 60 fps.
            perform([cue], 120 if seconds_of(cue, legs) < 600 else 1, legs)
        except InputError as error:
            problems += error.problems
    return list(dict.fromkeys(problems))
