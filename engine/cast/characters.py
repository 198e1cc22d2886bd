"""The cast, by name."""

from __future__ import annotations

from functools import cache

from ..body.rig import Rig, build_rig
from ..packs_folder import PACKS
from ..problems import refuse
from ..suggest import did_you_mean, quote
from .design import Character
from .model import Model, build_model
from .reading import read_character

_FOLDER = PACKS / "characters"
_FIRST = ("person", "dog", "monster")  # one of each kind of body


@cache
def character_names() -> tuple[str, ...]:
    names = sorted(path.stem for path in _FOLDER.glob("[!.]*.json"))
    return (*_FIRST, *(name for name in names if name not in _FIRST))


def load_character(name: str) -> Character:
    names = {known.lower(): known for known in character_names()}
    wanted = name.strip().lower()
    if wanted not in names:
        fix = did_you_mean(wanted, names)
        raise refuse("unknown-character", f"there is no character called {quote(name)}", fix)
    return _read(names[wanted])


def model_of(name: str) -> Model:
    return _model(load_character(name))


def rig_of(name: str) -> Rig:
    model = model_of(name)
    return build_rig(model.skeleton, model.bone_map, model.face)


@cache
def _read(name: str) -> Character:
    return read_character(_FOLDER / f"{name}.json")


_model = cache(build_model)
