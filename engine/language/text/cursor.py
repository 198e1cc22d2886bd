"""A reading position in one line of a listing, and the values that can be read there."""

from __future__ import annotations

import math
import re
from functools import cache

from ...problems import InputError, Where, refuse
from ...suggest import DECIMAL_COMMA_FIX, quote
from ..formula import Value
from ..spelling import NAME, NUMBER
from .formula_parsing import parse_formula

_BRACKET = re.compile("[()]")


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(f"(?:{pattern}) *")


class Cursor:
    """Reads folded text from left to right. It always rests on a character that is not a space."""

    def __init__(self, text: str, line: int) -> None:
        self.text, self._line = text.rstrip(), line
        self.at = len(self.text) - len(self.text.lstrip())

    @property
    def where(self) -> Where:
        return Where(self._line, self.at + 1)

    @property
    def rest(self) -> str:
        return self.text[self.at :]

    @property
    def ended(self) -> bool:
        return self.at >= len(self.text)

    def sees(self, pattern: str) -> re.Match[str] | None:
        return _compiled(pattern).match(self.text, self.at)

    def take(self, pattern: str) -> str:
        """The text that matches here, moving past it; empty if nothing does."""
        found = self.sees(pattern)
        if found is None:
            return ""
        self.at = found.end()
        return found[0].rstrip()

    def expect(self, pattern: str, what: str, example: str) -> str:
        if taken := self.take(pattern):
            return taken
        raise self.expected(what, example)

    def finish(self, example: str) -> None:
        if not self.ended:
            raise self.expected("the end of the line", example)

    def expected(self, what: str, example: str) -> InputError:
        if self.ended:
            says = f"the line is cut off where {what} should come"
            return refuse("cut-off", says, f"finish it on this line, as in `{example}`", self.where)
        says = f"expected {what}, not {quote(self.rest)}"
        if self.rest[0] in "?\ufffd":
            fix = "a character was lost when the file was saved: type `-` for a dash, `,` for a dot"
            return refuse("lost-character", says, fix, self.where)
        return refuse("bad-block", says, f"write it like `{example}`", self.where)

    def number(self, example: str) -> float:
        where = self.where
        if found := self.sees(r"[-+]? *[0-9]*+,[0-9]++"):
            says = f"{quote(found[0].strip())} looks like a number with a decimal comma"
            raise refuse("decimal-comma", says, DECIMAL_COMMA_FIX, where)
        number = float(self.expect(rf"[-+]? *{NUMBER}", "a number", example).replace(" ", ""))
        if not math.isfinite(number):
            raise refuse("not-finite", "this number is not finite", "write a smaller one", where)
        return number

    def value(self, example: str) -> Value:
        """A number, or a formula in brackets."""
        where = self.where
        if self.sees(r"nan\b|[-+]?inf(?:inity)?\b"):
            raise refuse("not-finite", "this number is not finite", "write an ordinary one", where)
        if not self.sees(rf"-? *(?!s\b|over\b){NAME}|- *\("):
            value = self._bracketed() if self.sees(r"\(") else self.number(example)
            if not self.sees(r"[*^]|/(?!/)|[-+%] *[0-9(]"):
                return value
        says = "a value must be a number, or a formula in brackets"
        raise refuse("bad-value", says, "put brackets around all of it, as in `(h/2)`", where)

    def last_value(self, example: str) -> Value:
        """The value that fills the rest of the line, where brackets may be left out."""
        if self.ended:
            raise self.expected("a formula", example)
        if self.sees(rf"[-+]?{NUMBER}$"):
            return self.number(example)
        if self.sees(r"\(") and self._closing() == len(self.text) - 1:
            return self._bracketed()
        formula = parse_formula(self.rest, self.where)
        self.at = len(self.text)
        return formula

    def _bracketed(self) -> Value:
        end = self._closing()
        formula = parse_formula(self.text[self.at + 1 : end], Where(self._line, self.at + 2))
        self.at = end
        self.take(r"\)")
        return formula

    def _closing(self) -> int:
        depth = 0
        for bracket in _BRACKET.finditer(self.text, self.at):
            depth += 1 if bracket[0] == "(" else -1
            if depth == 0:
                return bracket.start()
        fix = "add the missing `)`, or restore the rest of the line if it was cut off or wrapped"
        raise refuse("bad-formula", "this `(` is never closed", fix, self.where)
