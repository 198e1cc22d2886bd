"""Writing a move as a pack: the JSON that the library is stored in."""

from __future__ import annotations

import json
from typing import Any

from .block_fields import FORMAT_VERSION, OP_OF, fields_of
from .formula import Formula, Value
from .program import Block, Body, Move, Program, Setting
from .recorded_moves import recorded_pack
from .text.header import FIELDS

_WIDTH = 100


def to_pack(move: Move) -> dict[str, Any]:
    if move.program.recording:
        return recorded_pack(move)
    fields = {key: getattr(move, key) for key in FIELDS if getattr(move, key)}
    if move.tries:
        fields["try"] = [{"edit": each.edit, "says": each.says} for each in move.tries]
    return {**fields, "program": _program(move.program)}


def pack_text(move: Move) -> str:
    """The pack as a file's text, with short blocks on one line."""
    return compact_json(to_pack(move)) + "\n"


def compact_json(data: Any, margin: str = "", used: int = 0) -> str:
    flat = json.dumps(data, ensure_ascii=False)
    if not isinstance(data, dict | list) or len(margin) + used + len(flat) < _WIDTH:
        return flat
    inner = margin + "  "
    if isinstance(data, list):
        items = [compact_json(item, inner) for item in data]
    else:
        keys = [json.dumps(key, ensure_ascii=False) + ": " for key in data]
        pairs = zip(keys, data.values(), strict=True)
        items = [key + compact_json(item, inner, len(key)) for key, item in pairs]
    return f"{flat[0]}\n{inner}" + f",\n{inner}".join(items) + f"\n{margin}{flat[-1]}"


def _program(program: Program) -> dict[str, Any]:
    data: dict[str, Any] = {"v": FORMAT_VERSION, "kind": "behaviour"}
    if program.settings:
        data["params"] = {each.name: _value(each.value) for each in program.settings}
    if details := {each.name: found for each in program.settings if (found := _details(each))}:
        data["param_details"] = details
    data["scripts"] = [{"hat": {"on": "start"}, "body": _body(body)} for body in program.scripts]
    return data


def _details(setting: Setting) -> dict[str, Any]:
    details = {
        "description": setting.description or None,
        "min": None if setting.low is None else _value(setting.low),
        "max": None if setting.high is None else _value(setting.high),
        "choices": {name: _value(value) for name, value in setting.choices} or None,
    }
    return {key: value for key, value in details.items() if value is not None}


def _body(body: Body) -> list[dict[str, Any]]:
    return [_block(block) for block in body]


def _block(block: Block) -> dict[str, Any]:
    data: dict[str, Any] = {"op": OP_OF[type(block)]}
    for field in fields_of(block):
        content = getattr(block, field.attribute)
        if field.needed or content not in (None, ()):
            data[field.key] = _content(field.kind, content)
    return data


def _content(kind: str, content: Any) -> Any:
    match kind:
        case "value":
            return _value(content)
        case "targets":
            return {key: _value(value) for key, value in content}
        case "body":
            return _body(content)
        case "branches":
            return [_body(body) for body in content]
        case "channels":
            return list(content)
    return content


def _value(value: Value) -> str | float:
    if isinstance(value, Formula):
        return value.source
    return int(value) if float(value).is_integer() and abs(value) < 1e15 else value
