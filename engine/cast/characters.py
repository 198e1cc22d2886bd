"""The cast: a character, its model and its rig, by name or by description."""

from __future__ import annotations

from dataclasses import replace
from functools import cache, lru_cache

from ..body.rig import Rig, build_rig
from ..packs_folder import PACKS
from ..problems import refuse
from ..suggest import did_you_mean, quote
from .description import Description
from .design import Character
from .dressing import dressed
from .model import Model, build_model
from .proportions import proportioned
from .reading import character_from

_FOLDER = PACKS / "characters"
_FIRST = ("person", "dog", "monster")  # one of each kind of body
_KEPT = 64  # more than a cartoon's cast


@cache
def character_names() -> tuple[str, ...]:
    names = sorted(path.stem for path in _FOLDER.glob("[!.]*.json"))
    return (*_FIRST, *(name for name in names if name not in _FIRST))


def described(who: str | Description) -> Description:
    """A body's name stands for that body as it comes."""
    description = Description(who) if isinstance(who, str) else who
    if description.own_body:
        return description
    names = {known.lower(): known for known in character_names()}
    wanted = description.body.strip().lower()
    if wanted not in names:
        says = f"there is no character called {quote(description.body)}"
        raise refuse("unknown-character", says, did_you_mean(wanted, names))
    return replace(description, body=names[wanted])


def load_character(who: str | Description) -> Character:
    """Dressed, and at the size that its pack gives it."""
    asked = described(who)
    return _dressed(asked.body, asked.own_body, asked.upright, tuple(sorted(asked.wears)))


def model_of(who: str | Description) -> Model:
    asked, character = described(who), load_character(who)
    return _proportioned(character, asked.build + character.build, asked.stature, asked.height)


def rig_of(who: str | Description) -> Rig:
    model = model_of(who)
    return build_rig(model.skeleton, model.bone_map, model.face)


@lru_cache(_KEPT)
def _body(name: str, text: str, upright: bool) -> Character:
    if text:
        return character_from(text, name, name, upright)
    path = _FOLDER / f"{name}.json"
    return character_from(path.read_text("utf-8"), name, str(path), upright)


@lru_cache(_KEPT)
def _dressed(name: str, text: str, upright: bool, wears: tuple[tuple[str, str], ...]) -> Character:
    return dressed(_body(name, text, upright), dict(wears))


@lru_cache(_KEPT)
def _proportioned(
    character: Character, build: float, stature: float, height: float | None
) -> Model:
    return proportioned(_model(character), build, stature, height)


_model = lru_cache(_KEPT)(build_model)
