"""`c4c works-on`: what a move moves, on each kind of body."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..engine.body.works_on import what_moves
from ..engine.cast.characters import rig_of
from .characters import read_bodies
from .messages import print_json
from .options import MOVE_HELP, Commands, add_edit_options, moves_from

_ONE_OF_EACH_KIND = ("person", "dog", "monster")


def add_parser(commands: Commands) -> ArgumentParser:
    parser = commands.add_parser("works-on", help="measure what a move moves on each body")
    parser.add_argument("move", metavar="MOVE", help=MOVE_HELP)
    parser.add_argument("--body", action="append", metavar="WHO", help="only this character")
    parser.add_argument("--json", action="store_true", help="print JSON")
    add_edit_options(parser)
    return parser


def run(args: Namespace) -> int:
    (move,) = moves_from(args, [args.move])
    texts = args.body or _ONE_OF_EACH_KIND
    rigs = map(rig_of, read_bodies(texts))
    table = {text: what_moves(move, rig) for text, rig in zip(texts, rigs, strict=True)}
    if args.json:
        print_json(table)
    else:
        for body, groups in table.items():
            print(f"{body:8} {', '.join(groups) or 'nothing'}")
    return 0
