"""Puts the feet where the move wants them, on legs of any proportions.

The hips move first, and the legs bend only for what is left, so they keep the move's angles
wherever they can.
"""

from __future__ import annotations

import numpy as np

from ..arrays import Bools, Floats
from ..language.curves import smoothstep
from ..playback.motion import Motion
from .kinematics import Pose, turned
from .rotations import (
    X,
    Z,
    about,
    between,
    blend,
    cross,
    dot,
    inverse,
    multiply,
    norm,
    rotate,
    vectors,
)

Limb = tuple[str, ...]  # the upper link, the lower link and the foot

_EXACT = 1e-6  # of the leg's length; Blender's float32 joints are no better
_NEAR_FLOOR = 0.3  # of the leg's length
_LEAST_CLEARANCE = 0.25  # of a foot's lift, under its lowest point
_STRAIGHT = np.radians(12)


def place_feet(pose: Pose, motion: Motion, unit: Floats, retarget: bool) -> None:
    rig = pose.rig
    targets = {limb: pose.places[limb[2]] for limb in rig.hind_legs}
    if retarget and targets:
        targets = {limb: _reference_ankle(pose, limb) for limb in targets}
        _move_hips_first(pose, targets)
    targets |= {limb: pose.places[limb[2]] for limb in rig.front_legs}
    targets = {limb: _placed(pose, motion, unit, limb, at) for limb, at in targets.items()}

    needs_reach = [limb for limb, target in targets.items() if _misses(pose, limb, target).any()]
    if needs_reach:
        drops = np.broadcast_arrays(*(_drop(pose, limb, targets[limb]) for limb in needs_reach))
        pose.shift(pose.root.local(-np.max(drops, axis=0)[:, None] * Z))
    for limb, target in targets.items():
        reach(pose, limb, target)


def reach(pose: Pose, limb: Limb, target: Floats) -> None:
    """Two-bone IK. The foot keeps its turn, and stays on its shin if the target is too far."""
    missed = _misses(pose, limb, target)
    if not missed.any():
        return
    upper, lower, foot = limb
    sole = pose.frames[foot]
    hinge = rotate(pose.frames[upper], X)
    thigh, shin = pose.places[lower] - pose.places[upper], pose.places[foot] - pose.places[lower]
    wanted = target - pose.places[upper]

    along = dot(thigh, hinge) * dot(shin, hinge)
    sine, cosine = dot(cross(thigh, shin), hinge), dot(thigh, shin) - along
    bend = np.arctan2(sine, cosine)
    needed = (dot(wanted, wanted) - dot(thigh, thigh) - dot(shin, shin)) / 2 - along
    size = np.arccos(np.clip(needed / np.maximum(np.hypot(sine, cosine), 1e-30), -1, 1))
    way = np.where(np.abs(bend) < _STRAIGHT, _natural_bend(pose, limb), np.sign(bend))
    pose.swing(lower, about(hinge, np.where(missed, way * size - bend, 0.0)))
    pose.swing(upper, between(pose.places[foot] - pose.places[upper], wanted))
    pose.frames[foot] = sole


def _natural_bend(pose: Pose, limb: Limb) -> float:
    """1 where the joint points forward like a knee, and -1 where it points back like an elbow."""
    thigh, shin = np.diff([pose.rig.standing[name] for name in limb], axis=0)
    bend = np.arctan2(cross(thigh, shin)[0], dot(thigh[1:], shin[1:]))
    if abs(bend) > _STRAIGHT:
        return float(np.sign(bend))
    return 1.0 if limb in pose.rig.hind_legs else -1.0


def _misses(pose: Pose, limb: Limb, target: Floats) -> Bools:
    return norm(target - pose.places[limb[2]]) > _EXACT * pose.rig.leg_length


def _reference_ankle(pose: Pose, limb: Limb) -> Floats:
    """Where the ankle goes if it moves as the reference body's does, scaled by leg length."""
    upper, lower, foot = limb
    standing, length = pose.rig.standing, pose.rig.leg_length
    hanging = rotate(pose.frames[upper], -Z) + rotate(pose.frames[lower], -Z)
    return np.asarray(
        pose.places[upper] + standing[foot] - standing[upper] + length * (hanging / 2 + Z)
    )


def _move_hips_first(pose: Pose, targets: dict[Limb, Floats]) -> None:
    """Takes up the feet's common error, favouring the lower foot, which bears the weight."""
    if not any(_misses(pose, limb, target).any() for limb, target in targets.items()):
        return
    rises = np.array(
        np.broadcast_arrays(
            *(at[:, 2] - pose.rig.standing[limb[2]][2] for limb, at in targets.items())
        )
    )
    weights = np.exp((rises.min(axis=0) - rises) / (0.1 * pose.rig.leg_length))
    errors = np.broadcast_arrays(*(at - pose.places[limb[2]] for limb, at in targets.items()))
    pose.shift((np.array(errors) * (weights / weights.sum(axis=0))[..., None]).sum(axis=0))


def _placed(pose: Pose, motion: Motion, unit: Floats, limb: Limb, free: Floats) -> Floats:
    """The ankle's target once `planted`, `step`, `lift` and `spread` have had their say."""
    foot, root = limb[2], pose.root
    heading = turned(Z, motion["twist:root"])
    planted = np.clip(motion[f"plant:{foot}"], 0, 1)
    outward = 1.0 if foot.endswith(".L") else -1.0
    step, lift = motion[f"step:{foot}"], motion[f"lift:{foot}"]
    offset = vectors(outward * motion[f"spread:{foot}"], -step, lift) * unit[:, None]
    target = free + root.local(rotate(heading, offset)) if offset.any() else free
    if not planted.any():
        return target

    toes = multiply(turned(Z, motion[f"twist:{limb[0]}"]), turned(-X, motion[f"pitch:{foot}"]))
    # A squash that leans shears the foot, so the sole is tipped to make up for it.
    up = rotate(inverse(root.rotation), Z)
    flat = multiply(between(up, up * root.scale), inverse(root.rotation), heading, toes)
    pose.frames[foot] = blend(pose.frames[foot], flat, planted)
    home = rotate(heading, pose.rig.standing[foot] * vectors(1.0, 1.0, root.scale[:, 2]))
    target = target + planted[:, None] * (root.local(home - root.location) - free)
    # A tipped foot stands on its toe or its heel, and a lifted one does not drag them.
    sole = min(float(pose.rig.links[foot].skin[:, 2].min()), 0.0)
    wanted = sole + _LEAST_CLEARANCE * np.maximum(offset[:, 2], 0)
    depth = pose.joint(foot)[:, 2] - pose.lowest(foot) - root.place(target)[:, 2] + wanted
    return np.asarray(target + root.local((planted * np.maximum(depth, 0))[:, None] * Z))


def _drop(pose: Pose, limb: Limb, target: Floats) -> Floats:
    """How far the body must come down for this foot to reach a target near the floor."""
    upper, _, foot = limb
    spans = np.diff([pose.rig.standing[name] for name in limb], axis=0)
    longest = np.hypot(norm(spans[:, 1:]).sum(), spans[:, 0].sum())
    wanted, down = target - pose.places[upper], pose.root.local(-Z[None])
    along = dot(wanted, down) / dot(down, down)
    spare = longest**2 - dot(wanted, wanted) + along**2 * dot(down, down)
    drop = np.maximum(along - np.sqrt(np.maximum(spare, 0) / dot(down, down)), 0)
    rise = pose.root.place(target)[:, 2] - pose.rig.standing[foot][2]
    return np.asarray(drop * (1 - smoothstep(rise / (_NEAR_FLOOR * pose.rig.leg_length) - 0.2)))
