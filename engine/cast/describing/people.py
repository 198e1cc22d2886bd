"""Which bodies are people, and how they stand to one another by age and sex."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..characters import load_character
from ..description import Description
from .vocabulary import table

_SEXES = ("anyone", "female", "male")
_USUAL = Description().body


def is_person(who: Description) -> bool:
    if who.own_body:
        body = load_character(Description(who.body, own_body=who.own_body))
        return body.legs == 2 and "skin" in body.colours
    return _place_of(who.body) is not None


def sex_of(body: str) -> str | None:
    place = _place_of(body)
    return None if place is None or place[1] == _SEXES[0] else place[1]


def person_from(bodies: Sequence[str], years: float | None) -> str:
    """The one body that is all of these, as "baby girl" and "old man" are."""
    sex = next(filter(None, map(sex_of, bodies)), _SEXES[0])
    if years is None:
        ages = [place[0] for place in map(_place_of, bodies) if place and place[0] != _grown()]
        years = min(ages, default=_grown())
    return str([row for row in table("people") if row["from"] <= years][-1][sex])


def is_old(years: float) -> bool:
    return bool(years >= table("people")[-1]["from"])


def height_at(years: float) -> float | None:
    """Of a child. A baby and a grown-up have their body's own."""
    ages, heights = zip(*table("heights by age"), strict=True)
    growing = ages[0] <= years <= ages[-1]
    return round(float(np.interp(years, ages, heights)), 2) if growing else None


def could_be_called(body: str, called: str) -> bool:
    """Whether "the girl" may be a `kid`, or "the woman" a `grandma`."""
    own, other = _place_of(body), _place_of(called)
    if own is None or other is None:
        return body == called
    same_sex = own[1] == other[1] or _SEXES[0] in (own[1], other[1])
    return same_sex and (own[0] < _grown()) == (other[0] < _grown())


def _grown() -> float:
    place = _place_of(_USUAL)
    return place[0] if place else 0.0


def _place_of(body: str) -> tuple[float, str] | None:
    """The age from which it is used, and its sex."""
    rows = table("people")
    return next(((row["from"], sex) for row in rows for sex in _SEXES if row[sex] == body), None)
