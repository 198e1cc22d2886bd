"""Swings a tail, an ear or a held prop aside, so that it does not go through the floor."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats
from ..language.curves import smoothstep
from .kinematics import Pose
from .links import ARMS, DANGLING
from .rig import Rig
from .rotations import X, Z, about, between, cross, inverse, multiply, norm, rotate, unit

# A link starts to swing clear before it lands. If it waited, one that points under the body
# would have to flip.
_EASING_FROM = 0.7  # the joint's height, in lengths of the link
_OUT_OF_REACH = 3.0
_FAR = 0.6  # of the link's length; a nearer point would need a huge swing for a tiny gain
_BACK, _FORWARD = 1.0, -1.0


def lay_on_floor(pose: Pose) -> None:
    links = pose.rig.links
    for name, link in links.items():
        if link.part in DANGLING:
            if norm(link.joint - links[link.part].joint) > pose.rig.height:
                _trail(pose, name)
            _swing_clear(pose, name, _BACK)
    for name in _long_arm_ends(pose.rig):
        _swing_clear(pose, name, _FORWARD)


def _long_arm_ends(rig: Rig) -> list[str]:
    """The last bone of each arm that comes near the floor even standing: a sword, or a wing."""
    arms = ([part for part in arm if rig.bone_map.parts.get(part)] for arm in ARMS)
    ends = (rig.links[parts[-1]] for parts in arms if parts and rig.legs == 2)
    return [
        link.name
        for link in ends
        if norm(link.skin - link.joint).max() > _EASING_FROM * rig.standing[link.name][2]
    ]


def _trail(pose: Pose, name: str) -> None:
    """The far part of a snake stays level, or a small tip of the hips would whip it up."""
    up = rotate(inverse(pose.root.rotation), Z)
    _swing_alone(pose, name, between(rotate(pose.frames[name], Z), up))


def _swing_alone(pose: Pose, name: str, rotation: Floats) -> None:
    """The links beyond it are carried, but go on pointing the way that they did."""
    pose.swing(name, rotation)
    for link in pose.rig.links.values():
        if link.parent == name and link.bones:
            pose.swing(link.name, inverse(rotation))


def _swing_clear(pose: Pose, name: str, way: float) -> None:
    link = pose.rig.links[name]
    points, radii = _guarded_balls(pose, name)
    rest = points - link.joint
    lengths, height = norm(rest), pose.joint(name)[:, 2:]
    if height.min() > _OUT_OF_REACH * lengths.max() or not lengths.any():
        return
    far = lengths >= _FAR * lengths.max()
    across = rotate(multiply(pose.root.rotation, pose.frames["hips"]), X) * [way, way, 0]
    offsets = pose.carried(name, points[far]) - pose.joint(name)[:, None]
    back = (offsets * cross(Z, unit(across))[:, None]).sum(axis=2)

    eased, needed = _swings(back, -offsets[..., 2], height - radii[far])
    if link.part in DANGLING:  # it may lie on the floor at rest
        at_rest = _swings(rest[far, 1], -rest[far, 2], link.joint[2] - radii[far])
        eased, needed = eased - at_rest[0], needed - at_rest[1]
    angle = np.maximum(eased, needed).max(axis=1)
    if angle.max() > 1e-6:
        axis = rotate(inverse(pose.root.rotation), unit(across))
        _swing_alone(pose, name, about(axis, np.maximum(angle, 0)))


def _guarded_balls(pose: Pose, name: str) -> tuple[Floats, Floats]:
    """Centres and radii: the link's skin, and the flesh round the next joint."""
    skin = pose.rig.links[name].skin
    centres, radii = list(skin), [0.0] * len(skin)
    for link in pose.rig.links.values():
        if link.parent == name:
            lengths = norm(link.skin - link.joint)
            flesh = lengths[lengths < _FAR * lengths.max()].max(initial=0.0)
            centres.append(link.joint)
            radii.append(min(flesh, max(link.joint[2], 0.0)))
    return np.array(centres), np.array(radii)


def _swings(back: Floats, down: Floats, height: Floats) -> tuple[Floats, Floats]:
    """For each point, the swing that eases it away from the floor, and the least that clears it."""
    # From straight down, round by the back: a quarter turn forward to three quarters back.
    angle = (np.arctan2(back, down) + np.pi / 2) % (2 * np.pi) - np.pi / 2
    room = height / np.maximum(np.hypot(back, down), 1e-12)
    clear = np.arccos(np.clip(room, -0.5, 1))
    tangent = np.arccos(_EASING_FROM) - (room - _EASING_FROM) / np.sqrt(1 - _EASING_FROM**2)
    hanging = smoothstep(1 + angle / (np.pi / 2))
    eased = np.where(room < _EASING_FROM, clear, tangent) - angle
    weight = np.minimum(2 * hanging, 1)
    return weight * np.maximum(eased, 0), weight * np.maximum(clear - angle, 0) * (room < 1)
