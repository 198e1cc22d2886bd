"""Editing a program block by block, as the rows of its listing.

A path alternates between a body's number and a block's number in it, starting with a script. One
of odd length names a body (a script, a branch or an `else`), and one of even length a block.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from ..problems import refuse
from . import program as blocks
from .program import Block, Body, Program, bodies_of, with_bodies
from .text.printing import to_listing

Path = tuple[int, ...]
Bodies = tuple[Body, ...]
Edited = tuple[Program, Path]  # and the row to select

_PAUSE = blocks.Wait(0.25)
NEW_BLOCKS: dict[str, Block] = {
    "set": blocks.Set((("part:head", 10.0),)),
    "ramp": blocks.Ramp((("part:head", 10.0),), 0.3),
    "wait": _PAUSE,
    "wave": blocks.Wave("sin", ("part:head",), 1.0, 5.0),
    "follow": blocks.Follow("dy", 0.0),
    "view": blocks.View("side"),
    "look": blocks.Look("happy"),
    "together": blocks.Together(((_PAUSE,), (_PAUSE,))),
    "repeat": blocks.Repeat(2.0, (_PAUSE,)),
    "for": blocks.For(0.5, (_PAUSE,)),
    "forever": blocks.Forever((_PAUSE,)),
    "if": blocks.If(1.0, (_PAUSE,)),
}


@dataclass(frozen=True)
class Row:
    path: Path
    depth: int
    text: str


def rows_of(program: Program) -> list[Row]:
    """The listing's lines, without its settings and the `do nothing` of an empty body."""
    lines = to_listing(Program((), program.scripts)).rstrip("\n").split("\n")
    paths = (
        path
        for number, script in enumerate(program.scripts)
        for path in ((number,), *_paths(script, (number,)))
    )
    return [
        Row(path, (len(line) - len(line.lstrip())) // 2, line.strip())
        for path, line in zip(paths, lines, strict=True)
        if path
    ]


def block_at(program: Program, path: Path) -> Block | None:
    """None for a row that is the head of a body."""
    return None if len(path) % 2 else _body_at(program, path[:-1])[path[-1]]


def with_block(program: Program, path: Path, block: Block) -> Program:
    return _spliced(program, path, 1, block)


def add_block(program: Program, path: Path, block: Block) -> Edited:
    """Puts a block on the line under a row: inside it, if the row holds others."""
    chosen = block_at(program, path)
    if chosen is None:
        place = (*path, 0)
    else:
        place = (*path, 0, 0) if bodies_of(chosen) else (*path[:-1], path[-1] + 1)
    return _spliced(program, place, 0, block), place


def add_script(program: Program) -> Edited:
    return replace(program, scripts=(*program.scripts, (_PAUSE,))), (len(program.scripts),)


def branching(program: Program, path: Path) -> Path | None:
    """The nearest block at or around a row that can take another branch, or an `else`."""
    for length in range(len(path) - len(path) % 2, 0, -2):
        block = block_at(program, path[:length])
        if isinstance(block, blocks.Together) or _lacks_else(block):
            return path[:length]
    return None


def add_branch(program: Program, path: Path) -> Edited:
    place = branching(program, path)
    block = block_at(program, place) if place else None
    if place is None or block is None:
        fix = "select an `at the same time` block, or an `if` that has no `else`"
        raise refuse("bad-edit", "there is nothing here to add a branch to", fix)
    bodies = (*_shown_bodies(block), (_PAUSE,))
    return with_block(program, place, with_bodies(block, bodies)), (*place, len(bodies) - 1)


def remove_row(program: Program, path: Path) -> Edited:
    """Removes a row and all that it holds."""
    if len(path) % 2 == 0:
        edited = _spliced(program, path, 1)
    elif isinstance(owner := block_at(program, path[:-1]) if path[:-1] else None, blocks.If):
        edited = with_block(program, path[:-1], replace(owner, otherwise=()))
    elif len(_bodies_at(program, path[:-1])) > 1:
        edited = _changed(program, path[:-1], lambda all: all[: path[-1]] + all[path[-1] + 1 :])
    elif owner is not None:
        return remove_row(program, path[:-1])
    else:
        raise refuse("bad-edit", "a move needs one `when it starts`", "remove its blocks instead")
    rows = rows_of(edited)
    above = [row.path for row in rows_of(program)].index(path) - 1
    return edited, path if any(row.path == path for row in rows) else rows[max(above, 0)].path


def move_row(program: Program, path: Path, step: int) -> Edited | None:
    """Moves a row one place up (-1) or down (1), or gives None where it cannot go.

    A block steps into and out of those that hold others. A body swaps with its neighbour.
    """
    block = block_at(program, path)
    if block is None:
        return _swap_bodies(program, path, step)
    without = _spliced(program, path, 1)
    place = _next_place(without, path, step)
    return None if place is None else (_spliced(without, place, 0, block), place)


def _next_place(program: Program, gap: Path, step: int) -> Path | None:
    *owner, number, index = gap
    body = _body_at(program, gap[:-1])
    passed = index if step > 0 else index - 1
    if 0 <= passed < len(body):
        inner = _shown_bodies(body[passed])
        if not inner:
            return (*gap[:-1], index + step)
        return (*gap[:-1], passed, *((0, 0) if step > 0 else (len(inner) - 1, len(inner[-1]))))
    holder = block_at(program, tuple(owner)) if owner else None
    bodies = _shown_bodies(holder) if holder else program.scripts
    if 0 <= number + step < len(bodies):
        return (*owner, number + step, 0 if step > 0 else len(bodies[number + step]))
    return (*owner[:-1], owner[-1] + (step > 0)) if owner else None


def _swap_bodies(program: Program, path: Path, step: int) -> Edited | None:
    owner, one, other = path[:-1], path[-1], path[-1] + step
    bodies = list(_bodies_at(program, owner))
    if not 0 <= other < len(bodies) or (owner and isinstance(block_at(program, owner), blocks.If)):
        return None
    bodies[one], bodies[other] = bodies[other], bodies[one]
    return _changed(program, owner, lambda _: tuple(bodies)), (*owner, other)


def _lacks_else(block: Block | None) -> bool:
    return isinstance(block, blocks.If) and not block.otherwise


def _shown_bodies(block: Block) -> Bodies:
    return bodies_of(block)[:1] if _lacks_else(block) else bodies_of(block)


def _paths(body: Body, at: Path) -> Iterator[Path]:
    if not body:
        yield ()
    for index, block in enumerate(body):
        yield (*at, index)
        for number, inner in enumerate(_shown_bodies(block)):
            if number or isinstance(block, blocks.Together):
                yield (*at, index, number)
            yield from _paths(inner, (*at, index, number))


def _bodies_at(program: Program, path: Path) -> Bodies:
    """The bodies of the block at a path; for the empty path, the scripts."""
    return bodies_of(_body_at(program, path[:-1])[path[-1]]) if path else program.scripts


def _body_at(program: Program, path: Path) -> Body:
    return _bodies_at(program, path[:-1])[path[-1]]


def _changed(program: Program, path: Path, change: Callable[[Bodies], Bodies]) -> Program:
    if not path:
        return replace(program, scripts=change(program.scripts))
    block = _body_at(program, path[:-1])[path[-1]]
    return with_block(program, path, with_bodies(block, change(bodies_of(block))))


def _spliced(program: Program, path: Path, removed: int, *added: Block) -> Program:
    number, index = path[-2:]

    def change(bodies: Bodies) -> Bodies:
        body = (*bodies[number][:index], *added, *bodies[number][index + removed :])
        return (*bodies[:number], body, *bodies[number + 1 :])

    return _changed(program, path[:-2], change)
