"""Moves that were imported, kept in the .blend as text blocks."""

from __future__ import annotations

import os
from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import lru_cache

import bpy

from ..engine.files.fields import Fields
from ..engine.language.library import Folders, find_move
from ..engine.language.program import Move
from ..engine.language.reading import Reading, examine
from ..engine.language.recording_files import reference_in
from ..engine.language.spelling import words_of
from ..engine.language.text.printing import to_text
from ..engine.problems import InputError, Problem
from ..engine.timeline.arrangement import digest
from ..scene.typed import custom_properties

VERSION = 1
_KEPT = "c4c_move"  # on a text block: the format's version
_SLUG = "c4c_slug"
_STAMP = "c4c_stamp"  # of a recording's text, as it was kept

_recordings: dict[int, tuple[Hashable, Reading]] = {}  # by the text's session id


def keep_move(move: Move) -> None:
    """Stores the move, in place of one that was kept under the same slug."""
    text = next(
        (each for each in _texts() if custom_properties(each).get(_SLUG) == move.slug), None
    )
    if text is None or text.library is not None:
        text = bpy.data.texts.new(f"{move.slug}.move")
    text.from_string(to_text(move))
    stored = custom_properties(text)
    stored[_KEPT], stored[_SLUG], text.use_fake_user = VERSION, move.slug, True
    stored.pop(_STAMP, None)
    if move.program.recording:
        stored[_STAMP] = digest(text.as_string())


def kept_moves() -> list[Move]:
    return [each for each in _read_all() if isinstance(each, Move)]


def kept_problems() -> list[Problem]:
    return [each for each in _read_all() if isinstance(each, Problem)]


def forget_move(slug: str) -> None:
    """What was baked from it stays adjustable, because each bake has its own copy."""
    for text in _texts():
        move = _reading_of(text).move
        if move is not None and move.slug == slug:
            bpy.data.texts.remove(text)


def find_any_move(name: str, folders: Folders = ()) -> Move:
    """A move in a file, in this .blend or in the library, in that order."""
    path = bpy.path.abspath(name) if name.startswith("//") else name
    if not (os.path.isfile(path) or reference_in(path)) and (wanted := words_of(name)):  # noqa: PTH113
        for move in kept_moves():
            names = (move.slug, move.id, move.id.rpartition(":")[2], move.name)
            if wanted in map(words_of, names):
                return replace(move, warnings=())  # they were shown when it was imported
    return find_move(path, folders)


def _texts() -> list[bpy.types.Text]:
    return [text for text in bpy.data.texts if _KEPT in custom_properties(text)]


def _read_all() -> Iterator[Move | Problem]:
    for text in _texts():
        try:
            Fields({"v": custom_properties(text)[_KEPT]}).version(VERSION, "move")
            yield _reading_of(text).sound_move()
        except InputError as error:
            yield from error.within(text.name).problems


def _reading_of(text: bpy.types.Text) -> Reading:
    """A recording is too long to fetch for each button of a draw. An edit shows at its cursor."""
    if _STAMP not in (stored := custom_properties(text)):
        return _examined(text.as_string(), text.name)
    line = text.current_line
    mark = stored[_STAMP], text.name, line.as_pointer(), line.body
    known = _recordings.get(text.session_uid)
    if known is None or known[0] != mark:
        if len(_recordings) > len(bpy.data.texts):
            _recordings.clear()
        known = _recordings[text.session_uid] = mark, _examined(text.as_string(), text.name)
    return known[1]


@lru_cache(maxsize=256)
def _examined(text: str, name: str) -> Reading:
    return examine(text, name)
