"""From a file's bytes to text, whichever editor saved it."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from pathlib import Path

from charset_normalizer import from_bytes

from ..limits import MAX_FILE_BYTES
from ..problems import InputError, Problem, Where, refuse, warning
from ..suggest import quote
from .inputs import note_input

START = Where(1, 1)
_WINDOWS = "cp1252"
_NARROW = ["utf_8", _WINDOWS]
_WIDE = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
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
_OPENED_AS_WINDOWS = re.compile("â€|Â[·\xa0]|âˆ’|â†’|ï»¿|Ã[\xa0-\xbf]")

Warn = Callable[[Problem], object]


def read_limited(path: str | Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """A file's bytes. No more than the size limit is ever read."""
    source = str(path)
    try:
        with Path(path).open("rb") as file:
            data = file.read(limit + 1)
    except FileNotFoundError:
        raise refuse("no-file", "no such file", "check the path", source=source) from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        says = f"cannot read this file ({cause})"
        raise refuse("unreadable", says, "give a file that you may read", source=source) from None
    _check_size(data, source, limit)
    note_input(path)
    return data


def decode(
    data: bytes | str, source: str = "", warn: Warn = lambda _: None, limit: int = MAX_FILE_BYTES
) -> str:
    """Text with "\\n" line ends. `warn` is told where its letters may not be the writer's."""
    _check_size(data, source, limit)
    text, encoding = (data, "") if isinstance(data, str) else _text_of(data, source)
    text = _LINE_END.sub("\n", text.lstrip("\ufeff").removesuffix("\x1a"))
    text = _COLOUR_CODE.sub("", text)
    if found := _CONTROL.search(text):
        says = f"this is binary data, not text (it holds the code {ord(found[0]):#04x})"
        raise refuse("binary", says, _SAVE_AS_TEXT, position(text, found.start()), source)
    if found := re.search("[^\x00-\x7f]+", text) if encoding == _WINDOWS else None:
        says = (
            f"the file is not Unicode, so it is read as Windows-1252, which gives {quote(found[0])}"
        )
        warn(
            warning("not-unicode", says, "save it as UTF-8", position(text, found.start()), source)
        )
    elif found := _OPENED_AS_WINDOWS.search(text):
        says = f"{quote(found[0])} is what UTF-8 becomes when it is opened as Windows-1252"
        fix = "open the original as UTF-8, and save or copy it again"
        warn(warning("garbled", says, fix, position(text, found.start()), source))
    return text


def has_mark(path: str | Path, mark: re.Pattern[str]) -> bool:
    """Whether it is a readable text file that holds this mark of its kind."""
    try:
        # os.path gives False where pathlib raises, as for a name that is too long to be a path.
        return os.path.isfile(path) and bool(mark.search(decode(read_limited(path))))  # noqa: PTH113
    except InputError:
        return False


def position(text: str, offset: int) -> Where:
    return Where(text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset))


def _check_size(data: bytes | str, source: str, limit: int = MAX_FILE_BYTES) -> None:
    if len(data) > limit:
        says = f"the file is larger than the limit of {limit / 1e6:g} MB"
        raise refuse("too-large", says, "check that it is the right file", START, source)


def _text_of(data: bytes, source: str) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    for start, kind in _OTHER_FILES:
        if data.startswith(start):
            raise refuse("binary", f"this is {kind}, not plain text", _SAVE_AS_TEXT, START, source)
    # Left to itself, the library takes some short UTF-8 texts for UTF-16 or for Windows-1252, and
    # refuses those that look untidy. Only the wide encodings hold zeros.
    encodings = _WIDE if 0 in data else _NARROW
    readings = from_bytes(data, cp_isolation=encodings, threshold=1e9, preemptive_behaviour=False)
    if not readings:
        says = "this is binary data, or text that is cut off or is neither Unicode nor Windows-1252"
        raise refuse("binary", says, _SAVE_AS_TEXT, START, source)
    best = min(readings, key=lambda each: (each.encoding == _WINDOWS, " " not in str(each)))
    return str(best), best.encoding
