"""The value of a formula at moments of a move, refused where it is not a usable number."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..language.formula import Formula, Value, evaluate, names_in
from ..limits import MAX_VALUE
from ..problems import NOWHERE, Where, refuse
from .clock import TICKS
from .voice import Voice, loudness


@dataclass(frozen=True, eq=False)
class Scope:
    names: Mapping[str, float]
    voice: Voice | None
    refuses: bool = True

    def value(self, value: Value, ticks: Ints, origins: Ints | int, where: Where) -> Floats:
        """One number for each tick, with `local` counted from `origins`."""
        names: dict[str, float | Floats] = dict(self.names)
        used = names_in(value)
        if "t" in used:
            names["t"] = ticks / TICKS
        if "local" in used:
            names["local"] = (ticks - origins) / TICKS
        if "loud" in used:
            names["loud"] = loudness(self.voice, ticks / TICKS)
        numbers = evaluate(value, names)
        if self.refuses and len(ticks) and not (np.abs(numbers) <= MAX_VALUE).all():
            if isinstance(value, Formula) and value.where != NOWHERE:
                where = value.where
            _refuse_first(np.broadcast_to(numbers, ticks.shape), ticks, where)
        return np.broadcast_to(numbers, ticks.shape)


def _refuse_first(numbers: Floats, ticks: Ints, where: Where) -> None:
    bad = np.flatnonzero(~(np.abs(numbers) <= MAX_VALUE))
    first = bad[np.argmin(ticks[bad])]
    when = f"at t = {ticks[first] / TICKS:.6g} s"
    if np.isfinite(numbers[first]):
        says = f"this value is {numbers[first]:.3g} {when}, past the limit of {MAX_VALUE:g}"
        raise refuse("too-large", says, "use a smaller value", where)
    fix = "look for a division by 0, the root of a negative number or a huge power"
    raise refuse("not-finite", f"this formula is not a finite number {when}", fix, where)
