"""What a rig's own clips show of its legs: the way that it walks, and the way that they bend."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...arrays import Floats
from ..skeleton import Bend, OwnClip
from .joints import Anatomy, Joint
from .limb_joints import bend_of
from .limbs import Limbs
from .names import kind_of_clip
from .standing import moved

_STRAIGHT = 0.03
_CLEAR_LOOP = 0.04  # the area that a foot goes round, over the square of its leg's length


def stepping(anatomy: Anatomy, legs: Sequence[Limbs], way: Floats, up: Floats) -> float:
    """Up to 1 if its feet go this way while they are lifted, and come back along the floor."""
    walks = [clip for clip in anatomy.clips if kind_of_clip(clip.name) == "walk"]
    votes = []
    for clip in walks or [clip for clip in anatomy.clips if not kind_of_clip(clip.name)]:
        for pair in legs:
            for chain in pair.chains:
                places = _track(anatomy, clip, pair, chain.path[-1], chain.points[-1]) @ way
                soles = (
                    moved(it.points() * anatomy.size, clip.moves[it.name]) for it in chain.path[-2:]
                )
                heights = (np.concatenate([*soles], axis=1) @ up).min(axis=1) / anatomy.size
                heights -= heights.mean()
                area = np.diff(places) @ (heights[1:] + heights[:-1]) / 2
                votes.append(np.clip(area / (pair.length**2 + 1e-9) / _CLEAR_LOOP, -1, 1))
    return float(np.mean(votes or [0.0])) * (1.0 if walks else 0.4)


def knee_of(anatomy: Anatomy, legs: Limbs, forward: Floats) -> Bend | None:
    """The way that the clips bend a knee or an elbow that rests straight."""
    chain, (hip, knee, ankle) = legs.chains[0], legs.choices[0]
    if knee == ankle or abs(bend_of(chain, legs.choices[0]) @ forward) > _STRAIGHT:
        return None

    sideways = np.cross(chain.points[ankle] - chain.points[hip], -forward)
    bend = 0.0
    for clip in anatomy.clips:
        top, middle, end = (
            _track(anatomy, clip, legs, chain.stops[owner][-1], chain.points[at])
            for owner, at in ((hip, hip), (hip, knee), (ankle - 1, ankle))
        )
        bend += float(np.cross(middle - top, end - middle).mean(axis=0) @ sideways)
    bend /= max(len(anatomy.clips), 1) * chain.span(hip, ankle) ** 3 / 4
    return None if abs(bend) < 0.15 else "forward" if bend > 0 else "back"


def _track(anatomy: Anatomy, clip: OwnClip, legs: Limbs, joint: Joint, point: Floats) -> Floats:
    """Where the clip takes a point of a joint, as seen from the bone that the legs hang from."""
    move = clip.moves[joint.name]
    if legs.base is not None:
        move = np.linalg.pinv(clip.moves[legs.base.name]) @ move
    return moved(point[None] * anatomy.size, move)[:, 0] / anatomy.size
