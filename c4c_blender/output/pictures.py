"""Pictures: bytes shaped (height, width, 4), sRGB with straight alpha, bottom row first.

The files are packed here because Blender 4.2's wheel has no OpenImageIO, `imbuf` takes no pixels
before 5, and a Blender image is slower and cannot carry a frame's digest.
"""

from __future__ import annotations

import re
import struct
import zlib
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..engine.files.room import cut_short

Picture = NDArray[np.uint8]

_TGA_HEADER = struct.Struct("<BBB5xHHHHBB")
_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_DIGEST_KEY = b"c4c picture\0"
_UP = 2  # PNG's filter that stores each row less the one above
# The header, perhaps our text, and at once the pixels, at zlib's middle level.
_OUR_START = re.compile(
    rb"\x89PNG.{8}IHDR.{21}(?:tEXtc4c picture\0[0-9a-f]{40}.{8})?IDAT(?=\x78\x5e)", re.DOTALL
)


def read_tga(path: Path) -> Picture:
    """An uncompressed RGBA Targa file, the simplest to parse of those that Blender writes."""
    data = path.read_bytes()
    skip, _, _, _, _, width, height, _, _ = _TGA_HEADER.unpack_from(data.ljust(_TGA_HEADER.size))
    if len(data) < _TGA_HEADER.size + skip + width * height * 4:
        raise cut_short(path)
    pixels = np.frombuffer(data, np.uint8, width * height * 4, _TGA_HEADER.size + skip)
    return _swap_red_and_blue(pixels.reshape(height, width, 4))


def mapped_tiff(path: Path, width: int, height: int) -> Picture:
    """The pixels of a new, opaque TIFF file, to be written in place. Blender reads it quickly."""
    short, long, start, size = 3, 4, 256, width * height * 4
    tags = (
        *((256, long, width), (257, long, height), (258, short, 8)),  # the size, 8 bits a channel
        *((259, short, 1), (262, short, 2), (273, long, start)),  # not compressed, RGB, where
        *((277, short, 4), (278, long, height), (279, long, size)),  # one strip
        (338, short, 1),  # the fourth channel is alpha, already multiplied in
    )
    entries = b"".join(struct.pack("<HHII", tag, kind, 1, value) for tag, kind, value in tags)
    header = struct.pack("<2sHIH", b"II", 42, 8, len(tags)) + entries
    path.write_bytes(header.ljust(start + size, b"\0"))  # a full disk must show now
    return np.memmap(path, np.uint8, "r+", start, (height, width, 4))[::-1]


def png_bytes(picture: Picture, digest: str = "", keep_alpha: bool = False) -> bytes:
    """A PNG file. A digest is stored as text, for `png_digest` to read."""
    height, width = picture.shape[:2]
    channels = 4 if keep_alpha or not is_opaque(picture) else 3
    rows = picture[::-1, :, :channels].reshape(height, -1)
    filtered = np.full((height, 1 + rows.shape[1]), _UP, np.uint8)
    filtered[0, 1:], filtered[1:, 1:] = rows[0], rows[1:] - rows[:-1]
    header = struct.pack(">IIBB3x", width, height, 8, 6 if channels == 4 else 2)
    text = _chunk(b"tEXt", _DIGEST_KEY + digest.encode("ascii")) if digest else b""
    pixels = _chunk(b"IDAT", zlib.compress(filtered.tobytes(), 4))
    return _PNG_SIGNATURE + _chunk(b"IHDR", header) + text + pixels + _chunk(b"IEND", b"")


def png_digest(path: Path) -> str | None:
    """The digest of a complete PNG file ("" if it has none), or None for anything else."""
    data = path.read_bytes() if path.is_file() else b""
    if not (data.startswith(_PNG_SIGNATURE) and data.endswith(_chunk(b"IEND", b""))):
        return None
    start = data.find(b"tEXt" + _DIGEST_KEY, 0, 100)
    if start < 0:
        return ""
    end = start + 4 + int.from_bytes(data[start - 4 : start], "big")
    return data[start + 4 + len(_DIGEST_KEY) : end].decode("ascii", "replace")


def is_png(data: bytes) -> bool:
    return data.startswith(_PNG_SIGNATURE)


def is_our_png(data: bytes) -> bool:
    """Whether a file begins as those of `png_bytes` do, with or without a digest.

    An editor keeps our text, but packs the pixels in its own way.
    """
    start = _OUR_START.match(data)
    if start is None:
        return False
    try:
        return zlib.decompressobj().decompress(data[start.end() :], 1) in (b"", bytes([_UP]))
    except zlib.error:
        return False


def is_opaque(picture: Picture) -> bool:
    return bool(picture[..., 3].min() == 255)


def on_white(picture: Picture) -> Picture:
    if is_opaque(picture):
        return picture
    cover = picture[..., 3:].astype(np.uint16)
    flat = (255 - ((255 - picture) * cover + 127) // 255).astype(np.uint8)
    flat[..., 3] = 255
    return flat


def shrunk(picture: Picture, factor: int) -> Picture:
    """Each square of pixels averaged, with colours weighted by their alpha."""
    height, width = picture.shape[0] // factor, picture.shape[1] // factor
    values = picture[: height * factor, : width * factor].astype(np.float32)
    values[..., :3] *= values[..., 3:]
    means = values.reshape(height, factor, width, factor, 4).mean(axis=(1, 3))
    means[..., :3] /= np.maximum(means[..., 3:], 1e-6)
    return np.asarray(np.rint(means), dtype=np.uint8)


def _swap_red_and_blue(picture: Picture) -> Picture:
    swapped = picture.copy()
    swapped[..., 0], swapped[..., 2] = picture[..., 2], picture[..., 0]
    return swapped


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
