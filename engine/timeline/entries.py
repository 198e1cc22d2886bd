"""A character's timeline is a list of entries: recipes in their places."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TypeVar

import numpy as np

from .recipes import KeysRecipe, LineRecipe, MoveRecipe, PathRecipe, Recipe, RestRecipe

LAST_FRAME = 1_048_574  # Blender's own limit, in both directions


@dataclass(frozen=True, eq=False)
class Entry:
    recipe: Recipe
    start: int  # a frame
    muted: bool = False
    delay: float = 0.0  # seconds after that frame, as a script's times fall between frames
    number: float = math.inf  # orders those that start together; a new entry is the last
    origin: str = ""  # names the part of a script's plan that it came from

    @property
    def is_base(self) -> bool:
        return isinstance(self.recipe, MoveRecipe) and not (self.muted or self.recipe.is_layer)

    @property
    def is_automatic(self) -> bool:
        return isinstance(self.recipe, RestRecipe | PathRecipe)

    @property
    def is_lip_sync(self) -> bool:
        return isinstance(self.recipe, LineRecipe) and bool(self.recipe.strip) and not self.muted

    def time(self, fps: Fraction) -> float:
        return time_of(self.start, fps) + self.delay


SomeEntry = TypeVar("SomeEntry", bound=Entry)


def time_of(frame: float, fps: Fraction) -> float:
    return float((frame - 1) / fps)


def frame_at(time: float, fps: Fraction) -> int:
    """The last frame that is not after this time."""
    return math.floor(1 + time * fps + 1e-6)


def frames_between(start: float, end: float, fps: Fraction) -> tuple[float, float]:
    """The first and the last frame that show a time from `start` up to `end`."""
    first, after = np.ceil(1 + np.array([start, end]) * float(fps) - 1e-6).tolist()
    return first, after - 1


def entry_at(time: float, recipe: Recipe, fps: Fraction) -> Entry:
    start = frame_at(time, fps)
    return Entry(recipe, start, delay=max(round(time - time_of(start, fps), 9), 0.0))


def is_acted(entries: Iterable[Entry]) -> bool:
    """Whether this is an actor's timeline: one that plays more than moves and lip sync."""
    playing = (e for e in entries if not (e.muted or e.is_automatic or e.is_lip_sync))
    return any(not isinstance(e.recipe, MoveRecipe | KeysRecipe) for e in playing)


def in_order(entries: Iterable[SomeEntry], first: Entry | None = None) -> list[SomeEntry]:
    """By time. Of the base moves that start together, `first` plays and the others are muted.

    An actor's are left as they are, because there the newest one interrupts the others.
    """
    entries = list(entries)
    if not is_acted(entries):
        playing: dict[int, Entry] = {}
        for entry in list[Entry]([first, *entries] if first else entries):
            if entry.is_base:
                playing.setdefault(entry.start, entry)
        entries = [
            replace(e, muted=True) if e.is_base and playing[e.start] is not e else e
            for e in entries
        ]
    return sorted(entries, key=lambda e: (e.start, e.delay, e.recipe.is_layer, e.number))
