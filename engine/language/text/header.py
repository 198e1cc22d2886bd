"""The lines above a listing's scripts: what is published about the move, and its settings."""

from __future__ import annotations

import json
import re
from dataclasses import replace

from ...files.json_text import load_json
from ...problems import InputError, refuse
from ...suggest import did_you_mean, quote
from ..findings import Findings
from ..program import Setting, Try
from ..spelling import NAME
from .cursor import Cursor
from .lines import Line

# The fields of a Move that are text, in the order that they are written.
FIELDS = (
    "name",
    "slug",
    "id",
    "version",
    "license",
    "author",
    "category",
    "principle",
    "lesson",
    "description",
    "verbs",
    "tags",
    "purpose",
)
TRY = re.compile(r"try *:")
UNDO = re.compile(r"undo *:")
TRY_BAR = re.compile(r"(?<!\|)\|(?!\|)")  # `||` belongs to a formula
FIELD_ALIASES = {"licence": "license", "title": "name"}
FIELD = re.compile(rf"({'|'.join((*FIELDS, *FIELD_ALIASES))}) *:")
SETTINGS = re.compile(rf"settings? *:|settings +(?={NAME} *=)")
DETAIL = re.compile(rf"({NAME}) +(description|range|choices) *:")
CHOICE = r"[^\W\d](?:[\w-]| (?=\w))*+"
_SETTINGS_EXAMPLE = "settings: h = 540, on = 0"
_COMMENT = re.compile(r"(?:^|\s)#(?:\s|$)")


def text_value(line: Line) -> str:
    """The text after a line's colon, as written. In double quotes it is a JSON string."""
    text = re.split("[:：]", line.raw, maxsplit=1)[1].strip()
    if re.fullmatch(r'"(?:[^"\\]|\\.)*+"(?:\s+#.*)?', text):
        try:
            return str(load_json(text))
        except InputError:
            return text  # a stray backslash: the quotes are the writer's own
    return _COMMENT.split(text, maxsplit=1)[0].rstrip()


def written_text(text: str) -> str:
    """The inverse of `text_value`."""
    if text.isprintable() and text == text.strip() and not re.search('^"|#', text):
        return text
    return json.dumps(text, ensure_ascii=not text.isprintable())


def read_try(line: Line) -> Try:
    edit, *says = TRY_BAR.split(text_value(line), maxsplit=1)
    return Try(edit.strip(), "".join(says).strip(), where=line.where)


def written_try(each: Try) -> str:
    """The inverse of `read_try`, with a second line while the edit is made."""
    line = "try: " + written_text(f"{each.edit} | {each.says}" if each.says else each.edit)
    return f"{line}\n  undo: {written_text(each.undo)}" if each.undo else line


class SettingsReader:
    """Collects the `settings:` lines and the lines that describe each setting."""

    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self._settings: dict[str, Setting] = {}
        self._described: set[tuple[str, str]] = set()

    @property
    def settings(self) -> tuple[Setting, ...]:
        return tuple(self._settings.values())

    def read(self, line: Line) -> None:
        cursor = line.cursor()
        if detail := DETAIL.match(line.text):
            cursor.take(DETAIL.pattern)
            try:
                self._detail(detail[1], detail[2], cursor, line)
            except InputError as error:
                self._findings.add(error.problems)
            return
        cursor.take(SETTINGS.pattern)
        while not cursor.ended:
            try:
                self._setting(cursor)
            except InputError as error:
                self._findings.add(error.problems)
                cursor.take(rf".+?(?:[,;·](?= *{NAME} *=)|$)")

    def _setting(self, cursor: Cursor) -> None:
        where = cursor.where
        name = cursor.expect(NAME, "a setting's name", _SETTINGS_EXAMPLE)
        if name in self._settings:
            says = f"the setting {quote(name)} is given twice"
            self._findings.error("duplicate", says, "keep one of them", where)
        self._settings[name] = Setting(name, 1.0, where=where)  # known even if its value is faulty
        cursor.expect("[=:]", "`=`", _SETTINGS_EXAMPLE)
        self._settings[name] = Setting(name, cursor.number(_SETTINGS_EXAMPLE), where=where)
        if not cursor.ended:
            cursor.expect("[,;·]", "a comma", _SETTINGS_EXAMPLE)

    def _detail(self, name: str, kind: str, cursor: Cursor, line: Line) -> None:
        if name not in self._settings:
            fix = did_you_mean(name, self._settings, "add it to a `settings:` line above this one")
            raise refuse("unknown-setting", f"no setting {quote(name)}", fix, line.where)
        if (name, kind) in self._described:
            says = f"{quote(f'{name} {kind}')} is given twice"
            raise refuse("duplicate", says, "keep one of them", line.where)
        self._described.add((name, kind))
        setting = self._settings[name]
        if kind == "description":
            self._settings[name] = replace(setting, description=text_value(line))
        elif kind == "choices":
            self._settings[name] = replace(setting, choices=_choices(cursor))
        else:
            low, high = _range(cursor)
            self._settings[name] = replace(setting, low=low, high=high)


def _range(cursor: Cursor) -> tuple[float | None, float | None]:
    example = "h range: 100 to 2000"
    low = high = None
    if cursor.take("at +least"):
        low = cursor.number(example)
    elif cursor.take("at +most"):
        high = cursor.number(example)
    else:
        low = cursor.number(example)
        cursor.expect(r"to\b", "`to`", example)
        high = cursor.number(example)
    cursor.finish(example)
    return low, high


def _choices(cursor: Cursor) -> tuple[tuple[str, float], ...]:
    example = "on choices: ground = 0, chair = 1"
    choices = []
    while True:
        name = cursor.expect(CHOICE, "a choice's name", example)
        cursor.expect("=", "`=`", example)
        choices.append((name, cursor.number(example)))
        if not cursor.take("[,;·]"):
            cursor.finish(example)
            return tuple(choices)
