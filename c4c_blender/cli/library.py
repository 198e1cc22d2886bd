"""`c4c list`: the library."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..engine.language.library import library, library_problems
from ..engine.language.program import Move
from ..engine.playback.schedule import measure
from .messages import print_json, warn
from .options import Commands


def add_parser(commands: Commands) -> ArgumentParser:
    parser = commands.add_parser("list", help="list the library's moves")
    parser.add_argument("--json", action="store_true", help="print JSON")
    return parser


def run(args: Namespace) -> int:
    warn(library_problems())
    if args.json:
        print_json([_entry(move) for move in library()])
        return 0
    for move in library():
        length = measure(move.program)
        kind = "loop" if length.loops else "once"
        settings = ", ".join(move.program.values)
        print(f"{move.slug:14}{move.name:17}{length.seconds:5.2f} s  {kind}  {settings}".rstrip())
    return 0


def _entry(move: Move) -> dict[str, object]:
    length = measure(move.program)
    return {
        "id": move.id,
        "slug": move.slug,
        "name": move.name,
        "seconds": length.seconds,
        "loops": length.loops,
        "settings": move.program.values,
        "license": move.license,
        "author": move.author,
        "version": move.version,
        "category": move.category,
        "description": move.description,
        "principle": move.principle,
        "lesson": move.lesson,
        "verbs": move.verbs,
        "tags": move.tags,
        "try": [{"edit": each.edit, "says": each.says} for each in move.tries],
    }
