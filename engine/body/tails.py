"""Swings a tail, an ear, cloth or a held prop aside, so that it does not go through the floor."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats
from ..language.curves import smoothstep
from .kinematics import Pose
from .links import ARMS, CLOTH, DANGLING, Link
from .rig import Rig
from .rotations import Y, Z, about, between, cross, inverse, multiply, norm, rotate, unit

# A link starts to swing clear before it lands. If it waited, one that points under the body
# would have to flip.
_EASING_FROM = 0.7  # the joint's height, in lengths of the link
_OUT_OF_REACH = 3.0
_FAR = 0.6  # of the link's length; a nearer point would need a huge swing for a tiny gain
_LONG_PROP = 0.2  # of the height


def lay_on_floor(pose: Pose) -> None:
    rig = pose.rig
    for name, link in rig.links.items():
        if link.part == CLOTH:
            _swing_clear(pose, name, _away(rig, link))
        elif link.part in DANGLING and not (rig.is_long and link.part == "tail"):
            if norm(link.joint - rig.links[link.part].joint) > rig.height:
                _trail(pose, name)
            _swing_clear(pose, name, Y)


def swing_props_clear(pose: Pose) -> None:
    """The last bone of an arm, if it is long enough to meet the floor: one with a sword."""
    rig = pose.rig
    for arm in ARMS if 0 < rig.legs < 4 else ():
        for name in [part for part in arm[1:] if rig.bone_map.parts.get(part)][-1:]:
            longest = min(_EASING_FROM * rig.standing[name][2], _LONG_PROP * rig.height)
            if rig.links[name].radius > longest:
                _swing_clear(pose, name, -Y)


def _away(rig: Rig, link: Link) -> Floats:
    """Out from the hips, through the top of this piece of cloth."""
    while link.parent and rig.links[link.parent].part == CLOTH:
        link = rig.links[link.parent]
    middle = (link.skin.min(axis=0) + link.skin.max(axis=0)) / 2
    return unit((middle - rig.links["hips"].joint) * [1, 1, 0] + 0.01 * rig.height * Y)


def _trail(pose: Pose, name: str) -> None:
    """The far part of a long tail stays level, or a small tip of the hips would whip it up."""
    up = rotate(inverse(pose.root.rotation), Z)
    _swing_alone(pose, name, between(rotate(pose.frames[name], Z), up))


def _swing_alone(pose: Pose, name: str, rotation: Floats) -> None:
    """The links beyond it are carried, but go on pointing the way that they did."""
    pose.swing(name, rotation)
    for link in pose.rig.links.values():
        if link.parent == name and link.bones:
            pose.swing(link.name, inverse(rotation))


def _swing_clear(pose: Pose, name: str, way: Floats) -> None:
    link = pose.rig.links[name]
    points, radii = _guarded_balls(pose, name)
    rest = points - link.joint
    lengths, height = norm(rest), pose.joint(name)[:, 2:] - pose.floor[:, None]
    if height.min() > _OUT_OF_REACH * lengths.max() or not lengths.any():
        return
    far = lengths >= _FAR * lengths.max()
    across = rotate(multiply(pose.root.rotation, pose.frames["hips"]), cross(way, Z)) * [1, 1, 0]
    offsets = pose.carried(name, points[far]) - pose.joint(name)[:, None]
    back = (offsets * cross(Z, unit(across))[:, None]).sum(axis=2)

    eased, needed = _swings(back, -offsets[..., 2], height - radii[far])
    if link.part in (*DANGLING, CLOTH):  # it may lie on the floor at rest
        at_rest = _swings(rest[far] @ way, -rest[far, 2], link.joint[2] - radii[far])
        eased, needed = eased - at_rest[0], needed - at_rest[1]
    angle = np.maximum(eased, needed).max(axis=1)
    if angle.max() > 1e-6:
        axis = rotate(inverse(pose.root.rotation), unit(across))
        _swing_alone(pose, name, about(axis, np.maximum(angle, 0) * (1 - pose.toppled)))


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
