"""Links: the rigid pieces of a body that the pose step places, in body space."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import Literal

import numpy as np

from ..arrays import Floats
from .chains import ARM, SIDES, pair_parts, stem_of
from .rotations import IDENTITY, norm
from .skeleton import Bone, BoneMap

ARMS = tuple(pair_parts(ARM, 1, side) for side in SIDES)
TRUNK = ("hips", "torso", "head")
DANGLING = ("tail", "ear.L", "ear.R")
CLOTH = "cloth"  # the part of a cape, a skirt or long hair, which no move names
_DIRECTIONS = np.array([it for it in product(range(-2, 3), repeat=3) if 2 in map(abs, it)], float)

Limb = tuple[str, str, str]  # the upper link, the lower link, and the foot or the hand


@dataclass(frozen=True, eq=False)
class Link:
    """The first link of a part has the part's name."""

    name: str
    part: str
    parent: str | None
    joint: Floats
    bones: tuple[str, ...]  # none where the rig has no bone for it
    share: float = 1.0  # of its part's turn
    neutral: Floats = field(default_factory=lambda: IDENTITY)  # from the rig's rest to a move's
    skin: Floats = field(default_factory=lambda: np.zeros((0, 3)))
    # The skin at the bottom of a shin, which meets the floor as the foot does. It is not in `skin`.
    cuff: Floats = field(default_factory=lambda: np.zeros((0, 3)))
    blends: Mapping[str, Floats] = field(default_factory=dict)  # as a bone's, by the other link
    # A hock is a leg's joint below the knee, and a rib is a wing's feather or finger. A peg is a
    # leg of one bone, which follows a thigh and a shin that have none.
    kind: Literal["", "hock", "rib", "peg"] = ""

    @cached_property
    def stem(self) -> str:
        return stem_of(self.part)

    @cached_property
    def sole(self) -> float:
        """How far under the floor it rests, as a height."""
        return min(float(self.skin[:, 2].min()), 0.0)

    @cached_property
    def radius(self) -> float:
        """How far its skin reaches from its joint."""
        return float(norm(self.skin - self.joint).max(initial=0.0))


def outward_of(part: str) -> float:
    """The sign of X on this part's side."""
    return 1.0 if ".L" in part else -1.0


def outermost(points: Floats) -> Floats:
    if len(points) <= len(_DIRECTIONS):
        return points
    return np.asarray(points[np.unique(np.argmax(points[:, :3] @ _DIRECTIONS.T, axis=0))])


def add_blends(into: dict[str, Floats], blends: Mapping[str, Floats], matrix: Floats) -> None:
    """Adds them as `matrix` moves them."""
    for other, rows in blends.items():
        moved = rows.copy()
        moved[:, :3] = rows[:, :3] @ matrix[:3, :3].T + matrix[:3, 3]
        into[other] = np.concatenate([into[other], moved]) if other in into else moved


def hosts(name: str, bones: Mapping[str, Bone], bone_map: BoneMap) -> Iterator[str]:
    """The bones that carry this one, nearest first, with a rider on its host."""
    seen = {name}
    while (host := bone_map.riders.get(name, bones[name].parent)) is not None and host not in seen:
        seen.add(name := host)
        yield host
