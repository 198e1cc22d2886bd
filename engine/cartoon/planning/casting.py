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
from ...playback.check import USUAL_RATE, check_cue
from ...playback.mix import Cue
from ...problems import InputError, Problem, Where
from ...speech.damage import damage_of
from ...speech.recordings import check_length, check_size, read_wav, unreadable
from ...speech.timing import Speech, levels_text, speech_from_samples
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
from .feasibility import require_bakeable, require_few_sounds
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
    heard, lengths, notes = _read_sounds(cartoon)
    sound = Soundtrack({
        (file, line.text): Utterance(str(file), heard[file].seconds, levels_text(heard[file]))
        for file, line in lines
        if file in heard
    })  # fmt: skip
    builds = {key: stand_in(member) for key, member in cartoon.cast.items()}
    width, height = SIZES[cartoon.shape or "wide"]
    plan_with = partial(plan_cartoon, cartoon, builds, aspect=width / height)
    plan = plan_aloud(cartoon, sound, voices, plan_with) if voices else plan_with(sound)
    require_bakeable(plan, USUAL_RATE, "every", cartoon.source)
    require_few_sounds(plan, lengths, cartoon.source)
    plan.warnings += notes
    for file in files.keys() - heard.keys():
        plan.guesses.append((files[file], f"the line with {file.name} is timed from its text here"))
    for member in (each for each in cartoon.cast.values() if each.rig):
        plan.guesses.append((member.where, f"{member.name} is timed as a {member.template} here"))
    return plan


def _read_sounds(cartoon: Cartoon) -> tuple[dict[Path, Speech], dict[str, float], list[Problem]]:
    """The lines that are plain WAV, the seconds of each file that is, and the warnings."""
    heard, lengths, problems = {}, {}, list[Problem]()
    named = {
        (file, isinstance(it, model.Say)): it for file, it in [*model.sounds_of(cartoon)][::-1]
    }
    for (file, is_line), block in reversed(named.items()):
        try:
            check_size(file)
            found, notes = read_wav(file), damage_of(file)
            if not (len(found[0]) if found else file.stat().st_size):
                raise unreadable(file)
            if found:
                lengths[str(file)] = len(found[0]) / found[1]
            if found and is_line:
                check_length(file, lengths[str(file)])
                heard[file] = speech_from_samples(*found)
        except OSError:
            notes = list(unreadable(file).problems)
        except InputError as error:
            notes = list(error.problems)
        problems += [replace(it, where=block.where, source=cartoon.source) for it in notes]
    if errors := [each for each in problems if each.severity == "error"]:
        raise InputError(errors)
    return heard, lengths, problems


def check_cartoon_file(path: str | Path) -> list[Problem]:
    """Every error and warning. Rigs, models and sounds but WAV must exist, and are not read."""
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
    """What goes wrong in playing each move, such as a formula that divides by zero.

    A cartoon's moves start between frames, so a mistake at any frame rate is an error.
    """
    blocks = (block for scene in cartoon.scenes for block in model.walk(scene.body))
    moves = {block.move: block.where for block in blocks if isinstance(block, model.Does)}
    return [
        each if move.source else replace(each, source=cartoon.source, where=_inline(each, where))
        for move, where in moves.items()
        for each in check_cue(Cue(move), strict=True)
    ]


def _inline(problem: Problem, block: Where) -> Where:
    return problem.where if problem.where.path else block
