"""The mistakes that show only when a move is played."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction

from ..language.program import Move
from ..language.validation import body_kinds_of
from ..problems import InputError, Problem
from .mix import Cue, perform, seconds_of

USUAL_RATE = Fraction(24)
_FINE_RATE = Fraction(120)  # it lands on every frame of 24, 30 and 60 fps
_LONGEST_FINE = 600  # seconds


def check_move(move: Move) -> list[Problem]:
    return check_cue(Cue(move))


def check_cue(cue: Cue, strict: bool = False) -> list[Problem]:
    """Plays it on each kind of body that it tells apart, and gives what went wrong.

    What goes wrong only at other frame rates than the usual one is a warning, unless `strict`.
    """
    problems: list[Problem] = []
    for legs in body_kinds_of(cue.move.program):
        found = problems_in_playing(cue, USUAL_RATE, legs)
        if not found and seconds_of(cue, legs) < _LONGEST_FINE:
            found = [
                each if strict else _at_a_higher_rate(each)
                for each in problems_in_playing(cue, _FINE_RATE, legs)
            ]
        problems += found
    return list(dict.fromkeys(problems))


def problems_in_playing(cue: Cue, fps: Fraction, legs: int) -> list[Problem]:
    try:
        perform([cue], fps, legs)
    except InputError as error:
        return list(error.problems)
    return []


def _at_a_higher_rate(problem: Problem) -> Problem:
    return replace(problem, says=f"at a higher frame rate, {problem.says}", severity="warning")
