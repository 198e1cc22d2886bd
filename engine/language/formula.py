"""Formulas as trees, and their value over arrays. No text is ever run."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..arrays import Floats
from ..problems import NOWHERE, Where
from .curves import FUNCTIONS

# Names that change as the move plays, so durations, counts and conditions may not use them.
LIVE_NAMES = ("t", "local", "loud")
# Names that every move has. A setting called `legs` or `feet` hides the body's.
FIXED_NAMES = {"pi": float(np.pi), "legs": 2.0, "feet": 2.0}


def body_kind(legs: int) -> int:
    """What a move calls `legs`. Six or eight act as four do, and one or three as two."""
    return 4 if legs >= 4 else 2 if legs else 0


def fixed_names(legs: int) -> dict[str, float]:
    return {**FIXED_NAMES, "legs": float(body_kind(legs)), "feet": float(legs)}


@dataclass(frozen=True)
class Call:
    """A function or an operator applied to arguments. "neg" is the minus of one argument."""

    name: str
    arguments: tuple[Node, ...]


Node = float | str | Call  # a number, a name or a call


@dataclass(frozen=True)
class Formula:
    source: str  # as written, without the brackets that enclose it in a listing
    tree: Node = field(compare=False)
    where: Where = field(default=NOWHERE, compare=False)

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(_names(self.tree))


Value = float | Formula

OPERATORS: dict[str, Callable[..., Floats]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "%": np.mod,
    "neg": np.negative,
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "==": np.equal,
    "!=": np.not_equal,
    "and": np.logical_and,
    "or": np.logical_or,
    "not": np.logical_not,
}


def evaluate(value: Value, names: Mapping[str, float | Floats]) -> Floats:
    """The value, broadcast over any arrays in `names`. The caller checks that it is finite."""
    if not isinstance(value, Formula):
        return np.asarray(value, float)
    with np.errstate(all="ignore"):
        return _evaluate(value.tree, names)


def _evaluate(node: Node, names: Mapping[str, float | Floats]) -> Floats:
    if isinstance(node, Call):
        function = OPERATORS.get(node.name) or FUNCTIONS[node.name][2]
        return np.asarray(function(*[_evaluate(each, names) for each in node.arguments]), float)
    return np.asarray(names[node] if isinstance(node, str) else node, float)


def names_in(value: Value) -> frozenset[str]:
    return value.names if isinstance(value, Formula) else frozenset()


def _names(node: Node) -> Iterator[str]:
    if isinstance(node, str):
        yield node
    elif isinstance(node, Call):
        for argument in node.arguments:
            yield from _names(argument)
