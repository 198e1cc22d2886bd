"""Steers an arm round the body while it reaches for a place."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats
from ..language.curves import smoothstep
from .hand_places import head_of, thickness_of
from .kinematics import Pose
from .links import Limb
from .rotations import inverse, norm, rotate, unit


class Detour:
    """Keeps an arm's points off the head, the trunk and the floor."""

    def __init__(self, pose: Pose, arm: Limb) -> None:
        rig, self._pose, self._gap = pose.rig, pose, thickness_of(pose.rig, arm)
        link, centre, radii, _ = head_of(rig)
        self._head = self._solid(link, centre, radii + self._gap)
        self._trunk = None
        if 0 < rig.legs < 4:
            skin = rig.skin_of("hips", "torso")
            low, high = skin.min(axis=0), skin.max(axis=0)
            radii = np.maximum((high - low) / 2, 0.02 * rig.height)
            radii[0] = np.clip(np.abs(rig.skin_of("hips")[:, 0]).max(), radii[0] / 2, radii[0])
            self._trunk = self._solid(rig.named("torso")[0], (low + high) / 2, radii + self._gap)

    def _solid(self, link: str, centre: Floats, radii: Floats) -> tuple[Floats, Floats, Floats]:
        return self._pose.place_of(link, centre), self._pose.turn(link), radii

    def push(self, points: Floats) -> Floats:
        centre, turn, radii = self._head
        depth = norm(rotate(inverse(turn), points - centre) / radii)
        out = (points - centre) * np.maximum(1 / np.maximum(depth, 0.3) - 1, 0.0)[:, None]
        under = self._pose.floor + self._gap - self._pose.height_of(points)
        return np.asarray(out + np.maximum(under, 0.0)[:, None] * self._pose.root.up)

    def as_far_out(self, point: Floats, start: Floats, end: Floats, share: Floats) -> Floats:
        """Moves a point on the line between two others onto their arc round the head."""
        centre = self._head[0]
        far = (1 - share) * norm(start - centre) + share * norm(end - centre)
        return np.asarray(centre + unit(point - centre) * far[:, None])

    def off_trunk(self, points: Floats) -> Floats:
        """The way out of a trunk is never along it."""
        if self._trunk is None:
            return np.zeros((1, 3))
        centre, turn, radii = self._trunk
        offsets = rotate(inverse(turn), points - centre)
        across, up = norm(offsets[:, :2] / radii[:2]), np.abs(offsets[:, 2]) / radii[2]
        depth = np.maximum(1 - across, 0.0) * smoothstep((1 - up) / 0.4) / np.maximum(across, 0.4)
        return rotate(turn, offsets * (1, 1, 0) * depth[:, None])

    def both(self, *points: Floats) -> Floats:
        """The one shift that does most for all of them."""
        pushes = np.array(
            np.broadcast_arrays(*(self.push(it) + self.off_trunk(it) for it in points))
        )
        sizes = norm(pushes)[..., None] ** 2 + 1e-30
        return np.asarray((pushes * sizes).sum(axis=0) / sizes.sum(axis=0))
