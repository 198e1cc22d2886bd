"""An actor's way across the stage, as keys on its armature object."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache

import numpy as np

from ..arrays import Floats
from ..body import rotations
from ..body.animate import rotation_values
from ..body.clip import Clip, Curve
from ..body.rig import Rig
from .course import Build
from .figure import Figure, standing_skin


@dataclass(frozen=True, eq=False)
class Mount:
    """How an armature hangs in its scene."""

    scale: float = 1.0  # metres for each of the rig's units
    rotation_mode: str = "XYZ"
    from_world: Floats = field(default_factory=lambda: np.eye(4))  # to its parent's space

    @property
    def signature(self) -> tuple[object, ...]:
        return self.scale, self.rotation_mode, (self.from_world.round(5) + 0.0).tolist()


@lru_cache(maxsize=64)
def build_of(rig: Rig, scale: float) -> Build:
    """`scale` is metres on the stage for each of the rig's units."""
    skin = standing_skin(rig)
    radius = float(np.hypot(skin[:, 0], skin[:, 1]).max())
    # A long tail or snout can be stood close to, and a slim body still needs room for its arms.
    radius = float(np.clip(radius, 0.2 * rig.height, (0.8 if rig.legs >= 4 else 0.5) * rig.height))
    # Rounded, so that a rig plans the same in and out of Blender, which keeps it in float32.
    sizes = (rig.height, rig.leg_length, radius)
    height, leg, radius = (float(f"{size * scale:.4g}") for size in sizes)
    return Build(rig.legs, height, leg, radius, Figure(rig, scale))


def at_origin(rig: Rig, scale: float) -> Floats:
    """The armature's world matrix when it stands on the origin and faces -Y."""
    return np.asarray(np.diag([scale, scale, scale, 1.0]) @ np.linalg.inv(rig.to_armature))


def path_clip(
    stances: Floats, jumps: Sequence[int], floor: float, mount: Mount, rig: Rig, fps: Fraction
) -> Clip:
    """`stances` has each frame's x, y, heading and height; `jumps` the rows reached at once."""
    holds = np.isin(np.arange(len(stances)) + 1, jumps)
    changes = np.diff(stances, axis=0).any(axis=1)
    kept = np.append(True, changes) | np.append(changes, True)
    x, y, heading, height = stances[kept].T
    home, parent = at_origin(rig, mount.scale), mount.from_world
    turn = rotations.about(rotations.Z, np.radians(heading))
    world = rotations.vectors(x, y, floor + height) + rotations.rotate(turn, home[:3, 3])
    above, below = (rotations.from_matrix(rotations.unit(m[:3, :3].T).T) for m in (parent, home))
    turns = rotations.continuous(rotations.multiply(above, turn, below))
    curves = (
        Curve("object", "", "location", world @ parent[:3, :3].T + parent[:3, 3]),
        Curve("object", "", *rotation_values(turns, mount.rotation_mode)),
    )
    return Clip(np.flatnonzero(kept) / float(fps), holds[kept], curves)
