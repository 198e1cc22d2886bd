"""The bones that make up a body, as the matcher sees them."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from ...arrays import Floats
from ..skeleton import OwnClip
from .names import kind_of_clip

NO_POINTS: Floats = np.zeros((0, 3))


@dataclass(eq=False)
class Joint:
    """A bone. Lengths are in the armature's units, divided by the size of the body."""

    name: str
    head: Floats
    tip: Floats  # where it ends, as well as can be told
    role: str
    skin: Floats
    flesh: bool  # it moves the body, if only through bones that were folded into it
    neighbours: frozenset[str] = frozenset()
    aim: Floats | None = None  # the way that the bone points, where tails can be trusted
    grafted: bool = False
    parent: Joint | None = None
    children: list[Joint] = field(default_factory=list)

    def __repr__(self) -> str:
        return f"Joint({self.name!r})"

    @property
    def volume(self) -> float:
        """That of the box round its skin."""
        return float(np.ptp(self.skin, axis=0).prod()) if len(self.skin) else 0.0

    @property
    def girth(self) -> float:
        """How wide its skin is, across the bone."""
        if len(self.skin) < 4:
            return 0.0
        middle = self.skin.mean(axis=0)
        end = self.tip if distance(self.tip, self.head) > 0.002 else middle
        across = np.cross(self.skin - middle, (end - self.head) / (distance(end, self.head) or 1))
        return 2 * float(np.linalg.norm(across, axis=1).max())

    def ancestors(self) -> Iterator[Joint]:
        above = self.parent
        while above is not None:
            yield above
            above = above.parent

    def family(self) -> list[Joint]:
        """This joint and all that it carries, each after its parent."""
        found = [self]
        for joint in found:
            found.extend(joint.children)
        return found

    def points(self) -> Floats:
        return np.concatenate([[self.head, self.tip], self.skin])

    def path_from(self, top: Joint | None) -> list[Joint]:
        """The joints below `top`, down to this one."""
        path = [self, *self.ancestors()]
        return path[: path.index(top) if top in path else None][::-1]

    def move_under(self, parent: Joint | None) -> None:
        if self.parent is not None:
            self.parent.children.remove(self)
        self.parent = parent
        if parent is not None:
            parent.children.append(self)


@dataclass(eq=False)
class Anatomy:
    joints: list[Joint]
    skinned: bool
    grafts: dict[str, str] = field(default_factory=dict)  # bones moved, and their new parents
    clips: Sequence[OwnClip] = ()
    size: float = 1.0  # in the armature's units

    @property
    def travels(self) -> set[str]:
        """The ways of getting about that its clips are named for."""
        return {kind_of_clip(clip.name) for clip in self.clips} - {"", "idle", "other"}

    @property
    def tops(self) -> list[Joint]:
        return [joint for joint in self.joints if joint.parent is None]


def points_of(joints: Iterable[Joint]) -> Floats:
    return np.concatenate([NO_POINTS, *(joint.points() for joint in joints)])


def distance(one: Floats, other: Floats) -> float:
    step = one - other
    return math.sqrt(step @ step)


def distance_to_segment(point: Floats, start: Floats, end: Floats) -> float:
    along = end - start
    share = float((point - start) @ along) / max(float(along @ along), 1e-18)
    return distance(point, start + min(max(share, 0.0), 1.0) * along)


def common_ancestor(joints: Sequence[Joint | None]) -> Joint | None:
    """The lowest joint that is, or carries, every one of them."""
    lines = [[joint, *joint.ancestors()] if joint else [] for joint in joints]
    return next((each for each in lines[0] if all(each in line for line in lines)), None)
