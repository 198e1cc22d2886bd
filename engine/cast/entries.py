"""Typed access to a character pack's JSON, with errors that give the path of what is wrong."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Floats
from ..problems import InputError, Where, refuse
from ..suggest import did_you_mean, quote

_LARGEST = 10.0  # metres; a mesh's triangles grow with its size
_SMALLEST_SIZE = 1e-4


@dataclass(frozen=True)
class Entry:
    value: Any
    path: str = ""

    def wrong(self, says: str, fix: str) -> InputError:
        return refuse("bad-character", says, fix, Where(path=self.path))

    def __contains__(self, key: str) -> bool:
        return key in self._typed(dict, "an object")

    def __getitem__(self, key: str) -> Entry:
        if key not in self:
            raise self.wrong(f"{quote(key)} is missing", "add it")
        return self.get(key, None)

    def get(self, key: str, default: object) -> Entry:
        value = self._typed(dict, "an object").get(key, default)
        return Entry(value, f"{self.path}.{key}" if self.path else key)

    def only(self, *known: str) -> Entry:
        for key, entry in self.fields().items():
            if key not in known:
                raise entry.wrong("this field is unknown", did_you_mean(key, known))
        return self

    def fields(self) -> dict[str, Entry]:
        return {key: self[key] for key in self._typed(dict, "an object")}

    def items(self, least: int = 0) -> list[Entry]:
        values = self._typed(list, "a list")
        if len(values) < least:
            raise self.wrong("this list is too short", f"give at least {least}")
        return [Entry(value, f"{self.path}[{index}]") for index, value in enumerate(values)]

    def text(self) -> str:
        return str(self._typed(str, "text"))

    def flag(self) -> bool:
        return bool(self._typed(bool, "true or false"))

    def choice(self, choices: Collection[str]) -> str:
        if self.text() not in choices:
            raise self.wrong(f"{quote(self.value)} is unknown", did_you_mean(self.value, choices))
        return self.text()

    def number(self, least: float = -_LARGEST, most: float = _LARGEST) -> float:
        if type(self.value) not in (int, float) or not least <= self.value <= most:
            raise self.wrong("this is not a usable number", f"give one from {least:g} to {most:g}")
        return float(self.value)

    def version(self, newest: int) -> None:
        if type(self.value) is not int or self.value < 1:
            raise self.wrong("this is not a format version", f"write {newest}")
        if self.value > newest:
            raise self.wrong("this character is in a newer format", "update the add-on")

    def numbers(self, count: int, least: float = -_LARGEST, most: float = _LARGEST) -> Floats:
        if len(self.items()) != count:
            raise self.wrong("this list has the wrong length", f"give {count} numbers")
        return np.array([item.number(least, most) for item in self.items()])

    def angles(self, count: int) -> Floats:
        return self.numbers(count, -360.0, 360.0)

    def sizes(self, count: int) -> Floats:
        """Positive numbers, where one may stand for all."""
        if isinstance(self.value, list):
            return self.numbers(count, _SMALLEST_SIZE)
        return np.full(count, self.number(_SMALLEST_SIZE))

    def _typed(self, kind: type, called: str) -> Any:
        if not isinstance(self.value, kind):
            raise self.wrong(f"this is not {called}", f"write {called} here")
        return self.value
