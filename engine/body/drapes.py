"""Skirts, long hair and a supple back: the `drape` bones of our cast, which no move names."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..arrays import Floats
from ..language.curves import smoothstep
from ..playback.motion import Motion
from .chains import SIDES
from .kinematics import Pose
from .rotations import X, Y, Z, about, cross, dot, inverse, multiply, norm, rotate, unit, vectors
from .skeleton import DRAPE, Bone
from .springs import lag_of

FRONT, BACK, MANE, SPINE = (DRAPE + name for name in ("front", "back", "mane", "spine"))
_BOW = 1.6  # the middle of an animal's back is only half on this bone
_PULL = 0.8  # how far a quarter of a skirt goes with the other leg
_FLARE = np.radians(13)  # which a seat or a lap takes out of it
_LIFTED = np.radians(25)  # of a thigh, for the front to lie on it
_GRAVITY = 0.7  # the share of a head's tilt that tied hair does not take
_WIND, _MOST_WIND = 0.08, 0.35  # radians for each leg length a second, and in all
_BOUNCE, _MOST_SWING = 1.3, 0.6


def drape_turns(pose: Pose, motion: Motion) -> Iterator[tuple[Bone, Floats]]:
    """Each such bone's turn against its parent, along the axes of the rest pose."""
    links = pose.rig.links
    for bone in pose.rig.skeleton.bones:
        if bone.name.startswith((FRONT, BACK)) and bone.parent in pose.rig.limbs:
            yield bone, _skirt(pose, bone)
        elif bone.name == SPINE:
            yield bone, about(X, _BOW * np.radians(motion["arch:spine"]))
        elif bone.name.startswith(DRAPE) and bone.parent in links:
            yield bone, _hair(pose, motion, bone)


def _skirt(pose: Pose, bone: Bone) -> Floats:
    """Its front rides on whichever thigh is ahead, and its back on the other: a bell."""
    side, opposite = SIDES[:: 1 if bone.name.endswith(".L") else -1]
    own, other = _thigh(pose, side), _thigh(pose, opposite)
    way = 1.0 if bone.name.startswith(FRONT) else -1.0
    ahead = way * (other - own)
    pulled = _PULL * ahead * smoothstep(ahead / 0.3)
    if way < 0:  # it stays on a thigh whose heel is kicked up, which would go through it
        thigh, shin = (rotate(pose.frames[part + side], Z) for part in ("leg", "shin"))
        pulled = pulled * smoothstep(0.2 + dot(thigh, shin))
    seated = smoothstep(np.minimum(own, other) / 1.2)
    # Cloth hangs until the thigh reaches it. Lifted with all its flare, it shows its inside.
    lifted = smoothstep((own + pulled) / _LIFTED) if way > 0 else 0.0
    return about(-X, way * (pulled - _FLARE * np.maximum(seated, lifted)))


def _thigh(pose: Pose, side: str) -> Floats:
    """How far forward it swings from the hips."""
    _, back, up = rotate(multiply(inverse(pose.frames["hips"]), pose.frames[f"leg{side}"]), -Z).T
    return np.asarray(np.arctan2(-back, -up))


def _hair(pose: Pose, motion: Motion, bone: Bone) -> Floats:
    """It hangs, lags and streams in the wind of a run, but only ever swings away from the body."""
    rig, frame = pose.rig, pose.frames[bone.parent or "head"]
    travel = rig.leg_length * vectors(motion["left"], -motion["forward"], -motion["down"])
    path = travel + pose.places["head"] + rotate(pose.frames["head"], bone.length * Z)
    lag = _BOUNCE / bone.length * lag_of(motion, np.broadcast_to(path, (pose.count, 3)))
    wind = np.minimum(_WIND * np.abs(motion["speed"]), _MOST_WIND)[:, None] * Y
    aloft = smoothstep(pose.joint("head")[:, 2:] / rig.standing["head"][2] * 2 - 0.7)
    weight = _GRAVITY * aloft * rotate(inverse(pose.root.rotation), -Z)
    out = unit(bone.head * X + 0.3 * abs(bone.head[0]) * Y + 1e-6 * Y)
    push = rotate(inverse(frame), weight + wind + lag) * (1, 1, 0) + lag[:, 2:] * out
    outward = dot(push, out)[:, None]
    push = push - out * outward * (1 - smoothstep(outward / 0.15))
    return about(unit(cross(push, Z)), _MOST_SWING * np.tanh(norm(push) / _MOST_SWING))
