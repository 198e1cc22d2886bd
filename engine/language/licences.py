"""Which moves are free to ship, and the notice about those that may not be."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ..problems import Problem, warning
from ..suggest import quote
from .library import PUBLISHED_PREFIX
from .program import Move
from .spelling import words_of

# Its names and nothing else, as any other word may be a condition.
_CC0 = re.compile(
    r"(?:spdx_)?(?:public_domain_)?(?:creative_commons_)?(?:cc_?0|cc_zero|(?<=commons_)zero)"
    r"(?:_v?1(?:_0)?)?(?:_universal)?(?:_public_domain(?:_dedication)?)?(?:_licen[cs]e)?"
)
_MOST_NAMED = 12


def is_free_to_ship(move: Move) -> bool:
    """A move with no licence is taken for the user's own, unless it credits someone."""
    if not move.license.strip():
        return not (move.author or move.id.startswith(PUBLISHED_PREFIX))
    return bool(_CC0.fullmatch(words_of(move.license)))


def licence_notice(moves: Iterable[Move]) -> list[Problem]:
    """One warning that names every move that is not CC0, or none."""
    named = list(dict.fromkeys(_credit(move) for move in moves if not is_free_to_ship(move)))
    if not named:
        return []
    verb, terms = ("is", "its") if len(named) == 1 else ("are", "their")
    if len(named) > _MOST_NAMED:
        named[_MOST_NAMED - 1 :] = [f"{len(named) - _MOST_NAMED + 1} more"]
    names = " and ".join(filter(None, (", ".join(named[:-1]), named[-1])))
    fix = f"check {terms} terms before you ship the result"
    return [warning("licence", f"{names} {verb} not CC0", fix)]


def _credit(move: Move) -> str:
    licence = f"licence {quote(move.license)}" if move.license.strip() else "no licence given"
    return f"{quote(move.name)} ({licence}" + f", by {quote(move.author)}" * bool(move.author) + ")"
