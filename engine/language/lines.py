"""A text as lines, and the tree that their indentation makes."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from ..limits import MAX_BLOCK_DEPTH, MAX_LINES
from ..problems import Problem, Where, refuse
from .cursor import Cursor
from .findings import Findings
from .spelling import INVISIBLE, fold

_OPENS = re.compile(r".*:$|(?:at +the +same|forever|repeat|for|if|else)\b|[-*·]* *[0-9]+$")
_LINE_BREAK = re.compile("[\n\v\x85\u2028\u2029]")  # word processors use them all
_QUOTE_MARK = re.compile(r" {0,3}>")
_VISIBLE_ONLY = dict.fromkeys(map(ord, INVISIBLE))
_TAB_WIDTHS = (4, 8, 2)


@dataclass(frozen=True, slots=True)
class Line:
    number: int
    raw: str  # as written
    text: str  # folded, without its indentation or comment
    margin: str  # its indentation, as spaces and tabs

    @property
    def where(self) -> Where:
        return Where(self.number, len(self.margin) + 1)

    def cursor(self) -> Cursor:
        return Cursor(" " * len(self.margin) + self.text, self.number)

    def indent(self, tab: int = _TAB_WIDTHS[0]) -> int:
        return len(self.margin.expandtabs(tab))


@dataclass(slots=True)
class Branch:
    """A line and the lines indented under it."""

    line: Line
    children: list[Branch] = field(default_factory=list)


def split_lines(text: str) -> list[Line]:
    """The lines that are not blank. A line that is only a comment has no `text`."""
    rows = _LINE_BREAK.split(text)
    if sum(map(bool, map(str.strip, rows))) > MAX_LINES:
        says = f"the text has more lines than the limit of {MAX_LINES:,}"
        raise refuse("too-large", says, "use `repeat` for what repeats", Where(len(rows), 1))
    if all(_QUOTE_MARK.match(row) for row in rows if row.strip()):  # quoted in a mail or a chat
        rows = [row.replace(">", " ", 1) for row in rows]
    lines = []
    for number, raw in enumerate(rows, 1):
        if raw.strip() and (content := (folded := fold(raw)).lstrip()):
            margin = " " * (len(folded) - len(content))
            if "\t" in raw:
                margin = re.sub(r"[^\t]", " ", raw.translate(_VISIBLE_ONLY)[: len(margin)])
            code = "" if content.startswith("//") else content
            lines.append(Line(number, raw, code.partition("#")[0].rstrip(), margin))
    return lines


def outline(lines: list[Line], findings: Findings) -> list[Branch]:
    """The tree of one script's blocks. Tabs mixed with spaces must have only one reading."""
    margins = "".join({line.margin for line in lines})
    widths = _TAB_WIDTHS if " " in margins and "\t" in margins else _TAB_WIDTHS[:1]
    readings = [_depths(lines, width) for width in widths]
    depths, problems = min(readings, key=lambda reading: len(reading[1]))
    if len(widths) > 1 and (problems or any(not bad and each != depths for each, bad in readings)):
        says = "tabs and spaces are mixed, so the indentation is ambiguous"
        where = next(line.where for line in lines if "\t" in line.margin)
        problems = [Problem("indentation", says, "indent with only one of them", where)]
    findings.add(problems)
    levels: list[list[Branch]] = [[]]
    for line, depth in zip(lines, depths, strict=True):
        branch = Branch(line)
        levels[depth].append(branch)
        levels[depth + 1 :] = [branch.children]
    return levels[0]


def _depths(lines: list[Line], tab: int) -> tuple[list[int], list[Problem]]:
    depths: list[int] = []
    problems = []
    indents = [line.indent(tab) for line in lines[:1]]  # of the open bodies
    stray = -1  # an indentation that was already reported
    for above, line in zip([None, *lines], lines, strict=False):
        indent = line.indent(tab)
        if above and indent > indents[-1] and _OPENS.match(above.text):
            indents.append(indent)
        while len(indents) > 1 and indent < indents[-1]:
            indents.pop()
        if len(indents) > MAX_BLOCK_DEPTH + 1:
            says = f"blocks are nested deeper than the limit of {MAX_BLOCK_DEPTH}"
            raise refuse("too-deep", says, "nest them less deeply", line.where)
        if indent not in (indents[-1], stray):
            says = "this line's indentation matches no block above it"
            fix = "line it up with its neighbours, and indent only under a line that ends in `:`"
            problems.append(Problem("indentation", says, fix, line.where))
        stray = -1 if indent == indents[-1] else indent
        depths.append(len(indents) - 1)
    return depths, problems
