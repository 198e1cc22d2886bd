"""When an actor has a prop, and the moment in each handling at which it changes hands."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from ..playback.mix import seconds_of
from ..playback.traits import time_of_hit
from .recipes import Action, HandleRecipe

TAKING: tuple[Action, ...] = ("hold", "produce", "pick_up", "receive", "catch")
PARTING: tuple[Action, ...] = ("put_down", "give", "throw", "drop", "lose")
# How long each takes, and the share of that after which the prop is taken or let go.
_TIMING: dict[Action, tuple[float, float]] = {
    "hold": (0.125, 0.0),
    "produce": (0.9, 0.42),
    "pick_up": (1.25, 0.5),
    "receive": (1.5, 0.55),
    "catch": (0.9, 0.5),
    "put_down": (1.25, 0.5),
    "give": (1.5, 0.55),
    "throw": (0.6, 0.5),
    "drop": (0.5, 0.0),
    "lose": (0.125, 0.0),
    "eat": (2.2, 0.8),
    "drink": (2.0, 0.8),
}


@dataclass(frozen=True)
class Hold:
    start: float
    taken: HandleRecipe
    end: float = math.inf
    left: HandleRecipe | None = None


def seconds_to_handle(recipe: HandleRecipe, legs: int = 2) -> float:
    if recipe.cues:
        return seconds_of(recipe.cues[0], legs)
    return recipe.seconds or _TIMING[recipe.action][0]


def moment_of(recipe: HandleRecipe) -> float:
    """In seconds from its start."""
    for cue in recipe.cues:
        if lands := time_of_hit(cue.move):
            return lands / cue.speed
    return _TIMING[recipe.action][1] * seconds_to_handle(recipe)


def handled(holds: list[Hold], time: float, recipe: HandleRecipe) -> None:
    """Begins a hold or ends one."""
    moment = time + moment_of(recipe)
    if recipe.action in (*TAKING, *PARTING) or recipe.finishes:
        for index, hold in enumerate(holds):
            if hold.left is None and hold.taken.prop == recipe.prop:
                holds[index] = replace(hold, end=max(moment, hold.start), left=recipe)
    if recipe.action in TAKING:
        holds.append(Hold(moment, recipe))
