"""The problems found so far in one input, so that all of them can be reported at once."""

from __future__ import annotations

from collections.abc import Iterable

from ..limits import MAX_ERRORS
from ..problems import NOWHERE, Problem, Where, warning


class TooManyErrors(Exception):
    """Reading stopped early. The problems up to there are in the `Findings`."""


class Findings:
    def __init__(self) -> None:
        self._problems: dict[Problem, None] = {}  # an ordered set
        self.errors = 0

    @property
    def problems(self) -> tuple[Problem, ...]:
        return tuple(self._problems)

    def error(self, code: str, says: str, fix: str, where: Where = NOWHERE) -> None:
        self.add([Problem(code, says, fix, where)])

    def warn(self, code: str, says: str, fix: str, where: Where = NOWHERE) -> None:
        self.add([warning(code, says, fix, where)])

    def add(self, problems: Iterable[Problem]) -> None:
        for problem in problems:
            self._problems[problem] = None
            self.errors += problem.severity == "error"
            if self.errors >= MAX_ERRORS:
                says = f"stopped reading after {MAX_ERRORS} errors"
                last = Problem("too-many-errors", says, "fix these and try again", problem.where)
                self._problems[last] = None
                raise TooManyErrors
