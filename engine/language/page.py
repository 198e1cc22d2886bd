"""Finding the listing in a text: a bare listing, a titled or fenced one, or a whole web page."""

from __future__ import annotations

import re

from ..problems import InputError, refuse
from .decoding import START
from .findings import Findings, TooManyErrors
from .header import DETAIL, FIELD, FIELD_ALIASES, FIELDS, SETTINGS, SettingsReader, text_value
from .lines import Line, split_lines
from .listing import HAT, LABEL, parse_script
from .program import Body, Program, stand_in
from .spelling import NAME
from .statements import parse_statement, starts_like_block
from .suggest import nearest, quote

FENCE = re.compile(r"(?:```+|~~~+) *[\w-]*$")
_PROGRAM_HEADING = "the program, line by line"
_HEADING = re.compile(
    r"(?:what it is for|try this|works on)$|written out in full|how it differs|in the program:"
    rf"|the principle it shows|{_PROGRAM_HEADING}|use it in a cartoon"
)
_FOOTER = re.compile(r"\w++:beh:[\w.-]++ *[·,?|*-] *version\b")
_DOT = r"\s*[·•,?|*-]\s+"
_CREDITS = re.compile(
    rf"(?P<id>\w+:beh:[\w.-]+){_DOT}version\s+(?P<version>[\w.+-]+)"
    rf"(?:{_DOT}(?!by\s)(?P<license>.+?))??(?:{_DOT}by\s+(?P<author>.+))?",
    re.IGNORECASE,
)
_EXPLANATION = re.compile(r" [-?]+ [a-z]+[ ,:]+[a-z]")
_SENTENCE = re.compile(r"[a-z)\"”’][.!?]$")
_RULE = re.compile(r"[-=*_]{3,}$")
_LONGEST_TITLE = 80


def parse_text(text: str, findings: Findings) -> tuple[Program, dict[str, str]]:
    """The program, and whichever of a move's text fields the text gives."""
    lines = split_lines(text)
    code = [line for line in lines if line.text and not _RULE.match(line.text)]
    first = _first_hat(code, findings)
    fields = _page_fields(lines, code[first].number)
    settings = SettingsReader(findings)
    _read_preamble(code[:first], fields, settings, findings)
    scripts, after = _read_scripts(code[first:], settings, findings)
    _check_ending(code[first], after, findings)
    if not after and any(line.text == _PROGRAM_HEADING for line in code[:first]):
        says = "the page ends inside its listing, so it may be cut off"
        findings.warn("cut-off", says, "copy the whole page", code[-1].where)
    return Program(settings.settings, tuple(scripts)), fields


def _first_hat(code: list[Line], findings: Findings) -> int:
    for index, line in enumerate(code):
        if HAT.match(line.text):
            return index
    for index, line in enumerate(code[:200]):
        if _is_misspelt_hat(line):
            return index
    raise _no_listing(code)


def _is_misspelt_hat(line: Line) -> bool:
    return len(line.text) < 25 and nearest(line.text, ["when it starts"]) is not None


def _no_listing(code: list[Line]) -> InputError:
    if not code:
        return refuse("empty", "the file is empty", "paste a move's page or listing in it", START)
    copy = "open the move's page in a browser, select all of its text, and copy that"
    if re.match(r"<(?:!doctype|html|\?xml|head|meta|div|pre)", code[0].text):
        return refuse("not-a-move", "this is a web page's HTML source", copy, code[0].where)
    if re.match(r"https?://|www\.", code[0].text):
        return refuse(
            "not-a-move", "this is a link, and nothing is downloaded", copy, code[0].where
        )
    if joined := next((line for line in code if re.search(r"when it starts +\w", line.text)), None):
        says = "the listing is on one line: its line breaks and indentation were lost in copying"
        return refuse("indentation", says, "paste it into a plain text editor", joined.where)
    block = next((line for line in code[:200] if _is_block(line)), None)
    says = "no move found: there is no line `when it starts`"
    if block:
        return refuse("no-script", says, "add it, and indent the blocks under it", block.where)
    fix = "give a move's whole page, its listing or its JSON; this may be cut off"
    return refuse("no-script", says, fix, code[0].where)


def _is_block(line: Line) -> bool:
    if LABEL.fullmatch(line.text.removesuffix(":")) and line.text.endswith(":"):
        return True
    cursor, findings = line.cursor(), Findings()
    try:
        return (
            starts_like_block(cursor)
            and bool(parse_statement(cursor, findings))
            and (not findings.errors)
        )
    except (InputError, TooManyErrors):
        return False


def _page_fields(lines: list[Line], first_hat: int) -> dict[str, str]:
    """What a published page says of its move, in its title, a heading and its last line."""
    fields = {}
    above = [_unmarked(line) for line in lines if line.number < first_hat]
    lower = [text.lower() for text in above]
    if "what it is for" in lower:
        top = above[: lower.index("what it is for")]
        # A site's menus may come first. The title is what stands over the first sentence.
        for title, summary in zip(top, top[1:], strict=False):
            if len(title) <= _LONGEST_TITLE and len(summary) > 30 and title[-1:] != ".":
                fields.update(name=title, description=summary)
                break
    for text in above:
        if text.lower().startswith("the principle it shows:"):
            fields["principle"] = text.partition(":")[2].strip()
    for line in lines:
        if _FOOTER.match(line.text) and (found := _CREDITS.fullmatch(_unmarked(line)[:400])):
            fields.update({key: value for key, value in found.groupdict().items() if value})
            fields["id"] = fields["id"].lower()
    return fields


def _unmarked(line: Line) -> str:
    """A line of prose without Markdown's marks for headings and bold."""
    return " ".join(line.raw.split()).lstrip("# ").strip("*")


def _read_preamble(
    lines: list[Line], fields: dict[str, str], settings: SettingsReader, findings: Findings
) -> None:
    is_page = any(_HEADING.match(line.text) for line in lines)
    given: set[str] = set()
    prose: list[Line] = []
    in_settings = False
    for line in lines:
        if SETTINGS.match(line.text) or (in_settings and _continues_settings(line)):
            in_settings = True
            settings.read(line)
        elif found := FIELD.match(line.text):
            key = FIELD_ALIASES.get(found[1], found[1])
            if key in given:
                findings.error("duplicate", f"`{key}` is given twice", "keep one", line.where)
            given.add(key)
            fields[key] = text_value(line)
        elif not FENCE.match(line.text) and not _is_stray(line, in_settings, is_page, findings):
            prose.append(line)
    if prose and not is_page and len(title := _unmarked(prose[0])) <= _LONGEST_TITLE:
        if not title.endswith((":", ".")):
            fields.setdefault("name", title)
    if given and prose and not is_page:
        for line in prose[:20]:
            if line.number > lines[0].number:
                key = nearest(line.text.partition(":")[0], FIELDS) if ":" in line.text else None
                fix = f"did you mean `{key}:`?" if key else "keep each field on one line"
                findings.warn("ignored", f"{quote(line.text)} is not read", fix, line.where)


def _continues_settings(line: Line) -> bool:
    return bool(DETAIL.match(line.text) or re.match(rf"{NAME} *=", line.text))


def _is_stray(line: Line, in_settings: bool, is_page: bool, findings: Findings) -> bool:
    """Reports a line above the first script that is part of a program, and not prose."""
    if re.match(rf"(?:\S++ ++)?{NAME} *= *[-+.0-9]", line.text) or DETAIL.match(line.text):
        says = f"{quote(line.text)} is not a `settings:` line, or under one"
        fix = "did you mean `settings:`, as in `settings: h = 540, on = 0`?"
    elif _is_block(line) and not (is_page and not line.margin and not in_settings):
        says = f"{quote(line.text)} comes before `when it starts`"
        fix = "indent it under that line, or put `name:` before it if it is the move's title"
    elif in_settings and not is_page:
        says = f"cannot read {quote(line.text)} between the settings and the script"
        fix = "describe a setting like `h range: 100 to 900`, or start a comment with `#`"
    else:
        return False
    findings.error("bad-block", says, fix, line.where)
    return True


def _read_scripts(
    lines: list[Line], settings: SettingsReader, findings: Findings
) -> tuple[list[Body], list[Line]]:
    """The scripts from the first hat on, and the lines after the listing."""
    scripts: list[Body] = []
    at = 0
    while at < len(lines) and (at == 0 or not _ends_listing(lines[at])):
        top, end = lines[at], at + 1
        while end < len(lines) and _is_under(lines[end], lines[0]):
            end += 1
        under = lines[at + 1 : end]
        if SETTINGS.match(top.text):
            for line in (top, *under):
                settings.read(line)
        elif HAT.match(top.text) and not under and _lost_indentation(lines[end:], findings):
            return [*scripts, (stand_in(),)], lines[-1:]
        else:
            if not HAT.match(top.text):
                _report_outside(top, findings)
            if under or HAT.match(top.text):
                scripts.append(parse_script(top, under, findings))
        at = end
    return scripts or [(stand_in(),)], lines[at:]


def _is_under(line: Line, hat: Line) -> bool:
    # A selection often starts after its first line's indentation, so later hats may be indented.
    if HAT.match(line.text) or FENCE.match(line.text):
        return False
    return line.indent() > hat.indent()


def _lost_indentation(lines: list[Line], findings: Findings) -> bool:
    if not lines or not _is_block(lines[0]):
        return False
    says = "the blocks are not indented: the indentation was probably lost in copying"
    fix = "copy the move again into a plain text editor, or indent each block under its parent"
    findings.error("indentation", says, fix, lines[0].where)
    return True


def _report_outside(line: Line, findings: Findings) -> None:
    if _is_misspelt_hat(line):
        says, fix = f"no block {quote(line.text)}", "did you mean `when it starts`?"
        findings.error("unknown-block", says, fix, line.where)
    else:
        says = f"{quote(line.text)} is outside the script, as it has no indentation"
        fix = "indent it, join it to the line above if it was wrapped, or start a comment with `#`"
        findings.error("indentation", says, fix, line.where)


def _ends_listing(line: Line) -> bool:
    """Whether a line that is not indented is prose. A page's prose starts with block names."""
    text = line.text
    if FENCE.match(text) or _HEADING.match(text) or _FOOTER.match(text):
        return True
    if _is_block(line) or SETTINGS.match(text) and not _EXPLANATION.search(text):
        return False
    if _EXPLANATION.search(text):
        return True
    return bool(_SENTENCE.search(text)) and " " in text and not starts_like_block(line.cursor())


def _check_ending(hat: Line, after: list[Line], findings: Findings) -> None:
    """Nothing after the listing's end may be more of the program."""
    for line in after[1:]:
        if HAT.match(line.text) or (line.indent() > hat.indent() and _is_block(line)):
            says = f"the listing ended on line {after[0].number}, but more blocks follow here"
            fix = "keep one move in a file, and start any note inside its listing with `#`"
            findings.error("bad-block", says, fix, line.where)
            return
