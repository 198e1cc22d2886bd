"""The moves that ship with the package, and those in a user's own folders."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

from ..packs_folder import PACKS
from ..problems import InputError, Problem, refuse, warning
from ..suggest import did_you_mean, quote
from .program import Move
from .reading import read_move_file
from .recording_files import read_recorded, reference_in
from .spelling import fold, slug_of, words_of

MOVES = PACKS / "moves"
PUBLISHED_PREFIX = "c4c:beh:"
OUR_PREFIX = "c4cb:beh:"
_SUFFIXES = (".json", ".txt", ".md")

Folders = Iterable[str | Path]
Purpose = Literal[
    "resting", "talking", "walking", "fleeing", "sitting down", "sitting", "standing up",
    "lying down", "getting up", "backing", "dozing", "throwing",
]  # fmt: skip


def library(folders: Folders = ()) -> tuple[Move, ...]:
    """Our moves by slug, then those of each folder. A file is read again only if it changes.

    A folder's move takes the place of ours, so that a new one of ours never hides a user's own.
    """
    return tuple(each for each in _entries(folders) if isinstance(each, Move))


def library_problems(folders: Folders = ()) -> tuple[Problem, ...]:
    """Why each file that `library` leaves out was left out."""
    return tuple(each for each in _entries(folders) if isinstance(each, Problem))


class Heading(NamedTuple):
    """What one of our moves is known by."""

    slug: str
    name: str
    verbs: str
    purpose: str


@cache
def headings() -> tuple[Heading, ...]:
    """By slug. A script needs all of these and few of the programs, which are slow to read."""
    packs = (json.loads(path.read_bytes()) for path in _our_files().values())
    return tuple(Heading(*(pack.get(key, "") for key in Heading._fields)) for pack in packs)


@cache
def usual_move(purpose: Purpose) -> Move:
    """The move of ours that plays where the user names none."""
    return library_move(next(each.slug for each in headings() if each.purpose == purpose))


def find_move(name_or_path: str | Path, folders: Folders = ()) -> Move:
    """The move or recording in a file, or the library's with that id, short id, slug or name."""
    name = str(name_or_path)
    if reference_in(name):
        return read_recorded(name)
    # os.path gives False where pathlib raises, as for a name that is too long to be a path.
    if os.path.exists(name) and not os.path.isdir(name):  # noqa: PTH110, PTH112
        return read_move_file(name)
    if "/" in name or "\\" in name or name.lower().endswith(_SUFFIXES):
        return read_move_file(name)
    return library_move(name, folders)


def library_move(name: str, folders: Folders = ()) -> Move:
    """Like `find_move`, but it never takes the name as a path."""
    wanted, folders = fold(name).strip(), tuple(folders)
    if not folders and (path := _our_files().get(words_of(wanted))):  # the usual case: one file
        found = _load(path)
        if isinstance(found, Move):
            return found
        raise InputError(found)
    moves = library(folders)
    if move := _match(wanted, moves):
        return move
    short = wanted.rpartition(":")[2]
    if wanted.startswith((PUBLISHED_PREFIX, OUR_PREFIX)):
        move = _match(short, moves) or _match(short.removeprefix("cycle_"), moves)
        if move:
            says = f"the library has no {quote(name)}, so its own {quote(move.name)} plays instead"
            note = warning("stand-in", says, "import the published move's page to play that one")
            return replace(move, warnings=(*move.warnings, note))
    names = [each.slug for each in moves] + [each.id.rpartition(":")[2] for each in moves]
    fix = did_you_mean(words_of(short), filter(None, names), "`c4c list` shows the library")
    broken = [
        each for each in library_problems(folders) if slug_of(Path(each.source).stem) == short
    ]
    missing = refuse("unknown-move", f"no move or file {quote(name)}", fix)
    raise InputError(broken) if broken else missing


def _match(wanted: str, moves: tuple[Move, ...]) -> Move | None:
    words = words_of(wanted)
    # A slug or an id comes before another move's name.
    for key in (
        lambda move: move.slug,
        lambda move: move.id,
        lambda move: move.id.rpartition(":")[2],
        lambda move: move.name,
        lambda move: slug_of(move.name),
    ):
        for move in moves:
            if words and words_of(key(move)) == words:
                return move
    return None


@cache
def _our_files() -> dict[str, Path]:
    return {path.stem: path for path in sorted(MOVES.glob("*.json"), key=lambda path: path.stem)}


def _entries(folders: Folders) -> Iterator[Move | Problem]:
    paths: list[Path] = []
    for folder in folders:
        try:
            found = sorted(Path(folder).expanduser().iterdir())
        except OSError as error:
            says = f"cannot read this folder of moves ({error.strerror})"
            yield Problem("unreadable", says, "check its path", source=str(folder))
            continue
        paths += [p for p in found if p.suffix.lower() in _SUFFIXES and not p.name.startswith(".")]
    theirs: dict[str, Move] = {}
    for path in paths:
        move = _load(path)
        if isinstance(move, tuple):
            yield from move
        elif move.slug in theirs:
            says = f"the library already has a move {quote(move.slug)}, so this one is left out"
            yield warning("duplicate", says, "give it another name or slug", source=str(path))
        else:
            theirs[move.slug] = move
    for slug, path in _our_files().items():
        if slug not in theirs:
            move = _load(path)
            yield from move if isinstance(move, tuple) else (move,)
    yield from theirs.values()


def _load(path: Path) -> Move | tuple[Problem, ...]:
    try:
        status = path.stat()
    except OSError:
        return _read(path, 0, 0)  # which says what is wrong with the file
    return _read(path, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=4096)
def _read(path: Path, modified: int, size: int) -> Move | tuple[Problem, ...]:
    try:
        return read_move_file(path)
    except InputError as error:
        return error.problems
