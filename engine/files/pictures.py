"""Checks a PNG, JPEG or WebP file and reads its size, without decoding it."""

from __future__ import annotations

import struct
import zlib
from dataclasses import dataclass
from pathlib import Path

from ..limits import MAX_PICTURE_BYTES, MAX_PICTURE_SIDE
from ..problems import refuse
from .decoding import read_limited

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")
_JPEG_FRAMES = (0xC0, 0xC1, 0xC2)
_JPEG_EXIF, _JPEG_PIXELS = 0xE1, 0xDA
_ORIENTATION_TAG = 0x112
_SAVE_AGAIN = "save it again as a PNG or JPEG"

_Header = tuple[int, int, int]  # width, height and orientation


@dataclass(frozen=True)
class PictureFile:
    path: Path
    size: tuple[int, int]  # as it is meant to be seen
    orientation: int  # EXIF's, from 1 to 8: a phone stores an upright photo on its side
    checksum: int


def read_picture_file(path: Path) -> PictureFile:
    data, source = read_limited(path, MAX_PICTURE_BYTES), str(path)
    readers = {b"\x89PNG\r\n\x1a\n": _png, b"\xff\xd8\xff": _jpeg, b"RIFF": _webp}
    reader = next((each for start, each in readers.items() if data.startswith(start)), None)
    if reader is None:
        says = "this is not a PNG, JPEG or WebP picture"
        raise refuse("bad-picture", says, _SAVE_AGAIN, source=source)
    try:
        header = reader(data)
    except struct.error:
        header = None
    if header is None or not min(header):
        says = "this picture is damaged or cut short"
        raise refuse("bad-picture", says, _SAVE_AGAIN, source=source)
    width, height, orientation = header
    if max(width, height) > MAX_PICTURE_SIDE:
        says = f"this picture is {width}x{height}, and the limit is {MAX_PICTURE_SIDE} a side"
        raise refuse("too-large", says, "save a smaller copy", source=source)
    size = (height, width) if orientation > 4 else (width, height)
    return PictureFile(path, size, orientation, zlib.crc32(data))


def _png(data: bytes) -> _Header | None:
    at, kinds, view = 8, set[bytes](), memoryview(data)
    while b"IEND" not in kinds:
        length, kind = struct.unpack_from(">I4s", data, at)
        end = at + 8 + length
        # A decoder skips a damaged chunk that it does not need, whose name starts in lower case.
        (checksum,) = struct.unpack_from(">I", data, end)
        if not kind.isalpha() or (
            kind[:1].isupper() and checksum != zlib.crc32(view[at + 4 : end])
        ):
            return None
        kinds.add(kind)
        at = end + 4
    first, width, height = struct.unpack_from(">4sII", data, 12)
    return (width, height, 1) if first == b"IHDR" and b"IDAT" in kinds else None


def _jpeg(data: bytes) -> _Header | None:
    at, width, height, orientation = 2, 0, 0, 1
    while True:
        lead, marker, length = struct.unpack_from(">BBH", data, at)
        if lead != 0xFF or length < 2:
            return None
        if marker == _JPEG_PIXELS:
            return (width, height, orientation) if data.find(b"\xff\xd9", at) > 0 else None
        if marker in _JPEG_FRAMES:
            height, width = struct.unpack_from(">HH", data, at + 5)
        elif marker == _JPEG_EXIF and data.startswith(b"Exif\0\0", at + 4):
            orientation = _orientation(data[at + 10 : at + 2 + length])
        at += 1 if marker == 0xFF else 2 + length


def _orientation(exif: bytes) -> int:
    order = "<" if exif.startswith(b"II") else ">"
    try:
        (start,) = struct.unpack_from(order + "I", exif, 4)
        (count,) = struct.unpack_from(order + "H", exif, start)
        tags = (struct.unpack_from(order + "H6xH", exif, start + 2 + 12 * n) for n in range(count))
        return next((way for tag, way in tags if tag == _ORIENTATION_TAG and 1 <= way <= 8), 1)
    except struct.error:
        return 1


def _webp(data: bytes) -> _Header | None:
    length, kind = struct.unpack_from("<I8s", data, 4)
    if length + 8 > len(data):
        return None
    if kind == b"WEBPVP8 ":
        width, height = struct.unpack_from("<HH", data, 26)
        return width & 0x3FFF, height & 0x3FFF, 1
    if kind == b"WEBPVP8L":
        (bits,) = struct.unpack_from("<I", data, 21)
        return (bits & 0x3FFF) + 1, (bits >> 14 & 0x3FFF) + 1, 1
    if kind == b"WEBPVP8X":
        width, height = (int.from_bytes(data[at : at + 3], "little") + 1 for at in (24, 27))
        return width, height, 1
    return None
