"""Puts the pieces of a fit together as a program, with what other kinds of body need."""

from __future__ import annotations

import numpy as np

from ..language.channels import CHANNELS
from ..language.formula import body_kind
from ..language.program import (
    Block,
    Body,
    Follow,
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
from ..playback.recorded.angles import PIXELS, SIDES, off_its_feet
from ..playback.recorded.translating import rearing, strides_in
from ..playback.timing import Timing
from .curves import Curves
from .pieces import SHORT_LINE, Piece
from .waves import share_of

_CALM, _STILL = 20.0, 0.06 * PIXELS  # degrees of the trunk and pixels of a foot, on all fours
_PLANTED_PAWS = tuple((f"plant:hand:{number}", 1.0) for _, number, _ in SIDES)


def program_of(curves: Curves, legs: list[Piece], arms: list[Piece], trunk: list[Piece]) -> Program:
    kind, top = body_kind(curves.cut.legs), list[Block]([View(curves.view)])
    scripts: list[Body]
    if kind == 2 and curves.speed:
        own, branches = _parts([*legs, *trunk, *arms])
        own += [Together(tuple(branches))] if len(branches) > 1 else [*sum(branches, ())]
        top += [Set(_course(curves)), *_swimming(curves)]
        scripts = [(*top, If(parse_formula("legs == 4"), _trotting(curves), tuple(own)))]
    elif kind == 2 and _suits_four_legs(curves):
        own, branches = _parts([*legs, *trunk], _PLANTED_PAWS)
        start, moving = _parts(arms)
        moving = [(*start, *it) for it in moving[:1] or [()]] + moving[1:]
        others = [(If(parse_formula("legs != 4"), it),) for it in moving if it]
        scripts = _scripts([*top, *own], branches + others)
    else:
        more: Targets = (("reared", 1.0),) if kind == 2 else _at_ease(kind)
        own, branches = _parts([*legs, *trunk, *arms], _course(curves) + more)
        own += _swinging(curves) if kind == 4 and curves.speed else []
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
    left = round((ticks - timing.of_body(first)) / TICKS, 3)
    return Program((), ((*first, Wait(left)), *others))


def _course(curves: Curves) -> Targets:
    left, back, _ = curves.cut.speed
    course = float(round(np.degrees(np.arctan2(left, -back))))
    return tuple(
        (k, it) for k, it in (("speed", curves.speed), ("course", course)) if it and curves.speed
    )


def _suits_four_legs(curves: Curves) -> bool:
    """A nod does. For steps, bows and gestures, a dog stands up on its hind legs."""
    feet = [np.ptp(curves.channels[key]) for key in curves.stands]
    trunk = [
        np.abs(it).max()
        for key, it in curves.channels.items()
        if CHANNELS[key].part in ("hips", "torso") or key == "dy"
    ]
    return bool(
        max(feet, default=0) < _STILL
        and max(trunk) < _CALM
        and not rearing(curves.cut, off_its_feet(curves.cut)).any()
    )


def _at_ease(kind: int) -> Targets:
    return (("stance:relaxed", parse_formula(f"legs != {kind}")),)


def _footfall(curves: Curves) -> tuple[float, float]:
    """The share of the cycle at which the left foot lands, and that for which it is down."""
    down = curves.stands["lift:foot:-1"][:-1] > 0
    middle = np.angle(np.sum(down * np.exp(2j * np.pi * np.arange(len(down)) / len(down))))
    grounded = float(np.clip(down.mean(), 0.2, 0.7))
    return round(float(middle / (2 * np.pi) - grounded / 2) % 1, 2), round(grounded, 2)


def _trotting(curves: Curves) -> Body:
    """Four legs take the gait's pace and stride, and their own footfalls."""
    (lands, grounded), steps = _footfall(curves), strides_in(curves.cut)
    length = curves.speed * curves.seconds / steps
    grounded = round(min(max(grounded, 0.35), PIXELS / length), 2)
    stride: Targets = (("stride:length", round(length, 1)), ("stride:lift", 25.0))
    stride += (("stride:grounded", grounded), ("stride:roll", 25.0), ("dy", 14.0))
    stride += (("stride:lag", 0.5),) * (grounded < 0.5)
    cycles = f"{f'{steps}*' * (steps > 1)}t/{curves.seconds:g}" + f" - {lands:g}" * bool(lands)
    return (
        Set(stride),
        Follow("stride", parse_formula(cycles)),
        Wave("sin", ("dy", "pitch:head"), share_of(curves.seconds, 2 * steps), 4.0),
        Wave("sin", ("roll:tail",), share_of(curves.seconds, steps), 18.0),
    )


def _swimming(curves: Curves) -> Body:
    every = share_of(curves.seconds, strides_in(curves.cut))
    waves = (
        Wave("sin", ("sway:spine",), every, 30.0, 0.25),
        Wave("sin", ("ripple:spine",), every, 30.0),
    )
    return (If(parse_formula("legs == 0"), waves),)


def _swinging(curves: Curves) -> list[Block]:
    """Arms in place of front legs, each against its own leg."""
    steps, step = strides_in(curves.cut), curves.channels["step:foot:-1"][:-1]
    phase = round(float(np.angle(1j * np.fft.rfft(step)[steps])) / (2 * np.pi) % 1, 2)
    every = share_of(curves.seconds, steps)
    waves = (Wave("sin", (f"pitch:arm:{it}",), every, -25 * sign, phase) for _, it, sign in SIDES)
    return [If(parse_formula("legs != 4"), tuple(waves))]
