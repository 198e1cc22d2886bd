"""Finishes an MP4 that Blender wrote: its index goes first, and it says what its colours mean."""

from __future__ import annotations

import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from ...engine.files.room import cut_short
from .colour_tags import COLR, with_colour_tags

# The boxes on the way to those that change, with the bytes that come before their children.
_PARENTS = dict.fromkeys((b"moov", b"trak", b"mdia", b"minf", b"stbl"), 0)
_PARENTS |= {b"stsd": 8, b"avc1": 78}
_HEADER, _PIECE = 8, 2**20


@dataclass
class _Box:
    kind: bytes
    data: bytes
    children: list[_Box] = field(default_factory=list)

    def all(self, *kinds: bytes) -> Iterator[_Box]:
        for child in self.children:
            yield from [child] if child.kind in kinds else child.all(*kinds)

    def to_bytes(self) -> bytes:
        body = self.data + b"".join(child.to_bytes() for child in self.children)
        return struct.pack(">I4s", _HEADER + len(body), self.kind) + body


def copy_for_streaming(source: Path, target: Path) -> None:
    """A player can then start before it has the whole file. One that is cut short is an error."""
    with source.open("rb") as file:
        size = source.stat().st_size
        spans = {kind: (start, end) for kind, start, end in _spans(file, size)}
        if spans.get(b"moov", (0, -1))[1] != size:  # FFmpeg writes the index last
            raise cut_short(source)
        file.seek(spans[b"moov"][0])
        index = _parsed(b"moov", file.read())
        for track in index.all(b"avc1"):
            _tag_colours(track)
        _make_way(index)
        file.seek(0)
        with target.open("wb") as copy:
            copy.write(file.read(spans[b"ftyp"][1]) + index.to_bytes())
            while left := spans[b"moov"][0] - _HEADER - file.tell():
                copy.write(file.read(min(left, _PIECE)))


def _spans(file: BinaryIO, end: int) -> Iterator[tuple[bytes, int, int]]:
    """Each box from here on: its kind, and where its contents start and end."""
    while (start := file.tell()) + _HEADER <= end:
        size, kind = struct.unpack(">I4s", file.read(_HEADER))
        if size == 1:  # over 4 GB
            size = int.from_bytes(file.read(8), "big")
        if size < _HEADER:  # never filled in
            return
        yield kind, file.tell(), start + size
        file.seek(start + size)


def _parsed(kind: bytes, data: bytes) -> _Box:
    if kind not in _PARENTS:
        return _Box(kind, data)
    file = BytesIO(data)
    own = file.read(_PARENTS[kind])
    spans = _spans(file, len(data))
    return _Box(kind, own, [_parsed(child, data[start:end]) for child, start, end in spans])


def _tag_colours(track: _Box) -> None:
    """Some players read the box, and some the stream's own header."""
    if not any(track.all(b"colr")):
        (settings,) = track.all(b"avcC")
        settings.data = with_colour_tags(settings.data)
        track.children.insert(track.children.index(settings) + 1, _Box(b"colr", COLR))


def _make_way(index: _Box) -> None:
    """Adds the index's own length to where it says that the pictures and the sound are."""
    tables = [(box, _offsets(box)) for box in index.all(b"stco", b"co64")]
    last = max((max(offsets, default=0) for _, offsets in tables), default=0)
    if last + len(index.to_bytes()) >= 2**32:
        for box, offsets in tables:
            box.kind = b"co64"
            _set_offsets(box, offsets)
    length = len(index.to_bytes())
    for box, offsets in tables:
        _set_offsets(box, [each + length for each in offsets])


def _offsets(table: _Box) -> list[int]:
    return [each for (each,) in struct.iter_unpack(f">{_code(table)}", table.data[8:])]


def _set_offsets(table: _Box, offsets: list[int]) -> None:
    table.data = table.data[:8] + struct.pack(f">{len(offsets)}{_code(table)}", *offsets)


def _code(table: _Box) -> str:
    return "I" if table.kind == b"stco" else "Q"
