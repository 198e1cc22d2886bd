"""From a formula's text to its tree."""

from __future__ import annotations

import math
import re
from typing import NamedTuple

from ...limits import MAX_FORMULA_CHAIN, MAX_FORMULA_CHARACTERS, MAX_FORMULA_DEPTH
from ...problems import NOWHERE, InputError, Where, refuse
from ...suggest import DECIMAL_COMMA_FIX, did_you_mean, listed, quote
from ..curves import FUNCTIONS
from ..formula import Call, Formula, Node
from ..spelling import NAME, NUMBER, fold

KEYWORDS = ("and", "or", "not")
_TOKEN = re.compile(rf"(?P<number>{NUMBER})|(?P<name>{NAME})|\*\*|&&|\|\||[<>=!]=|\S")
_SAME = {"≤": "<=", "≥": ">=", "≠": "!=", "π": "pi"}
_NOT, _COMPARISON, _SIGN = 3, 4, 7
_BINDING = {
    "or": 1,
    "and": 2,
    **dict.fromkeys(("<", "<=", ">", ">=", "==", "!="), _COMPARISON),
    **dict.fromkeys("+-", 5),
    **dict.fromkeys("*/%", 6),
}
_INSTEAD = {
    "^": "write `pow(x, 2)`",
    "**": "write `pow(x, 2)`",
    "=": "write `==` to compare",
    "&&": "write `and`",
    "&": "write `and`",
    "||": "write `or`",
    "|": "write `or`, or `abs(x)`",
    "!": "write `not`",
    "·": "write `*`",
    ";": "put commas between a function's arguments",
    "?": "multiply by a comparison instead, as in `(t < 1)*5`",
    "°": "angles in formulas are radians: write `30*pi/180`",
}


class _Token(NamedTuple):
    text: str  # empty at the end
    kind: str | None
    start: int


def parse_formula(text: str, where: Where = NOWHERE) -> Formula:
    """`where` is the place of the text's first character. Names are checked later."""
    if len(text) > MAX_FORMULA_CHARACTERS:
        says = f"the formula is longer than the limit of {MAX_FORMULA_CHARACTERS:,} characters"
        raise refuse("too-large", says, "split it over several `follows` blocks", where)
    folded = fold(text)
    source = folded.strip()
    where = shifted(where, len(folded) - len(folded.lstrip()))
    return Formula(source, _Parser(source, where).formula(), where)


def shifted(where: Where, columns: int) -> Where:
    return Where(where.line, where.column + columns) if where.line else where


class _Parser:
    """Precedence climbing. Each step gives a node and the height of its tree."""

    def __init__(self, source: str, where: Where) -> None:
        self._source, self._where = source, where
        self._tokens = [
            _Token(_SAME.get(found[0], found[0]), found.lastgroup, found.start())
            for found in _TOKEN.finditer(source)
        ]
        self._tokens.append(_Token("", None, len(source)))
        self._at = 0

    def formula(self) -> Node:
        node, _ = self._expression(0, 0)
        if self._next.text:
            raise self._unexpected()
        return node

    @property
    def _next(self) -> _Token:
        return self._tokens[self._at]

    def _take(self) -> _Token:
        self._at += 1
        return self._tokens[self._at - 1]

    def _expression(self, weakest: int, depth: int) -> tuple[Node, int]:
        left, compared = self._operand(depth), False
        while (binding := _BINDING.get(self._next.text, 0)) > weakest:
            operator = self._take()
            if compared and binding == _COMPARISON:
                fix = "write `a < b and b < c`"
                raise self._error(operator, "comparisons cannot be chained", fix)
            compared = binding == _COMPARISON
            left = self._call(operator, operator.text, [left, self._expression(binding, depth)])
        return left

    def _operand(self, depth: int) -> tuple[Node, int]:
        token = self._next
        if depth > MAX_FORMULA_DEPTH:
            says = f"the formula is nested deeper than the limit of {MAX_FORMULA_DEPTH}"
            raise self._error(token, says, "use fewer brackets", "too-deep")
        if token.text in ("-", "+", "not"):
            self._take()
            inner = self._expression(_NOT if token.text == "not" else _SIGN, depth + 1)
            name = "neg" if token.text == "-" else token.text
            return inner if name == "+" else self._call(token, name, [inner])
        if token.text == "(":
            self._take()
            inner = self._expression(0, depth + 1)
            self._close(token)
            return inner
        if token.kind == "number":
            if not math.isfinite(number := float(self._take().text)):
                fix = "write a smaller one"
                raise self._error(token, "this number is not finite", fix, "not-finite")
            return number, 0
        if token.kind != "name" or token.text in KEYWORDS:
            raise self._missing_value()
        self._take()
        return self._function(token, depth) if self._next.text == "(" else (token.text, 0)

    def _function(self, name: _Token, depth: int) -> tuple[Node, int]:
        if name.text not in FUNCTIONS:
            fix = did_you_mean(
                name.text, FUNCTIONS, f"use {listed(FUNCTIONS)}, or put `*` after it"
            )
            raise self._error(name, f"no function {quote(name.text)}", fix, "unknown-function")
        bracket, commas = self._take(), []
        arguments = [] if self._next.text == ")" else [self._expression(0, depth + 1)]
        while self._next.text == ",":
            commas.append(self._take())
            arguments.append(self._expression(0, depth + 1))
        self._close(bracket)
        self._check_arguments(name, len(arguments), commas)
        return self._call(name, name.text, arguments)

    def _check_arguments(self, name: _Token, count: int, commas: list[_Token]) -> None:
        fewest, most, _ = FUNCTIONS[name.text]
        suspects = [comma for comma in commas if self._between_digits(comma)]
        if suspects and count > fewest:
            # `min(t/0,3, 1)` has a valid number of arguments either way; its spacing tells.
            spaced = any(self._source[comma.start + 1] == " " for comma in commas)
            padded = any(re.match(",0[0-9]", self._source[each.start :]) for each in suspects)
            if spaced or padded or count > most:
                raise self._decimal_comma(suspects[0])
        if not fewest <= count <= most:
            wanted = f"{fewest}" if fewest == most else f"{fewest} to {most}"
            says = f"`{name.text}` takes {wanted} argument{'s' * (most > 1)}, not {count}"
            example = ", ".join(("x", "y", "z")[:fewest])
            raise self._error(name, says, f"write `{name.text}({example})`")

    def _call(self, at: _Token, name: str, arguments: list[tuple[Node, int]]) -> tuple[Node, int]:
        height = 1 + max(height for _, height in arguments)
        if height > MAX_FORMULA_CHAIN:
            says = f"the formula chains more operations than the limit of {MAX_FORMULA_CHAIN}"
            raise self._error(at, says, "group its terms in brackets, or split it", "too-deep")
        return Call(name, tuple(node for node, _ in arguments)), height

    def _close(self, bracket: _Token) -> None:
        if not self._next.text:
            raise self._error(bracket, "this `(` is never closed", "add the missing `)`")
        if self._next.text != ")":
            raise self._unexpected()
        self._take()

    def _between_digits(self, comma: _Token) -> bool:
        around = self._source[max(comma.start - 1, 0) : comma.start + 2]
        return re.fullmatch("[0-9],[0-9]", around) is not None

    def _decimal_comma(self, comma: _Token) -> InputError:
        says = "this looks like a decimal comma"
        return self._error(comma, says, DECIMAL_COMMA_FIX, "decimal-comma")

    def _missing_value(self) -> InputError:
        token = self._next
        if token.text and token.text not in (*_BINDING, ")", ","):
            return self._unexpected()
        place = f"before {quote(token.text)}" if token.text else "at the end of the formula"
        says = f"a value is missing {place}" if self._source else "the formula is empty"
        return self._error(token, says, "add a number, a name or a bracket")

    def _unexpected(self) -> InputError:
        token = self._next
        if self._between_digits(token):
            return self._decimal_comma(token)
        if token.text == ")":
            return self._error(token, "this `)` closes nothing", "remove it, or add a `(`")
        if token.kind or token.text == "(":
            says = f"an operator is missing before {quote(token.text)}"
            return self._error(token, says, "write one such as `*` or `+`")
        fix = _INSTEAD.get(token.text, "use numbers, names, functions and `+ - * / %`")
        return self._error(token, f"{quote(token.text)} cannot be used here in a formula", fix)

    def _error(self, token: _Token, says: str, fix: str, code: str = "bad-formula") -> InputError:
        if self._where.path:
            says += f" (character {token.start + 1} of the formula)"
        return refuse(code, says, fix, shifted(self._where, token.start))
