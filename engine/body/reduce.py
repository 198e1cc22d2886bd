"""The fewest Bezier keys that keep every joint within a distance of the full bake."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

import numpy as np

from ..arrays import Bools, Floats, Ints
from .clip import Clip, Curve, Spline
from .rig import Rig
from .rotations import norm

_MILLIMETRE = 0.001
_LOOSEST = 0.004  # for a turn, a scale or a shape key that moves no joint far
_STRETCH_MARGIN = 0.85  # a stretched body magnifies its joints' errors


def reduce_keys(clip: Clip, rig: Rig) -> Clip:
    budget = _MILLIMETRE * _STRETCH_MARGIN / norm(rig.skeleton.to_world[:3, :3].T).max()
    moving = Counter(curve.name for curve in clip.curves if len(curve.values) > 1)
    reaches, sharers = _chains(rig, moving)
    curves = []
    for curve in clip.curves:
        if len(curve.values) > 1:
            tolerance = _LOOSEST
            if curve.owner in ("bone", "object"):
                allowed = budget / sharers.get(curve.name, max(sharers.values()))
                tolerance = _tolerance(curve, allowed, reaches.get(curve.name, rig.height))
            curve = replace(curve, spline=fit(clip.times, curve.values, clip.holds, tolerance))
        curves.append(curve)
    return replace(clip, curves=tuple(curves))


def _chains(rig: Rig, moving: Counter[str]) -> tuple[dict[str, float], dict[str, int]]:
    """How far each bone's farthest joint can be, and how many curves' errors add up there."""
    bones = {bone.name: bone for bone in rig.skeleton.bones}
    depth: dict[str, int] = {}
    for bone in bones.values():
        depth[bone.name] = depth.get(bone.parent or "", 0) + moving[bone.name]
    reaches = {name: bone.length for name, bone in bones.items()}
    sharers = {name: max(count, 1) for name, count in depth.items()}
    for bone in reversed(bones.values()):
        if bone.parent is not None:
            span = float(norm(bone.head - bones[bone.parent].head))
            reaches[bone.parent] = max(reaches[bone.parent], span + reaches[bone.name])
            sharers[bone.parent] = max(sharers[bone.parent], sharers[bone.name])
    return reaches, sharers


def _tolerance(curve: Curve, distance: float, reach: float) -> float:
    if curve.prop == "location":
        return distance
    # A quaternion's error turns a bone by twice as much.
    leverage = reach * (1 if curve.prop == "scale" else 2)
    return min(distance / max(leverage, 1e-9), _LOOSEST)


def fit(times: Floats, values: Floats, holds: Bools, tolerance: float) -> Spline:
    """Splits the worst-fitting spans until every sample is within `tolerance`."""
    snaps = holds[:-1] & (norm(np.diff(values, axis=0)) > tolerance)
    snaps |= _pauses(times, values)
    kept = np.zeros(len(times), bool)
    kept[[0, -1]] = True
    kept[:-1] |= snaps
    kept[1:] |= snaps
    while True:
        spline, errors, u = _fit_spans(times, values, np.flatnonzero(kept))
        starts = spline.keys[:-1]
        loose = np.maximum.reduceat(errors, starts) > tolerance
        if not loose.any():
            return _without_spare_keys(times, values, spline, snaps, tolerance)
        # Splitting near the middle needs fewer keys than splitting at the very worst sample.
        score = errors * u * (1 - u)
        span = np.cumsum(kept[:-1]) - 1
        kept[:-1] |= loose[span] & (score == np.maximum.reduceat(score, starts)[span]) & (score > 0)


def _pauses(times: Floats, values: Floats) -> Bools:
    """A path has no samples while it stands, so nothing there would show a curve that strays."""
    steps = np.diff(times)
    long = steps > 1.5 * np.sort(steps)[len(steps) // 4]
    return np.asarray(long & ~np.diff(values, axis=0).any(axis=1))


def _without_spare_keys(
    times: Floats, values: Floats, spline: Spline, snaps: Bools, tolerance: float
) -> Spline:
    needed = np.append(snaps, True) | np.append(True, snaps)
    for parity in (1, 0, 1, 0):
        keys = spline.keys
        spare = (np.arange(len(keys)) % 2 == parity) & ~needed[keys]
        trial, errors, _ = _fit_spans(times, values, keys[~spare])
        fits = np.maximum.reduceat(errors, trial.keys[:-1]) <= tolerance
        spare[spare] = fits[np.searchsorted(trial.keys, keys[spare]) - 1]
        spline = _fit_spans(times, values, keys[~spare])[0]
    return spline


def _fit_spans(times: Floats, values: Floats, keys: Ints) -> tuple[Spline, Floats, Floats]:
    """Least-squares handles at the thirds of each span, with each sample's error and place."""
    span = np.repeat(np.arange(len(keys) - 1), np.diff(keys))
    u = (times[:-1] - times[keys[span]]) / np.diff(times[keys])[span]
    rises = np.diff(values[keys], axis=0)
    off_line = values[:-1] - values[keys[span]] - u[:, None] * rises[span]
    early, late = (3 * u * (1 - u) ** 2)[:, None], (3 * u * u * (1 - u))[:, None]

    def total(terms: Floats) -> Floats:
        return np.add.reduceat(terms, keys[:-1])

    # The small ridge settles spans with too few samples to fix both handles.
    aa, bb, ab = total(early * early) + 1e-6, total(late * late) + 1e-6, total(early * late)
    ay, by = total(early * off_line), total(late * off_line)
    first, second = (bb * ay - ab * by, aa * by - ab * ay) / (aa * bb - ab * ab)
    errors = norm(off_line - early * first[span] - late * second[span])
    return Spline(keys, rises / 3 + first, second - rises / 3), errors, u
