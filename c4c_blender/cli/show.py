"""`c4c show`: a move's listing, or its pack file."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..engine.language.packs import pack_text
from ..engine.language.text.printing import to_listing, to_text
from .options import MOVE_HELP, Commands, add_edit_options, moves_from


def add_parser(commands: Commands) -> ArgumentParser:
    parser = commands.add_parser("show", help="print a move's listing")
    parser.add_argument("move", metavar="MOVE", help=MOVE_HELP)
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print the pack file")
    form.add_argument(
        "--full", action="store_true", help="add the header and what is known of each setting"
    )
    add_edit_options(parser)
    return parser


def run(args: Namespace) -> int:
    (move,) = moves_from(args, [args.move])
    if args.json:
        text = pack_text(move)
    elif move.program.recording:
        text = f"name: {move.name}\ndescription: {move.description}\n"
        text += to_listing(move.program, details=args.full)
    else:
        text = to_text(move) if args.full else to_listing(move.program)
    print(text.rstrip("\n"))
    return 0
