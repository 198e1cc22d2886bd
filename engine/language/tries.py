"""A move's "Try this" edits as switches: making one, and taking it back."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from ..problems import InputError, Problem, refuse
from ..suggest import quote
from .program import Move, Try
from .tweaks import SettingTweak, Tweak, read_tweak


class Switch(NamedTuple):
    label: str
    says: str
    is_on: bool
    why_not: str = ""  # the reason that it cannot be pressed


@lru_cache(maxsize=16)  # a panel asks on every redraw
def switches_of(move: Move) -> tuple[Switch, ...]:
    return tuple(_switch(move, number) for number in range(len(move.tries)))


def toggled(move: Move, number: int) -> Move:
    """The move with one of its edits, counted from 0, made; or taken back if it is made."""
    if not 0 <= number < len(move.tries):
        says = f"{quote(move.name)} has no edit {number} to try"
        fix = f"choose from 0 to {len(move.tries) - 1}" if move.tries else "apply a tweak instead"
        raise refuse("no-try", says, fix)
    if undo := _undo_of(move, move.tries[number]):
        return _with_undo(undo.made_on(move), number, "")
    wanted = read_tweak(move.tries[number].edit)
    for other, each in enumerate(move.tries):  # one value cannot hold two edits
        if (undo := _undo_of(move, each)) and read_tweak(each.edit).rivals(wanted):
            move = _with_undo(undo.made_on(move), other, "")
    if isinstance(wanted, SettingTweak):  # wherever its slider was left
        wanted = replace(wanted, old="")
    return _with_undo(wanted.made_on(move), number, str(wanted.undo_on(move)))


def try_problems(move: Move) -> list[Problem]:
    """A warning for each edit that cannot be made. The move plays all the same."""
    problems: list[Problem] = []
    for number, each in enumerate(move.tries):
        try:
            toggled(move, number)
        except InputError as error:
            first = error.problems[0]
            says = f"the edit {quote(each.edit)} cannot be tried: {first.says}"
            problems.append(Problem("bad-try", says, first.fix, each.where, move.source, "warning"))
    return problems


def _switch(move: Move, number: int) -> Switch:
    each = move.tries[number]
    label = each.edit
    try:
        label = read_tweak(each.edit).label(move)
        toggled(move, number)
    except InputError as error:
        return Switch(label, each.says, False, error.problems[0].says)
    return Switch(label, each.says, _undo_of(move, each) is not None)


def _undo_of(move: Move, each: Try) -> Tweak | None:
    """What takes an edit back, if the move holds it. It may have been made by hand."""
    with suppress(InputError):
        edit = read_tweak(each.edit)
        if undo := _noted_undo(move, each):
            return undo
        made = (read_tweak(other.edit) for other in move.tries if _noted_undo(move, other))
        undo = replace(edit, old=edit.new, new=edit.old)
        if edit.old and undo.fits(move) and not edit.fits(move) and not any(map(edit.rivals, made)):
            return undo
    return None


def _noted_undo(move: Move, each: Try) -> Tweak | None:
    with suppress(InputError):
        if each.undo and (undo := read_tweak(each.undo)).fits(move):
            return undo
    return None


def _with_undo(move: Move, number: int, undo: str) -> Move:
    tries = list(move.tries)
    tries[number] = replace(tries[number], undo=undo)
    return replace(move, tries=tuple(tries))
