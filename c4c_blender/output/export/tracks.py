"""A clip as a game stores it: each node's place under its parent, over time."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from mathutils import Matrix

from ...engine.arrays import Bools, Floats
from ...engine.body import rotations

# Blender's Z up to the Y up of glTF and FBX.
Y_UP = rotations.about(rotations.X, np.array([-np.pi / 2]))
NOISE = 2e-6  # Blender poses bones in float32
PROPERTIES = ("location", "rotation", "scale")
_FITS = 4

Notes = dict[str, object]


@dataclass(frozen=True, eq=False)
class Placement:
    location: Floats
    rotation: Floats  # quaternions, w first
    scale: Floats

    def matrices(self) -> Floats:
        matrices = np.tile(np.eye(4), (len(self.location), 1, 1))
        matrices[:, :3, :3] = rotations.to_matrices(self.rotation) * self.scale[:, None]
        matrices[:, :3, 3] = self.location
        return matrices

    def matrix_at(self, row: int) -> Floats:
        moment = Placement(*(getattr(self, it)[row : row + 1] for it in PROPERTIES))
        return np.asarray(moment.matrices()[0])

    def scaled(self, factor: float) -> Placement:
        return replace(self, location=factor * self.location, scale=factor * self.scale)

    def in_y_up_parent(self) -> Placement:
        return replace(
            self,
            location=rotations.rotate(Y_UP, self.location),
            rotation=rotations.multiply(Y_UP, self.rotation),
        )


@dataclass(frozen=True, eq=False)
class Take:
    name: str
    fps: float
    times: Floats  # seconds from 0
    snaps: Bools  # true at each key that a jump arrives at
    armature: Placement  # in the world
    bones: Mapping[str, Placement]
    shapes: Mapping[str, Mapping[str, Floats]]  # by the mesh object's name, then the key's
    skew: Floats  # at each time, the largest share of a bone's shape that could not be stored
    fewest: bool  # only the keys that it needs are to be written
    notes: Notes
    frames: Floats  # of the scene that it was recorded in


def placement_of(matrices: Floats, rest: Floats) -> Placement:
    """The nearest location, rotation and scale. `rest` settles what a scale of 0 leaves open."""
    linear, rest_axes = matrices[:, :3, :3], rest[:3, :3]
    left, _, right = np.linalg.svd(linear + 1e-9 * rest_axes)
    axes = left @ right
    mirrored = np.flatnonzero(np.linalg.det(axes) < 0)
    axes[mirrored, :, (axes[mirrored] * rest_axes).sum(axis=1).argmin(axis=1)] *= -1
    return Placement(matrices[:, :3, 3], _turns(axes), (axes * linear).sum(axis=1))


def fitted_to(nearest: Placement, matrices: Floats, spread: Floats) -> Placement:
    """Where `matrices` have a skew, the placement that best keeps the skin in place.

    `spread` is the second moment of that skin about the joint. So a thigh still points at its knee.
    """
    linear, scale = matrices[:, :3, :3], nearest.scale
    if np.abs(nearest.matrices() - matrices).max() < 50 * NOISE or scale.min() < 0.01:
        return nearest
    for _ in range(_FITS):
        left, _, right = np.linalg.svd(linear @ spread * scale[:, None])
        axes = left @ right
        scale = (axes * (linear @ spread)).sum(axis=1) / np.diag(spread)
    return Placement(nearest.location, _turns(axes), scale)


def _turns(axes: Floats) -> Floats:
    turns = np.array([Matrix(each).to_quaternion()[:] for each in axes.tolist()])
    return rotations.continuous(rotations.unit(turns))


def is_flat(values: Floats, level: Floats, size: float = 1.0) -> bool:
    """Whether the values keep to `level`, but for rounding in numbers of this `size`."""
    return bool(np.abs(values - level).max() <= NOISE * size)
