"""Puts the pieces of a fit together as a program, with what other kinds of body need."""

from __future__ import annotations

import numpy as np

from ..language.formula import body_kind
from ..language.program import (
    Block,
    Body,
    Forever,
    If,
    Program,
    Set,
    Targets,
    Together,
    View,
    Wait,
    Wave,
)
from ..language.text.formula_parsing import parse_formula
from ..playback.clock import TICKS, to_ticks
from ..playback.recorded.angles import SIDES
from ..playback.timing import Timing
from . import other_bodies
from .curves import Curves
from .pieces import SHORT_LINE, Piece

_PLANTED_PAWS = tuple((f"plant:hand:{number}", 1.0) for _, number, _ in SIDES)


def program_of(curves: Curves, legs: list[Piece], arms: list[Piece], trunk: list[Piece]) -> Program:
    kind, top = body_kind(curves.cut.legs), list[Block]([View(curves.view)])
    scripts: list[Body]
    in_its_way = other_bodies.trotting if curves.speed else other_bodies.resting
    if kind == 2 and (on_four_legs := in_its_way(curves)):
        own, branches = _parts([*legs, *trunk, *arms])
        own += [Together(tuple(branches))] if len(branches) > 1 else [*sum(branches, ())]
        top += [Set(_course(curves)), *other_bodies.swimming(curves)] if curves.speed else []
        scripts = [(*top, If(parse_formula("legs == 4"), on_four_legs, tuple(own)))]
    elif kind == 2 and other_bodies.suits_four_legs(curves):
        own, branches = _parts([*legs, *trunk], _PLANTED_PAWS)
        start, moving = _parts(arms)
        moving = [(*start, *it) for it in moving[:1] or [()]] + moving[1:]
        others = [(If(parse_formula("legs != 4"), it),) for it in moving if it]
        scripts = _scripts([*top, *own], branches + others)
    else:
        more: Targets = (("reared", 1.0),)
        if kind != 2:  # it has arms and legs that the recording says nothing of
            more = (("stance:relaxed", parse_formula(f"legs != {kind}")),)
        own, branches = _parts([*legs, *trunk, *arms], _course(curves) + more)
        own += other_bodies.swinging(curves) if kind == 4 and curves.speed else []
        scripts = _scripts([*top, *own], branches)
    return _full_length(Program((), tuple(scripts)), curves)


def _parts(pieces: list[Piece], more: Targets = ()) -> tuple[list[Block], list[Body]]:
    """The first pose and the waves, which take no time; and the scripts that do."""
    lines: list[Targets] = []
    for start in filter(None, (more, *(it for piece in pieces for it in _halves(piece.start)))):
        if lines and len(lines[-1]) + len(start) <= SHORT_LINE:
            lines[-1] += start
        else:
            lines.append(start)
    waves = [block for it in pieces for block in it.body if isinstance(block, Wave)]
    timed = [it.body for it in pieces if it.body and not isinstance(it.body[0], Wave)]
    return [*map(Set, lines), *waves], timed


def _halves(targets: Targets) -> list[Targets]:
    """A long line is split between the left side and the right."""
    right = tuple(it for it in targets if it[0].endswith(":1") and len(targets) > SHORT_LINE)
    return [tuple(it for it in targets if it not in right), right]


def _scripts(top: list[Block], branches: list[Body]) -> list[Body]:
    return [(*top, *(branches[0] if branches else ())), *branches[1:]]


def _full_length(program: Program, curves: Curves) -> Program:
    """Where the end is still, or only quick waves are left, it still lasts as long."""
    timing, ticks = Timing(program, curves.cut.legs), to_ticks(curves.seconds)
    first, *others = scripts = program.scripts
    if curves.cut.loops:
        runs = any(timing.leaves_running(it) or timing.of_body(it) for it in scripts)
        if runs and timing.lead_in_and_cycle(scripts)[1] == ticks:
            return program
        return Program((), (*scripts, (Forever((Wait(curves.seconds),)),)))
    if any(timing.of_body(it) >= ticks for it in scripts if not isinstance(it[0], If)):
        return program
    if isinstance(first[-1], If):  # its other branch has the whole length already
        return Program((), (*scripts, (Wait(curves.seconds),)))
    left = round((ticks - timing.of_body(first)) / TICKS, 3)
    return Program((), ((*first, Wait(left)), *others))


def _course(curves: Curves) -> Targets:
    left, back, _ = curves.cut.speed
    course = float(round(np.degrees(np.arctan2(left, -back))))
    return tuple(
        (k, it) for k, it in (("speed", curves.speed), ("course", course)) if it and curves.speed
    )
