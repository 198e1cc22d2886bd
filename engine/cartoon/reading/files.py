"""The way in for a cartoon, as a script, a screenplay or JSON. Its content decides which."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from itertools import islice
from pathlib import Path

from ...files.decoding import decode, read_limited
from ...files.json_text import load_json
from ...language.program import Move
from ...language.reading import json_in
from ...language.recording_files import reference_in
from ...problems import InputError, Where, refuse
from ..model import Cartoon
from .builder import CartoonBuilder, key_of
from .json_form.cartoon import read_json_cartoon
from .screenplays.elements import elements_of, is_scene_heading, paragraphs_of
from .screenplays.fountain import read_fountain
from .scripts.labels import dotted_speeches
from .scripts.lines import ScriptLine, heading_of, labelled, split_lines
from .scripts.script import read_script

_CARTOON_JSON = re.compile(r'"kind"\s*:\s*"cartoon"|"cast"\s*:\s*[\[{]|"on"\s*:\s*"scene"')
_MOVE_JSON = re.compile(r'"kind"\s*:\s*"behaviou?r"')
_MOVE_START = re.compile(r"(?i)(when\s+it\s+starts|the\s+program,\s+line\s+by\s+line)\W*")
_MOVE_LINE = re.compile(
    r"(?i)(at\s+the\s+same\s+time|forever)\W*|settings\s*:\s*\w+\s*=.*|glide\s.*\sover\s.*\d.*"
)
SCREENPLAY_SUFFIXES = (".fountain", ".spmd")
_LINES_TO_TELL = 500
_MOVE_HEADINGS = (
    *("name", "id", "slug", "version", "license", "author"),
    *("description", "category", "principle", "settings"),
)


def is_cartoon(data: bytes | str) -> bool:
    """Whether this is meant as a cartoon rather than a move, be it faulty or not."""
    try:
        text = decode(data)
    except InputError:
        return False
    if _json_of(text) is not None:
        return _CARTOON_JSON.search(text) is not None
    lines = _first_lines(text)
    if not lines or _holds(_MOVE_START, lines):
        return False
    headings = {heading_of(found[1]) for line in lines if (found := labelled(line))}
    if headings & {"cast", "place"}:
        return True
    if any(is_scene_heading(line.marked.strip()) for line in lines):
        return True
    if _holds(_MOVE_LINE, lines):
        return False
    mostly = sum(map(_is_script_line, lines)) * 2 >= len(lines)
    is_a_script = "title" in headings or mostly or _is_script_line(lines[0])
    return is_a_script or bool(dotted_speeches(lines)) or _is_screenplay(text)


def is_cartoon_file(path: str | Path) -> bool:
    """False for whatever cannot be read, such as the name of a move."""
    try:
        # os.path gives False where pathlib raises, as for a name that is too long to be a path.
        if not os.path.isfile(path) or reference_in(str(path)):  # noqa: PTH113
            return False
        return str(path).lower().endswith(SCREENPLAY_SUFFIXES) or is_cartoon(read_limited(path))
    except InputError:
        return False


def read_cartoon(
    data: bytes | str,
    source: str = "",
    folder: Path | None = None,
    kept: Mapping[str, Move] | None = None,
) -> Cartoon:
    """`source` names the input in messages, and the files that it names are found in `folder`.

    `kept` has the recordings that it played before, for any whose file is gone.
    """
    builder = CartoonBuilder(source, folder or Path())
    builder.kept |= kept or {}
    text = decode(data, source, builder.problems.append)
    found = _json_of(text)
    move = _MOVE_JSON.search(text) if found else _holds(_MOVE_START, _first_lines(text))
    if move and not is_cartoon(text):
        says, fix = "this is a move, not a cartoon", "import it as a move"
        raise refuse("wrong-kind", says, fix, Where(1, 1), source)
    if found is not None:
        return read_json_cartoon(load_json(found, source), builder)
    is_screenplay = _is_screenplay(text, source.lower().endswith(SCREENPLAY_SUFFIXES))
    return read_fountain(text, builder) if is_screenplay else read_script(text, builder)


def read_cartoon_file(path: str | Path) -> Cartoon:
    return read_cartoon(read_limited(path), str(path), Path(path).parent)


def _json_of(text: str) -> str | None:
    """A script's direction may start as a JSON list does, but a cartoon's JSON is an object."""
    found = json_in(text)
    if found is None or not re.match(r"\s*(\[\s*)?\{", found):
        return None
    before = _first_lines(text[: max(text.find(found.lstrip()), 0)])
    return None if sum(map(_is_script_line, before)) > 1 else found


def _is_screenplay(text: str, named_so: bool = False) -> bool:
    """Whether more of its speech is under a name than after one."""
    elements = list(elements_of(paragraphs_of(text, _LINES_TO_TELL)))
    spoken = [it.kind == "speech" and not _is_script_line(it.lines[0]) for it in elements]
    others = (it for it, is_spoken in zip(elements, spoken, strict=True) if not is_spoken)
    lines = [line for it in others for line in it.lines]
    headings = {line: heading_of(found[1]) for line in lines if (found := labelled(line))}
    ours = sum(_is_script_line(line) and not headings.get(line) for line in lines)
    has_scenes = named_so or any(
        it.kind == "heading" and is_scene_heading(it.lines[0].marked.strip()) for it in elements
    )
    if has_scenes:  # a screenplay's action may have a colon here and there
        return sum(spoken) * 3 >= ours
    first = _first_lines(text)
    labels = (heading_of(found[1]) for line in first if (found := labelled(line)))
    return sum(spoken) > ours + len(dotted_speeches(first)) and {"cast", "place"}.isdisjoint(labels)


def _first_lines(text: str) -> list[ScriptLine]:
    return list(islice(split_lines(text), _LINES_TO_TELL))


def _holds(pattern: re.Pattern[str], lines: list[ScriptLine]) -> bool:
    return any(pattern.fullmatch(line.marked.strip()) for line in lines)


def _is_script_line(line: ScriptLine) -> bool:
    if found := labelled(line):
        name_alone = found[1].isalpha() and not found[1].islower()  # its words are on the next line
        return bool(found[3] or name_alone) and key_of(found[1]) not in _MOVE_HEADINGS
    return re.match(r"\s*\[\s*[^\W\d]", line.marked) is not None
