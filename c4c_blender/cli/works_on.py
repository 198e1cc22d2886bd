"""`c4c works-on`: what a move moves, on each kind of body."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..engine.body.works_on import what_moves
from ..engine.cast.characters import rig_of
from .messages import print_json
from .options import MOVE_HELP, Commands, add_edit_options, moves_from

_ONE_OF_EACH_KIND = ("person", "dog", "monster")


def add_parser(commands: Commands) -> ArgumentParser:
    parser = commands.add_parser("works-on", help="measure what a move moves on each body")
    parser.add_argument("move", metavar="MOVE", help=MOVE_HELP)
    parser.add_argument("--body", action="append", metavar="NAME", help="only this body")
    parser.add_argument("--json", action="store_true", help="print JSON")
    add_edit_options(parser)
    return parser


def run(args: Namespace) -> int:
    (move,) = moves_from(args, [args.move])
    table = {body: what_moves(move, rig_of(body)) for body in args.body or _ONE_OF_EACH_KIND}
    if args.json:
        print_json(table)
    else:
        for body, groups in table.items():
            print(f"{body:9}{', '.join(groups) or 'nothing'}")
    return 0
