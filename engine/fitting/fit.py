"""Finds the shortest program that comes close enough to a recording."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ..language.program import Move, Program, walk
from ..language.reading import revised
from ..language.text.printing import to_listing
from ..limits import MAX_FITTED_SECONDS
from ..playback.clock import TICKS
from ..playback.recorded.cutting import cut_of
from ..problems import Problem, refuse, warning
from .closeness import Closeness, closeness, directions_of
from .curves import Curves, curves_of
from .mannequin import body_for
from .pieces import Piece, groupings
from .poses import KeyPoses, key_poses
from .waves import as_waves
from .writing import program_of

WITHIN = 4.0  # degrees, in the mean
LINES, LINES_A_SECOND = 60, 12  # the most, unless a size is asked for: whichever is more
# The prices of a line, in weighted square degrees; and in those times seconds.
_CHEAPEST, _DEAREST, _PRICELESS = 0.01, 3000.0, 1e9
_TELLING, _TRIES = 30.0, 9
_NO_BETTER = 1.08  # a mean that is within this of the best is worth no more blocks


@dataclass(frozen=True)
class Fit:
    move: Move
    blocks: int
    lines: int  # of its listing
    seconds: float
    loops: bool
    closeness: Closeness
    body: str  # what that was measured on
    warnings: tuple[Problem, ...] = ()

    @property
    def summary(self) -> str:
        size = f"{self.blocks} blocks for {'a loop of ' * self.loops}{self.seconds:.2f} s"
        mean, median, p95 = self.closeness.mean, self.closeness.median, self.closeness.p95
        return (
            f"{size}. On {self.body}, limbs and trunk point {mean:.1f}° from the recording's in "
            f"the mean (median {median:.1f}°, 95th percentile {p95:.1f}°)"
        )


def fitted(recorded: Move, blocks: int | None = None, within: float | None = None) -> Fit:
    """As few blocks as come `within` that many degrees, and no more than `blocks`.

    With `blocks` alone, it comes as close as that many can.
    """
    _require_fittable(recorded)
    search = _Search(recorded)
    most_lines = max(LINES, round(LINES_A_SECOND * search.curves.seconds))
    aim = within or (0.0 if blocks else WITHIN)

    def is_short(fit: Fit) -> bool:
        return fit.blocks <= blocks if blocks else bool(within) or fit.lines <= most_lines

    # Limbs that keep still would hide a lost nod in the mean, so by default a telling line stays.
    dearest = _DEAREST if within or blocks else min(_TELLING / search.curves.seconds, _TELLING / 2)
    fit = search.at(dearest)
    if not is_short(fit) or fit.closeness.mean > aim:
        fit = _best(search, is_short, aim, dearest if is_short(fit) else _DEAREST)
    if not is_short(fit):
        says = f"this recording needs at least {fit.blocks} blocks"
        raise refuse("too-few-blocks", says, "allow more", source=recorded.source)
    move = revised(_described(recorded), fit.move.program)
    return replace(fit, move=move, warnings=_doubts(fit, search.curves, within))


def _best(search: _Search, is_short: Callable[[Fit], bool], aim: float, dearest: float) -> Fit:
    """Halves the range of prices, toward the highest one that meets the aim."""
    low, high, fits = _CHEAPEST, dearest, []
    for _ in range(_TRIES):
        fits.append(fit := search.at(price := (low * high) ** 0.5))
        needs_more = is_short(fit) and fit.closeness.mean > aim
        low, high = (low, price) if needs_more else (price, high)
    fits = [*filter(is_short, fits)] or [search.at(_PRICELESS)]
    best = min(it.closeness.mean for it in fits)
    enough = aim if best <= aim else best * _NO_BETTER
    return min((it for it in fits if it.closeness.mean <= enough), key=lambda it: it.lines)


def _require_fittable(move: Move) -> None:
    if not move.program.recording:
        says = f"{move.name} is already a program of blocks, and not a recording"
        fix = "give a .bvh, or FILE#CLIP of a .glb, .fbx or .blend; `c4c show` prints a program"
        raise refuse("wrong-kind", says, fix, source=move.source)
    if (seconds := cut_of(move.program).ticks / TICKS) > MAX_FITTED_SECONDS:
        says = (
            f"the recording lasts {seconds:.0f} s, and blocks are fitted to {MAX_FITTED_SECONDS} s"
        )
        fix = "trim it with `--cut 0-10` or its `start` and `end`, or take one cycle with `--loop`"
        raise refuse("too-long", f"{says} at most", fix, source=move.source)


def _described(recorded: Move) -> Move:
    """It keeps the recording's name and credit."""
    return replace(recorded, id="", description=recorded.description or "Fitted to a recording.")


def _doubts(fit: Fit, curves: Curves, within: float | None) -> tuple[Problem, ...]:
    found, mean = [], fit.closeness.mean
    if curves.loses_its_way:
        says = "the recording turns as it travels, which blocks cannot, so they play on the spot"
        found.append(warning("on-the-spot", says, "trim it to a straight stretch to keep its way"))
    if mean > (within or 2 * WITHIN):
        says = f"the blocks come no closer than {mean:.1f}°"
        found.append(warning("far", says, "allow more blocks, or trim the recording"))
    return tuple(found)


class _Search:
    def __init__(self, recorded: Move) -> None:
        assert recorded.program.recording is not None
        self._rig, self._body = body_for(recorded.program.recording.legs)
        self.curves = curves_of(recorded, self._rig)
        self._wanted = directions_of(recorded, self._rig, self.curves.seconds)
        self._groupings = groupings(self.curves)
        self._poses: dict[tuple[str, ...], list[KeyPoses]] = {}

    def at(self, price: float) -> Fit:
        """The program in which each line spares at least `price` of error."""
        pieces: dict[tuple[str, ...], Piece] = {}
        for keys in {tuple(it) for ways in self._groupings for way in ways for it in way}:
            pieces[keys] = self._piece(list(keys), price)
        legs, arms, trunk = (
            min(
                ([pieces[tuple(it)] for it in way] for way in ways),
                key=lambda way: sum(it.cost(price) for it in way),
            )
            for ways in self._groupings
        )
        return self._measured(program_of(self.curves, legs, arms, trunk))

    def _piece(self, keys: list[str], price: float) -> Piece:
        curves = self.curves
        if tuple(keys) not in self._poses:
            self._poses[tuple(keys)] = key_poses(curves, keys)
        options = [it.piece(price) for it in self._poses[tuple(keys)]]
        steps = any(np.ptp(curves.channels[it]) > 1 for it in keys if it in curves.stands)
        if curves.cut.loops and not steps:  # a wave would slide a foot that stands
            options.append(as_waves(curves, keys, price))
        return min(options, key=lambda it: it.cost(price))

    def _measured(self, program: Program) -> Fit:
        move, seconds = Move(program, "", ""), self.curves.seconds
        found = closeness(self._wanted, directions_of(move, self._rig, seconds))
        blocks, lines = len([*walk(program.scripts)]), to_listing(program).count("\n")
        return Fit(move, blocks, lines, seconds, self.curves.cut.loops, found, self._body)
