"""`c4c plan`: how a cartoon was read, line by line, and when each thing happens."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace

from ..engine.cartoon.model import NARRATOR, Cartoon, Member
from ..engine.cartoon.planning.casting import plan_with_stand_ins, require_playable_moves
from ..engine.cartoon.planning.plan import Event
from ..engine.cartoon.reading.files import read_cartoon_file
from .messages import print_json, problem_data, warn
from .options import Commands
from .voices import add_voice_options, shelf_from


def add_parser(commands: Commands) -> ArgumentParser:
    parser = commands.add_parser("plan", help="show how a cartoon is read and timed")
    parser.add_argument("cartoon", metavar="CARTOON", help="a script, or a cartoon's JSON")
    parser.add_argument("--json", action="store_true", help="print JSON")
    add_voice_options(parser)
    return parser


def run(args: Namespace) -> int:
    cartoon = read_cartoon_file(args.cartoon)
    require_playable_moves(cartoon)
    plan = plan_with_stand_ins(cartoon, shelf_from(args) if args.voices else None)
    for where, guess in plan.guesses:
        print(f"{cartoon.source}:{where}: note: {guess}, so a bake may differ", file=sys.stderr)
    warnings = [*cartoon.warnings, *plan.warnings]
    events = [_event_data(event, cartoon) for event in plan.events]
    cast = [{"name": each.name, "body": _body(each)} for each in cartoon.cast.values()]
    if args.json:
        problems = list(map(problem_data, warnings))
        print_json(
            {
                "seconds": round(plan.seconds, 6),
                "cast": cast,
                "events": events,
                "warnings": problems,
            }
        )
        return 0
    print("Cast:", ", ".join(f"{each['name']} ({each['body']})" for each in cast))
    print(f"{'line':>5} {'start':>7} {'end':>7}")
    for event in plan.events:
        who = ", ".join(_name(key, cartoon) for key in event.who)
        details = ", ".join(f"{name}: {value}" for name, value in _details(event, cartoon).items())
        place = event.where.path or event.where.line
        times = f"{event.start:7.2f} {event.end:7.2f}"
        print(f"{place:>5} {times}  {event.op:9}{who:12} {details}".rstrip())
    print(f"{plan.seconds:.2f} s in all")
    warn(warnings)
    return 0


def _event_data(event: Event, cartoon: Cartoon) -> dict[str, object]:
    """A block of a JSON cartoon has a `path` in place of its line."""
    place = {"line": event.where.line or None} | (
        {"path": event.where.path} if event.where.path else {}
    )
    times = {"start": round(event.start, 6), "end": round(event.end, 6)}
    who = [_name(key, cartoon) for key in event.who]
    return {**place, **times, "op": event.op, "who": who, **_details(event, cartoon)}


def _details(event: Event, cartoon: Cartoon) -> dict[str, str]:
    return {
        k: _name(v, cartoon) if k in ("to", "from", "on", "thing") else v for k, v in event.details
    }


def _name(key: str, cartoon: Cartoon) -> str:
    named = cartoon.cast.get(key) or cartoon.things.get(key)
    return named.name if named else "Narrator" if key == NARRATOR else key.removeprefix("@")


def _body(member: Member) -> str:
    return member.rig.name if member.rig else member.template
