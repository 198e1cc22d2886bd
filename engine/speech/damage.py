"""Tells a sound file that stops before its end, such as a broken download. Decoders say nothing."""

from __future__ import annotations

import re
import struct
from pathlib import Path

from ..problems import Problem, warning

_UNKNOWN_SIZE = 0x7FF0_0000  # and up: what a program writes when its output is a pipe
_MOST_CHUNKS = 100_000
_MP3_RATES = (44100, 48000, 32000)
_MPEG_1_KILOBITS = (0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 0)
_MPEG_2_KILOBITS = (0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160, 0)
_MP3_FRAME_COUNT = re.compile(
    rb"(?:(?:Xing|Info)\0\0\0[\1\3\5\7\t\x0b\r\x0f]|VBRI.{10})(.{4})", re.S
)
_FLAC_FRAME = re.compile(rb"\xff[\xf8\xf9]")
_LONGEST_FLAC_FRAME = 2**18


def damage_of(path: Path) -> list[Problem]:
    """For WAV, OGG, MP3, FLAC and M4A. The file's size has been checked."""
    says = f"{path.name} is cut off, so the end of its sound is missing"
    is_cut = _is_cut(path.read_bytes())
    return [warning("sound-cut-off", says, "copy or save it again")] if is_cut else []


def _is_cut(data: bytes) -> bool:
    if data[:4] == b"RIFF" and data[8:12] == b"WAVE":
        return _wav_is_cut(data)
    if data[:4] == b"OggS":
        return _ogg_is_cut(data)
    if data[4:8] == b"ftyp":
        return _m4a_is_cut(data)
    data = _without_tags(data)
    return _flac_is_cut(data) if data[:4] == b"fLaC" else _mp3_is_cut(data)


def _wav_is_cut(data: bytes) -> bool:
    at = 12
    for _ in range(_MOST_CHUNKS):
        if at + 8 > len(data):
            break
        name, size = struct.unpack_from("<4sI", data, at)
        if name == b"data":
            return bool(size < _UNKNOWN_SIZE and at + 8 + size > len(data))
        at += 8 + size + size % 2
    return False


def _ogg_is_cut(data: bytes) -> bool:
    _, mark, page = data.rpartition(b"OggS\0")
    if not mark or len(page) < 22:
        return True
    is_last, count = page[0] & 4, page[21]
    return not is_last or len(page) < 22 + count + sum(page[22 : 22 + count])


def _m4a_is_cut(data: bytes) -> bool:
    at = 0
    for _ in range(_MOST_CHUNKS):
        size, kind = _number(data, at, 4), data[at + 4 : at + 8]
        size = _number(data, at + 8, 8) if size == 1 else size
        if size < 8:  # the end, or a box that runs to it
            break
        if (at := at + size) > len(data):
            return kind in (b"mdat", b"moov", b"moof")
    return False


def _without_tags(data: bytes) -> bytes:
    """ID3 at either end, and APE."""
    start = 0
    if data[:3] == b"ID3":
        start = 10 + sum(byte << 7 * place for place, byte in enumerate(data[9:5:-1]))
    end = len(data) - 128 * (data[-128:-125] == b"TAG")
    if (footer := data[end - 32 : end]).startswith(b"APETAGEX"):
        end -= int.from_bytes(footer[12:16], "little") + 32 * (footer[23] >> 7)
    return data[start:end]


def _mp3_is_cut(data: bytes) -> bool:
    """Its last frame is not whole, or there are fewer than its first one says."""
    at = count = 0
    while size := _mp3_frame_size(data[at : at + 3]):
        at, count = at + size, count + 1
    if not count or at + 3 <= len(data):  # something else, or something else follows
        return False
    stated = _MP3_FRAME_COUNT.search(data, 0, 64)
    return at != len(data) or (stated is not None and count < _number(stated[1], 0, 4))


def _mp3_frame_size(header: bytes) -> int:
    if len(header) < 3 or header[0] != 0xFF or header[1] & 0xE6 != 0xE2 or header[2] & 12 == 12:
        return 0
    is_first_version, halvings = header[1] & 24 == 24, (2, 0, 1, 0)[header[1] >> 3 & 3]
    kilobits = (_MPEG_1_KILOBITS if is_first_version else _MPEG_2_KILOBITS)[header[2] >> 4]
    rate = _MP3_RATES[header[2] >> 2 & 3] >> halvings
    padding = header[2] >> 1 & 1 if kilobits else 0
    return (144_000 if is_first_version else 72_000) * kilobits // rate + padding


def _flac_is_cut(data: bytes) -> bool:
    """No frame runs, with a true checksum, up to the file's end and its stated last sample."""
    block, total = _number(data, 10, 2), _number(data, 21, 5) % 2**36
    tail = data[-_LONGEST_FLAC_FRAME:]
    remainder = 0
    for at in range(len(tail) - 1, -1, -1):  # backward, one pass gives every start's checksum
        remainder = _crc_before(remainder, tail[at])
        is_frame = not remainder and _FLAC_FRAME.match(tail, at)
        if is_frame and _first_sample(tail[at : at + 12], block) + block >= total:
            return False
    return True


def _crc_before(crc: int, byte: int) -> int:
    """Undoes one byte of FLAC's CRC-16."""
    for _ in range(8):
        crc = (crc ^ 0x18005 if crc & 1 else crc) >> 1
    return crc ^ byte << 8


def _first_sample(header: bytes, block: int) -> int:
    """A frame's number, or that of its first sample, is coded as UTF-8 codes a letter."""
    first = _number(header, 4, 1)
    length = 8 - (first ^ 0xFF).bit_length()
    number = first & 0x7F >> length
    for byte in header[5 : 4 + length]:
        number = number << 6 | byte & 0x3F
    return number if header[1] & 1 else number * block


def _number(data: bytes, at: int, size: int) -> int:
    return int.from_bytes(data[at : at + size], "big")
