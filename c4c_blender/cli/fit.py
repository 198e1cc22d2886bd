"""`c4c fit`: a recording as a short program of blocks, and how close that comes."""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from ..engine.fitting.fit import LINES, LINES_A_SECOND, WITHIN, Fit, fitted
from ..engine.language.packs import pack_text
from ..engine.problems import refuse
from ..output.files import check_writable, replacing
from .messages import print_json, warn
from .options import Commands, add_edit_options, moves_from, positive


def add_parser(commands: Commands) -> ArgumentParser:
    parser = commands.add_parser("fit", help="turn a recording into a short program of blocks")
    parser.add_argument(
        "recording", metavar="RECORDING", help="a .bvh, or FILE#CLIP of a .glb, .fbx or .blend"
    )
    parser.add_argument("-o", "--output", required=True, metavar="MOVE.json", help="the program")
    parser.add_argument(
        "--within",
        type=positive,
        metavar="DEGREES",
        help=f"use as few blocks as come this close in the mean (default {WITHIN:g})",
    )
    parser.add_argument(
        "--blocks",
        type=_count,
        metavar="N",
        help=f"use no more (default {LINES}, or {LINES_A_SECOND} a second of a long recording)",
    )
    parser.add_argument("--json", action="store_true", help="print JSON")
    add_edit_options(parser)
    return parser


def run(args: Namespace) -> int:
    if not args.output.lower().endswith(".json"):
        raise refuse("output", "a fitted move is JSON", "end it with .json", source=args.output)
    check_writable(args.output)
    (recorded,) = moves_from(args, [args.recording])
    fit = fitted(recorded, args.blocks, args.within)
    with replacing(args.output) as partial:
        partial.write_text(pack_text(fit.move), encoding="utf-8")
    warn(fit.warnings)
    if args.json:
        print_json(_data(fit, args.output))
    else:
        print(f"{args.output}: {fit.summary}")
    return 0


def _data(fit: Fit, path: str) -> dict[str, object]:
    return {
        "file": path,
        "blocks": fit.blocks,
        "lines": fit.lines,
        "seconds": fit.seconds,
        "loops": fit.loops,
        "degrees": {name: round(it, 2) for name, it in vars(fit.closeness).items()},
        "measured_on": fit.body,
        "warnings": [it.says for it in fit.warnings],
    }


def _count(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 10 and int(text)):
        raise ArgumentTypeError(f"`{text}` cannot be used; give a whole number, such as 30")
    return int(text)
