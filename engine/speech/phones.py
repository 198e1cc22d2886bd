"""The sounds of speech. Those of any language are named as the nearest English one, in ARPAbet."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Literal, NamedTuple

from ..packs_folder import PACKS

NO_WORD = -1
_ACCENTS = {"ˈ": 1.0, "ˌ": 0.5}
IPA_PAUSES = frozenset("^$,.;:!?…—–()，。！？、；：")


class Phone(NamedTuple):
    name: str
    start: float
    end: float
    word: int = NO_WORD  # which of the text's words it is in
    accent: float = 0.0  # 1 for its word's stressed vowel, where that is known


class Written(NamedTuple):
    """A phone in a row of IPA symbols: symbols[first:last], with its marks."""

    name: str
    first: int
    last: int
    accent: float


@cache
def table(name: Literal["vowels", "consonants", "alike", "ipa", "letters"]) -> dict[str, str]:
    """For each phone: its mouth shapes, or how it is written. `alike` groups them by ear."""
    return dict(json.loads((PACKS / "speech" / "phones.json").read_bytes())[name])


def is_vowel(name: str) -> bool:
    return name in table("vowels")


@cache
def _reader(script: Literal["ipa", "letters"]) -> tuple[re.Pattern[str], dict[str, str]]:
    names = {way: name for name, ways in table(script).items() for way in ways.split()}
    return re.compile("|".join(sorted(names, key=len, reverse=True))), names


def read_letters(letters: str) -> list[str]:
    pattern, names = _reader("letters")
    return [names[each] for each in pattern.findall(letters)]


def read_ipa(symbols: Sequence[str]) -> Iterator[Written]:
    """A stress mark is part of the phone after it, and any other mark of the one before."""
    pattern, names = _reader("ipa")
    text = "".join(symbols)
    owner = [index for index, symbol in enumerate(symbols) for _ in symbol]
    found = list(pattern.finditer(text))
    for match, limit in zip(found, [*(m.start() for m in found[1:]), len(text)], strict=False):
        first, last = match.span()
        accent = _ACCENTS.get(text[first - 1], 0.0) if first else 0.0
        while last < limit and text[last] not in IPA_PAUSES and text[last] not in " ˈˌ":
            last += 1
        yield Written(names[match[0]], owner[first - bool(accent)], owner[last - 1] + 1, accent)
