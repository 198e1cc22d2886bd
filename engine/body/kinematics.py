"""A body's place over time: the root's transform, and each link's within it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..playback.motion import Motion
from .links import Link
from .rig import Rig
from .rotations import IDENTITY, X, Y, Z, about, inverse, multiply, rotate, to_matrices


@dataclass(frozen=True, eq=False)
class Root:
    location: Floats
    rotation: Floats
    scale: Floats

    def place(self, points: Floats) -> Floats:
        return self.location + rotate(self.rotation, points * self.scale)

    def local(self, offsets: Floats) -> Floats:
        """Offsets along the floor's axes, along the root's own."""
        scale = np.where(np.abs(self.scale) < 1e-3, 1e-3, self.scale)
        return np.asarray(rotate(inverse(self.rotation), offsets) / scale)


@dataclass(eq=False)
class Pose:
    rig: Rig
    count: int
    root: Root
    places: dict[str, Floats]  # each link's joint, within the root
    frames: dict[str, Floats]  # each link's turn from standing, within the root

    def turn(self, name: str) -> Floats:
        """A link's turn from the rig's own rest pose."""
        return multiply(self.frames[name], self.rig.links[name].neutral)

    def joint(self, name: str) -> Floats:
        return np.broadcast_to(self.root.place(self.places[name]), (self.count, 3))

    def skin(self, name: str) -> Floats:
        """The link's outermost points, as (times, points, 3)."""
        return self.carried(name, self.rig.links[name].skin)

    def carried(self, name: str, points: Floats) -> Floats:
        """Where points of the rest pose go, if they ride on this link."""
        link = self.rig.links[name]
        root = to_matrices(self.root.rotation) * self.root.scale[:, None, :]
        offsets = root @ to_matrices(self.turn(name)) @ (points - link.joint).T
        return np.asarray(self.joint(name)[:, None, :] + offsets.transpose(0, 2, 1))

    def lowest(self, name: str) -> Floats:
        """How high the link's lowest point is."""
        link = self.rig.links[name]
        up = rotate(inverse(self.root.rotation), Z) * self.root.scale
        heights = rotate(inverse(self.turn(name)), up) @ (link.skin - link.joint).T
        return np.asarray(self.joint(name)[:, 2] + heights.min(axis=1))

    def shift(self, offset: Floats) -> None:
        self.places = {name: place + offset for name, place in self.places.items()}

    def swing(self, name: str, rotation: Floats) -> None:
        """Turns a link about its joint, with everything that it carries."""
        pivot, carried = self.places[name], {name}
        for link in self.rig.links.values():
            if link.name == name or link.parent in carried:
                carried.add(link.name)
                self.frames[link.name] = multiply(rotation, self.frames[link.name])
                if link.name != name:
                    self.places[link.name] = pivot + rotate(
                        rotation, self.places[link.name] - pivot
                    )


def turned(axis: Floats, degrees: Floats) -> Floats:
    return about(axis, np.radians(degrees)) if degrees.any() else IDENTITY


def swing_of(motion: Motion, part: str, share: float = 1.0) -> Floats:
    """A part's turn against its parent. Pitch swings a hanging limb forward, and bends a knee."""
    pitch = turned(X if part.startswith("shin") else -X, share * motion[f"pitch:{part}"])
    roll = turned(Y, share * motion[f"roll:{part}"])
    twist = turned(Z, share * motion[f"twist:{part}"])
    # A limb twists about its own length; the trunk turns and then tips the way it faces.
    if part.startswith(("arm", "forearm", "hand", "leg")):
        return multiply(roll, pitch, twist)
    return multiply(twist, roll, pitch)


def forward_kinematics(motion: Motion, rig: Rig, root: Root, unit: Floats) -> Pose:
    """The pose that shows the motion's angles exactly. `unit` is the size of its distances."""
    pose = Pose(rig, len(motion.times), root, {}, {})
    for name, link in rig.links.items():
        swing = swing_of(motion, link.part, link.share)
        if link.parent is None:
            pivot = hip_line(rig)
            pose.frames[name] = swing
            pose.places[name] = pivot + rotate(swing, rig.standing[name] - pivot)
        else:
            pose.frames[name] = multiply(pose.frames[link.parent], swing)
            offset = _offset(link, rig, motion[f"shrug:{link.part}"] * unit)
            pose.places[name] = pose.places[link.parent] + rotate(pose.frames[link.parent], offset)
    return pose


def hip_line(rig: Rig) -> Floats:
    """The point that the hips turn about: midway between the hip joints, where there are any."""
    joints = [rig.standing[hip] for hip, _, _ in rig.hind_legs] or [rig.standing["hips"]]
    return np.asarray(np.mean(joints, axis=0))


def _offset(link: Link, rig: Rig, shrug: Floats) -> Floats:
    offset = rig.standing[link.name] - rig.standing[link.parent or link.name]
    return offset + shrug[:, None] * Z if shrug.any() else offset
