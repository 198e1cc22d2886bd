"""Which of the recorded keys a game file holds: all, or the fewest that keep within a millimetre.

They are straight keys, because Blender's glTF importer drops the tangents of curved ones.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from ...engine.arrays import Bools, Floats, Ints
from ...engine.body import rotations
from ...engine.body.rotations import norm
from ...scene.typed import bones_of
from .model import GameModel
from .tracks import NOISE, PROPERTIES, Placement, Take, placement_of

Rows = dict[tuple[str, str], Ints]  # by a node's name and one of PROPERTIES, or "shapes"
# How a reader fills in between keys: from all values, each row's two keys and its share of the way.
Blend = Callable[[Floats, Ints, Ints, Floats], Floats]

_ALLOWED = 0.00095  # metres, with a margin for the readers' rounding
_LOOSEST = 0.004  # for a turn, a scale or a shape key that moves no joint far
_TIGHTENING = 0.7


def _straight(values: Floats, before: Ints, after: Ints, share: Floats) -> Floats:
    return np.asarray(values[before] + (values[after] - values[before]) * share[:, None])


def by_chord(turns: Floats, before: Ints, after: Ints, share: Floats) -> Floats:
    """As Blender plays quaternions."""
    return rotations.blend(turns[before], turns[after], share)


def by_arc(turns: Floats, before: Ints, after: Ints, share: Floats) -> Floats:
    """As glTF defines."""
    angle = np.arccos(np.minimum(np.abs(rotations.dot(turns[before], turns[after])), 1 - 1e-12))
    gone, left = np.sin(share * angle), np.sin((1 - share) * angle)
    return by_chord(turns, before, after, gone / (gone + left))


def by_angles(turns: Floats, before: Ints, after: Ints, share: Floats) -> Floats:
    """As FBX defines."""
    angles = _straight(rotations.to_euler(turns, "XYZ"), before, after, share)
    return rotations.multiply(*map(rotations.about, np.eye(3)[::-1], angles.T[::-1]))


def kept_rows(model: GameModel, takes: Sequence[Take], blends: Sequence[Blend]) -> list[Rows]:
    """For each take. With the fewest keys, a property that every take leaves at rest has none."""
    idle = _always_at_rest(model, takes) if all(take.fewest for take in takes) else set()
    found = []
    for take in takes:
        names = [*take.bones, *([model.armature.name] if model.moves_armature else [])]
        keyed = [(name, prop) for name in names for prop in PROPERTIES]
        keyed += [(name, "shapes") for name in take.shapes]
        rows = dict.fromkeys(keyed, np.arange(len(take.times)))
        if take.fewest and len(take.times) > 2:
            rows = _fewest(model, take, blends)
        found.append({key: rows[key] for key in keyed if key not in idle})
    return found


def _always_at_rest(model: GameModel, takes: Sequence[Take]) -> set[tuple[str, str]]:
    idle = set()
    for name in list(model.parents)[1:]:  # the first gives a still clip its length
        matrix = model.skeleton.local_rest(name)
        rest = placement_of(matrix[None], matrix)
        for prop, size in zip(PROPERTIES, (model.size, 1.0, 1.0), strict=True):
            values = np.concatenate([getattr(take.bones[name], prop) for take in takes])
            if _apart(values, getattr(rest, prop), prop).max() <= NOISE * size:
                idle.add((name, prop))
    return idle


def _fewest(model: GameModel, take: Take, blends: Sequence[Blend]) -> Rows:
    """Each property starts with the whole millimetre, and gets less where errors add up to more."""
    tree, times = _Tree(model, take), take.times
    allowed = {name: np.full(len(times), _ALLOWED) for name in tree.nodes}
    played = {blend: dict(tree.nodes) for blend in blends}
    rows: Rows = {}
    unsettled = list(tree.nodes)
    while unsettled:
        for name, prop in product(unsettled, PROPERTIES):
            values = getattr(tree.nodes[name], prop)
            limits = allowed[name] / tree.leverage(name, prop)
            limits = limits if prop == "location" else np.minimum(limits, _LOOSEST)
            rows[name, prop] = _fit(take, values, prop, blends, limits)
            for blend, nodes in played.items():
                filled = _filled(times, values, prop, blend, rows[name, prop])
                nodes[name] = replace(nodes[name], **{prop: filled})
        too_far = tree.too_far(played.values())
        for name, frames in too_far.items():
            allowed[name][frames] *= _TIGHTENING
        unsettled = [name for name in too_far if (allowed[name][too_far[name]] > NOISE).any()]
    for name, shapes in take.shapes.items():
        values = np.stack(list(shapes.values()), axis=1)
        rows[name, "shapes"] = _fit(take, values, "shapes", blends, np.array(_LOOSEST))
    return rows


class _Tree:
    """The armature and its bones, parents first, and where a take has them in the world."""

    def __init__(self, model: GameModel, take: Take) -> None:
        top = model.armature.name
        self.nodes = {top: take.armature, **take.bones}
        self._parents = {name: parent or top for name, parent in model.parents.items()}
        self._tails = {e.name: np.array([0, e.length, 0, 1]) for e in bones_of(model.armature)}
        self._exact = exact = self._in_world(self.nodes)
        self._scales = {name: np.abs(each[:, :3, :3]).max() for name, each in exact.items()}
        self._reaches = dict.fromkeys(self.nodes, 0.0)
        for name, parent in reversed(self._parents.items()):
            reach = max(self._reaches[name], self._scales[name] * self._tails[name][1])
            span = norm(exact[name][:, :3, 3] - exact[parent][:, :3, 3]).max()
            self._reaches |= {name: reach, parent: max(self._reaches[parent], span + reach)}

    def leverage(self, name: str, prop: str) -> float:
        """About how far an error of 1 in this property moves a joint."""
        if prop == "location":
            lever = self._scales[self._parents[name]] if name in self._parents else 1.0
        else:  # a quaternion's error turns a bone by twice as much
            lever = self._reaches[name] * (2 if prop == "rotation" else 1)
        return max(float(lever), NOISE)

    def too_far(self, playings: Iterable[Mapping[str, Placement]]) -> dict[str, Bools]:
        """The rows at which either end of a bone is out of place, or of any bone below it."""
        found = {name: np.zeros(len(each), bool) for name, each in self._exact.items()}
        for world in map(self._in_world, playings):
            for name, parent in reversed(self._parents.items()):
                off = (world[name] - self._exact[name])[:, :3]
                head, tail = norm(off[..., 3]), norm(off @ self._tails[name])
                found[name] |= np.maximum(head, tail) > _ALLOWED
                found[parent] |= found[name]
        return found

    def _in_world(self, nodes: Mapping[str, Placement]) -> dict[str, Floats]:
        world = {name: placement.matrices() for name, placement in nodes.items()}
        for name, parent in self._parents.items():
            world[name] = world[parent] @ world[name]
        return world


def _fit(take: Take, values: Floats, prop: str, blends: Sequence[Blend], limits: Floats) -> Ints:
    """Splits each span at its worst row until all fit, then drops the keys that became spare."""
    times = take.times
    snaps = np.flatnonzero(take.snaps & (_apart(values, np.roll(values, 1, axis=0), prop) > limits))
    needed = np.unique([0, *(snaps - 1), *snaps, len(times) - 1])

    def misfit(keys: Ints) -> tuple[Floats, Floats]:
        """Of each row but the last, and of each span, as a share of the limit."""
        ways = blends if prop == "rotation" else blends[:1]
        errors = [_apart(_filled(times, values, prop, way, keys), values, prop) for way in ways]
        shares = (np.max(errors, axis=0) / limits)[:-1]
        shares[keys[:-1]] = 0
        return shares, np.maximum.reduceat(shares, keys[:-1])

    keys: Ints = needed
    while (found := misfit(keys))[1].max() > 1:
        shares, worst = found
        splits = (shares > 1) & (shares == worst.repeat(np.diff(keys)))
        keys = np.union1d(keys, np.flatnonzero(splits))
    for parity in (1, 2, 1, 2):
        tried = np.setdiff1d(keys[parity::2], needed)
        others = np.setdiff1d(keys, tried)
        keys = np.union1d(others, tried[misfit(others)[1][np.searchsorted(others, tried) - 1] > 1])
    return keys


def _filled(times: Floats, values: Floats, prop: str, blend: Blend, keys: Ints) -> Floats:
    """The values as a reader would work them out from those at `keys`."""
    span = np.minimum(np.searchsorted(keys, np.arange(len(times)), "right"), len(keys) - 1)
    before, after = keys[span - 1], keys[span]
    share = (times - times[before]) / (times[after] - times[before])
    return (blend if prop == "rotation" else _straight)(values, before, after, share)


def _apart(values: Floats, others: Floats, prop: str) -> Floats:
    distance = norm(values - others)
    return np.minimum(distance, norm(values + others)) if prop == "rotation" else distance
