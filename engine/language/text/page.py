"""What a published page says around its listing: its headings, its title and its credits."""

from __future__ import annotations

import re
from itertools import pairwise

from ..spelling import VISIBLE_ONLY
from .lines import Line

PROGRAM_HEADING = "the program, line by line"
_PURPOSE_HEADING = "what it is for"
PRINCIPLE_HEADING = "the principle it shows:"
_HEADING = re.compile(
    rf"(?:{_PURPOSE_HEADING}|{PROGRAM_HEADING}|try this|works on)$|{PRINCIPLE_HEADING}"
    r"|written out in full|how it differs from|in the program:|use it in a cartoon"
)
_DOT = r"\s*[·•,?|*-]\s+"
_FOOTER = re.compile(rf"(?P<id>\w++:beh:[\w.-]+){_DOT}version\s+(?P<version>[\w.+-]+)", re.I)
_CREDITS = re.compile(rf"(?:{_DOT}(?!by\s)(?P<license>.+?))??(?:{_DOT}by\s+(?P<author>.+))?", re.I)
LONGEST_TITLE = 80
_LONGEST_FOOTER = 400


def unmarked(line: Line) -> str:
    """The start of a line of prose, without Markdown's marks for headings and bold."""
    return " ".join(line.raw[:2000].translate(VISIBLE_ONLY).split()).lstrip("# ").strip("*")


def marks_page(line: Line) -> bool:
    """Whether this is one of a page's headings, or its last line."""
    text = unmarked(line)[:_LONGEST_FOOTER]
    return bool(_HEADING.match(text.lower()) or _FOOTER.match(text))


def page_fields(above: list[Line], below: list[Line]) -> dict[str, str]:
    """The move's text fields, from the lines above and below a page's listing."""
    texts = [unmarked(line) for line in above]
    fields = _title(texts)
    for text in texts:
        if text.lower().startswith(PRINCIPLE_HEADING):
            fields["principle"] = text.partition(":")[2].strip()
    for line in (*below, *above):
        if found := _FOOTER.match(text := unmarked(line)[:_LONGEST_FOOTER]):
            credit = _CREDITS.fullmatch(text, found.end())
            given = {**found.groupdict(), **(credit.groupdict() if credit else {})}
            fields |= {key: value for key, value in given.items() if value}
            return fields | {"id": found["id"].lower()}
    return fields


def _title(texts: list[str]) -> dict[str, str]:
    """The title stands over the page's first sentence. The site's menus may come before it."""
    lower = [text.lower() for text in texts]
    if _PURPOSE_HEADING not in lower:
        return {}
    end = lower.index(_PURPOSE_HEADING)
    purpose = "".join(lower[end + 1 : end + 2])
    titles = [
        at
        for at, (title, summary) in enumerate(pairwise(texts[:end]))
        if 0 < len(title) <= LONGEST_TITLE and title[-1] != "." and len(summary) > len(title)
    ]
    if not titles:
        return {}
    at = max(titles, key=lambda at: (purpose.startswith(lower[at]), texts[at + 1].endswith(".")))
    summary = texts[at + 1 : end]
    last = next((index for index, text in enumerate(summary) if text.endswith(".")), 0)
    return {"name": texts[at], "description": " ".join(summary[: last + 1])}
