"""Keeps out of the floor what a move drawn for one small body knows nothing about."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..language.curves import smoothstep
from ..playback.blend import ankle
from ..playback.motion import Motion
from .arms import pass_in_front
from .chains import SIDES
from .hands import keep_hands_out, raise_hands
from .kinematics import Pose
from .links import CLOTH, TRUNK, Limb, outward_of
from .lying import lay_loose_parts
from .reach import reach
from .reenacting import is_recorded
from .rig import Rig
from .rotations import X, Y, Z, about, between, blend, cross, dot, inverse, multiply, rotate, unit
from .sitting import lower_chest_to_paws
from .tails import lay_on_floor, swing_props_clear

_HIDDEN_DEPTH, _HIDDEN_BLEND, _HIDDEN_CUFF = 0.01, 0.012, 0.02  # of the height
_SOLE_SAG = 0.004  # of the height; raising the body does nothing for a bent foot's skin
_DIGGING = 0.2  # in leg lengths: feet that a move sends deeper are meant to go under
_BENT = 0.8  # of a joint's height when it stands
_ALOFT = 0.7  # in leg lengths: a foot that is higher goes up with the body
_PASSES = 3  # a knee rises by only part of what the body does
_MOST_NECK, _MOST_STOOP, _MOST_WING, _MOST_SPLAY, _MOST_HAUNCH = np.radians([50, 30, 75, 80, 55])


def lowered_floor(motion: Motion, rig: Rig) -> Floats:
    if not rig.hind_legs or motion["down"].max() <= _DIGGING:
        return np.zeros(1)
    rises = np.broadcast_arrays(*(ankle(dict(motion.channels), side)[1] for side in SIDES))
    dug = np.minimum(np.max(rises, axis=0) + _DIGGING, 0)
    resting = np.clip(4 * np.maximum(motion["grounded"], motion["limp"]), 0, 1)
    return np.asarray(2 * dug * (1 - resting) * rig.leg_length)


def keep_above_floor(pose: Pose, motion: Motion) -> None:
    rig = pose.rig
    prone = np.clip(motion["level:spine"], 0, 1)
    if rig.is_reference and not prone.any() and not is_recorded(motion):
        pass_in_front(pose)
        lay_on_floor(pose)
        return
    on_paws = (1 - np.clip(motion["grounded"], 0, 1)) * (1 - pose.toppled) ** 4
    if rig.legs:
        for limb in rig.all_legs:
            _ease_foot(pose, limb)
        _tip_clear(pose, rig.named("head"), -Y, _MOST_NECK * (1 - pose.toppled))
        if rig.is_humanlike:  # a stiff cape, or a pack
            stoop = _tip_clear(pose, rig.named("torso"), Y, _MOST_STOOP)
            if stoop.any():
                pose.swing("head", about(-X, 0.6 * stoop))
        _lie_down(pose, prone * smoothstep(motion["down"] / 0.5))
        _hold_up(pose, "hips", "leg", "shin", "foot", behind=on_paws)
        _hold_up(pose, "torso", "head")
    else:
        long = ("tail", "fin") if rig.is_long else ()
        if (depth := pose.depth(*rig.named(*TRUNK, *long))).any():
            pose.root = replace(pose.root, location=pose.root.location + depth[:, None] * Z)
    if is_recorded(motion):  # it was made in the round, and a sword goes where it was swung
        keep_hands_out(pose, with_props=False)
    else:
        pass_in_front(pose)
        if not rig.is_reference:
            keep_hands_out(pose)
    swing_props_clear(pose)
    raise_hands(pose, motion)
    lay_on_floor(pose)
    lay_loose_parts(pose, motion)
    for part in dict.fromkeys(rig.links[name].part for name in rig.named("wing")):
        names = [name for name, link in rig.links.items() if link.part == part]
        folded = 1 - motion[f"open:wings{part[-2:]}"]
        _tip_clear(pose, names, Y, _MOST_WING * folded, lever=0.2)
        _tip_clear(pose, names, outward_of(part) * X, _MOST_WING)
    _hold_up(pose, "tail", behind=on_paws, hidden=0.0)
    _hold_up(pose, "arm", "forearm", "hand", "wing", "fin", "ear", CLOTH, "leg", "shin")
    if pose.toppled.any():
        _hold_up(pose, "foot", "hand")


def _lie_down(pose: Pose, weight: Floats) -> None:
    """A body that a move lays level and low lies on its belly, with its legs as they are."""
    if weight.any() and pose.rig.legs < 4:
        room = np.min([pose.lowest(name) for name in pose.rig.named("hips", "torso")], axis=0)
        pose.shift(-(weight * (room - pose.floor))[:, None] * pose.root.up)
        for limb in pose.rig.all_legs:
            _ease_foot(pose, limb)


def _hold_up(
    pose: Pose, *stems: str, behind: Floats | None = None, hidden: float = _HIDDEN_DEPTH
) -> None:
    """Raises the body until these parts are clear, and leaves its feet where they are.

    For parts that are `behind`, the chest of a body on four legs stays down by that share.
    """
    rig, names = pose.rig, pose.rig.named(*stems)
    feet = {limb: pose.places[limb[2]] for limb in rig.all_legs}
    sag = np.maximum(_HIDDEN_BLEND * pose.soft, _SOLE_SAG)
    for _ in range(_PASSES):
        depth = np.maximum(pose.depth(*names) - hidden * rig.height * pose.soft, 0)
        depth = np.maximum(depth, pose.blend_depth(*names) - sag * rig.height)
        if depth.max() < 0.002 * rig.height:
            return
        pose.shift(depth[:, None] * pose.root.up)
        if behind is not None and rig.front_legs and not rig.sprawl:
            lower_chest_to_paws(pose, feet, depth * behind)
        for limb, target in feet.items():
            aloft = smoothstep((pose.height_of(target) - pose.floor) / rig.leg_length / _ALOFT - 1)
            rides = np.maximum(aloft, smoothstep(4 * pose.toppled))
            feet[limb] = target + (depth * rides)[:, None] * pose.root.up
            reach(pose, limb, feet[limb])
            _ease_foot(pose, limb)


def _ease_foot(pose: Pose, limb: Limb) -> None:
    """Takes back what this foot sinks for being longer, or farther out, than the reference's."""
    foot, shape, stands = limb[2], pose.rig.shapes[limb], 1 - pose.toppled
    if pose.rig.links[foot].bones and (depth := stands * pose.depth(foot)).any():
        tipped, lowest = pose.frames[foot], pose.lowest(foot)
        level = multiply(between(rotate(tipped, Z), unit(pose.root.rise)), tipped)
        pose.frames[foot] = level
        gain = np.maximum(pose.lowest(foot) - lowest, 1e-12)
        share = np.minimum(depth / gain, 1) * smoothstep(gain / (_HIDDEN_DEPTH * pose.rig.height))
        pose.frames[foot] = blend(tipped, level, share)
    # A leg with no foot bone stands on its own end, and rolls on it.
    stump = () if pose.rig.links[foot].bones else (shape.peg or shape.chain[-2],)
    spare = _HIDDEN_DEPTH * pose.rig.height * pose.soft * (limb in pose.rig.hind_legs and not stump)
    for _ in range(1 + len(stump)):
        if (depth := stands * np.maximum(pose.depth(foot, *stump) - spare, 0)).any():
            reach(pose, limb, pose.places[foot] + depth[:, None] * pose.root.up)
    depth = pose.blend_depth(foot, shape.chain[-2])
    if len(cuff := pose.rig.links[shape.chain[-2]].cuff):
        depth = np.maximum(depth, pose.floor - pose.carried(shape.chain[-2], cuff)[..., 2].min(1))
    if (depth := stands * np.maximum(depth - _HIDDEN_CUFF * pose.rig.height, 0)).any():
        reach(pose, limb, pose.places[foot] + depth[:, None] * pose.root.up)
    if not shape.peg and not (shape.takes_angles and shape.way > 0):
        _splay(pose, limb)
    if shape.way < 0 and not shape.peg and pose.rig.legs < 4:
        _roll_haunch(pose, limb)


def _roll_haunch(pose: Pose, limb: Limb) -> None:
    """A bird's thigh hides a knee, which tucks under the belly as the leg folds flat."""
    thigh = limb[0]
    along = unit(pose.places[limb[1]] - pose.places[thigh])
    room = (pose.lowest(thigh) - pose.floor) / pose.rig.leg_length
    flat = smoothstep(1 - np.abs(along[:, 2]) / 0.6) * smoothstep(1 - room / 0.15)
    if flat.any():
        roll = about(along, outward_of(thigh) * _MOST_HAUNCH * flat * (1 - pose.toppled))
        pose.frames[thigh] = multiply(roll, pose.frames[thigh])


def _splay(pose: Pose, limb: Limb) -> None:
    """An elbow or a hock that would go under the floor turns outward, as a lying dog's does."""
    chain, standing = pose.rig.shapes[limb].chain, pose.rig.standing
    depth = np.maximum(pose.depth(*chain[1:-1]) - _HIDDEN_DEPTH * pose.rig.height, 0)
    if not depth.any():
        return
    hip, sole = pose.places[limb[0]], pose.frames[limb[2]]
    line = unit(pose.places[limb[2]] - hip)
    offsets = np.array(np.broadcast_arrays(*(pose.places[name] - hip for name in chain[1:-1])))
    below = -(offsets - dot(offsets, line)[..., None] * line)[..., 2].min(axis=0)
    share = depth / np.maximum(below, 0.1 * pose.rig.leg_length)
    # A stout leg that merely leans also dips into the floor, and would gain nothing by it.
    lowered = [pose.height_of(pose.places[it]) / max(standing[it][2], 1e-9) for it in chain[1:-1]]
    bent = smoothstep((_BENT - np.min(np.broadcast_arrays(*lowered), axis=0)) / 0.3)
    angle = _MOST_SPLAY * np.tanh(2 * share) * bent * (1 - pose.toppled)
    way = outward_of(limb[0]) * smoothstep(below / (0.25 * pose.rig.leg_length))
    pose.swing(limb[0], about(line, way * angle))
    pose.frames[limb[2]] = sole


def _tip_clear(
    pose: Pose, names: list[str], way: Floats, most: float | Floats, lever: float = 0.0
) -> Floats:
    """Turns a chain about its first joint, to lift what it has out on the side `way`.

    Only points that lie further that way than `lever`, as a share of their distance, count.
    """
    if not pose.rig.links[names[0]].bones or not (sunk := pose.depth(*names)).any():
        return np.zeros(1)
    pivot = pose.joint(names[0])
    points = np.concatenate([pose.skin(name) for name in names], axis=1) - pivot[:, None]
    level = unit(rotate(pose.root.rotation, way) * [1, 1, 0])
    out, up = (points * level[:, None]).sum(axis=2), points[..., 2]
    far = np.maximum(np.hypot(out, up), 1e-12)
    lift = np.maximum(up.min(axis=1, keepdims=True) + sunk[:, None] - up, 0)
    angles = np.arcsin(np.clip((up + lift) / far, -1, 1)) - np.arcsin(up / far)
    # What is close to the joint, or straight under it, would need a huge turn for a tiny gain.
    levers = smoothstep((out / far - lever) / 0.3) * smoothstep(2 * far / far.max(axis=1)[:, None])
    angle = np.minimum((angles * levers).max(axis=1), most)
    pose.swing(names[0], about(rotate(inverse(pose.root.rotation), cross(level, Z)), angle))
    return np.asarray(angle)
