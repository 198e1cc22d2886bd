"""What a published page teaches: how its move shows a principle, and its "Try this" edits."""

from __future__ import annotations

import re
from itertools import takewhile

from ..findings import Findings
from ..program import Try
from .header import TRY_BAR
from .lines import Line
from .page import PRINCIPLE_HEADING, marks_page, unmarked

_TRY_HEADING = "try this"
_EDIT_MARK = re.compile(r"in the program:", re.I)
_BULLET = re.compile(r"^(?:[-*•·]|[0-9]{1,2}[.)]) +")
_RULE = re.compile(r"[-=*_]*+$")
_WHOLE_EDIT = re.compile(r"(?:[→⟶⇒➔➜>?]| to ) *+\S", re.I)


def page_lesson(above: list[Line]) -> str:
    """The prose under the heading that names the principle."""
    for at, line in enumerate(above):
        if unmarked(line).lower().startswith(PRINCIPLE_HEADING):
            prose = takewhile(_is_prose, above[at + 1 :])
            return " ".join(text for each in prose if not _RULE.match(text := unmarked(each)))
    return ""


def page_tries(below: list[Line], findings: Findings) -> list[Try]:
    """Each edit under "Try this", with the sentences that lead up to it."""
    headings = (at for at, line in enumerate(below) if unmarked(line).lower() == _TRY_HEADING)
    section = list(takewhile(_is_in_section, below[next(headings, len(below)) + 1 :]))
    tries: list[Try] = []
    said: list[str] = []
    while section:
        line = section.pop(0)
        prose, *marked = _EDIT_MARK.split(unmarked(line), maxsplit=1)
        if not _RULE.match(prose):
            said.append(prose.strip(" *") if said else _BULLET.sub("", prose).strip(" *"))
        if not marked:
            continue
        edit = _bare(marked[0])
        if section and not _WHOLE_EDIT.search(edit) and _runs_on(edit, section[0]):
            edit = _bare(f"{edit} {unmarked(section.pop(0))}")
        if edit:
            tries.append(Try(edit, " ".join(filter(None, said)), where=line.where))
        else:
            says = "no edit follows `In the program:`, so it is ignored"
            findings.warn("bad-try", says, "copy the whole page", line.where)
        said = []
    return tries


def _is_prose(line: Line) -> bool:
    return not (marks_page(line) or line.text.startswith(("settings:", "```", "~~~")))


def _is_in_section(line: Line) -> bool:
    return not marks_page(line) or bool(_EDIT_MARK.match(unmarked(line)))


def _runs_on(edit: str, line: Line) -> bool:
    """Whether a line is the rest of an edit that was wrapped, and not the next one's prose."""
    rest = unmarked(line)
    is_prose = rest.endswith(".") or _EDIT_MARK.search(rest)
    return not is_prose and bool(_WHOLE_EDIT.search(f"{edit} {rest}"))


def _bare(edit: str) -> str:
    return TRY_BAR.sub("·", edit.strip(" *`"))
