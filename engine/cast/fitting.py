"""Bone poses that bring a skinned drawing into other shapes, and keep it lying on the skin."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats

_SLIDING = 0.12  # what an error along the skin costs, where one off the skin costs 1
_PASSES, _STERNER = 5, 4.0
_FLATTEST = 0.4  # scaled any flatter, a drawing's layers would run together
_PINNED = 1e4


def fit_shapes(
    rest: Floats,
    weights: Floats,
    shapes: Floats,
    normals: Floats,
    slack: float,
    sliding: float = _SLIDING,
    flattest: float = _FLATTEST,
) -> tuple[Floats, Floats]:
    """For each shape, the bones' moves and their parent's scale, which is about the origin.

    Points are held to about `slack` below where they belong. The height is never scaled, or
    lines would lose their thickness.
    """
    bones = weights.shape[1]
    # What each unknown does to each point: a bone's three moves in turn, then the two scales.
    moved = (weights[:, None, :, None] * np.eye(3)[:, None]).reshape(len(rest), 3, -1)
    effects = np.concatenate([moved, rest[:, :, None] * np.eye(3)[:, :2]], axis=2)
    wanted, flat = shapes - rest * (0.0, 0.0, 1.0), effects.reshape(-1, 3 * bones + 2)
    lifts = np.ascontiguousarray((normals.transpose(1, 0, 2) @ effects).transpose(1, 2, 0))
    heights = (wanted * normals).sum(axis=2)
    system = np.tile(sliding * flat.T @ flat, (len(shapes), 1, 1))
    known = sliding * wanted.reshape(len(shapes), -1) @ flat
    costs = np.ones_like(heights)
    for _ in range(_PASSES):
        costed = lifts * costs[:, None]
        right = known[..., None] + costed @ heights[..., None]
        found = np.linalg.solve(system + costed @ lifts.transpose(0, 2, 1), right)[..., 0]
        costs[heights - (found[:, None] @ lifts)[:, 0] > slack] *= _STERNER
        too_flat = found[:, -1] < flattest
        system[too_flat, -1, -1] += _PINNED
        known[too_flat, -1] += _PINNED * flattest
    scales = np.column_stack([found[:, -2:], np.ones(len(shapes))])
    return found[:, :-2].reshape(len(shapes), bones, 3), scales
