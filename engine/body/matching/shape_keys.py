"""Finds the shape keys that can show a blink, the mouth, the gaze and the looks."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping

from ..face import ShapeKey
from .names import name_table, words_of

_SLEEPY_LIDS = 0.55


def match_shape_keys(
    mesh: str, keys: Iterable[str], uses: Mapping[str, str] | None = None
) -> Iterator[ShapeKey]:
    """`uses` gives a key a second name, as a VRM's presets do."""
    spellings = {key: _spellings(key) | _spellings((uses or {}).get(key, key)) for key in keys}
    chosen: dict[str, list[str]] = {}
    for signal, groups in name_table("shape_keys")["signals"].items():
        for group in groups:
            found = [key for key, ways in spellings.items() if not ways.isdisjoint(group)]
            if found:
                chosen[signal] = found
                break
    for signal, found in chosen.items():
        yield from (ShapeKey(mesh, key, signal) for key in found)
    if "look:sleepy" not in chosen:
        yield from (
            ShapeKey(mesh, key, "look:sleepy", _SLEEPY_LIDS) for key in chosen.get("blink", ())
        )


def _spellings(key: str) -> set[str]:
    """The name's letters, with and without a prefix such as "blendShape1." or "A14_"."""
    tails = {key, re.sub(r"^.*\d[._]|^[^.]*\.(?=.{3})", "", key)}
    # A lone letter names a vowel only on its own: "A01" is a serial number.
    ways = {("".join(words_of(tail)), tail) for tail in tails}
    return {letters for letters, tail in ways if len(letters) > 2 or len(tail) == len(letters)}
