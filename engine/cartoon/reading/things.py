"""The things that a cartoon names, and which of them a phrase such as "her cup" means."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ... import limits
from ...problems import Problem, Where, refuse, warning
from ...staging.props.library import find_prop, prop_names
from ...staging.props.model import Prop
from ...suggest import nearest, quote
from .. import model
from ..model import THING, Thing
from . import vocabulary as english

_SERVED_IN: dict[str, str] = english.meanings("served in")


def prop_called(word: str) -> Prop | None:
    return find_prop(word) or find_prop(_SERVED_IN.get(word, ""))


class Things:
    def __init__(self) -> None:
        self.by_key: dict[str, Thing] = {}
        self.owners: dict[str, str] = {}  # who had each one last, in this scene
        self._named: dict[str, list[str]] = {}  # keys by name, the latest mentioned last

    def __contains__(self, name: str) -> bool:
        return name in self._named

    def prop(self, key: str) -> Prop | None:
        return find_prop(self.by_key[key].model)

    def declare(self, thing: Thing) -> str:
        """Adds it under a key of its own."""
        if len(self.by_key) >= limits.MAX_THINGS:
            says = f"{quote(thing.name)} is one thing too many"
            fix = f"keep to the limit of {limits.MAX_THINGS}, or split the cartoon"
            raise refuse("too-many-things", says, fix, thing.where)
        alike = self._named.setdefault(thing.name, [])
        key = THING + thing.name + (f" {len(alike) + 1}" if alike else "")
        self.by_key[key] = replace(thing, key=key)
        alike.append(key)
        return key

    def new(self, name: str, colour: str, where: Where) -> str:
        prop = prop_called(name)
        thing = Thing("", name, prop.name if prop else "", colour=colour, where=where)
        if own := next((it for it in self.called(name) if it.file), None):
            thing = replace(own, where=where)
        return self.declare(thing)

    def called(self, name: str) -> list[Thing]:
        """The latest mentioned first."""
        return [self.by_key[key] for key in reversed(self._named.get(name, ()))]

    def meant(self, name: str, colour: str, definite: bool) -> list[str]:
        """Those that the words may mean. "The gift" may be what was called "a present"."""
        alike = self.called(name)
        if not alike and definite and (prop := prop_called(name)):
            alike = [it for it in reversed(self.by_key.values()) if it.model == prop.name]
        if not alike and definite:  # "the timer" is the egg timer
            alike = [it for it in reversed(self.by_key.values()) if it.name.endswith(f" {name}")]
        if colour and definite and len(alike) == 1 and not (alike[0].colour or alike[0].file):
            self.by_key[alike[0].key] = alike[0] = replace(alike[0], colour=colour)
        return [it.key for it in alike if colour in ("", it.colour)]

    def mention(self, key: str) -> str:
        alike = self._named[self.by_key[key].name]
        alike.remove(key)
        alike.append(key)
        return key

    def used_in(self, blocks: Iterable[model.SceneBlock]) -> dict[str, Thing]:
        used = {key for block in blocks for key in model.keys_in(block)}
        return {key: thing for key, thing in self.by_key.items() if key in used}


def stand_in_warnings(things: Iterable[Thing]) -> Iterator[Problem]:
    first = {it.name: it for it in reversed(list(things)) if not it.model and not it.file}
    for name, thing in first.items():
        says = f"there is no prop called {quote(name)}, so a labelled box stands in for it"
        fix = f'give your own model, as in "Props: {name} (model.glb)"'
        guess = nearest(name, prop_names())
        yield warning(
            "unknown-prop", says, f'write "{guess}", or {fix}' if guess else fix, thing.where
        )
