"""Finding the listing in a text: a bare listing, a titled or fenced one, or a whole web page."""

from __future__ import annotations

import re
from dataclasses import replace

from ...files.decoding import START
from ...problems import InputError, refuse
from ...suggest import nearest, quote
from ..findings import Findings, TooManyErrors
from ..program import Body, Parsed, Program, Try, stand_in
from ..spelling import NAME
from .header import (
    DETAIL,
    FIELD,
    FIELD_ALIASES,
    FIELDS,
    SETTINGS,
    TRY,
    UNDO,
    SettingsReader,
    read_try,
    text_value,
)
from .lines import Line, split_lines
from .listing import HAT, LABEL, parse_script
from .page import LONGEST_TITLE, PROGRAM_HEADING, marks_page, page_fields, unmarked
from .page_lesson import page_lesson, page_tries
from .statements import parse_statement, starts_like_block

_FENCE = re.compile(r"(?:```|~~~)[`~]*+ *+[\w-]*+$")
_RULE = re.compile(r"[-=*_]{3,}+$")
_ASSIGNMENT = re.compile(rf"(?:\S++ ++)?{NAME} *= *[-+.0-9]")
_EXPLANATION = re.compile(r" [-?]++ (?:[a-z]++[ ,:]++[a-z]|.{1,300}[a-z]\.$)")
_SENTENCE = re.compile(r"[a-z)\"”’][.!?]$")
_COPY_THE_PAGE = "open the move's page in a browser, select all of its text, and copy that"
_MOST_GUESSED = 200  # lines searched for a near miss


def parse_text(text: str, findings: Findings) -> Parsed:
    lines = split_lines(text)
    code = [line for line in lines if line.text and not _RULE.match(line.text)]
    first = _first_hat(code)
    above = [line for line in lines if line.number < code[first].number]
    reader = _TextReader(findings, is_page=any(map(marks_page, above)))
    reader.read_preamble(code[:first])
    after = reader.read_scripts(code[first:])
    fields = {"lesson": page_lesson(above)} | page_fields(above, after) | reader.fields
    last = code[-len(after) - 1].number  # a Markdown heading is not among `after`
    tries = (*reader.tries, *page_tries([each for each in lines if each.number > last], findings))
    if not after and any(unmarked(line).lower() == PROGRAM_HEADING for line in above):
        says = "the page ends inside its listing, so it may be cut off"
        findings.warn("cut-off", says, "copy the whole page", code[-1].where)
    scripts = tuple(reader.scripts) or ((stand_in(),),)
    return Parsed(Program(reader.settings.settings, scripts), fields, tries)


def _first_hat(code: list[Line]) -> int:
    if not code:
        raise refuse("empty", "the file is empty", "paste a move's page or listing in it", START)
    if re.match(r"<(?:!doctype|html|\?xml|head|meta|div|pre)", code[0].text):
        raise refuse("not-a-move", "this is a web page's HTML", _COPY_THE_PAGE, code[0].where)
    for index, line in enumerate(code):
        if HAT.match(line.text):
            return index
    for index, line in enumerate(code[:_MOST_GUESSED]):
        if _is_misspelt_hat(line):
            return index
    raise _no_listing(code[:_MOST_GUESSED])


def _is_misspelt_hat(line: Line) -> bool:
    text = line.text
    return len(text) < 25 and not marks_page(line) and bool(nearest(text, ["when it starts"]))


def _no_listing(code: list[Line]) -> InputError:
    if re.match(r"https?://|www\.", code[0].text):
        says = "this is a link, and nothing is downloaded"
        return refuse("not-a-move", says, _COPY_THE_PAGE, code[0].where)
    if joined := next((line for line in code if re.search(r"when it starts +\w", line.text)), None):
        says = "the listing is on one line: its line breaks and indentation were lost in copying"
        return refuse("indentation", says, "paste it into a plain text editor", joined.where)
    says = "no move found: there is no line `when it starts`"
    if block := next(filter(_is_block, code), None):
        return refuse("no-script", says, "add it, and indent the blocks under it", block.where)
    fix = "give a move's whole page, listing or JSON, and check that it was not cut off"
    return refuse("no-script", says, fix, code[0].where)


def _is_block(line: Line) -> bool:
    if (label := LABEL.match(line.text)) and not label[2] and line.text.endswith(":"):
        return True
    cursor, findings = line.cursor(), Findings()
    if not starts_like_block(cursor):
        return False
    try:
        parse_statement(cursor, findings)
    except (InputError, TooManyErrors):
        return False
    return not findings.errors


def _is_under(line: Line, hat: Line) -> bool:
    # A selection often starts after its first line's indentation, so later hats may be indented.
    if HAT.match(line.text) or _FENCE.match(line.text):
        return False
    return line.indent() > hat.indent()


class _TextReader:
    def __init__(self, findings: Findings, is_page: bool) -> None:
        self._findings, self._is_page = findings, is_page
        self.settings = SettingsReader(findings)
        self.fields: dict[str, str] = {}
        self.tries: list[Try] = []
        self.scripts: list[Body] = []

    def read_preamble(self, lines: list[Line]) -> None:
        """The lines above the first script: a title or prose, header fields and settings."""
        prose: list[Line] = []
        in_settings = False
        for line in lines:
            continues = DETAIL.match(line.text) or re.match(rf"{NAME} *=", line.text)
            if SETTINGS.match(line.text) or (in_settings and continues):
                in_settings = True
                self.settings.read(line)
            elif found := FIELD.match(line.text):
                self._read_field(FIELD_ALIASES.get(found[1], found[1]), line)
            elif TRY.match(line.text):
                self._read_try(line)
            elif UNDO.match(line.text) and self.tries:
                self.tries[-1] = replace(self.tries[-1], undo=text_value(line))
            elif not _FENCE.match(line.text) and not self._is_stray(line, in_settings):
                prose.append(line)
        if prose and not self._is_page:
            self._read_title(prose)

    def _read_field(self, key: str, line: Line) -> None:
        if key in self.fields:
            self._findings.error("duplicate", f"`{key}` is given twice", "keep one", line.where)
        self.fields[key] = text_value(line)

    def _read_try(self, line: Line) -> None:
        if (found := read_try(line)).edit:
            self.tries.append(found)
        else:
            fix = "write it like `try: params.height 40 -> 120 | Jump higher.`"
            self._findings.warn(
                "bad-try", "this `try` has no edit, so it is ignored", fix, line.where
            )

    def _read_title(self, prose: list[Line]) -> None:
        has_header, title = bool(self.fields), unmarked(prose[0])
        if "name" not in self.fields and len(title) <= LONGEST_TITLE and title[-1:] not in ":.":
            self.fields["name"], prose = title, prose[1:]
        for line in prose[:_MOST_GUESSED] if has_header else ():
            key = (
                nearest(line.text.partition(":")[0], (*FIELDS, "try")) if ":" in line.text else None
            )
            fix = f"did you mean `{key}:`?" if key else "keep each field on one line"
            self._findings.warn("ignored", f"{quote(line.text)} is not read", fix, line.where)

    def _is_stray(self, line: Line, in_settings: bool) -> bool:
        """Reports a line above the first script that is part of a program, and not prose."""
        if self._is_page and not (in_settings or line.margin or _ASSIGNMENT.match(line.text)):
            return False
        attempt = starts_like_block(line.cursor()) and re.search(r"[0-9]", line.text)
        if _ASSIGNMENT.match(line.text) or DETAIL.match(line.text):
            says = f"{quote(line.text)} is not a `settings:` line, or under one"
            fix = "did you mean `settings:`, as in `settings: h = 540, on = 0`?"
        elif _is_block(line) or (attempt and not _SENTENCE.search(line.text)):
            says = f"{quote(line.text)} comes before `when it starts`"
            fix = "indent it under that line, or put `name:` before it if it is the move's title"
        elif in_settings:
            says = f"cannot read {quote(line.text)} between the settings and the script"
            fix = "describe a setting like `h range: 100 to 900`, or start a comment with `#`"
        else:
            return False
        self._findings.error("bad-block", says, fix, line.where)
        return True

    def read_scripts(self, lines: list[Line]) -> list[Line]:
        """Reads from the first hat on, and gives the lines after the listing."""
        at = 0
        while at < len(lines) and (at == 0 or not self._ends_listing(lines[at])):
            top, end = lines[at], at + 1
            while end < len(lines) and _is_under(lines[end], lines[0]):
                end += 1
            under = lines[at + 1 : end]
            if HAT.match(top.text) and not under and any(map(_is_block, lines[end : end + 1])):
                self._report_flat(lines[end])
                return lines[end:]
            self._read_section(top, under)
            at = end
        if lines[at:]:
            self._check_ending(lines[0], lines[at:])
        return lines[at:]

    def _read_section(self, top: Line, under: list[Line]) -> None:
        if SETTINGS.match(top.text):
            for line in (top, *under):
                self.settings.read(line)
            return
        if not HAT.match(top.text):
            self._report_outside(top)
        if under or HAT.match(top.text):
            self.scripts.append(parse_script(top, under, self._findings))

    def _report_flat(self, line: Line) -> None:
        says = "the blocks are not indented: the indentation was probably lost in copying"
        fix = "copy the move again into a plain text editor, or indent each block under its parent"
        self._findings.error("indentation", says, fix, line.where)

    def _report_outside(self, line: Line) -> None:
        if _is_misspelt_hat(line):
            says, fix = f"no block {quote(line.text)}", "did you mean `when it starts`?"
            self._findings.error("unknown-block", says, fix, line.where)
        else:
            says = f"{quote(line.text)} is outside the script, as it has no indentation"
            fix = "indent it, join it to the line above if it was wrapped, or make it a `#` comment"
            self._findings.error("indentation", says, fix, line.where)

    def _ends_listing(self, line: Line) -> bool:
        """Whether a line that is not indented is prose. A page's prose starts with block names."""
        if _FENCE.match(line.text) or marks_page(line):
            return True
        if _is_block(line):
            return False
        if _EXPLANATION.search(line.text[:2000]):
            return True
        is_sentence = bool(_SENTENCE.search(line.text)) and " " in line.text
        if starts_like_block(line.cursor()):
            return is_sentence and self._is_page and len(line.text.split()) > 8
        return is_sentence

    def _check_ending(self, hat: Line, after: list[Line]) -> None:
        """Nothing after the listing's end may be more of the program."""
        for line in after[1:]:
            if HAT.match(line.text) or (line.indent() > hat.indent() and _is_block(line)):
                says = f"the listing ended on line {after[0].number}, but more blocks follow here"
                fix = "keep one move in a file, and start any note inside its listing with `#`"
                self._findings.error("bad-block", says, fix, line.where)
                return
        if not (self._is_page or _FENCE.match(after[0].text) or any(map(marks_page, after))):
            says = "the text from here on is taken as prose, and is not read"
            fix = "indent it if it is a block, or start it with `#`"
            self._findings.warn("ignored", says, fix, after[0].where)
