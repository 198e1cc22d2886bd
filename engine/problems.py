"""Located errors and warnings, shared by everything that reads a user's input."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal


@dataclass(frozen=True)
class Where:
    """A place in the input: a line and column (from 1) in text, or a path in JSON."""

    line: int = 0
    column: int = 0
    path: str = ""

    def __str__(self) -> str:
        return self.path or (f"{self.line}:{self.column}" if self.line else "")


NOWHERE = Where()


@dataclass(frozen=True)
class Problem:
    code: str
    says: str
    fix: str
    where: Where = NOWHERE
    source: str = ""
    severity: Literal["error", "warning"] = "error"

    def __str__(self) -> str:
        place = ":".join(part for part in (self.source, str(self.where)) if part)
        label = "warning: " if self.severity == "warning" else ""
        return f"{place + ': ' if place else ''}{label}{self.says}; {self.fix}"


class InputError(Exception):
    """Bad input. It holds every problem found, and its text is fit to show to a user."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(problems)
        super().__init__("\n".join(map(str, self.problems)))

    def within(self, source: str) -> InputError:
        """The same problems, with `source` as the file of those that name none."""
        return InputError(replace(each, source=each.source or source) for each in self.problems)


def refuse(code: str, says: str, fix: str, where: Where = NOWHERE, source: str = "") -> InputError:
    """An error with one problem, to be raised by the caller."""
    return InputError([Problem(code, says, fix, where, source)])


def warning(code: str, says: str, fix: str, where: Where = NOWHERE, source: str = "") -> Problem:
    return Problem(code, says, fix, where, source, "warning")
