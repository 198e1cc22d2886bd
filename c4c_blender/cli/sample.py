"""`c4c sample`: every channel on each frame, as CSV."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace

from ..engine.cast.characters import load_character
from ..engine.playback.table import csv_lines
from .characters import BODY_HELP, read_bodies
from .options import MOVE_HELP, Commands, add_move_options, cue_for, moves_from


def add_parser(commands: Commands) -> ArgumentParser:
    parser = commands.add_parser("sample", help="print a move's channels on each frame, as CSV")
    parser.add_argument("move", metavar="MOVE", help=MOVE_HELP)
    parser.add_argument("--body", default="person", metavar="WHO", help=BODY_HELP)
    add_move_options(parser, layers=False)
    return parser


def run(args: Namespace) -> int:
    (move,) = moves_from(args, [args.move])
    (who,) = read_bodies([args.body])
    cue, legs = cue_for(args, move), load_character(who).legs
    sys.stdout.writelines(csv_lines(cue, args.fps, legs))
    return 0
