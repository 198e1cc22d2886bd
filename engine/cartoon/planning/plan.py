"""A cartoon in time: a timeline for each actor, and one for the scene."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction

from ...problems import Problem, Where
from ...timeline.entries import Entry, entry_at
from ...timeline.recipes import Recipe
from ...timeline.role import Role
from ...timeline.scene import SceneTimeline, Shape, Staged


@dataclass(frozen=True)
class Event:
    """How one block was played, for the writer to check. `op` is its name in a cartoon's JSON."""

    where: Where
    start: float
    end: float
    op: str
    who: tuple[str, ...] = ()  # keys
    details: tuple[tuple[str, str], ...] = ()


@dataclass
class Plan:
    roles: dict[str, Role]  # as the planner filled them
    seconds: float = 0.0
    shape: Shape | None = None
    staging: list[Staged] = field(default_factory=list)
    recipes: dict[str, list[tuple[float, Recipe]]] = field(default_factory=dict)
    events: list[Event] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)
    guesses: list[tuple[Where, str]] = field(default_factory=list)  # that only Blender can settle

    def timeline_of(self, key: str, fps: Fraction) -> list[Entry]:
        return [entry_at(time, recipe, fps) for time, recipe in self.recipes[key]]

    @property
    def scene_timeline(self) -> SceneTimeline:
        return SceneTimeline(tuple(self.staging), self.seconds, shape=self.shape)
