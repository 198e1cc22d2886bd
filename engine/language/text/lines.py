"""A text as lines, and the tree that their indentation makes."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from ...limits import MAX_BLOCK_DEPTH, MAX_LINES
from ...problems import Problem, Where, refuse
from ..findings import Findings
from ..spelling import LINE_BREAK, VISIBLE_ONLY, fold
from .cursor import Cursor

_OPENS = re.compile(r".*:$|(?:at +the +same|forever|repeat|for|if|else)\b|[-*·]* *[0-9]+$")
_QUOTE_MARK = re.compile(r" {0,3}>")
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
    rows = LINE_BREAK.split(text)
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
                margin = re.sub(r"[^\t]", " ", raw.translate(VISIBLE_ONLY)[: len(margin)])
            code = "" if content.startswith("//") else content
            lines.append(Line(number, raw, code.partition("#")[0].rstrip(), margin))
    return lines


def outline(lines: list[Line], findings: Findings) -> list[Branch]:
    """The tree of one script's blocks."""
    depths, problems = _depths(lines, _tab_width(lines))
    findings.add(problems)
    levels: list[list[Branch]] = [[]]
    for line, depth in zip(lines, depths, strict=True):
        branch = Branch(line)
        levels[depth].append(branch)
        levels[depth + 1 :] = [branch.children]
    return levels[0]


def _tab_width(lines: list[Line]) -> int:
    """Where tabs are mixed with spaces, only one reading of them may make sense."""
    margins = "".join({line.margin for line in lines})
    if " " not in margins or "\t" not in margins:
        return _TAB_WIDTHS[0]
    readings = {width: _depths(lines, width) for width in _TAB_WIDTHS}
    sound = {
        width: depths
        for width, (depths, problems) in readings.items()
        if not problems and _every_body_filled(lines, depths)
    }
    candidates = sound or {width: depths for width, (depths, _) in readings.items()}
    if len(set(map(tuple, candidates.values()))) == 1:
        return next(iter(candidates))
    says = "tabs and spaces are mixed, so the indentation is ambiguous"
    where = next(line.where for line in lines if "\t" in line.margin)
    raise refuse("indentation", says, "indent with only one of them", where)


def _every_body_filled(lines: list[Line], depths: list[int]) -> bool:
    rows = zip(lines, depths, depths[1:], strict=False)
    return all(below > depth for line, depth, below in rows if _OPENS.match(line.text))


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
