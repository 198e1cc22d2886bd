"""Bends a limb of any number of bones so that its end is at a target."""

from __future__ import annotations

import numpy as np

from ..arrays import Bools, Floats
from ..language.curves import smoothstep
from .kinematics import Pose
from .limb_shapes import STRAIGHT, LimbShape
from .links import Limb
from .rotations import (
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
    unit,
    vectors,
)

_EXACT = 1e-6  # of the leg's length; Blender's float32 joints are no better
_LOWEST_HOCK, _SEATED = 0.06, 0.6  # of the leg's length


def misses(pose: Pose, limb: Limb, target: Floats) -> Bools:
    return norm(target - pose.places[limb[2]]) > _EXACT * pose.rig.leg_length


def reach(pose: Pose, limb: Limb, target: Floats) -> None:
    """The end keeps its turn, and stays on the limb if the target is too far."""
    shape = pose.rig.shapes[limb]
    if not shape.takes_angles:
        _from_standing(pose, shape, target)
    elif (missed := misses(pose, limb, target)).any():
        _bend_two(pose, shape, target, missed)
        _lay_out(pose, shape)
    if shape.peg:
        _follow_with_peg(pose, shape, shape.peg)


def _lay_out(pose: Pose, shape: LimbShape) -> None:
    for above, name, span in zip(shape.chain, shape.chain[1:], shape.spans, strict=False):
        pose.places[name] = pose.places[above] + rotate(pose.frames[above], span)


def _from_standing(pose: Pose, shape: LimbShape, target: Floats) -> None:
    """All its joints fold together, and a sprawled leg first turns toward the target."""
    upper, ankle = shape.chain[0], shape.chain[-1]
    carrier = pose.frames[pose.rig.links[upper].parent or upper]
    wanted = target - pose.places[upper]
    if shape.sprawl:
        own, flat = rotate(inverse(carrier), wanted), shape.chord * [1, 1, 0]
        yaw = np.arctan2(cross(flat, own)[:, 2], np.abs(dot(flat, own)) + 1e-12)
        carrier = multiply(carrier, about(Z, shape.sprawl * yaw))
    turns = shape.turns_for(norm(wanted)) if shape.has_hock else np.zeros((2, 1))
    for name, turn in zip(shape.chain, turns, strict=False):
        pose.frames[name] = multiply(carrier, about(shape.hinge, turn))
    _lay_out(pose, shape)
    if shape.has_hock:
        aim = between(pose.places[ankle] - pose.places[upper], wanted)
        for name in shape.chain[:-1]:
            pose.frames[name] = multiply(aim, pose.frames[name])
        _lay_out(pose, shape)
        target = _hock_above_floor(pose, shape, target)
    _bend_two(pose, shape, target, np.array([True]))
    _lay_out(pose, shape)


def _hock_above_floor(pose: Pose, shape: LimbShape, target: Floats) -> Floats:
    """Where the hock goes. In a sit, the part below it lies along the floor."""
    rig, hock, ankle = pose.rig, shape.chain[2], shape.chain[-1]
    shank = pose.places[hock] - pose.places[ankle]
    lowest = min(max(rig.standing[ankle][2], _LOWEST_HOCK * shape.longest), rig.standing[hock][2])
    short = pose.floor + lowest - pose.height_of(target + shank)
    folded = smoothstep(
        (_SEATED - norm(target - pose.places[shape.chain[0]]) / shape.longest) / 0.2
    )
    lifted = smoothstep((pose.height_of(target) - rig.standing[ankle][2]) / (0.15 * shape.longest))
    lies = folded * (1 - lifted) * (shape.way > 0 and not shape.sprawl)
    short = np.where(short > 0, short, lies * short) * (1 - pose.toppled)
    if short.any():
        length = norm(shank)
        rise = np.clip(shank[:, 2] + short, -length, np.maximum(0.95 * length, shank[:, 2]))
        level = unit(shank * [1, 1, 0]) * np.sqrt(np.maximum(length**2 - rise**2, 0))[:, None]
        raised = vectors(level[:, 0], level[:, 1], rise)
        for name in shape.chain[2:-1]:
            pose.frames[name] = multiply(between(shank, raised), pose.frames[name])
        shank = raised
    return target + shank


def _bend_two(pose: Pose, shape: LimbShape, target: Floats, missed: Bools) -> None:
    """Turns the first two links, so that the joint after them is at the target."""
    upper, lower, end = shape.chain[:3]
    thigh, shin = pose.places[lower] - pose.places[upper], pose.places[end] - pose.places[lower]
    wanted, hinge = target - pose.places[upper], rotate(pose.frames[upper], shape.hinge)
    if (upper, lower, end) in pose.rig.free_arms:  # a move may have bent its elbow any way
        hinge = unit(shape.way * cross(unit(thigh), unit(shin)) + 0.15 * hinge)

    along = dot(thigh, hinge) * dot(shin, hinge)
    sine, cosine = dot(cross(thigh, shin), hinge), dot(thigh, shin) - along
    bend = np.arctan2(sine, cosine)
    needed = (dot(wanted, wanted) - dot(thigh, thigh) - dot(shin, shin)) / 2 - along
    size = np.arccos(np.clip(needed / np.maximum(np.hypot(sine, cosine), 1e-30), -1, 1))
    way = np.where(shape.takes_angles & (np.abs(bend) >= STRAIGHT), np.sign(bend), shape.way)
    knee = about(hinge, np.where(missed, way * size - bend, 0.0))
    aim = between(thigh + rotate(knee, shin), wanted)
    pose.frames[upper] = multiply(aim, pose.frames[upper])
    pose.frames[lower] = multiply(aim, knee, pose.frames[lower])


def _follow_with_peg(pose: Pose, shape: LimbShape, peg: str) -> None:
    """It points from hip to ankle, and slides up into the body by what a knee would take up."""
    upper, ankle = shape.chain[0], shape.chain[-1]
    thigh, span = pose.frames[upper], pose.places[ankle] - pose.places[upper]
    aimed = multiply(between(rotate(thigh, shape.chord), span), thigh)
    # A stub that is longer from heel to toe than it is tall is a foot, and stays nearly flat.
    squat = np.ptp(pose.rig.links[peg].skin[:, 1]) / shape.longest
    pose.frames[peg] = blend(aimed, pose.frames[ankle], 0.85 * smoothstep(np.array([squat - 1.1])))
    top = pose.rig.standing[peg] - pose.rig.standing[ankle]
    pose.places[peg] = pose.places[ankle] + rotate(pose.frames[peg], top)
