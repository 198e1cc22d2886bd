"""The tree of records in a binary FBX that Blender wrote: read, add to and write again."""

from __future__ import annotations

import struct
import zlib
from dataclasses import dataclass, field
from typing import Any

import numpy as np

CLASS_MARK = "\x00\x01"  # between an object's name and its class
_HEAD = 27  # the magic words and the version
_WIDE_OFFSETS = 7500  # the version from which offsets have 64 bits
_FOOT_ID, _FOOT_END = 16 + 4, 4 + 120 + 16  # either side of the footer's padding
_SCALARS = {b"B": "?", b"C": "b", b"Z": "b", b"Y": "h", b"I": "i", b"L": "q", b"F": "f", b"D": "d"}
_ARRAYS = {"int32": b"i", "int64": b"l", "float32": b"f"}


@dataclass
class Record:
    """Values stay as their bytes, type code first, so what is not changed is copied exactly."""

    name: bytes
    values: list[bytes] = field(default_factory=list)
    children: list[Record] = field(default_factory=list)
    is_block: bool = False  # it ends in a null record even with no children

    def add(self, name: bytes, *values: bytes, is_block: bool = False) -> Record:
        self.children.append(Record(name, list(values), is_block=is_block))
        return self.children[-1]

    def child(self, name: bytes) -> Record:
        return next(each for each in self.children if each.name == name)


def name_of(record: Record) -> str:
    return text_of(record.values[1]).partition(CLASS_MARK)[0]


def raw(value: bytes) -> bytes:
    return b"R" + struct.pack("<I", len(value)) + value


def text(value: str) -> bytes:
    encoded = value.encode()
    return b"S" + struct.pack("<I", len(encoded)) + encoded


def text_of(value: bytes) -> str:
    return value[5:].decode()


def number(code: bytes, value: float) -> bytes:
    return code + struct.pack("<" + _SCALARS[code], value)


def number_of(value: bytes) -> Any:
    return struct.unpack("<" + _SCALARS[value[:1]], value[1:])[0]


def array(values: Any, kind: str) -> bytes:
    plain = np.asarray(values, np.dtype(kind).newbyteorder("<")).tobytes()
    packed = min(plain, zlib.compress(plain), key=len)
    return (
        _ARRAYS[kind] + struct.pack("<III", len(values), packed is not plain, len(packed)) + packed
    )


class FbxFile:
    def __init__(self, data: bytes) -> None:
        self._data = data
        (version,) = struct.unpack_from("<I", data, _HEAD - 4)
        self._head = struct.Struct("<QQQB" if version >= _WIDE_OFFSETS else "<IIIB")
        self.root = Record(b"")
        self._footer = data[self._read_children(self.root, _HEAD) :]

    def to_bytes(self) -> bytes:
        out = bytearray(self._data[:_HEAD])
        self._write_children(self.root, out)
        out += self._footer[:_FOOT_ID]
        out += bytes(16 - len(out) % 16)
        return bytes(out + self._footer[-_FOOT_END:])

    def _read_children(self, parent: Record, at: int) -> int:
        while True:
            end, count, _, name_length = self._head.unpack_from(self._data, at)
            at += self._head.size
            if end == 0:
                return at
            record = parent.add(self._data[at : at + name_length])
            at += name_length
            for _ in range(count):
                record.values.append(self._data[at : at + self._value_size(at)])
                at += len(record.values[-1])
            record.is_block = at < end
            if record.is_block:
                at = self._read_children(record, at)

    def _value_size(self, at: int) -> int:
        code = self._data[at : at + 1]
        if code in _SCALARS:
            return 1 + struct.calcsize(_SCALARS[code])
        before = 5 if code in b"SR" else 13
        return before + int.from_bytes(self._data[at + before - 4 : at + before], "little")

    def _write_children(self, parent: Record, out: bytearray) -> None:
        for record in parent.children:
            start, values = len(out), b"".join(record.values)
            out += bytes(self._head.size) + record.name + values
            if record.children or record.is_block:
                self._write_children(record, out)
            sizes = len(out), len(record.values), len(values), len(record.name)
            self._head.pack_into(out, start, *sizes)
        out += bytes(self._head.size)
