"""A body's place over time: the root's transform, and each link's within it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from operator import is_

import numpy as np

from ..arrays import Floats
from ..playback.motion import Motion
from .links import Link
from .rig import Rig
from .rotations import IDENTITY, X, Y, Z, about, dot, inverse, multiply, rotate, to_matrices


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

    @cached_property
    def rise(self) -> Floats:
        """What a step along each of the root's axes gains in height."""
        return np.asarray(rotate(inverse(self.rotation), Z) * self.scale)

    @cached_property
    def largest(self) -> float:
        return float(np.abs(self.scale).max())

    @cached_property
    def up(self) -> Floats:
        """The offset along the root's axes that goes straight up by 1."""
        return self.local(Z[None])


@dataclass(eq=False)
class Pose:
    rig: Rig
    count: int
    root: Root
    places: dict[str, Floats]  # each link's joint, within the root
    frames: dict[str, Floats]  # each link's turn from standing, within the root
    floor: Floats = field(default_factory=lambda: np.zeros(1))  # it gives way to a move that digs
    toppled: Floats = field(default_factory=lambda: np.zeros(1))  # 1 where it is off its feet
    soft: Floats = field(default_factory=lambda: np.ones(1))  # 0 where nothing may dip under it
    scales: dict[str, Floats] = field(default_factory=dict)  # of single links, along body space
    sizes: dict[str, Floats] = field(default_factory=dict)  # as (times, 1); all that it has shrunk
    _levels: dict[str, _Level] = field(default_factory=dict, init=False)

    def turn(self, name: str) -> Floats:
        """A link's turn from the rig's own rest pose."""
        return multiply(self.frames[name], self.rig.links[name].neutral)

    def joint(self, name: str) -> Floats:
        return np.broadcast_to(self.root.place(self.places[name]), (self.count, 3))

    def place_of(self, name: str, point: Floats) -> Floats:
        """Within the root, where a point of the rest pose goes if it rides on this link."""
        return self.places[name] + rotate(self.turn(name), point - self.rig.links[name].joint)

    def skin(self, name: str) -> Floats:
        """The link's outermost points, as (times, points, 3)."""
        return self.carried(name, self.rig.links[name].skin)

    def carried(self, name: str, points: Floats) -> Floats:
        """Where points of the rest pose go, if they ride on this link."""
        link = self.rig.links[name]
        root = to_matrices(self.root.rotation) * self.root.scale[:, None, :]
        offsets = root @ to_matrices(self.turn(name)) @ (points - link.joint).T
        offsets = offsets * self.sizes[name][..., None] if name in self.sizes else offsets
        return np.asarray(self.joint(name)[:, None, :] + offsets.transpose(0, 2, 1))

    def height_of(self, place: Floats) -> Floats:
        return np.asarray(self.root.location[:, 2] + dot(self.root.rise, place))

    def lowest(self, name: str) -> Floats:
        """How high the link's lowest point is."""
        return np.broadcast_to(self._level(name).lowest, self.count)

    def _level(self, name: str) -> _Level:
        """Kept until the link moves, as each fit asks about the same links."""
        state, known = (self.places[name], self.frames[name], self.root), self._levels.get(name)
        if known is None or not all(map(is_, known.state, state)):
            known = self._levels[name] = _Level(self, self.rig.links[name], state)
        return known

    def blend_depth(self, *names: str) -> Floats:
        """As `depth`, for the skin that these links share with others, which may sag below both."""
        depth = np.zeros(self.count)
        for name in (it for it in names if self.rig.links[it].blends and self._level(it).is_low):
            for other, rows in self.rig.links[name].blends.items():
                own, pulled = (self._level(it).of(rows[:, :3]) for it in (name, other))
                heights = own + rows[:, 3] * (pulled - own) - np.minimum(rows[:, 2], 0)
                depth = np.maximum(depth, self.floor - heights.min(axis=1))
        return depth

    def depth(self, *names: str) -> Floats:
        """How far under the floor the lowest of these links is, beyond what it is at rest."""
        depth = np.zeros(self.count)
        for name in names:
            if (level := self._level(name)).is_low:
                sole = 0.0 if self.rig.is_long else self.rig.links[name].sole
                depth = np.maximum(depth, self.floor + sole - level.lowest)
        return np.where(depth > 1e-6 * self.rig.height, depth, 0.0)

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


class _Level:
    """How high the points of one link are."""

    def __init__(self, pose: Pose, link: Link, state: tuple[Floats, Floats, Root]) -> None:
        self.state, self._link, self._size = state, link, pose.sizes.get(link.name, 1.0)
        self._joint = pose.height_of(state[0])
        self.is_low = bool((self._joint - pose.floor).min() < link.radius * pose.root.largest)

    @cached_property
    def _rise(self) -> Floats:
        _, frame, root = self.state
        return rotate(inverse(multiply(frame, self._link.neutral)), root.rise) * self._size

    def of(self, points: Floats) -> Floats:
        return np.asarray(self._joint[:, None] + self._rise @ (points - self._link.joint).T)

    @cached_property
    def lowest(self) -> Floats:
        return np.asarray(self.of(self._link.skin).min(axis=1))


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


def forward_kinematics(
    motion: Motion,
    rig: Rig,
    root: Root,
    unit: Floats,
    swings: Mapping[str, Floats],
    bends: Mapping[str, Floats],
) -> Pose:
    """The pose that shows the motion's angles exactly. `unit` is the size of its distances.

    Links in `swings` turn so against their parents. Those in `bends` turn further, within the root.
    """
    pose = Pose(rig, len(motion.times), root, {}, {})
    straight: dict[str | None, tuple[Floats, Floats]] = {None: (IDENTITY, IDENTITY)}
    for name, link in rig.links.items():
        swing = swings[name] if name in swings else swing_of(motion, link.part, link.share)
        bend, above = straight[link.parent]
        straight[name] = bends.get(name, bend), multiply(above, swing)
        pose.frames[name] = multiply(*straight[name])
        if link.parent is None:
            pivot = hip_line(rig)
            pose.places[name] = pivot + rotate(pose.frames[name], rig.standing[name] - pivot)
        else:
            offset = _offset(link, rig, motion[f"shrug:{link.part}"] * unit * (link.share > 0))
            pose.places[name] = pose.places[link.parent] + rotate(pose.frames[link.parent], offset)
    return pose


def hip_line(rig: Rig) -> Floats:
    """The point that the hips turn about: midway between the hip joints, where there are any."""
    joints = [rig.standing[hip] for hip, _, _ in rig.hind_legs] or [rig.standing["hips"]]
    return np.asarray(np.mean(joints, axis=0))


def _offset(link: Link, rig: Rig, shrug: Floats) -> Floats:
    offset = rig.standing[link.name] - rig.standing[link.parent or link.name]
    return offset + shrug[:, None] * Z if shrug.any() else offset
