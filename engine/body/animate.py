"""Pose to Clip: each bone's own location, rotation and scale, as Blender keys them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile

import numpy as np

from ..arrays import Floats
from ..playback.motion import Motion
from . import rotations
from .clip import Clip, Curve
from .drapes import drape_turns
from .face import face_curves
from .fingers.curling import finger_turns
from .kinematics import Pose
from .links import hosts
from .lips import SPEAKING
from .rotations import IDENTITY, inverse, multiply, norm, rotate
from .skeleton import Bone

_STILL = 1e-7


@dataclass(frozen=True, eq=False)
class _Carry:
    """A rigid move that takes the point `rest` to `place`, turning by `turn`."""

    rest: Floats
    place: Floats
    turn: Floats
    scale: Floats | None = None  # along body space
    size: Floats | float = 1.0

    def of(self, point: Floats) -> Floats:
        offset = point - self.rest
        return self.place + self.size * rotate(self.turn, offset) if offset.any() else self.place


_UNMOVED = _Carry(np.zeros(3), np.zeros((1, 3)), IDENTITY)


def clip_of(pose: Pose, motion: Motion) -> Clip:
    rig = pose.rig
    curves = list(_bone_curves(pose))
    for drape, swing in drape_turns(pose, motion):
        axes = _axes_of(drape.rest)
        turn = multiply(inverse(axes), _settled(swing, _STILL), axes)
        curves.append(Curve("bone", drape.name, *rotation_values(turn, drape.rotation_mode)))
    modes = {bone.name: bone.rotation_mode for bone in rig.skeleton.bones}
    for bone, turn in finger_turns(motion, rig):
        curves.append(Curve("bone", bone, *rotation_values(turn, modes[bone])))
    for bone, name, value in rig.bone_map.switches:
        curves.append(Curve("switch", bone, name, np.array([[value]])))
    if rig.face is not None:
        curves += face_curves(rig.face, motion)
        if (jaw := rig.face.jaw) and SPEAKING in motion.channels:
            turned = rotation_values(jaw.turns(motion), jaw.rotation_mode)
            curves.append(Curve("bone", jaw.bone, *turned))
    keyed = {(curve.owner, curve.name, curve.prop) for curve in curves}
    curves += [
        each for each in rig.skeleton.held if (each.owner, each.name, each.prop) not in keyed
    ]
    return Clip(motion.times, motion.holds, tuple(curves), motion.loops)


def _bone_curves(pose: Pose) -> Iterator[Curve]:
    rig = pose.rig
    bones = {bone.name: bone for bone in rig.skeleton.bones}
    to_body, unposed = np.linalg.inv(rig.to_rest), np.linalg.inv(rig.raised(-rig.rise).to_armature)
    # A stance turns the body within the root, which stays as it rests.
    back = unposed @ rig.to_rest
    at_rest = _Carry(np.zeros(3), back[None, :3, 3], rotations.from_matrix(back[:3, :3]))
    carries = _carries(pose, bones, at_rest if rig.bone_map.stance else _UNMOVED)
    between: set[str] = set()
    for name in carries:
        between.update(takewhile(lambda above: above not in carries, _ancestors(bones, name)))

    moves: dict[str | None, _Carry | None] = {None: None}
    for bone in rig.skeleton.bones:
        above = moves[bone.parent]
        carry = moves[bone.name] = carries.get(bone.name, above)
        is_hinge = bone.name in between and not bone.inherits_rotation
        if carry is not None and (bone.name in carries or is_hinge):
            parent = bones[bone.parent].rest if bone.parent else np.eye(4)
            frame = bone.rest if bone.local_location else parent
            yield from _curves(bone, *_basis(pose, bone, (to_body, unposed), frame, carry, above))
        elif bone.name in between and not bone.mechanism:
            # Keyed at rest, or a pose left on it would leak in.
            yield from _curves(bone, np.zeros((1, 3)), IDENTITY, np.ones((1, 3)))


def _carries(pose: Pose, bones: Mapping[str, Bone], root: _Carry) -> dict[str, _Carry]:
    """How each driven bone moves, within the root."""
    rig = pose.rig
    carries = dict.fromkeys(rig.bone_map.parts.get("root", ()), root)
    for name, link in rig.links.items():
        shape = pose.scales.get(name), pose.sizes.get(name, 1.0)
        carry = _Carry(link.joint, pose.places[name], pose.turn(name), *shape)
        carries |= dict.fromkeys(link.bones, carry)
    for rider in rig.bone_map.riders.keys() - carries.keys():
        host = next((it for it in hosts(rider, bones, rig.bone_map) if it in carries), None)
        if host is not None:
            carries[rider] = carries[host]
    # Connected hips cannot shift, so the nearest bone above them that can does it for them.
    hips = rig.links["hips"]
    if hips.bones and bones[hips.bones[0]].connected:
        free = next(it for it in _ancestors(bones, hips.bones[0]) if not bones[it].connected)
        if carries.get(free, root) is root:
            carries[free] = _Carry(hips.joint, pose.places["hips"], IDENTITY)
    return carries


def _ancestors(bones: Mapping[str, Bone], name: str) -> Iterator[str]:
    while (parent := bones[name].parent) is not None:
        name = parent
        yield name


def _basis(
    pose: Pose,
    bone: Bone,
    spaces: tuple[Floats, Floats],
    frame: Floats,
    carry: _Carry,
    above: _Carry | None,
) -> tuple[Floats, Floats, Floats]:
    """A bone's location along the axes of `frame`, its rotation and its scale.

    One with nothing `above` it carries the root's too. `spaces` take the rest pose to body space,
    with the rig's stance and without it.
    """
    to_body, unposed = spaces
    rest, start = to_body @ bone.rest, unposed @ bone.rest
    head, axes = rest[:3, 3], _axes_of(rest)
    scale = np.ones((1, 3))
    if above is None:
        offset = pose.root.place(carry.of(head)) - start[:3, 3] + pose.rig.rise * rotations.Z
        own_axes = (rotate(carry.turn, rotate(axes, axis)) for axis in np.eye(3))
        scale = rotations.vectors(*(_stretch(axis, pose.root.scale) for axis in own_axes))
        if bone.name in pose.rig.links["hips"].bones:
            offset = offset + _sole_error(pose, carry.of(head), multiply(carry.turn, axes), scale)
    else:
        span = (carry.of(head) - above.place) / above.size
        offset = rotate(inverse(above.turn), span) + above.rest - head
        scale = scale * carry.size / above.size
        if carry.scale is not None and carry is not above:
            scale = rotations.vectors(
                *(_stretch(rotate(axes, it), carry.scale) for it in np.eye(3))
            )
    if above and bone.inherits_rotation:
        before, start_axes = inverse(above.turn), axes
    else:
        before = pose.root.rotation
        start_axes = _axes_of(start) if pose.rig.bone_map.stance else axes
    turn = multiply(before, carry.turn)
    offset = _settled(offset, _STILL * pose.rig.height)
    turn = multiply(inverse(start_axes), _settled(rotations.continuous(turn), _STILL), axes)
    return offset @ ((to_body if above else unposed) @ frame)[:3, :3], turn, _settled(scale, _STILL)


def _axes_of(rest: Floats) -> Floats:
    return _rotation_in(np.asarray(rest, np.float64).tobytes())


@lru_cache(maxsize=2048)
def _rotation_in(matrix: bytes) -> Floats:
    """A slider re-bakes the same bones many times a second."""
    turn = rotations.from_matrix(np.frombuffer(matrix).reshape(4, 4)[:3, :3])
    turn.flags.writeable = False
    return turn


def _sole_error(pose: Pose, pivot: Floats, axes: Floats, scale: Floats) -> Floats:
    """With no root, a squash tips with the hips. This is the shift that puts the feet back."""
    feet = [pose.places[foot] for _, _, foot in pose.rig.all_legs]
    if not feet or (pose.root.scale == 1).all():
        return np.zeros((1, 3))
    down = np.mean(np.broadcast_arrays(*feet), axis=0) - pivot
    shown = rotate(axes, scale * rotate(inverse(axes), down))
    return rotate(pose.root.rotation, pose.root.scale * down - shown)


def _stretch(axis: Floats, scale: Floats) -> Floats:
    return np.asarray(norm(axis * scale) * np.sign(rotations.dot(axis * scale, axis)))


def _settled(values: Floats, tolerance: float) -> Floats:
    moves = len(values) > 1 and np.abs(values - values[0]).max() > tolerance
    return values if moves else values[:1]


def _curves(bone: Bone, location: Floats, turn: Floats, scale: Floats) -> Iterator[Curve]:
    if not bone.connected:
        yield Curve("bone", bone.name, "location", location)
    yield Curve("bone", bone.name, *rotation_values(turn, bone.rotation_mode))
    yield Curve("bone", bone.name, "scale", scale)


def rotation_values(turn: Floats, mode: str) -> tuple[str, Floats]:
    """The property that holds a rotation in this mode, and its values."""
    if mode == "QUATERNION":
        return "rotation_quaternion", turn
    if mode == "AXIS_ANGLE":
        return "rotation_axis_angle", rotations.to_axis_angle(turn)
    return "rotation_euler", rotations.to_euler(turn, mode)
