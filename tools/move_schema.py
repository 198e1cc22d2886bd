"""Prints the JSON Schema of a move pack, made from the tables that the reader uses.

python -m tools.move_schema > docs/move.schema.json
"""

from __future__ import annotations

from typing import Any

from c4c_blender.engine.language.block_fields import FORMAT_VERSION, OPS
from c4c_blender.engine.language.channels import CHANNELS
from c4c_blender.engine.language.packs import compact_json
from c4c_blender.engine.language.text.header import FIELDS
from c4c_blender.engine.language.vocabulary import WORDS

Schema = dict[str, Any]
NUMBER, TEXT = {"type": "number"}, {"type": "string"}


def _ref(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


def _object(required: list[str], properties: Schema) -> Schema:
    closed = {"properties": properties, "additionalProperties": False}
    return {"type": "object", "required": required, **closed}


def _map(values: Schema) -> Schema:
    return {"type": "object", "additionalProperties": values}


def _some(items: Schema) -> Schema:
    return {"type": "array", "items": items, "minItems": 1}


def _block() -> Schema:
    cases = [
        {
            "if": {"properties": {"op": {"const": op}}},
            "then": _object(
                [field.key for field in fields if field.needed],
                {"op": True, **{field.key: _ref(field.kind) for field in fields}},
            ),
        }
        for op, (_, fields) in OPS.items()
    ]
    op = {"op": {"enum": list(OPS)}}
    return {"type": "object", "required": ["op"], "properties": op, "allOf": cases}


def _program() -> Schema:
    details = {"description": TEXT, "min": NUMBER, "max": NUMBER, "choices": _map(NUMBER)}
    hat = _object(["on"], {"on": {"const": "start"}})
    properties = {
        "v": {"const": FORMAT_VERSION},
        "kind": {"const": "behaviour"},
        "params": _map(NUMBER),
        "param_details": _map(_object([], details)),
        "scripts": _some(_object(["hat", "body"], {"hat": hat, "body": _ref("body")})),
    }
    return _object(["v", "kind", "scripts"], properties)


def schema() -> Schema:
    fields: Schema = dict.fromkeys(("$schema", *FIELDS), TEXT)
    fields["try"] = {"type": "array", "items": _object(["edit"], {"edit": TEXT, "says": TEXT})}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "c4c-blender move pack",
        **_object(["name", "program"], {**fields, "program": _ref("program")}),
        "$defs": {
            "program": _program(),
            "body": {"type": "array", "items": _ref("block")},
            "block": _block(),
            "branches": _some(_ref("body")),
            "value": {"description": "A number or a formula", "type": ["number", "string"]},
            "targets": {
                **_map(_ref("value")),
                "propertyNames": _ref("channel"),
                "minProperties": 1,
            },
            "channels": {**_some(_ref("channel")), "uniqueItems": True},
            **{kind: {"enum": list(words)} for kind, words in WORDS.items()},
            "channel": {"enum": list(CHANNELS)},
        },
    }


if __name__ == "__main__":
    print(compact_json(schema()))
