"""The way in for a cartoon, as a script or as JSON. The content decides, not the file's name."""

from __future__ import annotations

import os
import re
from pathlib import Path

from ..language.decoding import decode, read_limited
from ..language.json_text import load_json
from ..language.reading import json_in
from ..problems import InputError
from .draft import Draft, key_of
from .json_cartoon import read_json_cartoon
from .model import Cartoon
from .script import Line, heading_of, labelled, read_script, split_lines

_CARTOON_JSON = re.compile(r'"kind"\s*:\s*"cartoon"|"cast"\s*:\s*[\[{]|"on"\s*:\s*"scene"')
_MOVE_LINE = re.compile(
    r"(?i)(when\s+it\s+starts|the\s+program,\s+line\s+by\s+line|at\s+the\s+same\s+time|forever)\W*"
    r"|settings\s*:\s*\w+\s*=.*|glide\s.*\sover\s.*\d.*"
)
_MOVE_HEADINGS = ("name", "id", "slug", "version", "license", "author", "description", "category")


def is_cartoon(data: bytes | str) -> bool:
    """Whether this is meant as a cartoon rather than a move, be it faulty or not."""
    try:
        text = decode(data)
    except InputError:
        return False
    if _json_of(text) is not None:
        return _CARTOON_JSON.search(text) is not None
    lines = split_lines(text)
    if any(_MOVE_LINE.fullmatch(line.marked.strip()) for line in lines):
        return False
    labels = [found[1] for line in lines if (found := labelled(line))]
    if any(heading_of(label) in ("cast", "place", "title") for label in labels):
        return True
    return sum(map(_is_script_line, lines)) * 2 >= len(lines) > 0


def is_cartoon_file(path: str | Path) -> bool:
    """False for whatever cannot be read, such as the name of a move."""
    try:
        # os.path gives False where pathlib raises, as for a name that is too long to be a path.
        return os.path.isfile(path) and is_cartoon(read_limited(path))  # noqa: PTH113
    except InputError:
        return False


def read_cartoon(data: bytes | str, source: str = "", folder: Path | None = None) -> Cartoon:
    """`source` names the input in messages, and the files that it names are found in `folder`."""
    text = decode(data, source)
    draft = Draft(source, folder or Path())
    found = _json_of(text)
    return (
        read_script(text, draft)
        if found is None
        else read_json_cartoon(load_json(found, source), draft)
    )


def read_cartoon_file(path: str | Path) -> Cartoon:
    return read_cartoon(read_limited(path), str(path), Path(path).parent)


def _json_of(text: str) -> str | None:
    """A script's direction may start as a JSON list does, but a cartoon's JSON is an object."""
    found = json_in(text)
    if found is None or not re.match(r"\s*(\[\s*)?\{", found):
        return None
    before = split_lines(text[: max(text.find(found.lstrip()), 0)])
    return None if sum(map(_is_script_line, before)) > 1 else found


def _is_script_line(line: Line) -> bool:
    if found := labelled(line):
        return bool(found[3]) and key_of(found[1]) not in _MOVE_HEADINGS
    return re.match(r"\s*\[\s*[^\W\d]", line.marked) is not None
