"""Colours and sizes for the cast, and everything that can be checked with no Blender."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from ...body.rig import Rig
from ...cast.characters import rig_of
from ...cast.palettes import colours_for
from ...language.formula import body_kind
from ...limits import MAX_SOUND_BYTES
from ...playback.check import check_move
from ...problems import InputError, Problem, Where
from ...speech.recordings import read_wav
from ...speech.timing import levels_text, speech_from_samples
from ...speech.voices.shelf import Shelf
from ...speech.voices.utterances import Utterance
from ...staging.framing import SIZES
from ...timeline.course import Build
from ...timeline.figure import standing_skin
from ...timeline.path import build_of
from .. import model
from ..model import Cartoon, Member
from ..reading.files import read_cartoon_file
from .dubbing import plan_aloud
from .plan import Plan
from .planner import plan_cartoon
from .soundtrack import Soundtrack

_LONGEST = 3.0  # metres, for a rig that has to be scaled: a snake is not made as tall as a monster
_USUAL_HEIGHTS = (0.6, 2.6)  # metres; a rig outside these was not made to this scale


def colours_of_cast(cartoon: Cartoon) -> dict[str, dict[str, str]]:
    ours = {key: member for key, member in cartoon.cast.items() if member.rig is None}
    return {key: colours_for(member.description) for key, member in ours.items()}


def height_of(member: Member, own: float, rig: Rig) -> float:
    """How tall a character of height `own` is on the stage."""
    if member.rig is None:  # it was built at its height
        return own
    if member.description.height:
        return member.description.height
    if _USUAL_HEIGHTS[0] <= own <= _USUAL_HEIGHTS[1]:
        return own
    usual = rig_of({0: "monster", 4: "dog"}.get(body_kind(rig.legs), "person")).height
    length = float(np.ptp(standing_skin(rig), axis=0).max()) / rig.height
    return min(usual, _LONGEST / length)


def stand_in(member: Member) -> Build:
    """The build of a member's template, which stands in for a rig that has not been loaded."""
    if member.rig is None:
        return build_of(rig_of(member.description), 1.0)
    rig = rig_of(replace(member.description, height=None))
    return build_of(rig, (member.description.height or rig.height) / rig.height)


def plan_with_stand_ins(cartoon: Cartoon, voices: Shelf | None = None) -> Plan:
    """The plan as far as it can be known with no Blender, which opens rigs and most sounds."""
    lines = [(it, line) for it, line in model.sounds_of(cartoon) if isinstance(line, model.Say)]
    files = {file: line.where for file, line in lines}
    heard = {
        file: speech_from_samples(*found)
        for file in files
        if file.stat().st_size <= MAX_SOUND_BYTES and (found := read_wav(file)) and len(found[0])
    }
    sound = Soundtrack({
        (file, line.text): Utterance(str(file), heard[file].seconds, levels_text(heard[file]))
        for file, line in lines
        if file in heard
    })  # fmt: skip
    builds = {key: stand_in(member) for key, member in cartoon.cast.items()}
    width, height = SIZES[cartoon.shape or "wide"]
    plan_with = partial(plan_cartoon, cartoon, builds, aspect=width / height)
    plan = plan_aloud(cartoon, sound, voices, plan_with) if voices else plan_with(sound)
    for file in files.keys() - heard.keys():
        plan.guesses.append((files[file], f"the line with {file.name} is timed from its text here"))
    for member in (each for each in cartoon.cast.values() if each.rig):
        plan.guesses.append((member.where, f"{member.name} is timed as a {member.template} here"))
    return plan


def check_cartoon_file(path: str | Path) -> list[Problem]:
    """Every error and warning. Rigs and sounds must exist, and are not opened."""
    try:
        cartoon = read_cartoon_file(path)
    except InputError as error:
        return list(error.problems)
    problems = [*cartoon.warnings, *move_problems(cartoon)]
    if all(each.severity == "warning" for each in problems):
        try:
            problems += plan_with_stand_ins(cartoon).warnings
        except InputError as error:
            problems += error.problems
    return problems


def require_playable_moves(cartoon: Cartoon) -> None:
    if errors := [each for each in move_problems(cartoon) if each.severity == "error"]:
        raise InputError(errors)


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
