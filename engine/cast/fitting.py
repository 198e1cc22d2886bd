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
    along = sliding * flat.T @ flat
    knowns = sliding * wanted.reshape(len(shapes), -1) @ flat
    axes, sizes = effects.any(axis=0).argmax(axis=0), effects.sum(axis=1).T.copy()
    found = np.stack(
        [
            _fit(along, known, sizes * ways.T[axes], (goal * ways).sum(axis=1), slack, flattest)
            for known, goal, ways in zip(knowns, wanted, normals, strict=True)
        ]
    )
    scales = np.column_stack([found[:, -2:], np.ones(len(shapes))])
    return found[:, :-2].reshape(len(shapes), bones, 3), scales


def _fit(
    along: Floats, known: Floats, lifts: Floats, heights: Floats, slack: float, flattest: float
) -> Floats:
    """One shape's unknowns. `lifts` is how far each of them raises each point off the skin."""
    system, known = along + lifts @ lifts.T, known + lifts @ heights
    costs = np.ones_like(heights)
    for _ in range(_PASSES):
        found = np.linalg.solve(system, known)
        sunk = np.flatnonzero(heights - found @ lifts > slack)
        if found[-1] < flattest:
            system[-1, -1] += _PINNED
            known[-1] += _PINNED * flattest
        elif not len(sunk):
            break
        own = lifts[:, sunk]
        dearer = own * ((_STERNER - 1) * costs[sunk])
        system += dearer @ own.T
        known += dearer @ heights[sunk]
        costs[sunk] *= _STERNER
    return np.asarray(found, float)
