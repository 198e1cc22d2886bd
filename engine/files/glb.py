"""The two chunks of a binary glTF: its JSON, and its buffer."""

from __future__ import annotations

import json
import struct
from typing import Any

_HEADER, _CHUNK = struct.Struct("<4sII"), struct.Struct("<I4s")
_MAGIC = b"glTF"


def split_glb(data: bytes) -> tuple[dict[str, Any], bytes]:
    """A .gltf is all JSON."""
    if not data.startswith(_MAGIC):
        return json.loads(data), b""
    length, _ = _CHUNK.unpack_from(data, _HEADER.size)
    start = _HEADER.size + _CHUNK.size
    return json.loads(data[start : start + length]), data[start + length + _CHUNK.size :]


def join_glb(tree: dict[str, Any], binary: bytes | bytearray) -> bytes:
    text = json.dumps(tree, separators=(",", ":"), allow_nan=False).encode()
    text += b" " * (-len(text) % 4)
    body = _CHUNK.pack(len(text), b"JSON") + text
    if binary:
        body += _CHUNK.pack(len(binary), b"BIN\0") + binary
    return _HEADER.pack(_MAGIC, 2, _HEADER.size + len(body)) + body
