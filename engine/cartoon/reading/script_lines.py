"""A plain script as lines, without what is only decoration: comments, fences and bullets."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ...files.typography import SPACES
from ...language.spelling import LINE_BREAK
from ...problems import Where
from .builder import key_of

HEADINGS = {
    "title": "title",
    **dict.fromkeys(("cast", "characters"), "cast"),
    **dict.fromkeys(("place", "scene", "setting", "location"), "place"),
    **dict.fromkeys(("cut", "cut to", "camera", "shot"), "cut"),
    **dict.fromkeys(("sound", "sfx"), "sound"),
    **{word: word for word in ("caption", "music", "wait", "version")},
}
# A name, directions in brackets before the colon if any, and the rest of the line.
_LABELLED = re.compile(r"([^:()\[\]]{1,80}?)\s*((?:\([^()]*\)\s*)*):\s*(.*)")
_BLANKS = "\t\u200b\ufeff" + SPACES
_MARKS = str.maketrans("：（）［］【】", ":()[][]") | dict.fromkeys(map(ord, _BLANKS), " ")
_DECORATION = re.compile(r"^(?:[-*•>]|\d{1,4}[.)])\s+|^\*\*|\*\*(?=\s*:)|(?<=:)\*\*")
_FENCES = ("```", "~~~")
_COMMENT = re.compile(r"(?<=[\])]) {0,80}#| #(?: |$)")
# Words that are shown may hold a `#` of their own, so a comment there is set further apart.
_COMMENT_AFTER_WORDS = re.compile(r"(?<=[^:\s])(?:\s{2,80}|\t)#(?:\s|$)")


@dataclass(frozen=True)
class ScriptLine:
    """`marked` is `text` with look-alike colons and brackets made plain, letter for letter."""

    number: int
    text: str
    marked: str
    indented: bool

    def at(self, index: int | None = None) -> Where:
        start = len(self.marked) - len(self.marked.lstrip())
        return Where(self.number, 1 + (start if index is None else index))


def split_lines(text: str) -> Iterator[ScriptLine]:
    """The lines that say something. Bullets and bold marks are blanked, so columns hold."""
    for number, raw in enumerate(LINE_BREAK.split(text), 1):
        marked = raw.translate(_MARKS).rstrip()
        body = marked.lstrip()
        if any(c.isalnum() for c in body) and not body.startswith(("#", "//", *_FENCES)):
            indent = len(marked) - len(body)
            label, colon, rest = body.partition(":")
            head = _DECORATION.sub(lambda found: " " * len(found[0]), label + colon + rest[:2])
            yield _uncommented(ScriptLine(number, raw, " " * indent + head + rest[2:], indent > 0))


def fenced_lines(text: str) -> set[int]:
    """The numbers of the lines that are inside Markdown fences."""
    rows = enumerate(LINE_BREAK.split(text), 1)
    fences = [number for number, row in rows if row.lstrip().startswith(_FENCES)]
    pairs = zip(fences[::2], fences[1::2], strict=False)
    return {number for first, last in pairs for number in range(first + 1, last)}


def labelled(line: ScriptLine) -> re.Match[str] | None:
    """The parts of a "Name: words" line."""
    start = line.at().column - 1
    found = _LABELLED.fullmatch(line.marked, start)
    return found if found and len(found[1].split()) <= 5 else None


def heading_of(label: str) -> str | None:
    return HEADINGS.get(re.sub(r"(?<=^scene) \d+$", "", key_of(label)))


def _uncommented(line: ScriptLine) -> ScriptLine:
    if "#" not in line.marked:
        return line
    found = labelled(line)
    if found:
        shown = heading_of(found[1]) in (None, "title", "caption")
    else:
        shown = not line.marked.lstrip().startswith(("[", "("))
    comment = _COMMENT_AFTER_WORDS.search(line.text) if shown else _COMMENT.search(line.marked)
    if comment is None:
        return line
    end = comment.start()
    return ScriptLine(line.number, line.text[:end], line.marked[:end].rstrip(), line.indented)
