"""What the engine knows of an armature, and which of its bones plays which part."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from ..arrays import Floats
from ..problems import Problem
from .clip import Curve

DRAPE = "drape."  # starts the name of each bone in our cast's skirts and long hair
Travel = Literal["hover", "swim", "slither"]
Bend = Literal["forward", "back"]
DoubtKind = Literal["facing", "stance", "travel", "legs", "wing", "limbs"]


@dataclass(frozen=True, eq=False)
class Bone:
    name: str
    parent: str | None  # the bone that carries it, through parenting or constraints
    rest: Floats  # 4x4, in the armature's space
    length: float
    rotation_mode: str = "QUATERNION"
    connected: bool = False  # Blender ignores a connected bone's location
    # The outermost rest points of the skin that this bone moves, in the armature's space.
    skin: Floats = field(default_factory=lambda: np.zeros((0, 3)))
    deforms: bool = True
    neighbours: frozenset[str] = frozenset()  # the bones that it shares skin with
    # Skin that another bone pulls too, by that bone's name: rows of x, y, z and its share.
    blends: Mapping[str, Floats] = field(default_factory=dict)
    mechanism: bool = False  # a control rig moves it, so it is not for keying
    inherits_rotation: bool = True
    inherits_scale: bool = True  # in full, squash and all
    local_location: bool = True  # if not, its location is along the axes of its parent

    @property
    def head(self) -> Floats:
        return self.rest[:3, 3]

    @property
    def tail(self) -> Floats:
        return np.asarray(self.head + self.rest[:3, 1] * self.length)


@dataclass(frozen=True, eq=False)
class OwnClip:
    """An action that came with the rig."""

    name: str
    # For each bone, (moments, 4, 4): from where its skin is at rest to where the clip has it.
    moves: Mapping[str, Floats]


@dataclass(frozen=True, eq=False)
class Skeleton:
    bones: tuple[Bone, ...]  # each after its parent
    to_world: Floats = field(default_factory=lambda: np.eye(4))
    # Still curves that go into each clip, unless the clip has a curve for the same property. They
    # put left-over poses back to rest and turn off the constraints that would override the keys.
    held: tuple[Curve, ...] = ()
    # Finger bones that the user posed, or that their own drivers or constraints turn.
    kept: frozenset[str] = frozenset()


@dataclass(frozen=True)
class BoneMap:
    """Which bones play which part. It is all that differs between our cast and a user's rig."""

    legs: int  # from four up, the arms' parts are the front legs
    # The parts of `chains.py`. A part with several bones (a spine, a neck and head, a tail) lists
    # them from the body outward, and they share its turn.
    parts: Mapping[str, tuple[str, ...]]
    forward: tuple[float, float, float] = (0.0, -1.0, 0.0)  # in the armature's space
    up: tuple[float, float, float] = (0.0, 0.0, 1.0)
    # Bone, custom property and value, keyed with each clip: an IK/FK switch, for one.
    switches: tuple[tuple[str, str, float], ...] = ()
    # Bones that the file leaves loose, each with the bone that it is keyed to ride on.
    riders: Mapping[str, str] = field(default_factory=dict)
    travel: Travel = "hover"  # with no legs
    # The way that the joint at the top of a shin or a forearm points, where it rests straight.
    knees: Mapping[str, Bend] = field(default_factory=dict)
    # Three rows of a matrix that stands the rest pose on the floor, where it was saved lying.
    stance: tuple[tuple[float, ...], ...] = ()
    doubts: tuple[Problem, ...] = field(default=(), compare=False)  # those still open
