"""`c4c sample`: every channel on each frame, as CSV."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace

import numpy as np

from ..engine.cast.characters import load_character
from ..engine.language.channels import CHANNELS, LOOKS, VIEWS
from ..engine.playback.clock import TICKS, row_ticks, to_ticks
from ..engine.playback.mix import Player, seconds_of
from ..engine.playback.sample import written_channels
from ..engine.playback.views import other_side
from .options import MOVE_HELP, Commands, add_move_options, cue_for, moves_from


def add_parser(commands: Commands) -> ArgumentParser:
    parser = commands.add_parser("sample", help="print a move's channels on each frame, as CSV")
    parser.add_argument("move", metavar="MOVE", help=MOVE_HELP)
    parser.add_argument("--body", default="person", metavar="NAME", help="who plays it")
    add_move_options(parser, layers=False)
    return parser


def run(args: Namespace) -> int:
    (move,) = moves_from(args, [args.move])
    cue, legs = cue_for(args, move), load_character(args.body).legs
    end = to_ticks(seconds_of(cue, legs))
    ticks = row_ticks(end, args.fps)
    samples = Player(cue, legs, end).samples(ticks)

    keys = [other_side(key) if cue.mirror else key for key in written_channels(move.program)]
    columns = [samples.channels.get(key, CHANNELS[key].rest) for key in keys]
    numbers = np.stack(np.broadcast_arrays(ticks / TICKS, *columns), axis=1)
    row = "%.9f," * numbers.shape[1] + "%s,%s\n"
    views, looks = (*VIEWS, ""), (*LOOKS, "")
    print(",".join(["t", *keys, "view", "look"]))
    # Adding 0 turns -0 into 0.
    for values, view, look in zip(numbers.round(9) + 0, samples.view, samples.look, strict=True):
        sys.stdout.write(row % (*values.tolist(), views[view], looks[look]))
    return 0
