"""Words for messages: what the user wrote, and what they probably meant."""

from __future__ import annotations

from collections.abc import Iterable
from difflib import get_close_matches
from itertools import islice

DECIMAL_COMMA_FIX = "write decimals with a point, as in `0.5`, and put a space after other commas"
_LONGEST_QUOTE = 60
_MOST_LISTED = 14
_MOST_COMPARED = 300


def nearest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that `word` is most likely a misspelling of, if any is close."""
    by_folded = {choice.casefold(): choice for choice in islice(choices, _MOST_COMPARED)}
    word = word[:_LONGEST_QUOTE].casefold()
    alike = get_close_matches(word, by_folded, n=5, cutoff=0.5)
    ranked = sorted((_slips(word, each), rank, each) for rank, each in enumerate(alike))
    if ranked and ranked[0][0] <= max(len(word) // 3, 1):
        return by_folded[ranked[0][2]]
    return next((by_folded[each] for each in get_close_matches(word, alike, cutoff=0.6)), None)


def _slips(typed: str, meant: str) -> int:
    """How many letters were added, dropped, changed or swapped with the next."""
    rows = [list(range(len(meant) + 1))]
    for i, letter in enumerate(typed, 1):
        row = [i]
        for j, other in enumerate(meant, 1):
            best = min(row[-1] + 1, rows[-1][j] + 1, rows[-1][j - 1] + (letter != other))
            if i > 1 and j > 1 and (letter, typed[i - 2]) == (meant[j - 2], other):
                best = min(best, rows[-2][j - 2] + 1)
            row.append(best)
        rows.append(row)
    return rows[-1][-1]


def quote(text: str) -> str:
    """A user's text, short and on one line, with nothing that a terminal would act on."""
    short = text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 3] + "..."
    return "`" + "".join(c if c.isprintable() else ascii(c)[1:-1] for c in short) + "`"


def listed(choices: Iterable[str]) -> str:
    words = [quote(choice) for choice in islice(choices, _MOST_LISTED + 1)]
    if len(words) > _MOST_LISTED:
        return ", ".join(words[:_MOST_LISTED]) + " and so on"
    return " or ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def did_you_mean(word: str, choices: Iterable[str], otherwise: str = "") -> str:
    """A fix that names the nearest choice; failing that `otherwise`, or all the choices."""
    choices = tuple(choices)
    if guess := nearest(word, choices):
        return f"did you mean {quote(guess)}?"
    return otherwise or f"use {listed(choices)}"
