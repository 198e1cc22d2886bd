"""From parsed JSON to a program: a bare one, or one wrapped under `program` or `content`."""

from __future__ import annotations

import re
import sys
from collections.abc import Collection
from typing import Any

from ..limits import MAX_BLOCK_DEPTH
from ..problems import InputError, Where, refuse
from ..suggest import did_you_mean, listed, nearest, quote
from .block_fields import FORMAT_VERSION, LISTING_WORDS, OPS, Field
from .findings import Findings
from .formula import Value
from .program import Block, Body, Program, Setting, stand_in
from .spelling import NAME, fold, to_number
from .text.formula_parsing import parse_formula
from .text.header import CHOICE, FIELD_ALIASES, FIELDS
from .vocabulary import channel_key, known_word

_WRAPPERS = ("program", "content")
_PROGRAM_KEYS = ("v", "kind", "params", "param_details", "scripts")
_DETAIL_KEYS = ("description", "min", "max", "choices")
_TYPE_NAMES = {dict: "an object", list: "a list", str: "text", int: "a number", float: "a number"}
_MOST_WARNINGS = 200


def parse_pack(data: Any, findings: Findings, path: str = "") -> tuple[Program, dict[str, str]]:
    """The program, and whichever of a move's text fields the JSON gives."""
    return _PackReader(findings).pack(data, path)


def _at(path: str) -> Where:
    return Where(path=path or "$")


def _child(path: str, key: str) -> str:
    key = quote(key)[1:-1]
    return f"{path}.{key}" if path else key


def _wrong_type(data: Any, wanted: str, path: str, example: str) -> InputError:
    found = _TYPE_NAMES.get(type(data)) or {None: "`null`", True: "`true`", False: "`false`"}[data]
    return refuse("wrong-type", f"expected {wanted}, not {found}", f"write {example}", _at(path))


def _list(data: Any, path: str, example: str) -> list[Any]:
    if not isinstance(data, list):
        raise _wrong_type(data, "a list", path, example)
    return data


def _text(data: Any, path: str) -> str:
    if not isinstance(data, str):
        raise _wrong_type(data, "text", path, "it in double quotes")
    return data


def _number(data: Any, path: str, wanted: str = "a number") -> float:
    if isinstance(data, str) and (spelt := to_number(fold(data).strip())) is not None:
        data = spelt
    if isinstance(data, bool) or not isinstance(data, int | float):
        raise _wrong_type(data, wanted, path, "a number such as `0.5`")
    if not abs(data) <= sys.float_info.max:
        raise refuse("not-finite", "this number is not finite", "write a smaller one", _at(path))
    return float(data)


def _value(data: Any, path: str) -> Value:
    if isinstance(data, str):
        return parse_formula(data, _at(path))
    return _number(data, path, "a number or a formula")


def _object(data: Any, path: str, example: str) -> dict[str, Any]:
    """The object with its keys folded, as letter case never matters."""
    if not isinstance(data, dict):
        raise _wrong_type(data, "an object", path, example)
    folded: dict[str, Any] = {}
    for key, content in data.items():
        if (name := fold(key).strip()) in folded:
            says = f"the key {quote(name)} is in this object twice"
            raise refuse("duplicate", says, "keep one of them", _at(path))
        folded[name] = content
    return folded


def _missing(key: str, owner: str, data: Collection[str], path: str) -> InputError:
    guess = nearest(key, [each for each in data if each != "op"])
    fix = f"rename {quote(guess)} to `{key}`" if guess else f"add `{key}`"
    return refuse("missing-field", f"{owner} has no `{key}`", fix, _at(path))


def _check_version(level: dict[str, Any], path: str) -> None:
    path = _child(path, "v")
    version = _number(level.get("v", FORMAT_VERSION), path)
    if version > FORMAT_VERSION:
        says = f"the format version `v` is {version:g}, newer than {FORMAT_VERSION}"
        fix = "update c4c-blender, or import the text of the move's page"
        raise refuse("newer-version", says, fix, _at(path))
    if version != FORMAT_VERSION:
        says = f"there is no format version {version:g}"
        raise refuse("bad-version", says, f"write {FORMAT_VERSION}", _at(path))


def _check_kind(kind: str, path: str) -> None:
    if kind not in ("behaviour", "behavior", "move"):
        says = f"this is a {quote(kind)}, not a move"
        raise refuse("not-a-move", says, "give a file whose `kind` is `behaviour`", _at(path))


class _PackReader:
    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self._ignored = 0

    def pack(self, data: Any, path: str) -> tuple[Program, dict[str, str]]:
        fields: dict[str, str] = {}
        kind = "behaviour"
        while True:
            level = _object(data, path, 'one move, such as `{"v": 1, "scripts": [...]}`')
            _check_version(level, path)
            kind = fold(_text(level.get("kind", kind), _child(path, "kind"))).strip()
            if kind == "cartoon" or "cast" in level:
                says, fix = "this is a cartoon, not a move", "import it as a cartoon"
                raise refuse("not-a-move", says, fix, _at(path))
            fields = self._text_fields(level, path) | fields
            known = (*FIELDS, *FIELD_ALIASES, "$schema", "v", "kind")
            wrapper = next((key for key in _WRAPPERS if key in level), None)
            if wrapper is None or "scripts" in level:
                _check_kind(kind, path)
                self._warn_unknown(level, (*known, *_PROGRAM_KEYS), path)
                return self._program(level, path), fields
            if "params" in level:
                fix = "move it next to `scripts`"
                self._findings.error("misplaced", "`params` is outside the program", fix, _at(path))
            self._warn_unknown(level, (*known, wrapper, "params"), path)
            data, path = level[wrapper], _child(path, wrapper)

    def _text_fields(self, level: dict[str, Any], path: str) -> dict[str, str]:
        fields = {}
        for key, content in level.items():
            if (name := FIELD_ALIASES.get(key, key)) not in FIELDS or content is None:
                continue
            if type(content) in (str, int, float):
                fields[name] = str(content)
            else:
                says = f"`{key}` is not text, so it is ignored"
                self._findings.warn("wrong-type", says, "write it as text", _at(_child(path, key)))
        return fields

    def _warn_unknown(self, data: dict[str, Any], known: Collection[str], path: str) -> None:
        for key in data:
            if key not in known and self._ignored < _MOST_WARNINGS:
                self._ignored += 1
                says = f"the field {quote(key)} is not known, so it is ignored"
                fix = did_you_mean(key, known, "remove it")
                self._findings.warn("unknown-field", says, fix, _at(_child(path, key)))

    def _program(self, data: dict[str, Any], path: str) -> Program:
        if "scripts" not in data:
            raise _missing("scripts", "the move", data, path)
        settings = self._settings(data, path)
        path = _child(path, "scripts")
        scripts = _list(data["scripts"], path, '`[{"hat": {"on": "start"}, "body": [...]}]`')
        if not scripts:
            raise refuse("empty", "the move has no scripts", "add one", _at(path))
        bodies = (self._script(each, f"{path}[{index}]") for index, each in enumerate(scripts))
        return Program(settings, tuple(bodies))

    def _settings(self, data: dict[str, Any], path: str) -> tuple[Setting, ...]:
        params_path, details_path = _child(path, "params"), _child(path, "param_details")
        params = _object(data.get("params") or {}, params_path, '`{"h": 540}`')
        details = _object(data.get("param_details") or {}, details_path, '`{"h": {"min": 1}}`')
        self._warn_unknown(details, params, details_path)
        settings = []
        for name, content in params.items():
            at = _child(params_path, name)
            try:
                setting = self._setting(name, content, at, details.get(name), details_path)
            except InputError as error:
                self._findings.add(error.problems)
                setting = Setting(name, 1.0, where=_at(at))  # known even if it is faulty
            settings.append(setting)
        return tuple(settings)

    def _setting(self, name: str, value: Any, path: str, details: Any, parent: str) -> Setting:
        if not re.fullmatch(NAME, name):
            fix = "use letters, digits and `_`, starting with a letter"
            raise refuse("bad-setting", f"{quote(name)} cannot name a setting", fix, _at(path))
        at = _child(parent, name)
        if isinstance(value, dict) and details is None:  # the details beside the default
            details, at = _object(value, path, ""), path
            key = "value" if "value" in details else "default"
            if key not in details:
                raise _missing(key, "the setting", details, path)
            value = details.pop(key)
        details = _object(details or {}, at, '`{"min": 0, "max": 1}`')
        self._warn_unknown(details, _DETAIL_KEYS, at)
        low, high = (
            _number(details[key], _child(at, key)) if key in details else None
            for key in ("min", "max")
        )
        description = _text(details.get("description", ""), _child(at, "description"))
        choices = self._choices(details.get("choices", {}), _child(at, "choices"))
        return Setting(name, _number(value, path), description, low, high, choices, where=_at(path))

    def _choices(self, data: Any, path: str) -> tuple[tuple[str, float], ...]:
        choices = _object(data, path, '`{"ground": 0, "chair": 1}`')
        for name in choices:
            if not re.fullmatch(CHOICE, name):
                fix = "use words that start with a letter"
                raise refuse("bad-setting", f"{quote(name)} cannot name a choice", fix, _at(path))
        return tuple((name, _number(each, _child(path, name))) for name, each in choices.items())

    def _script(self, data: Any, path: str) -> Body:
        try:
            script = _object(data, path, '`{"hat": {"on": "start"}, "body": [...]}`')
            self._warn_unknown(script, ("hat", "body"), path)
            self._check_hat(script, path)
            if "body" not in script:
                raise _missing("body", "the script", script, path)
            return self._body(script["body"], f"{path}.body", 0)
        except InputError as error:
            self._findings.add(error.problems)
            return (stand_in(),)

    def _check_hat(self, script: dict[str, Any], path: str) -> None:
        example = '`"hat": {"on": "start"}`'
        hat = script.get("hat")
        hat = _object(hat, f"{path}.hat", example) if isinstance(hat, dict) else {}
        self._warn_unknown(hat, ("on",), f"{path}.hat")
        if not isinstance(event := hat.get("on"), str):
            says = "the script has no `hat` with an `on`"
            self._findings.error("missing-field", says, f"write {example}", _at(path))
        elif fold(event).strip() != "start":
            says = f"a move's script cannot start on {quote(event)}"
            self._findings.error("unknown-hat", says, f"write {example}", _at(f"{path}.hat.on"))

    def _body(self, data: Any, path: str, depth: int) -> Body:
        blocks = _list(data, path, '`[{"op": "wait", "seconds": 1}]`')
        if depth > MAX_BLOCK_DEPTH:
            says = f"blocks are nested deeper than the limit of {MAX_BLOCK_DEPTH}"
            short = path if len(path) < 120 else f"{path[:60]}...{path[-30:]}"
            raise refuse("too-deep", says, "nest them less deeply", _at(short))
        return tuple(self._block(each, f"{path}[{at}]", depth) for at, each in enumerate(blocks))

    def _block(self, data: Any, path: str, depth: int) -> Block:
        try:
            block = _object(data, path, '`{"op": "wait", "seconds": 1}`')
            op = self._op(block, path)
        except InputError as error:
            self._findings.add(error.problems)
            return stand_in()
        kind, fields = OPS[op]
        self._warn_unknown(block, ("op", *(field.key for field in fields)), path)
        contents, faulty = {}, False
        for field in fields:
            try:
                if block.get(field.key) is not None:
                    contents[field.attribute] = self._field(field, block[field.key], path, depth)
                elif field.needed:
                    raise _missing(field.key, f"the `{op}` block", block.keys() - {field.key}, path)
            except InputError as error:
                self._findings.add(error.problems)
                faulty = True
        if faulty:
            return stand_in(contents.get("body", ()) + contents.get("otherwise", ()))
        return kind(**contents, where=_at(path))

    def _op(self, block: dict[str, Any], path: str) -> str:
        if "op" not in block:
            raise _missing("op", "the block", block, path)
        op = fold(_text(block["op"], f"{path}.op")).strip()
        if op not in OPS:
            fix = did_you_mean(LISTING_WORDS.get(op, op), OPS, f"use {listed(OPS)}")
            raise refuse("unknown-block", f"no block has the op {quote(op)}", fix, _at(path))
        return op

    def _field(self, field: Field, data: Any, path: str, depth: int) -> Any:
        path = f"{path}.{field.key}"
        match field.kind:
            case "value":
                return _value(data, path)
            case "body":
                return self._body(data, path, depth + 1)
            case "channel":
                return channel_key(_text(data, path), _at(path))
            case "targets":
                items = _object(data, path, '`{"dx": 6}`').items()
                pairs = [(name, each, _child(path, name)) for name, each in items]
                return tuple(self._per_channel(pairs, path).items())
            case "channels":
                names = _list([data] if isinstance(data, str) else data, path, '`["dy"]`')
                pairs = [(name, 0, f"{path}[{at}]") for at, name in enumerate(names)]
                return tuple(self._per_channel(pairs, path))
            case "branches":
                if not _list(data, path, "a list of lists of blocks"):
                    raise refuse("empty", "the block has no branches", "add one", _at(path))
                # A branch's label is a level of indentation in the listing.
                return tuple(self._body(b, f"{path}[{at}]", depth + 2) for at, b in enumerate(data))
        return known_word(field.kind, _text(data, path), _at(path))

    def _per_channel(self, items: list[tuple[Any, Any, str]], path: str) -> dict[str, Value]:
        if not items:
            raise refuse("empty", "the block names no channel", "add one, such as `dy`", _at(path))
        values: dict[str, Value] = {}
        for name, content, at in items:
            try:
                key = channel_key(_text(name, at), _at(at))
                if key in values:
                    says = "this channel is in the block twice"
                    raise refuse("duplicate", says, "keep one of them", _at(at))
                values[key] = _value(content, at)
            except InputError as error:
                self._findings.add(error.problems)
        return values
