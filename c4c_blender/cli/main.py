"""The command's entry point: arguments in, exit status out."""

from __future__ import annotations

import argparse
import os
import sys
import traceback
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from ..engine.files.inputs import one_job
from ..engine.files.room import needing_room
from ..engine.problems import InputError
from ..output.leaving import leave
from ..version import version
from .stopping import stopping_cleanly

DONE, FAILED, BAD_INPUT, INTERRUPTED = 0, 1, 2, 130
_COMMANDS = (
    "library",
    "cast",
    "show",
    "check",
    "plan",
    "sample",
    "works_on",
    "bake",
    "render",
    "rig",
    "lips",
    "fit",
    "voices",
)


def main(argv: Sequence[str]) -> int:
    try:
        args = _parser().parse_args(list(argv))
    except SystemExit as stop:  # argparse has printed its help or its complaint
        return int(stop.code or DONE)
    try:
        with stopping_cleanly(), one_job(), needing_room():
            status = int(args.run(args))
            sys.stdout.flush()
    except InputError as error:
        print(error, file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        print("stopped", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:  # the reader, such as `head`, has all that it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return DONE
    except (OSError, MemoryError) as error:
        print(f"c4c: {str(error) or 'out of memory'}", file=sys.stderr)
        return FAILED
    except ImportError as error:
        fix = "the README's Install section lists what it needs"
        print(f"c4c: Blender's module cannot be loaded ({error}); {fix}", file=sys.stderr)
        return FAILED
    return status


def run() -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        # Listings hold dashes and dots that other encodings lack.
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    status = FAILED
    try:
        status = main(sys.argv[1:])
    finally:
        if sys.exception() is not None:
            traceback.print_exc()
        leave(status)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="c4c", description="Bake, export and render cartoon moves with Blender."
    )
    parser.add_argument("--version", action="version", version=f"c4c {version()}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in _COMMANDS:
        module = import_module(f".{name}", __package__)
        module.add_parser(commands).set_defaults(run=module.run)
    return parser
