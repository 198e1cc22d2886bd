"""Words for messages: what the user wrote, and what they probably meant."""

from __future__ import annotations

from collections.abc import Iterable
from difflib import get_close_matches
from itertools import islice

_LONGEST_QUOTE = 60
_MOST_LISTED = 14
_MOST_COMPARED = 300


def nearest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that `word` is most likely a misspelling of, if any is close."""
    by_folded = {choice.casefold(): choice for choice in islice(choices, _MOST_COMPARED)}
    found = get_close_matches(word[:_LONGEST_QUOTE].casefold(), by_folded, n=1, cutoff=0.6)
    return by_folded[found[0]] if found else None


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
