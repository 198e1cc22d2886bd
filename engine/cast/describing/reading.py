"""The one reader of descriptions, for scripts, JSON cartoons, the command and the panel."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from ...limits import MAX_LINE_CHARACTERS
from ...problems import NOWHERE, InputError, Problem, Where, refuse, warning
from ...suggest import quote
from ..alterations import fitted
from ..characters import load_character
from ..description import HEIGHTS, Description
from .files import read_character_file
from .naming import is_a_name, suggested_by
from .outfitting import outfitted
from .people import is_person
from .shaping import looks_of_age, with_body, with_size
from .wishes import SEE_THE_LIST, Wishes, wishes_in

_FILE = re.compile(r"""(?i)\s*["'“‘]?(.*?\.json)["'”’]?(?![^\s,;])""")
_NAMED = re.compile(r"[\s\[]{0,9}([^(),.]{1,60})\([^()]*\)[\s\]]*")
_MOST_WARNINGS = 20


@dataclass(frozen=True)
class Reading:
    description: Description
    warnings: tuple[Problem, ...] = ()
    understood: bool = True  # any of it
    has_palette: bool = False  # it chose its own

    def beside(self, others: Iterable[Description]) -> Description:
        """With the next palette of its kind, so that two of a kind differ."""
        if self.has_palette:
            return self.description
        twins = sum(each.body == self.description.body for each in others)
        return replace(self.description, palette=twins)


def read_description(
    text: str,
    where: Where = NOWHERE,
    *,
    name: str = "",
    base: Description | None = None,
    find_file: Callable[[str], Path] = Path,
) -> Reading:
    """Words, a character file, or a file and then words. `where` is the text's first letter.

    The words change `base`. With no base and no file, the character's `name` may suggest one.
    """
    if len(text) > MAX_LINE_CHARACTERS:
        says = f"this description has more than the limit of {MAX_LINE_CHARACTERS:,} characters"
        raise refuse("line-too-long", says, "shorten it", where)
    file, text = _split_file(text)
    warnings: list[Problem] = []
    has_palette = base is not None
    if file:
        base, has_palette = read_character_file(find_file(file), warnings.append)
    suggested = "" if base else suggested_by(name)
    slots = load_character(base).colours if base and base.own_body else ()
    wishes = wishes_in(text, bool(base or suggested), slots)
    layers = _with_looks(wishes)
    who = with_body(base or Description(), layers)
    if suggested and is_person(who):
        wishes = wishes_in(text, True)
        layers = [*_with_looks(wishes_in(suggested)), *_with_looks(wishes)]
        who = with_body(Description(), layers)
    who = with_size(outfitted(fitted(who), [*looks_of_age(who, layers), *layers]), layers)
    if who.height is not None and not HEIGHTS[0] <= who.height <= HEIGHTS[1]:
        says = f"a character cannot be {who.height:g} m tall"
        fix = f"give a height from {HEIGHTS[0]:g} to {HEIGHTS[1]:g} m"
        raise refuse("bad-height", says, fix, _at(where, wishes.settings["height"].start))
    doubts = sorted(wishes.doubts, key=lambda each: each.start)[:_MOST_WARNINGS]
    warnings += (warning(it.code, it.says, it.fix, _at(where, it.start)) for it in doubts)
    understood = bool(file) or not wishes.is_empty
    return Reading(
        fitted(who), tuple(warnings), understood, has_palette or "palette" in wishes.settings
    )


def asked_for(
    text: str,
    source: str = "",
    base: Description | None = None,
    find_file: Callable[[str], Path] = Path,
) -> Reading:
    """For an option or a field that holds only a description: some of it must be understood."""
    (name, words), where = _split_name(text), Where(1, 1) if source else NOWHERE
    try:
        reading = read_description(words, where, name=name, base=base, find_file=find_file)
    except InputError as error:
        raise error.within(source) from None
    if not reading.understood:
        fix = next((it.fix for it in reading.warnings if it.fix != SEE_THE_LIST), SEE_THE_LIST)
        raise refuse("unknown-character", f"there is no character called {quote(text)}", fix)
    warnings = (replace(each, source=each.source or source) for each in reading.warnings)
    return replace(reading, warnings=tuple(warnings))


def reworded(text: str, base: Description, find_file: Callable[[str], Path] = Path) -> Reading:
    """The words are all of the description. Only the body stays, unless they name another."""
    bare = Description(base.body, own_body=base.own_body)
    if base.own_body and text.strip().lower().startswith(base.body.lower()):
        text = text.strip()[len(base.body) :]
        if not text.strip(", "):
            return Reading(bare)
    return asked_for(text, base=bare, find_file=find_file)


def _with_looks(wishes: Wishes) -> list[Wishes]:
    """What "chef" stands for lies under the other words, which may change it."""
    return [*map(wishes_in, wishes.looks), wishes]


def _split_name(text: str) -> tuple[str, str]:
    """The name in "Jo (tall man)", as a cast has it, and the text with that blanked."""
    found = _NAMED.fullmatch(text)
    if found and is_a_name(found[1]) and wishes_in(found[1]).doubts:
        return found[1].strip(), " " * found.end(1) + text[found.end(1) :]
    return "", text


def _split_file(text: str) -> tuple[str, str]:
    """The character file that it names, and the text with that blanked."""
    if not (found := _FILE.match(text)):
        return "", text
    start = 0
    # os.path gives False where pathlib raises, as for a name that is too long to be a path.
    if not os.path.isfile(found[1]):  # noqa: PTH113
        start = max(found[0].rfind(mark) for mark in ",;") + 1
        found = _FILE.match(text, start) or found
    return found[1], text[:start] + " " * (found.end() - start) + text[found.end() :]


def _at(where: Where, offset: int) -> Where:
    return replace(where, column=where.column + offset) if where.line else where
