"""Puts the feet where the move wants them, on legs of any proportions.

The hips move first, and the legs bend only for what is left, so they keep the move's angles
wherever they can.
"""

from __future__ import annotations

import numpy as np

from ..arrays import Floats
from ..language.curves import smoothstep
from ..playback.motion import Motion
from .kinematics import Pose, turned
from .links import Limb, outward_of
from .reach import misses, reach
from .reenacting import is_recorded
from .rotations import X, Y, Z, between, blend, dot, inverse, multiply, norm, rotate, vectors
from .sitting import settle
from .treading import follow_feet, rolled

_NEAR_FLOOR = 0.3  # of the leg's length
_LEAST_CLEARANCE = 0.25  # of a foot's lift, under its lowest point
_HALF_STRIDE = 0.5  # in leg lengths, with a little to spare
_RIDE = 0.32  # in leg lengths: the room under a body that is slung between its legs
_RUNNING, _MOST_DIP = 2.0, 0.06  # in leg lengths a second, and leg lengths


def place_feet(pose: Pose, motion: Motion, unit: Floats, retarget: bool) -> None:
    rig = pose.rig
    targets = {limb: pose.places[limb[2]] for limb in rig.hind_legs}
    if retarget and targets:
        targets = {limb: _reference_ankle(pose, limb) for limb in targets}
        if rig.is_humanlike:
            _move_hips_first(pose, targets, 1 - np.clip(motion["recorded:foot.L"], 0, 1))
    targets |= {limb: pose.places[limb[2]] for limb in rig.middle_legs + rig.front_legs}
    targets = {limb: _placed(pose, motion, unit, limb, at) for limb, at in targets.items()}
    if is_recorded(motion):
        targets = follow_feet(pose, motion, targets)
    if retarget and targets:
        _ride(pose, motion, targets)
        settle(pose, motion, targets)

    under = [limb for limb in targets if rig.shapes[limb].sprawl < 0.5]
    if needs_reach := [limb for limb in under if misses(pose, limb, targets[limb]).any()]:
        drops = np.broadcast_arrays(*(_drop(pose, limb, targets[limb]) for limb in needs_reach))
        pose.shift(-_borne(pose, motion, np.max(drops, axis=0))[:, None] * pose.root.up)
    for limb, target in targets.items():
        if retarget or rig.shapes[limb].peg or misses(pose, limb, target).any():
            reach(pose, limb, target)


def _borne(pose: Pose, motion: Motion, drop: Floats) -> Floats:
    """In a recorded gallop, paws touch down late and leave early, or the body would jolt."""
    if not (pose.rig.front_legs and is_recorded(motion)):
        return drop
    runs = smoothstep(np.abs(motion["speed"]) / _RUNNING - 1) * np.clip(
        motion["recorded:hips"], 0, 1
    )
    most = _MOST_DIP * pose.rig.leg_length
    return np.asarray(drop + runs * (most * np.tanh(drop / most) - drop))


def _ride(pose: Pose, motion: Motion, targets: dict[Limb, Floats]) -> None:
    """Sprawled legs come in far enough to stride, and lift the belly off the floor."""
    rig = pose.rig
    if not rig.sprawl:
        return
    # A lizard or a frog rests as it was made; an insect is always up on its legs.
    active = np.ones(1) if rig.legs > 4 else smoothstep(np.abs(motion["speed"]) / 0.8)
    room = max(float(rig.skin_of("hips", "torso")[:, 2].min()), 0.0)
    rise = rig.sprawl * max(_RIDE * rig.leg_length - room, 0.0)
    pose.shift(rise * active[:, None] * Z)
    for limb in targets:
        shape = rig.shapes[limb]
        level = np.sqrt(max((0.97 * shape.longest) ** 2 - (rise - shape.chord[2]) ** 2, 0.0))
        flat, shares = shape.chord * [1, 1, 0], np.linspace(1, 0.6, 9)
        furthest = np.abs(np.outer(shares, flat)) + _HALF_STRIDE * rig.leg_length * Y
        share = shares[min(np.count_nonzero(norm(furthest) > level), len(shares) - 1)]
        targets[limb] = targets[limb] - shape.sprawl * (1 - share) * active[:, None] * flat


def _reference_ankle(pose: Pose, limb: Limb) -> Floats:
    """Where the ankle goes if it moves as the reference body's does, scaled by leg length."""
    upper, lower, foot = limb
    standing, length = pose.rig.standing, pose.rig.leg_length
    hanging = rotate(pose.frames[upper], -Z) + rotate(pose.frames[lower], -Z)
    return np.asarray(
        pose.places[upper] + standing[foot] - standing[upper] + length * (hanging / 2 + Z)
    )


def _move_hips_first(pose: Pose, targets: dict[Limb, Floats], share: Floats) -> None:
    """Takes up the feet's common error, favouring the lower foot, which bears the weight."""
    if not any(misses(pose, limb, target).any() for limb, target in targets.items()):
        return
    rises = np.array(
        np.broadcast_arrays(
            *(at[:, 2] - pose.rig.standing[limb[2]][2] for limb, at in targets.items())
        )
    )
    weights = np.exp((rises.min(axis=0) - rises) / (0.1 * pose.rig.leg_length))
    errors = np.broadcast_arrays(*(at - pose.places[limb[2]] for limb, at in targets.items()))
    shift = (np.array(errors) * (weights / weights.sum(axis=0))[..., None]).sum(axis=0)
    pose.shift(shift * share[:, None])


def _placed(pose: Pose, motion: Motion, unit: Floats, limb: Limb, free: Floats) -> Floats:
    """The ankle's target once `planted`, `step`, `lift` and `spread` have had their say."""
    foot, root = limb[2], pose.root
    heading = turned(Z, motion["twist:root"] - motion[f"lag:{foot}"])
    planted = np.clip(motion[f"plant:{foot}"], 0, 1)
    step, lift = motion[f"step:{foot}"], motion[f"lift:{foot}"]
    offset = vectors(outward_of(foot) * motion[f"spread:{foot}"], -step, lift) * unit[:, None]
    target = free + root.local(rotate(heading, offset)) if offset.any() else free
    if not planted.any():
        return target

    twist = motion[f"twist:{pose.rig.links[limb[0]].part}"]
    toes = multiply(turned(Z, twist), turned(-X, motion[f"pitch:{foot}"]))
    # A squash that leans shears the foot, so the sole is tipped to make up for it.
    up = rotate(inverse(root.rotation), Z)
    flat = multiply(between(up, up * root.scale), inverse(root.rotation), heading, toes)
    recorded = np.clip(motion[f"recorded:{foot}"], 0, 1)
    pose.frames[foot] = blend(pose.frames[foot], flat, planted * (1 - recorded))
    home = rotate(heading, pose.rig.standing[foot] * vectors(1.0, 1.0, root.scale[:, 2]))
    target = target + planted[:, None] * (root.local(home - root.location) - free)
    # A tipped foot stands on its toe or its heel, and a lifted one does not drag them.
    wanted = pose.rig.links[foot].sole + _LEAST_CLEARANCE * np.maximum(offset[:, 2], 0)
    depth = pose.joint(foot)[:, 2] - pose.lowest(foot) - root.place(target)[:, 2] + wanted
    stood = target + (planted * np.maximum(depth, 0))[:, None] * root.up
    if recorded.any():
        stood = stood + recorded[:, None] * (
            rolled(pose, motion, foot, heading, target, offset[:, 2]) - stood
        )
    return np.asarray(stood)


def _drop(pose: Pose, limb: Limb, target: Floats) -> Floats:
    """How far the body must come down for this foot to reach a target near the floor."""
    upper, _, foot = limb
    longest = pose.rig.shapes[limb].longest
    wanted, down = target - pose.places[upper], -pose.root.up
    along = dot(wanted, down) / dot(down, down)
    spare = longest**2 - dot(wanted, wanted) + along**2 * dot(down, down)
    drop = np.maximum(along - np.sqrt(np.maximum(spare, 0) / dot(down, down)), 0)
    rise = pose.root.place(target)[:, 2] - pose.rig.standing[foot][2]
    return np.asarray(drop * (1 - smoothstep(rise / (_NEAR_FLOOR * pose.rig.leg_length) - 0.2)))
