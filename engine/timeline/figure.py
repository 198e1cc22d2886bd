"""A body's measures on the stage, in metres, as it stands on the origin and faces -Y."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Floats
from ..body.aiming import follow_aims
from ..body.grasps import MOUTH, grasps_of, holds_in_hands
from ..body.hand_places import is_a_ball
from ..body.kinematics import Pose
from ..body.pose import PoseOptions, pose_body
from ..body.rig import Rig
from ..language.library import usual_move
from ..language.program import Move
from ..playback.mix import Cue, perform

Bearing = tuple[tuple[str, float], ...]  # channels that are added to a posture
_MOUTH_REACH = 0.1  # of the height: how far a mouth goes with ease


@dataclass(frozen=True, eq=False)
class Shape:
    """One pose. A box is its low and its high corner."""

    solids: tuple[Floats, ...]  # the outermost points of each link, but for those of free arms
    roots: dict[str, Floats]  # where each grasp reaches from: a shoulder, or the mouth itself
    trunk_skin: Floats
    head_skin: Floats
    rump: float  # how high it is

    @cached_property
    def trunk(self) -> Floats:
        return _box(self.trunk_skin)

    @cached_property
    def head(self) -> Floats:
        return _box(self.head_skin)

    @cached_property
    def box(self) -> Floats:
        return _box(np.concatenate(self.solids))


class Figure:
    def __init__(self, rig: Rig, scale: float) -> None:
        self.rig, self.scale = rig, scale
        self._shapes: dict[tuple[Move | None, Bearing], Shape] = {}

    @cached_property
    def has_hands(self) -> bool:
        return holds_in_hands(self.rig)

    @cached_property
    def is_a_ball(self) -> bool:
        return is_a_ball(self.rig)

    def part(self, hand: str, paws: bool = False) -> str:
        """What it uses for that hand. `paws` is for a touch, in which nothing has to be held."""
        name = f"hand.{hand}"
        return name if self.has_hands or (paws and name in grasps_of(self.rig)) else MOUTH

    def reach(self, part: str) -> float:
        return self.scale * (grasps_of(self.rig)[part].reach or _MOUTH_REACH * self.rig.height)

    def thickness(self, part: str) -> float:
        return self.scale * grasps_of(self.rig)[part].thickness

    def shape(self, posture: Move | None = None, bearing: Bearing = ()) -> Shape:
        if (posture, bearing) not in self._shapes:
            motion = perform([Cue(posture or usual_move("resting"))], 1, self.rig.legs)
            row = slice(-1, None) if posture else slice(1)
            channels = {name: values[row] for name, values in motion.channels.items()}
            motion = replace(
                motion, times=motion.times[:1], holds=motion.holds[:1], channels=channels
            )
            motion = motion.plus({name: np.array([value]) for name, value in bearing})
            pose = pose_body(motion, self.rig, PoseOptions(facing="keep"))
            follow_aims(pose, motion, ())
            self._shapes[posture, bearing] = self._measured(pose, "reared" in dict(bearing))
        return self._shapes[posture, bearing]

    def _measured(self, pose: Pose, reared: bool) -> Shape:
        rig, scale = self.rig, self.scale
        skins = {
            name: scale * pose.skin(name)[0] for name in rig.links if len(rig.links[name].skin)
        }
        arms = rig.named("arm", "forearm", "hand") if rig.legs < 4 or reared else []
        roots = {
            part: pose.joint(it.arm[0])[0]
            if it.arm
            else pose.carried(it.link, it.point[None])[0, 0]
            for part, it in grasps_of(rig).items()
        }

        def skin_of(*stems: str) -> Floats:
            return np.concatenate([skins[name] for name in rig.named(*stems)])

        trunk = skin_of("hips", "torso", *(("head",) if self.is_a_ball else ()))
        solids = tuple(skin for name, skin in skins.items() if name not in arms)
        roots = {part: scale * point for part, point in roots.items()}
        rump = float((skin_of("hips") if rig.legs else trunk)[:, 2].min())
        return Shape(solids, roots, trunk, skin_of("head"), rump)


def standing_skin(rig: Rig) -> Floats:
    standing = pose_body(perform([], 1, rig.legs, 0.0), rig, PoseOptions(facing="keep"))
    return np.concatenate([standing.skin(name)[0] for name in rig.links])


def turned_by(points: Floats, degrees: Floats | float) -> Floats:
    """About the vertical, as a heading turns a body."""
    flat = (points[..., 0] + 1j * points[..., 1]) * np.exp(1j * np.radians(degrees))
    return np.stack(np.broadcast_arrays(flat.real, flat.imag, points[..., 2]), axis=-1)


def _box(points: Floats) -> Floats:
    return np.array([points.min(axis=0), points.max(axis=0)])
