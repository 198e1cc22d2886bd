"""Flags for the settings that every recording has."""

from __future__ import annotations

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace

from ..engine.language.program import Move
from ..engine.language.recorded_moves import ONCE
from ..engine.language.tweaks import with_settings
from ..engine.problems import refuse

CAPTURE_OPTIONS = ("cut", "in_place", "loop", "exaggerate")
_SPAN = re.compile(r"\s*([0-9]+\.?[0-9]*|\.[0-9]+)?\s*[-–:]\s*([0-9]+\.?[0-9]*|\.[0-9]+)?\s*")


def add_capture_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("for a recording")
    group.add_argument("--cut", type=_span, metavar="A-B", help="only these seconds: 1.5-4, or 2-")
    group.add_argument("--in-place", action="store_true", help="keep it on its spot")
    group.add_argument("--loop", action="store_true", help="find its best cycle, and repeat that")
    group.add_argument("--exaggerate", metavar="X", help="push it toward a cartoon, from 0 to 2")


def with_capture_options(args: Namespace, moves: list[Move]) -> list[Move]:
    given = [name for name in CAPTURE_OPTIONS if getattr(args, name, None)]
    if given and not any(move.program.recording for move in moves):
        says = f"`--{given[0].replace('_', '-')}` is for a recording, and none was named"
        raise refuse("bad-option", says, "leave it out")
    return [_with_options(args, it) if given and it.program.recording else it for it in moves]


def _with_options(args: Namespace, move: Move) -> Move:
    changes: dict[str, str | float] = dict(args.cut or {})
    if args.in_place:
        changes["travel"] = "no"
    if args.loop and (args.cut or move.program.values["loop"] == ONCE):
        changes["loop"] = "best"
    if args.exaggerate:
        changes["exaggerate"] = args.exaggerate
    return with_settings(move, changes)


def _span(text: str) -> dict[str, float]:
    found = _SPAN.fullmatch(text)
    if not found or not any(found.groups()):
        raise ArgumentTypeError(f"`{text}` is not a stretch of seconds; write it as 1.5-4, or 2-")
    return {
        name: float(it) for name, it in zip(("start", "end"), found.groups(), strict=True) if it
    }
