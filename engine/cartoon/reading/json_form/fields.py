"""A cartoon's JSON fields, where people write a number for text, and text for a number."""

from __future__ import annotations

import math

from .... import limits
from ....files.fields import Fields
from ..builder import clean_text

SECONDS = ("seconds", "for", "over", "duration", "length", "time", "secs", "s")


class CartoonFields(Fields):
    def text(self, *names: str) -> str | None:
        value = self.raw(*names)
        text = str(value) if type(value) in (int, float) else super().text(*names)
        return text and clean_text(text, self.at(*names))

    def _number_in(self, value: object) -> float:
        try:
            return float(value) if isinstance(value, str) else super()._number_in(value)
        except ValueError:
            return math.nan


def seconds_in(fields: Fields) -> float | None:
    return fields.number(*SECONDS, low=0.05, high=limits.MAX_CARTOON_SECONDS)


def speed_in(fields: Fields) -> float:
    return fields.number("speed", low=0.1, high=10) or 1.0
