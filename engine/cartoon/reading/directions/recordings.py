"""Finds the names of recordings in a direction, which may hold spaces and marks."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ....language.recording_files import RECORDING_SUFFIXES, reference_in
from ..builder import CartoonBuilder

_SUFFIX = rf"(?:{'|'.join(map(re.escape, RECORDING_SUFFIXES))})"
_QUOTED = re.compile(rf"[\"“]([^\"“”]{{1,255}}?{_SUFFIX}(?:#[^\"“”]{{1,255}})?)[\"”]", re.I)
_ENDING = re.compile(rf"{_SUFFIX}(?:#[\w|]+(?:[-.][\w|]+)*|\b)", re.I)
_WORD_START = re.compile(r"(?<![^\s\"'“‘(,;])\S")
_MOST_WORDS = 8


def around_recordings(text: str, builder: CartoonBuilder) -> Iterator[tuple[str, str]]:
    """Each stretch of plain words, and the name that follows it, if any."""
    at = 0
    while ending := _ENDING.search(text, at):
        before = max(at, ending.start() - 256)
        quoted = _QUOTED.search(text, before, ending.end() + 256)
        if quoted and quoted.start() < ending.start():
            yield text[at : quoted.start()], quoted[1]
            at = quoted.end()
            continue
        starts = [it.start() for it in _WORD_START.finditer(text, before, ending.start())]
        names = [text[it : ending.end()] for it in starts[-_MOST_WORDS:]]
        plain = names[-1:] if "#" in ending[0] else []
        name = next((it for it in names if _is_known(it, builder)), "".join(plain))
        yield text[at : ending.end() - len(name)], name
        at = ending.end()
    yield text[at:], ""


def names_a_recording(word: str, is_done: bool) -> bool:
    """A model's file is a prop, unless it names a clip or somebody `does` it."""
    found = reference_in(word)
    return bool(found and (is_done or found.clip or word.lower().endswith(".bvh")))


def _is_known(name: str, builder: CartoonBuilder) -> bool:
    found = reference_in(name, builder.folder)
    try:
        return name in builder.kept or bool(found and (builder.folder / found.path).is_file())
    except OSError:  # a name that the file system cannot hold
        return False
