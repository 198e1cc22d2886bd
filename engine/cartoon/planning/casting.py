"""Colours and sizes for the cast, and everything that can be checked with no Blender."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from pathlib import Path

from ...cast.characters import load_character, rig_of
from ...cast.palettes import palette_for
from ...playback.check import check_move
from ...problems import InputError, Problem, Where
from ...timeline.performance import build_of
from .. import model
from ..model import Cartoon, Member
from ..reading.files import read_cartoon_file
from .plan import Build
from .planner import plan_cartoon

_USUAL_HEIGHTS = (0.6, 2.6)  # metres; a rig outside these was not made to this scale


def colours_of_cast(cartoon: Cartoon) -> dict[str, dict[str, str]]:
    """Each of our characters takes the next palette of its kind, under any colours it was given."""
    counts: Counter[str] = Counter()
    colours = {}
    for key, member in cartoon.cast.items():
        if member.rig is None:
            palette = palette_for(load_character(member.template), counts[member.template])
            colours[key] = {**palette, **dict(member.colours)}
            counts[member.template] += 1
    return colours


def height_of(member: Member, own: float, legs: int) -> float:
    """How tall a character of height `own` is on the stage."""
    if member.height:
        return member.height
    if member.rig is None or _USUAL_HEIGHTS[0] <= own <= _USUAL_HEIGHTS[1]:
        return own
    return rig_of({0: "monster", 4: "dog"}.get(legs, "person")).height


def stand_in(member: Member) -> Build:
    """The build of a member's template, which stands in for a rig that has not been loaded."""
    rig = rig_of(member.template)
    return build_of(rig, (member.height or rig.height) / rig.height)


def check_cartoon_file(path: str | Path) -> list[Problem]:
    """Every error and warning. Rigs and sounds must exist, and are not opened."""
    try:
        cartoon = read_cartoon_file(path)
    except InputError as error:
        return list(error.problems)
    problems = [*cartoon.warnings, *move_problems(cartoon)]
    if all(each.severity == "warning" for each in problems):
        try:
            builds = {key: stand_in(member) for key, member in cartoon.cast.items()}
            problems += plan_cartoon(cartoon, builds, {}).warnings
        except InputError as error:
            problems += error.problems
    return problems


def move_problems(cartoon: Cartoon) -> list[Problem]:
    """What goes wrong in playing each move, such as a formula that divides by zero."""
    blocks = (block for scene in cartoon.scenes for block in model.walk(scene.body))
    moves = {block.move: block.where for block in blocks if isinstance(block, model.Does)}
    return [
        each if move.source else replace(each, source=cartoon.source, where=_inline(each, where))
        for move, where in moves.items()
        for each in check_move(move)
    ]


def _inline(problem: Problem, block: Where) -> Where:
    return problem.where if problem.where.path else block
