"""Finds the shape keys that can show a blink, the mouth, the gaze, the looks and tears."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping

from ..face import ShapeKey
from ..looks import STAND_INS
from .names import name_table, words_of

_FEWEST_PARTS = 5  # of a look, such as a brow or a lip; with fewer, whole looks are mixed


def match_shape_keys(
    mesh: str, keys: Iterable[str], uses: Mapping[str, str] | None = None
) -> Iterator[ShapeKey]:
    """`uses` gives a key a second name, as a VRM's presets do."""
    spellings = spellings_of(keys, uses)
    table = name_table("shape_keys")

    def named(names: Iterable[str]) -> list[str]:
        return [key for key, ways in spellings.items() if not ways.isdisjoint(names)]

    chosen: dict[str, dict[str, float]] = {}
    for signal, groups in table["signals"].items():
        if found := next(filter(None, map(named, groups)), None):
            chosen[signal] = dict.fromkeys(found, 1.0)
    for look, stand_ins in STAND_INS.items():
        parts = table["parts"].get(look, {})
        made = {key: amount for names, amount in parts.items() for key in named(names.split())}
        if len(made) < _FEWEST_PARTS:
            made = _mixed(stand_ins, chosen)
        chosen.setdefault(f"look:{look}", made)
    for signal, amounts in chosen.items():
        yield from (ShapeKey(mesh, key, signal, amount) for key, amount in amounts.items())


def spellings_of(keys: Iterable[str], uses: Mapping[str, str] | None = None) -> dict[str, set[str]]:
    return {key: _spellings(key) | _spellings((uses or {}).get(key, key)) for key in keys}


def _mixed(
    shares: Mapping[str, float], chosen: Mapping[str, Mapping[str, float]]
) -> dict[str, float]:
    mixed: dict[str, float] = {}
    for signal, share in shares.items():
        for key, amount in chosen.get(signal, {}).items():
            mixed[key] = mixed.get(key, 0.0) + share * amount
    return mixed


def _spellings(key: str) -> set[str]:
    """The name's letters, with and without a prefix such as "blendShape1." or "A14_"."""
    tails = {key, re.sub(r"^.*\d[._]|^[^.]*\.(?=.{3})", "", key)}
    # A lone letter names a vowel only on its own: "A01" is a serial number.
    ways = {("".join(words_of(tail)), tail) for tail in tails}
    return {letters for letters, tail in ways if len(letters) > 2 or len(tail) == len(letters)}
