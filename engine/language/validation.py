"""The mistakes that show without playing a program: names, times, counts and settings."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from ..problems import NOWHERE, Where
from ..suggest import did_you_mean, quote
from . import program as blocks
from .block_fields import fields_of
from .curves import FUNCTIONS
from .findings import Findings
from .formula import FIXED_NAMES, LIVE_NAMES, Formula, Value, evaluate, fixed_names, names_in
from .program import Block, Body, Program, Setting, bodies_of, stand_in, walk, with_bodies
from .spelling import number_text
from .text.formula_parsing import KEYWORDS, shifted
from .text.printing import choices_text, range_text
from .vocabulary import WORDS

# The values that fix the timing before anything plays, by the block's attribute.
_TIMING = {
    "over": "a time",
    "seconds": "a time",
    "every": "a wave's period",
    "times": "a count",
    "condition": "a condition",
}
_RESERVED = (*LIVE_NAMES, *KEYWORDS, "pi", "π")
_SIZES = {"h": "the character's height", "leg": "the legs' share of the height"}


def validate(program: Program, findings: Findings) -> Program:
    """Reports every mistake, and gives the program with stand-ins for its faulty blocks."""
    for setting in program.settings:
        _check_setting(setting, findings)
    values = {name: value for name, value in program.values.items() if name not in _RESERVED}
    faulty = {id(b) for b in walk(program.scripts) if not _names_known(b, values, findings)}
    for legs in body_kinds_of(program):
        names = {**fixed_names(legs), **values}
        timing = _TimingCheck(names, f" on a body with {legs} legs" * (legs != 2), faulty, findings)
        for script in program.scripts:
            timing.body(script, runs=True)
    if not faulty:
        return program
    return replace(program, scripts=tuple(_without(each, faulty) for each in program.scripts))


def body_kinds_of(program: Program) -> tuple[int, ...]:
    """The numbers of legs on which the program may run differently."""
    values = (value for block in walk(program.scripts) for _, value in _values(block))
    used = {name for value in values for name in names_in(value)} - program.values.keys()
    return (2, 4, 0, 6, 8) if "feet" in used else (2, 4, 0) if "legs" in used else (2,)


def _without(body: Body, faulty: set[int]) -> Body:
    return tuple(
        stand_in()
        if id(block) in faulty
        else with_bodies(block, tuple(_without(each, faulty) for each in bodies_of(block)))
        for block in body
    )


def _check_setting(setting: Setting, findings: Findings) -> None:
    name, value = setting.name, setting.value
    low = -math.inf if setting.low is None else setting.low
    high = math.inf if setting.high is None else setting.high
    stated = f"the setting {quote(name)} is {number_text(value)}"
    if name in _RESERVED:
        says, fix = f"{quote(name)} already has a meaning in formulas", "rename the setting"
    elif low > high:
        says, fix = f"the range of {quote(name)} is empty", "give its lower end first"
    elif len(dict(setting.choices)) < len(setting.choices):
        says, fix = f"two choices of {quote(name)} have the same name", "rename one"
    elif setting.choices and value not in dict(setting.choices).values():
        says, fix = f"{stated}, which is not one of its choices", f"use {choices_text(setting)}"
    elif not low <= value <= high:
        says, fix = f"{stated}, outside its range", f"make it {range_text(setting)}"
    elif name in _SIZES and value <= 0:
        says, fix = f"{stated}, but it is {_SIZES[name]}", "make it more than 0"
    else:
        return
    findings.error("bad-setting", says, fix, setting.where)


def _values(block: Block) -> Iterator[tuple[str, Value]]:
    """Each of the block's own values, with the attribute that holds it."""
    for field in fields_of(block):
        content = getattr(block, field.attribute)
        if field.kind == "targets":
            yield from ((field.attribute, value) for _, value in content)
        elif field.kind == "value" and content is not None:
            yield field.attribute, content


def _names_known(block: Block, settings: dict[str, float], findings: Findings) -> bool:
    errors = findings.errors
    for attribute, value in _values(block):
        if not isinstance(value, Formula):
            continue
        for name in sorted(names_in(value)):
            if name in LIVE_NAMES and attribute in _TIMING:
                says = f"{_TIMING[attribute]} cannot use `{name}`, which changes as the move plays"
                fix = "use only numbers and settings there"
                findings.error("live-name", says, fix, _place(name, value))
            elif name not in settings and name not in FIXED_NAMES and name not in LIVE_NAMES:
                says, fix = f"no setting {quote(name)}", _name_fix(name, settings)
                findings.error("unknown-setting", says, fix, _place(name, value))
    # A misspelt view, look, ease or wave was reported where it was read.
    words = ((f.kind, getattr(block, f.attribute)) for f in fields_of(block) if f.kind in WORDS)
    return findings.errors == errors and all(word in (None, *WORDS[kind]) for kind, word in words)


def _name_fix(name: str, settings: dict[str, float]) -> str:
    if name in FUNCTIONS:
        return f"call the function with brackets, as in `{name}(x)`"
    declare = f"declare it, as in {quote(f'settings: {name} = 1')}"
    return did_you_mean(name, (*settings, *FIXED_NAMES, *LIVE_NAMES), declare)


def _place(name: str, formula: Formula) -> Where:
    found = re.search(rf"(?<!\w){re.escape(name)}(?!\w)", formula.source)
    return shifted(formula.where, found.start() if found else 0)


class _TimingCheck:
    """Checks the values that are known in advance, and works out which blocks take time.

    In a body that these settings never run, only plain numbers are checked.
    """

    def __init__(
        self, names: dict[str, float], note: str, faulty: set[int], findings: Findings
    ) -> None:
        self._names, self._note, self._faulty, self._findings = names, note, faulty, findings

    def body(self, body: Body, runs: bool) -> bool:
        """Whether the body takes time."""
        for loop, block in pairwise(body):
            if isinstance(loop, blocks.Forever) and block.where != NOWHERE:
                says = "this block never runs, as the `forever` before it never ends"
                fix = "move it above the loop, or into a script of its own"
                self._findings.warn("unreachable", says, fix, block.where)
        return sum(self._block(block, runs) for block in body) > 0

    def _block(self, block: Block, runs: bool) -> bool:
        known = None if id(block) in self._faulty else self._known_values(block, runs)
        if known is None:
            for body in bodies_of(block):
                self.body(body, runs=False)
            return True
        match block:
            case blocks.Ramp() | blocks.Wait():
                return known.get("over", known.get("seconds", 1.0)) > 0
            case blocks.For():
                self.body(block.body, runs)
                return known.get("seconds", 1.0) > 0
            case blocks.Together():
                return max(self.body(branch, runs) for branch in block.branches)
            case blocks.Repeat():
                times = round(known.get("times", 1.0))
                once = self.body(block.body, runs and times > 0)
                return once and times > 0
            case blocks.If():
                taken = bool(known.get("condition", 1.0))
                first = self.body(block.body, runs and taken)
                second = self.body(block.otherwise, runs and not taken)
                if not runs:
                    return True
                return first if taken else second
            case blocks.Forever():
                if self.body(block.body, runs):
                    return True
                says, fix = "this `forever` takes no time", "put a `wait` or a `glide` in it"
                self._fail(block, "endless-loop", says, fix, block.where)
                return True
        return False

    def _known_values(self, block: Block, runs: bool) -> dict[str, float] | None:
        """The block's values that do not change as it plays; None if one of them is wrong."""
        known, sound = {}, True
        for attribute, value in _values(block):
            if not isinstance(value, Formula):
                number, where = value, block.where
            elif runs and names_in(value).isdisjoint(LIVE_NAMES):
                number, where = float(evaluate(value, self._names)), value.where
            else:
                continue
            known[attribute] = number
            if fault := _fault(block, attribute, value, number):
                self._fail(block, *fault, where)
                sound = False
        return known if sound else None

    def _fail(self, block: Block, code: str, says: str, fix: str, where: Where) -> None:
        self._faulty.add(id(block))
        self._findings.error(code, says + self._note, fix, where)


def _fault(
    block: Block, attribute: str, value: Value, number: float
) -> tuple[str, str, str] | None:
    if isinstance(value, Formula) and not math.isfinite(number):
        says = f"the formula {quote(value.source)} is not finite at any time, from t = 0 s on"
        return "not-finite", says, "check for a division by 0 or the root of a negative number"
    if attribute == "strength" and not isinstance(value, Formula) and not 0 <= number <= 1:
        return "bad-strength", f"a look's strength cannot be {number:g}", "make it from 0 to 1"
    if attribute not in _TIMING:
        return None
    if isinstance(block, blocks.Wave) and number <= 0:
        says = f"the wave's period is {number:g} s"
        return "bad-period", says, "make `every` more than 0"
    if attribute in ("over", "seconds") and number < 0:
        return "negative-time", f"the time is negative ({number:g} s)", "make it 0 or more"
    if attribute == "times" and (number < 0 or abs(number - round(number)) > 1e-9):
        says = f"a block cannot repeat {number:g} times"
        return "bad-count", says, "use a whole number, 0 or more; `floor(x)` rounds down"
    return None
