"""The way in for a move, whatever form it is in. The content decides, not the file's name."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

from ..files.decoding import decode, position, read_limited
from ..files.fields import Fields
from ..files.json_text import load_json
from ..limits import MAX_OPERATORS, MAX_RECORDED_MOVE_BYTES
from ..problems import InputError, Problem, refuse
from .findings import Findings, TooManyErrors
from .pack_reading import parse_pack
from .program import Move, Parsed, Program
from .recorded_moves import parse_recorded
from .recording import is_recording_text, stored_json
from .spelling import slug_of
from .text.finding import parse_text
from .validation import validate

_OPERATOR = re.compile(r"[(+*/%<>]|(?<=[\w)]) ?-(?= |[a-z(])")  # not the sign of a plain number
_JSON_START = re.compile(r"^[^\S\n]*+(?:\{|\[\s*+(?:[\[\]{\"0-9]|\Z))", re.MULTILINE)
_FENCE_LINE = re.compile(r"^[^\S\n]*+(?:```|~~~)", re.MULTILINE)
_HAT_LINE = re.compile(r"^[^\S\n]*+when\s+it\s+starts", re.MULTILINE | re.IGNORECASE)
_MOST_TRIES = 12


@dataclass(frozen=True)
class Reading:
    """Every problem of an input, and as much of its move as could be read.

    Where there are errors, one-second pauses stand in for the faulty blocks, so the move is safe to
    play in search of further mistakes, and good for nothing else.
    """

    move: Move | None
    problems: tuple[Problem, ...]

    def sound_move(self) -> Move:
        if self.move is None or any(each.severity == "error" for each in self.problems):
            raise InputError(self.problems)
        return self.move


def read_move(data: bytes | str, source: str = "") -> Move:
    """The move in a page, a listing or JSON. `source` names the input in messages."""
    return examine(data, source).sound_move()


def read_move_file(path: str | Path) -> Move:
    return read_move(move_bytes(path), str(path))


def move_bytes(path: str | Path) -> bytes:
    """A recorded move has a limit of its own."""
    try:
        return read_limited(path)
    except InputError as error:
        if error.problems[0].code != "too-large":
            raise
        with Path(path).open("rb") as file:
            if not is_recording_text(file.read(1000)):
                raise
    return read_limited(path, MAX_RECORDED_MOVE_BYTES)


def read_move_json(data: Any, path: str = "") -> Move:
    """The move in JSON that is already parsed, found at `path` in a larger file."""
    return _reading(lambda findings: _parse_json(data, findings, path), "").sound_move()


def examine(data: bytes | str, source: str = "") -> Reading:
    """Like `read_move`, but bad input gives problems instead of raising."""
    return _reading(lambda findings: _parse(data, findings), source)


def revised(move: Move, program: Program) -> Move:
    """The move with an edited program, which is checked like one that was read."""
    checked = _reading(lambda _: Parsed(program), move.source).sound_move()
    return replace(move, program=checked.program)


def json_in(text: str) -> str | None:
    """The JSON that a text holds, without a title or a fence; None if it is not JSON.

    Lines keep their numbers.
    """
    start = _JSON_START.search(text)
    if start is None or _HAT_LINE.search(text):
        return None
    end = _FENCE_LINE.search(text, start.start())
    return "\n" * text.count("\n", 0, start.start()) + text[start.start() : end and end.start()]


def _require_few_operators(text: str) -> None:
    """Formulas are the slow part of reading, so they are counted first."""
    extra = next(islice(_OPERATOR.finditer(text), MAX_OPERATORS, None), None)
    if extra is not None:
        where = position(text, extra.start())
        says = f"the move has more operators and brackets than the limit of {MAX_OPERATORS:,}"
        raise refuse("too-large", says, "use a loop, or split it into several moves", where)


def _parse(data: bytes | str, findings: Findings) -> Parsed:
    if is_recording_text(data):
        return parse_recorded(stored_json(decode(data, limit=MAX_RECORDED_MOVE_BYTES)))
    text = decode(data, warn=lambda problem: findings.add([problem]))
    _require_few_operators(text)
    found = json_in(text)
    return parse_text(text, findings) if found is None else _parse_json(load_json(found), findings)


def _parse_json(data: Any, findings: Findings, path: str = "") -> Parsed:
    if isinstance(data, dict) and data.get("kind") == "recording":
        return parse_recorded(Fields(data, path))
    return parse_pack(data, findings, path)


def _reading(parse: Callable[[Findings], Parsed], source: str) -> Reading:
    findings, move = Findings(), None
    fatal: tuple[Problem, ...] = ()
    try:
        parsed = _with_few_tries(parse(findings), findings)
        move = _named(validate(parsed.program, findings), parsed, source)
    except InputError as error:
        fatal = error.problems
    except TooManyErrors:
        pass  # the last finding says so
    found = (replace(each, source=source) for each in (*findings.problems, *fatal))
    problems = tuple(sorted(found, key=_order))
    warnings = tuple(each for each in problems if each.severity == "warning")
    return Reading(move and replace(move, warnings=warnings), problems)


def _with_few_tries(parsed: Parsed, findings: Findings) -> Parsed:
    for extra in parsed.tries[_MOST_TRIES:][:1]:
        says = f"a move keeps {_MOST_TRIES} edits to try, so those from here on are ignored"
        findings.warn("bad-try", says, "remove some", extra.where)
    return replace(parsed, tries=parsed.tries[:_MOST_TRIES])


def _order(problem: Problem) -> tuple[bool, int, int, list[int]]:
    where = problem.where
    indices = [int(each) for each in re.findall(r"\[([0-9]+)\]", where.path)]
    return problem.code == "too-many-errors", where.line, where.column, indices


def _stem(source: str) -> str:
    return Path(source).stem.encode(errors="replace").decode()  # a file's name may not be UTF-8


def _named(program: Program, parsed: Parsed, source: str) -> Move:
    fields = parsed.fields
    short_id = fields.get("id", "").rpartition(":")[2]
    name = fields.get("name") or fields.get("slug") or short_id or _stem(source) or "Move"
    text = {**fields, "name": name, "slug": slug_of(fields.get("slug") or name)}
    return Move(program, tries=parsed.tries, source=source, warnings=(), **text)
