"""How long blocks take. It depends on the settings alone, so it is known before playing."""

from __future__ import annotations

import math
from collections.abc import Iterator

from ..language import program as blocks
from ..language.formula import Formula, Value, evaluate, fixed_names
from ..language.program import Block, Body, Program
from ..problems import refuse
from .clock import NEVER, TICKS, to_ticks

_LONGEST_COMMON_PERIOD = 20 * TICKS
_FALLBACK_CYCLE = 5 * TICKS
_MOST_PASSES, _ROUNDING = 12, 4  # of the longest period; ticks in each period


def _common_period(periods: set[int]) -> int:
    longest = max(periods)
    if (exact := math.lcm(*periods)) < _LONGEST_COMMON_PERIOD:
        return exact
    # A half or a third of a period is rounded to a tick, and must still count as dividing it.
    for cycle in range(longest, _MOST_PASSES * longest + 1, longest):
        fits = (min(cycle % it, -cycle % it) <= _ROUNDING * (cycle // it + 1) for it in periods)
        if all(fits) and (cycle == longest or cycle < _LONGEST_COMMON_PERIOD):
            return cycle
    return _FALLBACK_CYCLE


class Timing:
    """The durations of one program's blocks, in ticks. An endless block takes `NEVER`."""

    def __init__(self, program: Program, legs: int) -> None:
        self.names = {**fixed_names(legs), **program.values}
        self._durations: dict[int, int] = {}

    def number(self, value: Value, block: Block) -> float:
        number = float(evaluate(value, self.names) if isinstance(value, Formula) else value)
        if not math.isfinite(number):
            says = "this block's formula is not a finite number with these settings"
            raise refuse("not-finite", says, "look for a division by 0", block.where)
        return number

    def ticks(self, value: Value, block: Block) -> int:
        seconds = self.number(value, block)
        if seconds < 0:
            says = f"a time cannot be negative, and this one is {seconds:g} s"
            raise refuse("negative-time", says, "use 0 or more seconds", block.where)
        return to_ticks(seconds)

    def period(self, wave: blocks.Wave) -> int:
        ticks = self.ticks(wave.every, wave)
        if ticks == 0:
            says = "a wave's period cannot be 0"
            raise refuse("zero-period", says, "make `every` more than 0 s", wave.where)
        return ticks

    def times(self, repeat: blocks.Repeat) -> int:
        count = self.number(repeat.times, repeat)
        if count < 0 or abs(count - round(count)) > 1e-9:
            says = f"a body cannot be repeated {count:g} times"
            raise refuse("bad-count", says, "use a whole number, 0 or more", repeat.where)
        return round(count)

    def chosen(self, block: blocks.If) -> Body:
        return block.body if self.number(block.condition, block) else block.otherwise

    def of_body(self, body: Body) -> int:
        return min(sum(map(self.of_block, body)), NEVER)

    def of_block(self, block: Block) -> int:
        if id(block) not in self._durations:
            self._durations[id(block)] = self._duration(block)
        return self._durations[id(block)]

    def _duration(self, block: Block) -> int:
        match block:
            case blocks.Ramp():
                return self._finite(self.ticks(block.over, block))
            case blocks.Wait() | blocks.For():
                return self._finite(self.ticks(block.seconds, block))
            case blocks.Together():
                return max(map(self.of_body, block.branches), default=0)
            case blocks.If():
                return self.of_body(self.chosen(block))
            case blocks.Repeat():
                count = self.times(block)
                once = self.of_body(block.body) if count else 0
                return NEVER if once == NEVER else self._finite(count * once)
            case blocks.Forever():
                if self.of_body(block.body) == 0:
                    says = "this `forever` takes no time, so it would never end"
                    fix = "put a `wait` or a `glide` inside it"
                    raise refuse("empty-forever", says, fix, block.where)
                return NEVER
        return 0

    @staticmethod
    def _finite(ticks: int) -> int:
        """Far past any limit, and still far from endless when many are added."""
        return min(ticks, NEVER >> 17)

    def lead_in_and_cycle(self, scripts: tuple[Body, ...]) -> tuple[int, int]:
        """When everything that happens once is over, and the period of what goes on."""
        found = [each for script in scripts for each in self._rhythms(script, 0)]
        periods = [period for _, period in found if period]
        cycle = _common_period(set(periods)) if periods else _FALLBACK_CYCLE
        return max((start for start, _ in found), default=0), cycle

    def _rhythms(self, body: Body, now: int) -> Iterator[tuple[int, int]]:
        """(start, period) of what never stops, and (end, 0) of each stretch that does."""
        for block in body:
            if isinstance(block, blocks.Forever) and self.of_body(block.body) < NEVER:
                yield now, self.of_body(block.body)
                yield from ((now, period) for _, period in self._rhythms(block.body, now))
            elif isinstance(block, blocks.Wave):
                yield now, self.period(block)
            else:
                for inner in self._lasting_bodies(block):
                    yield from self._rhythms(inner, now)
            if self.of_block(block) == NEVER:
                return
            now += self.of_block(block)
        yield now, 0

    def leaves_running(self, body: Body) -> bool:
        return any(
            isinstance(block, blocks.Wave | blocks.Follow)
            or any(map(self.leaves_running, self._lasting_bodies(block)))
            for block in body
        )

    def _lasting_bodies(self, block: Block) -> tuple[Body, ...]:
        """The bodies that run, and whose waves outlive the block."""
        if isinstance(block, blocks.If):
            return (self.chosen(block),)
        if isinstance(block, blocks.For) or (
            isinstance(block, blocks.Repeat) and not self.times(block)
        ):
            return ()
        return blocks.bodies_of(block)
