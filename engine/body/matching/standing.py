"""How a rig's own clips stand it, where its rest pose was saved lying, on end or sunk."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...arrays import Floats
from ..rotations import between, norm, to_matrices
from ..skeleton import OwnClip, Skeleton
from .anatomy import read_anatomy
from .names import kind_of_clip
from .symmetry import find_mirror, unit

ON_THE_FLOOR, _ADRIFT = 0.04, 0.12  # of the body's size
_AGREED, _SQUARE = np.cos(np.radians([25, 15]))
# An idle may lean this far from a rest pose that is right: on four feet, on two, and on none.
_MOST_LEANS = np.cos(np.radians([8, 35, 50]))


@dataclass(frozen=True, eq=False)
class OwnPoses:
    """The rig's skin, or its joints if it has none, at rest and in the clips that show it whole."""

    skeleton: Skeleton
    clips: Sequence[OwnClip]

    @cached_property
    def rest(self) -> Floats:
        return np.concatenate(list(self._points.values()))

    @cached_property
    def _points(self) -> dict[str, Floats]:
        bones = self.skeleton.bones
        skins = {bone.name: bone.skin for bone in bones if len(bone.skin)}
        return skins or {it.name: it.head[None] for it in bones if it.deforms or not it.parent}

    @cached_property
    def _posed(self) -> list[Floats]:
        """(moments, points, 3) for each clip. One with no telling name counts only as it starts."""
        usual = [clip for clip in self.clips if kind_of_clip(clip.name) in ("idle", "walk")]
        posed = []
        for clip in usual or [clip for clip in self.clips if kind_of_clip(clip.name) != "other"]:
            pieces = [moved(points, clip.moves[name]) for name, points in self._points.items()]
            points = np.concatenate(pieces, axis=1)[: None if usual else 1]
            if 0.75 * _size(self.rest) < _size(points[0]) < 1.3 * _size(self.rest):
                posed.append(points)
        return posed

    def is_on_floor(self, up: Floats) -> bool:
        heights = self.rest @ up
        return bool(abs(heights.min()) <= ON_THE_FLOOR * np.ptp(heights))

    def keep_to_floor(self, up: Floats) -> bool:
        """Whether most clips stand it on the level of the armature's origin."""
        lows = [abs((it @ up).min(axis=1)).min() / (np.ptp(it[0] @ up) or 1) for it in self._posed]
        return 2 * sum(low < ON_THE_FLOOR for low in lows) > len(lows)

    def lift(self, up: Floats) -> Floats:
        matrix = np.eye(4)
        matrix[:3, 3] = -(self.rest @ up).min() * up
        return matrix

    def upright(self, up: Floats, sky: Floats) -> Floats:
        """Turns `up` to the sky, and stands the body on the origin."""
        matrix = np.eye(4)
        matrix[:3, :3] = to_matrices(between(up, sky))[0]
        points = moved(self.rest, matrix)
        middle = points.mean(axis=0)
        matrix[:3, 3] = sky * (middle @ sky - (points @ sky).min()) - middle
        return matrix

    def turned(self, axes: Floats) -> Floats | None:
        """The move from rest to the clips, if they agree on a clear turn. `axes[2]` is up."""
        turns = [_best_turn(self.rest, posed.mean(axis=0)) for posed in self._posed]
        groups = [
            [at for at, it in enumerate(turns) if _cos(it.T @ one) > _AGREED] for one in turns
        ]
        agreed = max(groups, key=len, default=[])
        if 2 * len(agreed) <= len(turns):
            return None
        posed, up = self._posed[agreed[0]], axes[2]
        misses = posed.mean(axis=0) - self.rest @ turns[agreed[0]].T
        if np.quantile(norm(misses - np.median(misses, axis=0)), 0.25) > _ADRIFT * _size(self.rest):
            return None  # the rest pose is in pieces, so no turn of it tells anything
        skinned = any(len(bone.skin) for bone in self.skeleton.bones)
        mirror = find_mirror(read_anatomy(self.skeleton, skinned), axes)
        normal = mirror.squared(mirror.normal, axes)
        turn = _squared(turns[agreed[0]], normal, axes)
        grounded = self.keep_to_floor(up)
        level = self._levelled(turn, posed, turn @ normal, up) if grounded else None
        lean = _MOST_LEANS[0 if level is not None else 1 if grounded else 2]
        turn = turn if level is None else level
        if up @ turn @ up > lean:
            return None
        if level is None and _cos(turn.T @ turn.round()) > _SQUARE and _is_turn(turn.round()):
            turn = turn.round()
        stood, across = self.rest @ turn.T, turn @ normal
        shift = np.median(posed[0] - stood, axis=0)
        shift -= across * (shift @ across + np.median(stood @ across))
        if grounded:
            shift -= up * (shift @ up + (stood @ up).min())
        return np.block([[turn, shift[:, None]], [np.eye(4)[3]]])

    def _levelled(self, turn: Floats, posed: Floats, across: Floats, up: Floats) -> Floats | None:
        """`turn`, pitched to put both ends down, if the clip stands it on feet far apart."""
        heights, along = (posed @ up).min(axis=0), np.cross(across, up)
        soles = self.rest[heights < heights.min() + ON_THE_FLOOR * np.ptp(heights)]
        for _ in range(3):
            points = soles @ turn.T
            places = points @ along
            if np.ptp(places) < 0.2 * _size(self.rest):
                return None
            ahead = places > (places.max() + places.min()) / 2
            front, back = (end[np.argmin(end @ up)] for end in (points[ahead], points[~ahead]))
            line = unit(front - back - across * ((front - back) @ across))
            if line @ along < _AGREED:
                return None
            turn = to_matrices(between(line, along))[0] @ turn
        return turn


def moved(points: Floats, matrix: Floats) -> Floats:
    """With a stack of matrices, the points for each."""
    return np.asarray(points @ matrix[..., :3, :3].swapaxes(-1, -2) + matrix[..., None, :3, 3])


def stood(
    skeleton: Skeleton, clips: Sequence[OwnClip], stance: Floats
) -> tuple[Skeleton, list[OwnClip]]:
    """The rig as if it had been saved in this stance."""
    bones = (
        replace(it, rest=stance @ it.rest, skin=moved(it.skin, stance)) for it in skeleton.bones
    )
    back = np.linalg.inv(stance)
    return replace(skeleton, bones=tuple(bones)), [
        OwnClip(clip.name, {name: move @ back for name, move in clip.moves.items()})
        for clip in clips
    ]


def _size(points: Floats) -> float:
    return 2 * float(np.linalg.norm(points - points.mean(axis=0), axis=1).max())


def _cos(turn: Floats) -> float:
    return float(np.trace(turn) - 1) / 2


def _is_turn(matrix: Floats) -> bool:
    return bool(np.allclose(matrix @ matrix.T, np.eye(3)))


def _best_turn(rest: Floats, posed: Floats) -> Floats:
    """Kabsch's fit, again and again with less weight on what does not move with the bulk."""
    weights, near = np.ones(len(rest)), 0.03 * _size(rest)
    for _ in range(6):
        start, end = (each - weights @ each / weights.sum() for each in (rest, posed))
        left, _, right = np.linalg.svd((end * weights[:, None]).T @ start)
        turn: Floats = left @ np.diag([1, 1, np.linalg.det(left @ right)]) @ right
        weights = 1 / (near + np.linalg.norm(start @ turn.T - end, axis=1))
    return turn


def _squared(turn: Floats, normal: Floats, axes: Floats) -> Floats:
    """Takes out the roll, and the little yaw, that come from a pose that is not symmetrical."""
    across = turn @ normal
    level = unit(across - axes[2] * (across @ axes[2]))
    wanted = next((it for it in (*axes[:2], *-axes[:2]) if it @ level > _SQUARE), level)
    return np.asarray(to_matrices(between(across, wanted))[0] @ turn)
