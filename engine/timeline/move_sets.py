"""A move set: a JSON file that lists clips, each with its own name, settings and mirror."""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from .. import limits
from ..files.decoding import Warn, decode, has_mark, read_limited
from ..files.fields import Fields
from ..files.json_text import load_json
from ..language.library import Folders, find_move
from ..language.program import Move
from ..language.recording_files import reference_in
from ..language.tweaks import parse_settings, with_settings
from ..playback.mix import Cue
from ..problems import NOWHERE, InputError, refuse
from ..suggest import quote
from .recipes import MoveRecipe

VERSION = 1
_KIND = "move_set"
_MARKS = re.compile(rf"""kind\W{{1,40}}{_KIND}|\A\s*\{{[^{{\[]*\bclips\W{{1,40}}\[""", re.I)
_NAME = re.compile(r"\w[\w .()+-]*")


def is_move_set(path: str | Path) -> bool:
    """Whether it is meant as one, be it faulty or not."""
    return has_mark(path, _MARKS)


def read_move_set(
    path: str | Path, warn: Warn = lambda _: None, folders: Folders = ()
) -> list[MoveRecipe]:
    try:
        given = Fields(load_json(decode(read_limited(path), str(path), warn)))
        given.one_of("kind", [_KIND], _KIND)
        given.version(VERSION, "move set")
        listed = given.only("v", "kind", "clips").children("clips", least=1)
        if len(listed) > limits.MAX_CLIPS:
            says = f"there are {len(listed):,} clips, and the limit is {limits.MAX_CLIPS:,}"
            raise given.refuse(says, "split the set", "clips")
        recipes: list[MoveRecipe] = []
        for clip in listed:
            recipe = _recipe(clip, Path(path).parent, folders)
            if recipe.name and any(recipe.name == it.name for it in recipes):
                raise clip.refuse(f"two clips are named {quote(recipe.name)}", "rename one", "name")
            recipes.append(recipe)
    except InputError as error:
        raise error.within(str(path)) from None
    return recipes


def checked_name(name: str) -> str:
    """An empty one stands for the usual name."""
    name = unicodedata.normalize("NFC", name.strip())
    # `\w` leaves out the vowel signs that scripts such as Hindi and Thai are spelled with.
    letters = "".join("a" if unicodedata.category(it)[0] == "M" else it for it in name)
    if name and not (_NAME.fullmatch(letters) and len(name.encode()) <= limits.MAX_CLIP_NAME_BYTES):
        fix = f"use up to {limits.MAX_CLIP_NAME_BYTES} letters, digits, spaces and `_.()+-`"
        raise refuse("bad-clip", f"a clip cannot be named {quote(name)}", fix)
    return name


def _recipe(clip: Fields, folder: Path, folders: Folders) -> MoveRecipe:
    if isinstance(clip.raw(), str):
        return MoveRecipe((Cue(_move(clip, folder, folders)),))
    clip.only("name", "move", "settings", "mirror", "speed", "seconds")
    move = _move(clip.needed("move"), folder, folders)
    settings = clip.raw("settings")
    with _located(clip, "settings"):
        if isinstance(settings, str):
            move = with_settings(move, parse_settings(settings))
        elif settings is not None:
            move = with_settings(move, {k: str(v) for k, v in clip.child("settings").items()})
    seconds, speed = (clip.number(name, low=0.001) for name in ("seconds", "speed"))
    cue = Cue(move, seconds=seconds, speed=speed or 1.0, mirror=clip.flag("mirror"))
    with _located(clip, "name"):
        return MoveRecipe((cue,), name=checked_name(clip.text("name") or ""))


def _move(field: Fields, folder: Path, folders: Folders) -> Move:
    """A file is looked for beside the set."""
    name = field.needed_text()
    beside = folder / name.replace("\\", "/")
    is_file = os.path.isfile(beside) or bool(beside.suffix or reference_in(name))  # noqa: PTH113
    with _located(field):
        return find_move(beside if is_file else name, folders)


@contextmanager
def _located(field: Fields, *names: str) -> Iterator[None]:
    """A mistake that has no place of its own gets this field's."""
    try:
        yield
    except InputError as error:
        here = field.at(*names)
        raise InputError(
            it if it.source or it.where != NOWHERE else replace(it, where=here)
            for it in error.problems
        ) from None
