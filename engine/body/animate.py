"""Pose to Clip: each bone's own location, rotation and scale, as Blender keys them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..playback.motion import Motion
from . import rotations
from .clip import Clip, Curve
from .face import face_curves
from .kinematics import Pose
from .pose import PoseOptions, pose_body
from .rig import Rig
from .rotations import IDENTITY, inverse, multiply, norm, rotate
from .skeleton import Bone

_STILL = 1e-7


@dataclass(frozen=True, eq=False)
class _Carry:
    """A rigid move that takes the point `rest` to `place`, turning by `turn`."""

    rest: Floats
    place: Floats
    turn: Floats

    def of(self, point: Floats) -> Floats:
        offset = point - self.rest
        return self.place + rotate(self.turn, offset) if offset.any() else self.place


_UNMOVED = _Carry(np.zeros(3), np.zeros((1, 3)), IDENTITY)


def animate(motion: Motion, rig: Rig, options: PoseOptions) -> Clip:
    return clip_of(pose_body(motion, rig, options), motion)


def clip_of(pose: Pose, motion: Motion) -> Clip:
    rig = pose.rig
    curves = list(_bone_curves(pose))
    for bone, name, value in rig.bone_map.switches:
        curves.append(Curve("switch", bone, name, np.array([[value]])))
    if rig.face is not None:
        curves += face_curves(rig.face, motion)
    keyed = {(curve.owner, curve.name, curve.prop) for curve in curves}
    curves += [
        each for each in rig.skeleton.held if (each.owner, each.name, each.prop) not in keyed
    ]
    return Clip(motion.times, motion.holds, tuple(curves), motion.loops)


def _bone_curves(pose: Pose) -> Iterator[Curve]:
    rig = pose.rig
    carries = dict.fromkeys(rig.bone_map.parts.get("root", ()), _UNMOVED)
    for name, link in rig.links.items():
        carries |= dict.fromkeys(link.bones, _Carry(link.joint, pose.places[name], pose.turn(name)))
    to_body = np.linalg.inv(rig.to_armature)
    bones = {bone.name: bone for bone in rig.skeleton.bones}

    between: dict[str, Bone] = {}
    for bone in rig.skeleton.bones:
        if bone.name in carries:
            parent = bone.parent
            while parent is not None and parent not in carries:
                between[parent] = bones[parent]
                parent = bones[parent].parent
            above = carries[parent] if parent is not None else None
            yield from _curves(bone, *_basis(pose, to_body @ bone.rest, carries[bone.name], above))
    # Bones between the driven ones are keyed at rest, or a pose left on them would leak in.
    for bone in between.values():
        yield from _curves(bone, np.zeros((1, 3)), IDENTITY, np.ones((1, 3)))


def _basis(
    pose: Pose, rest: Floats, carry: _Carry, above: _Carry | None
) -> tuple[Floats, Floats, Floats]:
    """A bone's location, rotation and scale. One with nothing `above` it carries the root's too."""
    head, axes = rest[:3, 3], rotations.from_matrix(rest[:3, :3])
    scale = np.ones((1, 3))
    if above is None:
        offset = pose.root.place(carry.of(head)) - head
        turn = multiply(pose.root.rotation, carry.turn)
        own_axes = (rotate(carry.turn, rotate(axes, axis)) for axis in np.eye(3))
        scale = rotations.vectors(*(_stretch(axis, pose.root.scale) for axis in own_axes))
    else:
        back = inverse(above.turn)
        offset = rotate(back, carry.of(head) - above.place) + above.rest - head
        turn = multiply(back, carry.turn)
    offset = _settled(offset, _STILL * pose.rig.height)
    turn = multiply(inverse(axes), _settled(rotations.continuous(turn), _STILL), axes)
    return rotate(inverse(axes), offset), turn, _settled(scale, _STILL)


def _stretch(axis: Floats, scale: Floats) -> Floats:
    return np.asarray(norm(axis * scale) * np.sign(rotations.dot(axis * scale, axis)))


def _settled(values: Floats, tolerance: float) -> Floats:
    return values if np.abs(values - values[0]).max() > tolerance else values[:1]


def _curves(bone: Bone, location: Floats, turn: Floats, scale: Floats) -> Iterator[Curve]:
    if not bone.connected:
        yield Curve("bone", bone.name, "location", location)
    if bone.rotation_mode == "QUATERNION":
        yield Curve("bone", bone.name, "rotation_quaternion", turn)
    elif bone.rotation_mode == "AXIS_ANGLE":
        yield Curve("bone", bone.name, "rotation_axis_angle", rotations.to_axis_angle(turn))
    else:
        yield Curve(
            "bone", bone.name, "rotation_euler", rotations.to_euler(turn, bone.rotation_mode)
        )
    yield Curve("bone", bone.name, "scale", scale)
