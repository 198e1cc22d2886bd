"""What a .blend keeps beside a bake's keys, so that it can be adjusted and baked again."""

from __future__ import annotations

import json
import math
from dataclasses import asdict, dataclass, field, replace
from functools import lru_cache
from typing import Any, Literal

from ..body.pose import PoseOptions
from ..files.json_text import load_json
from ..language.reading import read_move
from ..language.text.printing import to_text
from ..playback.mix import Cue, layered, seconds_of
from ..playback.schedule import measure
from ..problems import refuse

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Recipe:
    """One clip: a move, a layer, or several moves chained and layered into one action."""

    cues: tuple[Cue, ...]  # their starts are worked out from their order
    options: PoseOptions = field(default_factory=PoseOptions)
    keys: Literal["every", "fewest"] = "every"

    @property
    def is_layer(self) -> bool:
        return all(cue.parts is not None for cue in self.cues)

    @property
    def slug(self) -> str:
        return "_".join(cue.move.slug for cue in self.cues)

    @property
    def title(self) -> str:
        return ", ".join(cue.move.name for cue in self.cues)

    def placed(self, legs: int) -> list[Cue]:
        """The cues in time, from 0."""
        bases = [cue for cue in self.cues if cue.parts is None]
        layers = [cue for cue in self.cues if cue.parts is not None]
        return layered(bases, layers, legs) if bases else layers

    def seconds(self, legs: int) -> float:
        return max(cue.start + seconds_of(cue, legs) for cue in self.placed(legs))

    def loops(self, legs: int) -> bool:
        return len(self.cues) == 1 and measure(self.cues[0].move.program, legs).loops

    def with_cue(self, number: int, **changes: Any) -> Recipe:
        cue = replace(self.cues[number], **changes)
        return replace(self, cues=(*self.cues[:number], cue, *self.cues[number + 1 :]))


def recipe_text(recipe: Recipe) -> str:
    cues = [cue_data(cue) for cue in recipe.cues]
    return json.dumps(
        {"v": FORMAT_VERSION, "cues": cues, "keys": recipe.keys, **asdict(recipe.options)}
    )


def cue_data(cue: Cue) -> dict[str, Any]:
    kept = ("seconds", "speed", "mirror", "parts", "add", "fade")
    return {"move": _text_of(cue.move), **{name: getattr(cue, name) for name in kept}}


@lru_cache(maxsize=1024)
def read_recipe(text: str) -> Recipe:
    data = load_json(text)
    try:
        require_known_version(data["v"])
        options = PoseOptions(
            _one_of(data["facing"], "stage", "keep"),
            _one_of(data["feet"], "planted", "raw"),
            bool(data["root_motion"]),
            bool(data["springs"]),
        )
        first, *others = map(_cue, data["cues"])
        return Recipe((first, *others), options, _one_of(data["keys"], "every", "fewest"))
    except (KeyError, TypeError, ValueError):
        says = "the recipe that is stored with this bake is damaged"
        fix = "delete its strip in the NLA editor, and bake the move again"
        raise refuse("damaged", says, fix) from None


def require_known_version(version: int) -> None:
    if version > FORMAT_VERSION:
        says = f"this was saved by a newer C4C (format {version}; this one reads {FORMAT_VERSION})"
        raise refuse("newer-version", says, "update the add-on to change it")


def _cue(data: dict[str, Any]) -> Cue:
    return Cue(
        _move_in(str(data["move"])),
        seconds=None if data["seconds"] is None else _amount(data["seconds"]),
        speed=_amount(data["speed"]),
        mirror=bool(data["mirror"]),
        parts=None if data["parts"] is None else tuple(map(str, data["parts"])),
        add=bool(data["add"]),
        fade=_amount(data["fade"]),
    )


def _amount(value: Any) -> float:
    if not 0 <= float(value) < math.inf:
        raise ValueError(value)
    return float(value)


def _one_of(value: Any, *choices: str) -> Any:
    return choices[choices.index(value)]


# A slider re-bakes many times a second, and most of the moves that it touches have not changed.
_text_of = lru_cache(maxsize=1024)(to_text)
_move_in = lru_cache(maxsize=1024)(read_move)
