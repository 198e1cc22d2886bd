"""The last pass over an actor's part, with what only the whole plan can tell."""

from __future__ import annotations

from dataclasses import replace

from ...playback.traits import traits_of
from ...timeline.cues import is_hidden
from ...timeline.recipes import ExitRecipe, GazeRecipe, MoodRecipe, MoveRecipe, Recipe
from ...timeline.role import Role


def finished(role: Role) -> list[tuple[float, Recipe]]:
    """Its recipes in order of time, less the moods and gazes that change nothing."""
    added = sorted(role.added, key=lambda each: each[0])
    held: dict[str, Recipe] = {MoodRecipe.kind: MoodRecipe(), GazeRecipe.kind: GazeRecipe()}
    last_word = {(recipe.kind, time): index for index, (time, recipe) in enumerate(added)}
    kept: list[tuple[float, Recipe]] = [] if role.stays else [(0.0, ExitRecipe())]  # only heard
    for index, (time, recipe) in enumerate(added):
        if recipe.kind in held:
            if last_word[recipe.kind, time] != index or held[recipe.kind] == recipe:
                continue
            held[recipe.kind] = recipe
        kept.append((time, _in_sight(role, time, recipe)))
    return kept


def _in_sight(role: Role, time: float, recipe: Recipe) -> Recipe:
    """Mirrors a one-sided gesture whose hand is full, or would be hidden by the body."""
    if not isinstance(recipe, MoveRecipe):
        return recipe
    cue = replace(recipe.cues[0], start=time)
    traits = traits_of(cue.move, role.build.legs)
    if traits.hand and role.build.figure.has_hands and (full := role.full_hand(time)):
        return recipe.with_cue(0, mirror=full == ("hand.L" if traits.hand == "left" else "hand.R"))
    hidden = traits.on_the_spot and is_hidden(cue, role)
    return recipe.with_cue(0, mirror=True) if hidden else recipe
