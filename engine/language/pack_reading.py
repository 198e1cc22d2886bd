"""From parsed JSON to a program: a bare one, or one wrapped under `program` or `content`."""

from __future__ import annotations

import re
from functools import cached_property
from itertools import islice
from typing import Any

from ..files.fields import Fields
from ..limits import MAX_BLOCK_DEPTH
from ..problems import InputError, Where, refuse
from ..suggest import did_you_mean, listed, quote
from .block_fields import FORMAT_VERSION, LISTING_WORDS, OPS, Field
from .findings import Findings
from .formula import Value
from .program import Block, Body, Parsed, Program, Setting, Try, stand_in
from .spelling import NAME, fold, to_number
from .text.formula_parsing import parse_formula
from .text.header import CHOICE, FIELD_ALIASES, FIELDS, TRY_BAR
from .vocabulary import channel_key, known_word

_WRAPPERS = ("program", "content")
_PROGRAM_KEYS = ("v", "kind", "params", "param_details", "scripts")
_MOST_WARNINGS = 200


def parse_pack(data: Any, findings: Findings, path: str = "") -> Parsed:
    return _PackReader(findings).pack(_PackFields(data, path))


class _PackFields(Fields):
    """Letter case never matters in a move, and a number may be in quotes."""

    @cached_property
    def _values(self) -> dict[str, Any]:
        folded: dict[str, Any] = {}
        for key, content in Fields(self.raw(), self.path()).items():
            if (name := fold(key).strip()) in folded:
                says = f"the key {quote(name)} is in this object twice"
                raise refuse("duplicate", says, "keep one of them", self.where)
            folded[name] = content
        return folded

    def _number_in(self, value: object) -> float:
        return super()._number_in(to_number(fold(value).strip()) if type(value) is str else value)


def _word(fields: Fields, *names: str) -> str:
    return fold(fields.needed_text(*names)).strip()


def _value(value: Fields) -> Value:
    if isinstance(value.raw(), str):
        return parse_formula(value.raw(), value.where)
    return value.needed_number()


def _or_empty(fields: Fields, name: str) -> Fields:
    """Some programs write an empty object as `[]`."""
    return fields.child(name) if fields.raw(name) else _PackFields({}, fields.path(name))


class _PackReader:
    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self._ignored = 0

    def pack(self, level: Fields) -> Parsed:
        fields: dict[str, str] = {}
        tries: tuple[Try, ...] = ()
        kind = "behaviour"
        while True:
            level.version(FORMAT_VERSION, "move")
            kind = _word(level, "kind") if level.name("kind") else kind
            if kind == "cartoon" or level.name("cast"):
                says, fix = "this is a cartoon, not a move", "import it as a cartoon"
                raise refuse("not-a-move", says, fix, level.where)
            fields = self._text_fields(level) | fields
            tries += self._tries(level)
            if level.name("scripts") or not level.name(*_WRAPPERS):
                if kind not in ("behaviour", "behavior", "move"):
                    says = f"this is a {quote(kind)}, not a move"
                    fix = "give a file whose `kind` is `behaviour`"
                    raise refuse("not-a-move", says, fix, level.where)
                self._warn_unknown(level, "$schema", *_PROGRAM_KEYS)
                return Parsed(self._program(level), fields, tries)
            if level.name("params"):
                fix = "move it next to `scripts`"
                self._findings.error(
                    "misplaced", "`params` is outside the program", fix, level.where
                )
            self._warn_unknown(level, "$schema")
            level = level.needed(*_WRAPPERS)

    def _text_fields(self, level: Fields) -> dict[str, str]:
        fields = {}
        for key in filter(level.name, (*FIELD_ALIASES, *FIELDS)):
            if type(level.raw(key)) in (str, int, float):
                fields[FIELD_ALIASES.get(key, key)] = str(level.raw(key))
            else:
                says = f"`{key}` is not text, so it is ignored"
                self._findings.warn("wrong-type", says, "write it as text", level.at(key))
        return fields

    def _tries(self, level: Fields) -> tuple[Try, ...]:
        """The move plays without them, so a fault here is only a warning."""
        if not level.name("try"):
            return ()
        given = level.needed("try")
        tries = []
        listing = given.children() if isinstance(given.raw(), list) else [given]
        for each in islice(listing, _MOST_WARNINGS):
            try:
                edit, says = each.needed_text("edit").strip(), (each.text("says") or "").strip()
            except InputError:
                edit = says = ""
            if edit and not TRY_BAR.search(edit):
                self._warn_unknown(each)
                tries.append(Try(edit, says, where=each.at("edit")))
            else:
                fix = 'write it like `{"edit": "params.height 40 -> 120", "says": "Jump higher."}`'
                says = "this `try` cannot be read, so it is ignored"
                self._findings.warn("bad-try", says, fix, each.where)
        return tuple(tries)

    def _warn_unknown(self, fields: Fields, *known: str) -> None:
        warnings = list(islice(fields.unknown(*known), _MOST_WARNINGS - self._ignored))
        self._ignored += len(warnings)
        self._findings.add(warnings)

    def _program(self, program: Fields) -> Program:
        settings = self._settings(_or_empty(program, "params"), _or_empty(program, "param_details"))
        if not (scripts := program.needed("scripts").children()):
            raise refuse("empty", "the move has no scripts", "add one", program.at("scripts"))
        return Program(settings, tuple(map(self._script, scripts)))

    def _settings(self, params: Fields, details: Fields) -> tuple[Setting, ...]:
        names = [name for name, _ in params.items()]
        self._warn_unknown(details, *names)
        settings = []
        for name in names:
            try:
                setting = self._setting(name, params.needed(name), _or_empty(details, name))
            except InputError as error:
                self._findings.add(error.problems)
                setting = Setting(name, 1.0, where=params.at(name))  # known even if it is faulty
            settings.append(setting)
        return tuple(settings)

    def _setting(self, name: str, value: Fields, details: Fields) -> Setting:
        where = value.where
        if not re.fullmatch(NAME, name):
            fix = "use letters, digits and `_`, starting with a letter"
            raise refuse("bad-setting", f"{quote(name)} cannot name a setting", fix, where)
        if isinstance(value.raw(), dict) and not details.raw():  # the details beside the default
            details, value = value, value.needed("default", "value")
        low, high = details.number("min"), details.number("max")
        description = details.text("description") or ""
        choices = self._choices(details.child("choices"))
        self._warn_unknown(details)
        return Setting(name, value.needed_number(), description, low, high, choices, where=where)

    def _choices(self, choices: Fields) -> tuple[tuple[str, float], ...]:
        for name, _ in choices.items():
            if not re.fullmatch(CHOICE, name):
                says, fix = f"{quote(name)} cannot name a choice", "start it with a letter"
                raise refuse("bad-setting", says, fix, choices.where)
        return tuple((name, choices.needed_number(name)) for name, _ in choices.items())

    def _script(self, script: Fields) -> Body:
        try:
            self._warn_unknown(script, "hat", "body")
            self._check_hat(script)
            return self._body(script.needed("body"), 0)
        except InputError as error:
            self._findings.add(error.problems)
            return (stand_in(),)

    def _check_hat(self, script: Fields) -> None:
        fix = 'write `"hat": {"on": "start"}`'
        hat = script.child("hat")
        if not (isinstance(hat.raw(), dict) and isinstance(event := hat.raw("on"), str)):
            says = "the script has no `hat` with an `on`"
            self._findings.error("missing-field", says, fix, script.where)
            return
        self._warn_unknown(hat)
        if fold(event).strip() != "start":
            says = f"a move's script cannot start on {quote(event)}"
            self._findings.error("unknown-hat", says, fix, hat.at("on"))

    def _body(self, body: Fields, depth: int) -> Body:
        blocks, path = body.children(), body.path()
        if depth > MAX_BLOCK_DEPTH:
            says = f"blocks are nested deeper than the limit of {MAX_BLOCK_DEPTH}"
            short = path if len(path) < 120 else f"{path[:60]}...{path[-30:]}"
            raise refuse("too-deep", says, "nest them less deeply", Where(path=short))
        return tuple(self._block(block, depth) for block in blocks)

    def _block(self, block: Fields, depth: int) -> Block:
        try:
            if (op := _word(block, "op")) not in OPS:
                fix = did_you_mean(LISTING_WORDS.get(op, op), OPS, f"use {listed(OPS)}")
                raise refuse("unknown-block", f"no block has the op {quote(op)}", fix, block.where)
        except InputError as error:
            self._findings.add(error.problems)
            return stand_in()
        kind, fields = OPS[op]
        self._warn_unknown(block, *(field.key for field in fields))
        contents, faulty = {}, False
        for field in fields:
            try:
                if field.needed or block.name(field.key):
                    contents[field.attribute] = self._field(field, block.needed(field.key), depth)
            except InputError as error:
                self._findings.add(error.problems)
                faulty = True
        if faulty:
            return stand_in(contents.get("body", ()) + contents.get("otherwise", ()))
        return kind(**contents, where=block.where)

    def _field(self, field: Field, given: Fields, depth: int) -> Any:
        match field.kind:
            case "value":
                return _value(given)
            case "body":
                return self._body(given, depth + 1)
            case "channel":
                return channel_key(given.needed_text(), given.where)
            case "targets":
                pairs: list[tuple[str, Fields]] = [
                    (name, _PackFields(each, given.path(name))) for name, each in given.items()
                ]
                return tuple(self._per_channel(pairs, given).items())
            case "channels":
                names = [given] if isinstance(given.raw(), str) else given.children()
                pairs = [(each.needed_text(), Fields(0, each.path())) for each in names]
                return tuple(self._per_channel(pairs, given))
            case "branches":
                # A branch's label is a level of indentation in the listing.
                return tuple(self._body(branch, depth + 2) for branch in given.children(least=1))
        return known_word(field.kind, given.needed_text(), given.where)

    def _per_channel(self, pairs: list[tuple[str, Fields]], owner: Fields) -> dict[str, Value]:
        if not pairs:
            raise refuse(
                "empty", "the block names no channel", "add one, such as `dy`", owner.where
            )
        values: dict[str, Value] = {}
        for name, value in pairs:
            try:
                if (key := channel_key(name, value.where)) in values:
                    says = "this channel is in the block twice"
                    raise refuse("duplicate", says, "keep one of them", value.where)
                values[key] = _value(value)
            except InputError as error:
                self._findings.add(error.problems)
        return values
