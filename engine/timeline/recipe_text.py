"""A recipe as the JSON that a .blend keeps on its action.

Version 1 had only moves, version 2 no props, contact or furniture, and version 3 no mouth
shapes or voices.
"""

from __future__ import annotations

import json
from dataclasses import asdict, replace
from functools import lru_cache

from ..body.pose import PoseOptions
from ..files.fields import Fields
from ..files.records import read_record, read_stored, record_data
from ..language.reading import read_move
from ..language.text.printing import to_text
from ..playback.mix import Cue
from .recipes import MoveRecipe, Recipe, WalkRecipe

VERSION = 4
_NEW_KINDS = ("step", "perch", "handle", "touch", "point")
_ADDED_LATER: dict[str, dict[str, object]] = {
    "mood": {"strength": 1},
    "gaze": {"at": None},
    "line": {"diction": None, "volume": 1, "delivery": None, "strip": "", "language": ""},
}
_KINDS = {each.kind: each for each in Recipe.__subclasses__()}

# A slider re-bakes many times a second, and most of the moves that it touches have not changed.
move_text = lru_cache(maxsize=1024)(to_text)
_move_in = lru_cache(maxsize=1024)(read_move)


def recipe_text(recipe: Recipe) -> str:
    data = record_data(replace(recipe, cues=()))
    data |= {"cues": [cue_data(cue) for cue in recipe.cues], **asdict(recipe.options)}
    del data["options"]
    # What an earlier version could hold keeps its text, by which an update knows the user's edits.
    for name, usual in _ADDED_LATER.get(recipe.kind, {}).items():
        if data[name] == usual:
            del data[name]
    is_new = recipe.kind in _NEW_KINDS or (recipe.kind == "gaze" and "at" in data)
    is_new = is_new or any(cue.skip for cue in recipe.cues)
    is_heard = recipe.kind == "line" and data.keys() & _ADDED_LATER["line"]
    return json.dumps({"v": VERSION if is_heard else 3 if is_new else 2, **data})


def cue_data(cue: Cue) -> dict[str, object]:
    kept = ("seconds", "speed", "mirror", "parts", "add", "fade", *(("skip",) if cue.skip else ()))
    return {"move": move_text(cue.move), **{name: getattr(cue, name) for name in kept}}


@lru_cache(maxsize=16384)
def read_recipe(text: str) -> Recipe:
    fix = "delete its strip in the NLA editor, and add it again"
    return read_stored(text, VERSION, "recipe", fix, _recipe)


def _recipe(data: Fields) -> Recipe:
    kind = _KINDS[data.one_of("kind", _KINDS, MoveRecipe.kind)]
    cues = data.children("cues", least=kind in (MoveRecipe, WalkRecipe))
    data.number("strength", low=0, high=1)
    options = read_record(PoseOptions, data)
    return read_record(kind, data, cues=tuple(map(_cue, cues)), options=options)


def _cue(data: Fields) -> Cue:
    for name in ("seconds", "speed", "fade", "skip"):
        data.number(name, low=0)
    return read_record(Cue, data, move=_move_in(data.needed_text("move")), voice=None)
