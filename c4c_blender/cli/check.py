"""`c4c check`: every error and warning in some files."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..engine.body.rig import Rig
from ..engine.cartoon.planning.casting import check_cartoon_file
from ..engine.cartoon.reading.files import is_cartoon
from ..engine.cast.characters import rig_of
from ..engine.cast.describing.files import is_character_file, read_character_file
from ..engine.language.library import find_move
from ..engine.language.program import Move
from ..engine.language.reading import examine, move_bytes
from ..engine.language.recording_files import reference_in
from ..engine.language.tries import try_problems
from ..engine.playback.mix import Cue
from ..engine.problems import InputError, Problem
from ..engine.timeline.check import check_clips
from ..engine.timeline.move_sets import is_move_set, read_move_set
from ..engine.timeline.recipes import MoveRecipe
from .messages import print_json, problem_data, warn
from .options import Commands


def add_parser(commands: Commands) -> ArgumentParser:
    parser = commands.add_parser(
        "check", help="report every mistake in moves, cartoons and characters"
    )
    parser.add_argument("files", nargs="+", metavar="FILE")
    parser.add_argument("--json", action="store_true", help="print the problems as JSON")
    return parser


def run(args: Namespace) -> int:
    problems = [problem for name in args.files for problem in _problems_of(name)]
    if args.json:
        print_json([problem_data(problem) for problem in problems])
    else:
        warn(problems)
    return 2 if any(problem.severity == "error" for problem in problems) else 0


def _problems_of(name: str) -> list[Problem]:
    if reference_in(name):
        return _recording_problems(name)
    try:
        data = move_bytes(name)
    except InputError as unreadable:
        return _library_problems(name, unreadable)
    if is_move_set(name):
        return _move_set_problems(name)
    if is_cartoon(data):
        return check_cartoon_file(name)
    if is_character_file(name):
        return _character_problems(name)
    reading = examine(data, name)
    played = _played(reading.move, name) if reading.move else []
    if any(problem.code == "bad-setting" for problem in reading.problems):
        played = [problem for problem in played if problem.code != "bad-size"]  # said already
    found = [*reading.problems, *played]
    if reading.move and not any(problem.severity == "error" for problem in found):
        found += try_problems(reading.move)
    return sorted(found, key=lambda problem: problem.where.line)


def _usual_rig() -> Rig:
    return rig_of("person")


def _played(move: Move, name: str) -> list[Problem]:
    return check_clips([MoveRecipe((Cue(move),))], name, _usual_rig)


def _recording_problems(name: str) -> list[Problem]:
    try:
        move = find_move(name)
    except InputError as error:
        return list(error.problems)
    return [*move.warnings, *_played(move, name)]


def _character_problems(name: str) -> list[Problem]:
    found: list[Problem] = []
    try:
        read_character_file(name, found.append)
    except InputError as error:
        found += error.problems
    return found


def _move_set_problems(name: str) -> list[Problem]:
    found: list[Problem] = []
    try:
        clips = read_move_set(name, found.append)
    except InputError as error:
        return [*found, *error.problems]
    found += (problem for clip in clips for problem in clip.cues[0].move.warnings)
    return found + check_clips(clips, name, _usual_rig)


def _library_problems(name: str, unreadable: InputError) -> list[Problem]:
    try:
        move = find_move(name)
    except InputError as unknown:
        is_path = Path(name).suffix or os.path.exists(name)  # noqa: PTH110
        return list((unreadable if is_path else unknown).within(name).problems)
    return [*move.warnings, *_played(move, name), *try_problems(move)]
