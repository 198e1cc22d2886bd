"""Typed access to parsed JSON, for every format, with errors that give the path and the fix."""

from __future__ import annotations

import json
import math
import sys
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np

from ..arrays import Floats
from ..problems import InputError, Problem, Where, refuse, warning
from ..suggest import did_you_mean, nearest, quote

_Word = TypeVar("_Word", bound=str)
_ANY_SIZE = sys.float_info.max


class Fields:
    """A JSON value and its path.

    Each getter takes the names that a field may have, the documented one first, and with no name
    reads the value itself. A null counts as left out, and text is read as it is.
    """

    def __init__(self, value: object, path: str = "") -> None:
        self._value, self._path = value, path
        self._asked: list[str] = []

    @property
    def where(self) -> Where:
        return self.at()

    @cached_property
    def _values(self) -> dict[str, Any]:
        if not isinstance(self._value, dict):
            raise self.wrong((), "an object, {…}")
        return self._value

    def name(self, *names: str) -> str | None:
        self._asked += names
        return self._given(names)

    def _given(self, names: tuple[str, ...]) -> str | None:
        return next((name for name in names if self._values.get(name) is not None), None)

    def path(self, *names: str) -> str:
        if not names:
            return self._path
        key = quote(self._given(names) or names[0])[1:-1]
        return f"{self._path}.{key}" if self._path else key

    def at(self, *names: str) -> Where:
        return Where(path=self.path(*names) or "$")

    def raw(self, *names: str) -> Any:
        if not names:
            return self._value
        name = self.name(*names)
        return None if name is None else self._values[name]

    def items(self) -> list[tuple[str, Any]]:
        self._asked += self._values
        return list(self._values.items())

    def missing(self, name: str) -> InputError:
        guess = nearest(name, (key for key in self._values if key not in self._asked))
        fix = f"rename {quote(guess)} to `{name}`" if guess else "add that field"
        return refuse("missing-field", f"`{name}` is missing", fix, self.where)

    def wrong(self, names: tuple[str, ...], wanted: str) -> InputError:
        shown = quote(json.dumps(self.raw(*names), ensure_ascii=False, default=str))
        return self.refuse(f"{shown} cannot be used here", f"give {wanted}", *names)

    def refuse(self, says: str, fix: str, *names: str) -> InputError:
        return refuse("bad-field", says, fix, self.at(*names))

    def needed(self, *names: str) -> Self:
        """The field's value, whatever its type, to be read with getters that take no name."""
        if names and not self.name(*names):
            raise self.missing(names[0])
        return type(self)(self.raw(*names), self.path(*names))

    def child(self, *names: str) -> Self:
        """An object, which is empty where it is left out."""
        return self.needed(*names) if self.name(*names) else type(self)({}, self.path(*names))

    def listed(self, *names: str, least: int = 0) -> tuple[tuple[Any, str], ...]:
        """Each item of a needed list, with its path."""
        value, path = self.needed(*names).raw(), self.path(*names)
        if not isinstance(value, list) or len(value) < least:
            raise self.wrong(names, f"a list of at least {least}" if least else "a list, […]")
        return tuple((item, f"{path}[{index}]") for index, item in enumerate(value))

    def children(self, *names: str, least: int = 0) -> list[Self]:
        """The items of a list, which may be left out unless `least` are needed."""
        if names and not least and not self.name(*names):
            return []
        return [type(self)(*item) for item in self.listed(*names, least=least)]

    def text(self, *names: str) -> str | None:
        value = self.raw(*names)
        if value is not None and not isinstance(value, str):
            raise self.wrong(names, "text in quotes")
        return value

    def needed_text(self, *names: str) -> str:
        if text := self.needed(*names).text():
            return text
        raise self.wrong(names, "some text")

    def one_of(self, name: str, choices: Collection[_Word], default: _Word | None = None) -> _Word:
        if default is not None and not self.name(name):
            return default
        return self.needed(name).choice(choices)

    def choice(self, choices: Collection[_Word]) -> _Word:
        word = self.needed_text()
        if word not in choices:
            raise self.refuse(f"{quote(word)} is not known here", did_you_mean(word, choices))
        return next(each for each in choices if each == word)

    def number(self, *names: str, low: float = -_ANY_SIZE, high: float = _ANY_SIZE) -> float | None:
        given = self.raw(*names) is not None
        return self.needed_number(*names, low=low, high=high) if given else None

    def needed_number(self, *names: str, low: float = -_ANY_SIZE, high: float = _ANY_SIZE) -> float:
        number = self._number_in(value := self.needed(*names).raw())
        if not low <= number <= high:
            is_quoted = isinstance(value, str) and value.lstrip("-").replace(".", "", 1).isdigit()
            raise self.wrong(names, "a number" + _range(low, high) + ", with no quotes" * is_quoted)
        return float(number)

    def whole(self, *names: str, low: float = -_ANY_SIZE, high: float = _ANY_SIZE) -> int | None:
        number = self.number(*names, low=low, high=high)
        if number is not None and number % 1:
            raise self.wrong(names, "a whole number")
        return None if number is None else int(number)

    def numbers(
        self, name: str, shape: tuple[int, ...], low: float = -_ANY_SIZE, high: float = _ANY_SIZE
    ) -> Floats:
        """A needed array. A -1 in its shape is any count but none."""
        cells = np.array(self.needed(name).raw(), dtype=object)
        fits = cells.ndim == len(shape) and all(
            wanted in (-1, count) for wanted, count in zip(shape, cells.shape, strict=True)
        )
        numbers = list(map(self._number_in, cells.ravel())) if fits else []
        if not numbers or not all(low <= number <= high for number in numbers):
            counts = " lists of ".join("some" if count < 0 else str(count) for count in shape)
            raise self.wrong(
                (name,), (f"{counts} numbers" if shape else "a number") + _range(low, high)
            )
        return np.array(numbers, dtype=float).reshape(cells.shape)

    def flag(self, *names: str, default: bool = False) -> bool:
        value = self.raw(*names)
        if value not in (None, True, False):
            raise self.wrong(names, "true or false")
        return default if value is None else bool(value)

    def version(self, newest: int, what: str) -> int:
        """The format's version `v`, which is 1 where it is left out. `what` is a noun: "place"."""
        version = self.whole("v", low=1) or 1
        if version > newest:
            says = f"this {what} has version {version:g}, which is newer than {newest}"
            raise refuse("newer-version", says, "update c4c-blender", self.at("v"))
        return version

    def unknown(self, *known: str) -> Iterator[Problem]:
        """A warning for each field that is neither `known` nor one that was asked for."""
        for name, fix in self._others((*known, *self._asked)):
            says = f"the field {quote(name)} is not known here, and is ignored"
            yield warning("unknown-field", says, fix, self.at(name))

    def only(self, *known: str) -> Self:
        """For a format in which an unknown field is an error."""
        for name, fix in self._others(known):
            says = f"the field {quote(name)} is not known here"
            raise refuse("unknown-field", says, fix, self.at(name))
        return self

    def _others(self, known: tuple[str, ...]) -> Iterator[tuple[str, str]]:
        names = dict.fromkeys(known)
        for name, value in self._values.items():
            if name not in names and value is not None:
                yield name, did_you_mean(name, names, "remove it")

    def _number_in(self, value: object) -> float:
        """NaN for what is not a number, so that no range holds it."""
        return value if isinstance(value, int | float) and not isinstance(value, bool) else math.nan


def _range(low: float, high: float) -> str:
    limits = (("from", low, low > -_ANY_SIZE), ("to", high, high < _ANY_SIZE))
    return "".join(f" {word} {limit:,.10g}" for word, limit, given in limits if given)
