"""Other ways to say who speaks: "Ann [sad]:", "Ann, sadly:", "Ann says:" and "Ann - Hello"."""

from __future__ import annotations

import re
from dataclasses import replace

from .. import vocabulary as english
from ..builder import CartoonBuilder, key_of
from ..directions.mentions import is_adverb
from .lines import ScriptLine, heading_of, labelled

_SQUARE = re.compile(r"(\s*[^\W\d][^:()\[\]]{0,60})\[([^:()\[\]]{1,200})\](?=\s*:)")
_DASHED = re.compile(r"\s*([^\W\d][^:()\[\]]{0,40}?) ([-–—]) (?=[^a-z\s])")
_WITH_MORE = re.compile(r"(.+?)(?:['’]s (?i:(voice))|,? ([a-z][\w ]*))")
_VOICES, _NO_NAMES = english.listed("voices"), english.listed("not in names")


def with_plain_labels(lines: list[ScriptLine], builder: CartoonBuilder) -> list[ScriptLine]:
    """With each of them written as "Name (how): words"."""
    labels = {key_of(found[1]) for line in lines if (found := labelled(line))}
    names = {name for name in labels if not heading_of(name)} | set(builder.names)
    return [_plain(line, names, builder) for line in lines]


def _plain(line: ScriptLine, names: set[str], builder: CartoonBuilder) -> ScriptLine:
    if square := _SQUARE.match(line.marked):
        return _with(line, square.end(1), square.end(), f"({square[2]})")
    if (dashed := _DASHED.match(line.marked)) and key_of(dashed[1]) in names:
        return _with(line, dashed.start(2), dashed.end(2), ":")
    found = labelled(line)
    more = _WITH_MORE.fullmatch(found[1]) if found and not builder.known(found[1]) else None
    if not found or not more or heading_of(found[1]):
        return line
    how = "off" if more[2] else more[3]
    first = how.split()[0]
    is_a_verb = first.endswith("s") and english.match([first], _VOICES)[0] and more[1].istitle()
    says_how = first in ("to", "off") or is_adverb(first) or first in english.LOOK_WORDS
    if (says_how and key_of(more[1]) in names) or (is_a_verb and key_of(more[1]) not in _NO_NAMES):
        return _with(line, found.start(1) + more.end(1), found.end(1), f" ({how})")
    return line


def _with(line: ScriptLine, start: int, end: int, words: str) -> ScriptLine:
    text, marked = (each[:start] + words + each[end:] for each in (line.text, line.marked))
    return replace(line, text=text, marked=marked)
