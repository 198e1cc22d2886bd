"""Captions as the text of an .srt file."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable

from .subtitles import Card

_ENTRY = re.compile(r"(\d+:\d+:\d+,\d+) --> (\d+:\d+:\d+,\d+)(.*(?:\n.+)*)")
_STYLE_OR_TAG = re.compile(r"<([ibu])>((?:(?!<\1>).)*?)</\1>|<(/?\w[^<>]*)(?<!-)>", re.DOTALL)
# An arrow could pass for the next entry's times, and players expand `\n` and `&amp;`.
_TO_BREAK_UP = re.compile(r"(?<=--)(?=>)|(?<=<)(?=\w[^<>]*->)|(?<=\\)(?=[nNh])|(?<=&)(?=#?\w+;)")
_BRACES = str.maketrans("{}", "｛｝")


def to_srt(cards: Iterable[Card]) -> str:
    entries = []
    for number, card in enumerate(sorted(cards, key=lambda card: card.start), 1):
        # A blank line would end the entry.
        lines = (line for line in _without_markup(card.text).splitlines() if line.strip())
        times = f"{_timestamp(card.start)} --> {_timestamp(card.end)}"
        entries.append("\n".join([str(number), times, *lines, "", ""]))
    return "".join(entries)


def srt_between(srt: str, first: float, last: float) -> str:
    """The subtitles for a video of only these seconds of the cartoon."""
    found = [(_seconds_of(it[1]), _seconds_of(it[2]), it[3]) for it in _ENTRY.finditer(srt)]
    if not first and all(end <= last for _, end, _ in found):
        return srt  # the user may have edited it
    entries: list[str] = []
    for start, end, text in found:
        appears, goes = _timestamp(start - first), _timestamp(min(end, last) - first)
        if start < last and appears != goes:
            entries.append(f"{len(entries) + 1}\n{appears} --> {goes}{text}\n\n")
    return "".join(entries)


def _without_markup(text: str) -> str:
    """The format has no escapes, so look-alikes stand in for the signs that players act on."""
    return _TO_BREAK_UP.sub("\u200b", _without_tags(text)).translate(_BRACES)


def _without_tags(text: str) -> str:
    return _STYLE_OR_TAG.sub(
        lambda it: f"<{it[1]}>{_without_tags(it[2])}</{it[1]}>" if it[1] else f"‹{it[3]}›", text
    )


def _seconds_of(timestamp: str) -> float:
    hours, minutes, seconds = map(float, timestamp.replace(",", ".").split(":"))
    return 3600 * hours + 60 * minutes + seconds


def _timestamp(seconds: float) -> str:
    whole, milliseconds = divmod(math.floor(max(seconds, 0.0) * 1000 + 0.5), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02},{milliseconds:03}"
