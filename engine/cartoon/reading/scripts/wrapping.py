"""Tells a speaker's name from other words before a colon, and mends lines that were wrapped."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace

from .. import vocabulary as english
from ..builder import CartoonBuilder
from ..directions.verbs import is_verb
from .lines import ScriptLine, heading_of, labelled, shown
from .speech import names_in

_NOT_IN_NAMES, _NOT_NAMES = english.listed("not in names"), english.listed("not names")
_NEVER_LAST = english.listed("never last")
_URL = re.compile(r"\w+://|www\.")
_ONLY_A_LINK = re.compile(r"(?:\w+://|www\.)\S+|\S+\.(?:com|org|net)(?:/\S*)?")
_FINISHED = tuple(".!?…。！？؟\"'”’)]—–-:")
_FULL_LINE = 50  # letters, from which a line may have been wrapped


def unwrapped(lines: list[ScriptLine], builder: CartoonBuilder) -> list[ScriptLine]:
    """With each line that goes on from the one above joined to it, or marked `is_words`."""
    kept: list[ScriptLine] = []
    speakers = Counter(found[1] for line in lines if (found := labelled(line)))
    above: ScriptLine | None = None  # the labelled line that the last line belongs to
    for before, line in zip([None, *lines], lines, strict=False):
        above = above if before and before.number + 1 == line.number else None
        found = labelled(line)
        heading = found and not builder.known(found[1]) and heading_of(found[1])
        wraps = bool(above and before and _goes_on(above, before, line, builder))
        wraps = wraps and not (before and _stands_alone(line, before, speakers))
        if found and not (heading and not (wraps and found[1].islower())):
            is_new = not all(map(builder.known, names_in(found[1], builder)))
            if is_new and (
                not _could_speak(found[1], builder)
                or (_ONLY_A_LINK.fullmatch(found[3]) and speakers[found[1]] == 1)
                or (wraps and _looks_wrapped(found[1], line, above))
            ):
                line, found = replace(line, is_words=True), None
        if found or not wraps or above is None:
            kept.append(line)
            above = line if found else None
        elif _heading(above, builder) == "note":
            continue
        elif _can_join(kept[-1], line, builder):
            text, marked = (f"{a} {b.lstrip()}" for a, b in _halves(kept[-1], line))
            kept[-1] = replace(kept[-1], text=text, marked=marked)
        else:
            kept.append(replace(line, goes_on=True))
    return kept


def _stands_alone(line: ScriptLine, before: ScriptLine, speakers: Counter[str]) -> bool:
    """As "the end", "tom waves" and "Tip: rest" do, where the line above has no full stop."""
    first, *rest = line.marked.split()
    name = line.marked.strip().partition(":")[0]
    if name.istitle() and (speakers[name] > 1 or name.lower() in english.FIRST_NAMES):
        return labelled(line) is not None
    if line.indented or before.marked.split()[-1] in _NEVER_LAST:
        return False
    if first.endswith(":") and first[0].isupper() and english.plain_words(first) in _NOT_NAMES:
        return not before.marked.endswith(",")
    is_an_ending = line.marked.lower() == "the end" and len(before.marked) < _FULL_LINE
    return is_an_ending or bool(first.islower() and first in speakers and is_verb(rest))


def _halves(first: ScriptLine, second: ScriptLine) -> tuple[tuple[str, str], ...]:
    start, end = second.at().column - 1, len(first.marked)
    return (first.text[:end], second.text[start:]), (first.marked, second.marked[start:])


def _heading(line: ScriptLine, builder: CartoonBuilder) -> str | None:
    found = labelled(line)
    return heading_of(found[1]) if found and not builder.known(found[1]) else None


def _goes_on(
    above: ScriptLine, before: ScriptLine, line: ScriptLine, builder: CartoonBuilder
) -> bool:
    heading, text = _heading(above, builder), line.marked.strip()
    if heading not in (None, "note", "caption", "text") or text[0] in "[(":
        return False
    if line.at().column > above.at().column and (line.indented or heading == "note"):
        return True
    if heading == "note" and before.marked.endswith(":"):
        return not labelled(line)
    is_cut_off = not before.marked.endswith(_FINISHED)
    is_full = len(before.marked) >= _FULL_LINE
    if is_cut_off and before.marked.split()[-1] in _NEVER_LAST:
        return True
    if text[0].islower() and not builder.known(text.split()[0]) and not _URL.match(text):
        return is_cut_off or is_full
    return is_cut_off and (is_full or before.marked.endswith(",")) and not _URL.match(text)


def _looks_wrapped(label: str, line: ScriptLine, above: ScriptLine | None) -> bool:
    """Whether words that could be a new name are more likely the end of the sentence above."""
    is_deeper = above is not None and line.indented and line.at().column > above.at().column
    names_have_capitals = above is not None and not above.marked.lstrip()[0].islower()
    return is_deeper or (label[0].islower() and names_have_capitals)


def _could_speak(label: str, builder: CartoonBuilder) -> bool:
    for name in names_in(label, builder):
        words = english.plain_words(name).split()
        plain = [word for word in name.split()[1:] if word.islower() and word not in ("the", "of")]
        is_a_sentence = len(words) > 1 and not _NOT_IN_NAMES.isdisjoint(words) and bool(plain)
        is_a_label = " ".join(word for word in words if not word.isdigit()) in _NOT_NAMES
        if not builder.known(name) and (
            is_a_sentence or is_a_label or len(plain) > 2 or len(words) > 5
        ):
            return False
    return True


def _can_join(first: ScriptLine, line: ScriptLine, builder: CartoonBuilder) -> bool:
    """A line with brackets keeps its own place for messages, and a name may start a direction."""
    words = line.marked.split()
    is_finished = shown(first.text).rstrip().endswith(_FINISHED) and not words[0][0].islower()
    may_direct = builder.known(words[0]) and not line.indented and not line.is_words
    is_long = len(first.text) + len(line.text) > 1000
    return not (is_finished or may_direct or is_long or "(" in line.marked or "[" in line.marked)
