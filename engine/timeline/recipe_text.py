"""A recipe as the JSON that a .blend keeps on its action. Version 1 had only moves."""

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

VERSION = 2
_KINDS = {each.kind: each for each in Recipe.__subclasses__()}

# A slider re-bakes many times a second, and most of the moves that it touches have not changed.
move_text = lru_cache(maxsize=1024)(to_text)
_move_in = lru_cache(maxsize=1024)(read_move)


def recipe_text(recipe: Recipe) -> str:
    data = record_data(replace(recipe, cues=()))
    data |= {"cues": [cue_data(cue) for cue in recipe.cues], **asdict(recipe.options)}
    del data["options"]
    if data.get("strength") == 1:  # so that a mood from before there were strengths is unchanged
        del data["strength"]
    return json.dumps({"v": VERSION, **data})


def cue_data(cue: Cue) -> dict[str, object]:
    kept = ("seconds", "speed", "mirror", "parts", "add", "fade")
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
    for name in ("seconds", "speed", "fade"):
        data.number(name, low=0)
    return read_record(Cue, data, move=_move_in(data.needed_text("move")), voice=None)
