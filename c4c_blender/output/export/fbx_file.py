"""The tree of records in a binary FBX, read and written by Blender's FBX add-on.

Its reader and its writer have trees of different kinds, and this is the one between them.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

CLASS_MARK = "\x00\x01"  # between an object's name and its class
# FBX's code for each type of value, and the writer's name for it.
_SCALARS = {"B": "bool", "C": "char", "Z": "int8", "Y": "int16", "I": "int32", "L": "int64"}
_SCALARS |= {"F": "float32", "D": "float64", "R": "bytes", "S": "string_unicode"}
_TYPES = _SCALARS | {code.lower(): f"{_SCALARS[code]}_array" for code in "BILFD"}
_TYPES["c"] = "byte_array"


@dataclass
class Record:
    name: bytes
    types: str  # a code for each value
    values: list[Any]
    children: list[Record] = field(default_factory=list)

    def add(self, name: bytes, types: str = "", *values: object) -> Record:
        self.children.append(Record(name, types, list(values)))
        return self.children[-1]

    def child(self, name: bytes) -> Record:
        return next(each for each in self.children if each.name == name)


def name_of(record: Record) -> str:
    return str(record.values[1]).partition(CLASS_MARK)[0]


@contextmanager
def editing(path: Path) -> Iterator[Record]:
    """The file's root, which is written back at the end of the `with`."""
    from io_scene_fbx import encode_bin, parse_fbx  # type: ignore[import-not-found]

    def read(name: bytes, values: list[Any], codes: bytearray, children: list[Any]) -> Record:
        types = codes.decode()
        values = [e.decode() if code == "S" else e for code, e in zip(types, values, strict=True)]
        return Record(name, types, values, [read(*each) for each in children])

    def encoded(record: Record) -> object:
        element = encode_bin.FBXElem(record.name)
        for code, value in zip(record.types, record.values, strict=True):
            getattr(element, f"add_{_TYPES[code]}")(value)
        element.elems += map(encoded, record.children)
        return element

    tree, version = parse_fbx.parse(path)
    root = read(*tree)
    yield root
    encode_bin.write(path, encoded(root), version)
