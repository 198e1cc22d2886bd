"""Typed access to one JSON object, with errors that give the field's path."""

from __future__ import annotations

import math
from typing import Any

from ...problems import InputError, Where, refuse
from ...suggest import nearest
from .builder import CartoonBuilder, clean_text, quoted


class Fields:
    """Each getter takes the names that a field may have. The first is the documented one."""

    def __init__(self, value: object, path: str) -> None:
        self.where = Where(path=path or "(top)")
        if not isinstance(value, dict):
            says = f"{quoted(value)} is not an object"
            raise refuse("bad-type", says, "write {…} with its fields here", self.where)
        self._path = path
        self._values: dict[str, Any] = value
        self._asked: list[str] = []

    def name(self, *names: str) -> str | None:
        self._asked += names
        return next((name for name in names if self._values.get(name) is not None), None)

    def path(self, *names: str) -> str:
        return f"{self._path}.{self.name(*names) or names[0]}".lstrip(".")

    def at(self, *names: str) -> Where:
        return Where(path=self.path(*names))

    def raw(self, *names: str) -> Any:
        name = self.name(*names)
        return None if name is None else self._values[name]

    def items(self) -> list[tuple[str, Any]]:
        self._asked += self._values
        return list(self._values.items())

    def missing(self, name: str) -> InputError:
        return refuse("missing-field", f'"{name}" is missing', "add that field", self.where)

    def wrong(self, names: tuple[str, ...], wanted: str) -> InputError:
        says = f'{quoted(self.raw(*names))} cannot be used as "{self.name(*names)}"'
        return refuse("bad-field", says, f"give {wanted}", self.at(*names))

    def text(self, *names: str) -> str | None:
        value = self.raw(*names)
        if value is None:
            return None
        if isinstance(value, bool) or not isinstance(value, str | int | float):
            raise self.wrong(names, "text in quotes")
        return clean_text(str(value), self.at(*names))

    def needed_text(self, *names: str) -> str:
        if text := self.text(*names):
            return text
        raise self.wrong(names, "some text") if self.name(*names) else self.missing(names[0])

    def number(self, *names: str, low: float, high: float) -> float | None:
        value = self.raw(*names)
        if value is None:
            return None
        try:
            number = math.nan if isinstance(value, bool) else float(value)
        except (TypeError, ValueError, OverflowError):
            number = math.nan
        if not low <= number <= high:
            raise self.wrong(names, f"a number from {low:,g} to {high:,.0f}")
        return number

    def whole(self, *names: str, low: int, high: int) -> int | None:
        number = self.number(*names, low=low, high=high)
        if number is not None and number % 1:
            raise self.wrong(names, "a whole number")
        return None if number is None else int(number)

    def flag(self, *names: str) -> bool:
        value = self.raw(*names)
        if value not in (None, True, False):
            raise self.wrong(names, "true or false")
        return bool(value)

    def child(self, *names: str) -> Fields:
        value = self.raw(*names)
        return Fields({} if value is None else value, self.path(*names))

    def listed(self, *names: str) -> tuple[tuple[Any, str], ...]:
        """Each item with its path."""
        value = self.raw(*names)
        if value is None:
            raise self.missing(names[0])
        if not isinstance(value, list):
            raise self.wrong(names, "a list, […]")
        return tuple((item, f"{self.path(*names)}[{i}]") for i, item in enumerate(value))

    def warn_of_others(self, builder: CartoonBuilder) -> None:
        for name, value in self._values.items():
            if name not in self._asked and value is not None:
                guess = nearest(name, self._asked)
                fix = f'write "{guess}" if you meant that' if guess else "remove it"
                says = f"the field {quoted(name)} is not known here, and is ignored"
                builder.warn("unknown-field", says, fix, self.at(name))
