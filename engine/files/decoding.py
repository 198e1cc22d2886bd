"""From a file's bytes to text, whichever editor saved it."""

from __future__ import annotations

import codecs
import re
from contextlib import suppress
from pathlib import Path

from ..limits import MAX_FILE_BYTES
from ..problems import InputError, Where, refuse
from .inputs import note_input

START = Where(1, 1)
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_OTHER_FILES = (
    (b"%PDF", "a PDF"),
    (b"{\\rtf", "rich text (RTF)"),
    (b"PK\x03\x04", "a zip archive or an office document"),
    (b"\x1f\x8b", "a gzip archive"),
    (b"\x89PNG", "a picture"),
    (b"\xff\xd8\xff", "a picture"),
    (b"GIF8", "a picture"),
    (b"BLENDER-v", "a .blend file"),
    (b"glTF\x02", "a .glb model"),
)
_SAVE_AS_TEXT = "paste the text into a plain text file and save it as UTF-8"
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\ud800-\udfff]")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*+m")  # left by a terminal
_LINE_END = re.compile("\r\r\n|\r\n|\r")
_READ_AS_WINDOWS = re.compile("â€|Â[·\xa0]|âˆ’|â†’|ï»¿|Ã")


def read_limited(path: str | Path) -> bytes:
    """A file's bytes. No more than the size limit is ever read."""
    source = str(path)
    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        raise refuse("no-file", "no such file", "check the path", source=source) from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        says = f"cannot read this file ({cause})"
        raise refuse("unreadable", says, "give a file that you may read", source=source) from None
    _check_size(data, source)
    note_input(path)
    return data


def decode(data: bytes | str, source: str = "") -> str:
    """Text with "\\n" line ends, from UTF-8, UTF-16, UTF-32 or Windows-1252."""
    _check_size(data, source)
    text = data if isinstance(data, str) else _text_of(data, source)
    if _READ_AS_WINDOWS.search(text):
        with suppress(UnicodeError):  # UTF-8 that an editor opened as Windows-1252 and saved
            text = b"".join(map(_windows_byte, text.lstrip("\ufeff"))).decode()
    text = _LINE_END.sub("\n", text.lstrip("\ufeff").removesuffix("\x1a"))
    text = _COLOUR_CODE.sub("", text)
    if found := _CONTROL.search(text):
        says = f"this is binary data, not text (it holds the code {ord(found[0]):#04x})"
        raise refuse("binary", says, _SAVE_AS_TEXT, position(text, found.start()), source)
    return text


def position(text: str, offset: int) -> Where:
    return Where(text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset))


def _check_size(data: bytes | str, source: str) -> None:
    if len(data) > MAX_FILE_BYTES:
        says = f"the file is larger than the limit of {MAX_FILE_BYTES / 1e6:g} MB"
        raise refuse("too-large", says, "check that it is the right file", START, source)


def _text_of(data: bytes, source: str) -> str:
    for start, kind in _OTHER_FILES:
        if data.startswith(start):
            raise refuse("binary", f"this is {kind}, not plain text", _SAVE_AS_TEXT, START, source)
    if encoding := _wide_encoding(data):
        try:
            return data.decode(encoding)
        except UnicodeDecodeError as error:
            raise _damaged(data, error, encoding, source) from None
    data = data.removeprefix(codecs.BOM_UTF8)
    try:
        return data.decode()
    except UnicodeDecodeError:
        # Line by line, as a file that two editors have worked on can hold both encodings.
        return "".join(map(_narrow_line, data.splitlines(keepends=True)))


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    even, odd = data[0:400:2].count(0), data[1:400:2].count(0)
    if max(even, odd) > min(len(data), 400) / 4 > 2 * min(even, odd):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _narrow_line(line: bytes) -> str:
    try:
        return line.decode()
    except UnicodeDecodeError:
        return line.decode("cp1252", errors="replace")


def _windows_byte(character: str) -> bytes:
    return character.encode("latin-1" if character <= "\xff" else "cp1252")


def _damaged(data: bytes, error: UnicodeDecodeError, encoding: str, source: str) -> InputError:
    good = data[: error.start].decode(encoding, errors="replace")
    says = f"the file starts as {encoding.upper()} text but is cut off or binary from here"
    return refuse("binary", says, _SAVE_AS_TEXT, position(good, len(good)), source)
