"""The numbers in a description: heights, ages and settings."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache

from .vocabulary import split, table

_FOOT, _INCH = 0.3048, 0.0254
_Measure = Callable[[list[float]], tuple[str, float]]


def measure_at(text: str, start: int) -> tuple[tuple[str, float], int] | None:
    """The setting that is written here, in lower case, and where it ends."""
    for pattern, measure in _patterns():
        if found := pattern.match(text, start):
            return measure([_number(each or "0") for each in found.groups()]), found.end()
    return None


@cache
def _numbers() -> dict[str, int]:
    small = {word: n for n, word in enumerate(split(table("numbers")), 1)}
    tens = {word: 10 * n for n, word in enumerate(split(table("tens")), 2)}
    return small | tens | {word[:-1] + "ies": n for word, n in tens.items()}


def _number(text: str) -> float:
    if text[-1].isdigit():
        return float(text.replace(",", "."))
    return sum(_numbers()[word] for word in re.split(r"[\s-]+", text))


@cache
def _patterns() -> list[tuple[re.Pattern[str], _Measure]]:
    small, tens = ("|".join(split(table(name))) for name in ("numbers", "tens"))
    spelt = rf"(?:(?:{tens})(?:[ -](?:{small})\b)?|{small})\b"
    ends = r"(?![0-9]|\.[0-9]|,[0-9]{1,2}\s*(?:m|ft|feet))"  # never inside another number
    whole, digits = rf"([0-9]{{1,4}}{ends}|{spelt})", r"[0-9]{1,4}(?:\.[0-9]{1,9})?|\.[0-9]{1,9}"
    bare = rf"([0-9]{{1,4}}(?:\.[0-9]{{1,2}}(?![0-9]|\s*(?:m|ft|feet)\b))?{ends}|{spelt})"
    number = rf"([0-9],[0-9]{{1,2}}(?=\s*(?:m|ft|feet))|{digits}|{spelt})[\s-]*"
    signed, sets = rf"([-+]?(?:{digits})){ends}", r"\s*[:=]?\s*"
    metres, inches = r"(?:metres?|meters?|m)", r"""(?:inch(?:es)?\b|ins?\b(?!\s+(?!tall)\w)|"|'')"""
    feet, tall = r"(?:(?:feet|foot|ft)(?![a-z])\.?|'(?![a-z']))", r"(?:[\s-]*(?:tall|high)\b)?"
    not_an_age = r"(?![\s-]*(?:y|mo))"
    then_inches = rf"(?:[\s-]*{bare}{not_an_age}(?:\s*{inches})?)?"
    decades = "|".join(word for word in _numbers() if word.endswith("ies"))
    years = r"(?:years?|yrs?|y/?o|y\.o)\b(?:[\s-]*old\b|\s+of\s+age\b)?"
    alone = r"(?=\s*(?:$|[;)]|[,.](?![0-9]{1,2}\b)|(?:with|in|and|wearing|who)\b))"
    measures: dict[str, _Measure] = {
        rf"([0-9])\s*{metres}\s*([0-9]{{2}})(?:\s*cm)?\b{not_an_age}{tall}": (
            lambda n: ("height", n[0] + n[1] / 100)
        ),
        rf"{number}{metres}\b{tall}": lambda n: ("height", n[0]),
        rf"{number}(?:cms?|centimetres?|centimeters?)\b{tall}": lambda n: ("height", n[0] / 100),
        # "On two feet" is not a height.
        rf"(?<!\bon )(?=\w){number}{feet}{then_inches}{tall}": (
            lambda n: ("height", n[0] * _FOOT + n[1] * _INCH)
        ),
        rf"([0-9]{{2,3}})\s*{inches}{tall}": lambda n: ("height", n[0] * _INCH),
        rf"height{sets}([0-4]\.[0-9]{{1,9}})\b(?!\s*\w)": lambda n: ("height", n[0]),
        rf"build{sets}{signed}": lambda n: ("build", n[0]),
        rf"stature{sets}{signed}": lambda n: ("stature", n[0]),
        rf"palette{sets}{whole}": lambda n: ("palette", n[0]),
        rf"(?:aged?{sets})?{number}months?\b(?:[\s-]*old\b)?": lambda n: ("years", n[0] / 12),
        rf"(?:aged?{sets})?{number}{years}": lambda n: ("years", n[0]),
        rf"aged?{sets}{bare}": lambda n: ("years", n[0]),
        rf"(?:(?:early|mid|late)[\s-]*)?([2-9]0(?='?s)|{decades})(?:'?s)?{alone}": (
            lambda n: ("years", n[0] + 5)
        ),
        rf"(?!1[2-9][0-9]|[2-9][0-9]{{2}}|[0-9]{{4}}){whole}{alone}": lambda n: ("years", n[0]),
    }
    return [(re.compile(pattern), measure) for pattern, measure in measures.items()]
