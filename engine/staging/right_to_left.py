"""Hebrew and Arabic for a renderer that only lays letters side by side, from the left.

Blender ships no library for this, and python-bidi, which needs arabic-reshaper beside it, is
compiled, so the extension would have to bundle a wheel for each platform and Python.
"""

from __future__ import annotations

import re
import unicodedata
from functools import cache

_MIRRORED = str.maketrans("()[]{}<>«»", ")(][}{><»«")
_TATWEEL = "\u0640"


def display_order(line: str) -> str:
    """The line as it is seen from left to right, with Arabic letters in their joined forms."""
    if not any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in line):
        return line
    letters = _joined(_clusters(line))
    kinds = "".join(_kind(letter[0]) for letter in letters)
    if kinds.strip("n .").startswith("R"):
        letters = _reversed(letters)
        for run in re.finditer(r"L(?:[Ln .]*[Ln])?|n(?:\.?n)*", kinds):
            start, stop = len(letters) - run.end(), len(letters) - run.start()
            letters[start:stop] = _reversed(letters[start:stop])
    else:
        for run in re.finditer(r"R(?:[R .]*R)?", kinds):
            letters[run.start() : run.end()] = _reversed(letters[run.start() : run.end()])
    return "".join(letters)


def _kind(letter: str) -> str:
    kinds = {"R": "R", "AL": "R", "L": "L", "EN": "n", "AN": "n", "CS": "."}
    return kinds.get(unicodedata.bidirectional(letter), " ")


def _reversed(letters: list[str]) -> list[str]:
    return [letter.translate(_MIRRORED) for letter in reversed(letters)]


def _clusters(line: str) -> list[str]:
    """Each letter with the marks that sit on it. Lam and alef are written as one letter."""
    clusters: list[str] = []
    for letter in line:
        if clusters and (unicodedata.combining(letter) or clusters[-1] + letter in _forms()):
            clusters[-1] += letter
        else:
            clusters.append(letter)
    return clusters


@cache
def _forms() -> dict[str, dict[str, str]]:
    """Each Arabic letter's isolated, initial, medial and final forms, from Unicode's own tables."""
    forms: dict[str, dict[str, str]] = {_TATWEEL: dict.fromkeys(("initial", "final"), _TATWEEL)}
    for code in (*range(0xFB50, 0xFBD7), *range(0xFBFC, 0xFC00), *range(0xFE80, 0xFEFD)):
        form, *parts = unicodedata.decomposition(chr(code)).split() or [""]
        if parts:
            letter = "".join(chr(int(part, 16)) for part in parts)
            forms.setdefault(letter, {})[form.strip("<>")] = chr(code)
    return forms


def _joined(clusters: list[str]) -> list[str]:
    bases = [each[:2] if each[:2] in _forms() else each[0] for each in clusters]
    forms = [{}, *(_forms().get(base, {}) for base in bases), {}]
    joined = []
    for index, (cluster, base) in enumerate(zip(clusters, bases, strict=True)):
        before, own, after = forms[index : index + 3]
        joins = ("initial" in before and "final" in own, "initial" in own and "final" in after)
        form = (("isolated", "initial"), ("final", "medial"))[joins[0]][joins[1]]
        joined.append(own.get(form, base) + cluster[len(base) :])
    return joined
