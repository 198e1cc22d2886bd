"""Keeps out of the floor what a move drawn for two legs knows nothing about."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..language.curves import smoothstep
from ..playback.motion import Motion
from .kinematics import Pose, hip_line
from .legs import Limb, reach
from .links import SIDES
from .rig import Rig
from .rotations import Z, between, blend, inverse, multiply, norm, rotate
from .tails import lay_on_floor

_HIDDEN_DEPTH = 0.01  # of the height
# In leg lengths: a smaller crouch is a dip of the whole body, and a deeper one is a sit.
_DIP, _SIT = 0.08, 0.46
_STEEPEST_BACK = np.radians(60)
_PROPPED_LEG = 10.0  # degrees forward of straight down
_MOST_ARM, _MOST_FOREARM = 35.0, 40.0  # a larger swing is a gesture, and still shows


def on_haunches(motion: Motion, rig: Rig) -> Motion:
    """A four-legged body sits with its chest up, propped on its front legs."""
    if not (rig.front_legs and rig.hind_legs):
        return motion
    crouch = np.minimum(*(_crouch(motion, side) for side in SIDES))
    if not (crouch > _DIP).any():
        return motion
    back = np.mean([rig.standing[limb[0]] for limb in rig.front_legs], axis=0) - hip_line(rig)
    span, slope = norm(back[1:]), np.arctan2(back[2], -back[1])
    rise = rig.leg_length * (crouch - _DIP) * smoothstep(crouch / _DIP - 1)
    raised = np.arcsin(np.clip(np.sin(slope) + rise / span, -1, np.sin(_STEEPEST_BACK)))
    seated = smoothstep((crouch - 2 * _DIP) / (_SIT - 2 * _DIP))
    spine = motion["pitch:hips"] + motion["pitch:torso"]
    tip = np.maximum(np.degrees(raised - slope) - seated * np.clip(spine, 0, 10), 0)

    changes = {"pitch:hips": tip, "pitch:head": -0.9 * tip, "pitch:tail": -tip}
    for side in SIDES:
        arm, forearm = spine + motion[f"pitch:arm{side}"], motion[f"pitch:forearm{side}"]
        changes[f"pitch:leg{side}"] = -tip
        changes[f"pitch:arm{side}"] = -tip - seated * np.clip(arm - _PROPPED_LEG, 0, _MOST_ARM)
        changes[f"pitch:forearm{side}"] = -seated * np.clip(forearm, 0, _MOST_FOREARM)
        changes[f"pitch:hand{side}"] = -seated * _PROPPED_LEG
    return motion.plus(changes)


def _crouch(motion: Motion, side: str) -> Floats:
    """How much its angles shorten the reference leg."""
    thigh = np.radians(motion["pitch:hips"] + motion[f"pitch:leg{side}"])
    shin = thigh - np.radians(motion[f"pitch:shin{side}"])
    free = 1 - np.clip(motion[f"plant:foot{side}"], 0, 1)
    return np.asarray(free * (1 - (np.cos(thigh) + np.cos(shin)) / 2))


def keep_above_floor(pose: Pose) -> None:
    rig = pose.rig
    if not rig.legs:
        trunk = [name for name, link in rig.links.items() if link.part in ("hips", "torso", "head")]
        depth = np.max([_depth(pose, name) for name in trunk], axis=0)
        if depth.any():
            pose.root = replace(pose.root, location=pose.root.location + depth[:, None] * Z)
    if not rig.is_reference:
        for limb in rig.hind_legs:
            _ease_foot(pose, limb)
    for limb in rig.front_legs:
        depth = _depth(pose, limb[2])
        if depth.any():
            reach(pose, limb, pose.places[limb[2]] + pose.root.local(depth[:, None] * Z))
    lay_on_floor(pose)


def bellies_and_elbows_sink(pose: Pose, motion: Motion) -> Floats:
    """How much higher a body on planted feet must be held, where it is bulkier than the cast."""
    planted = np.minimum(*(np.clip(motion[f"plant:foot{side}"], 0, 1) for side in SIDES))
    if pose.rig.is_reference or not pose.rig.hind_legs or not planted.any():
        return np.zeros(1)
    bulk = ("hips", "torso", "head", "arm", "forearm", "leg", "shin")
    names = [name for name, link in pose.rig.links.items() if link.part.split(".")[0] in bulk]
    depth = np.max([_depth(pose, name) for name in names], axis=0)
    return np.asarray(planted * np.maximum(depth - _HIDDEN_DEPTH * pose.rig.height, 0))


def _ease_foot(pose: Pose, limb: Limb) -> None:
    """Takes back what this foot sinks for being longer, or farther out, than the reference's."""
    foot = limb[2]
    depth = _depth(pose, foot)
    if not depth.any():
        return
    tipped, lowest = pose.frames[foot], pose.lowest(foot)
    up = rotate(inverse(pose.root.rotation), Z)
    level = multiply(between(rotate(tipped, Z), up), tipped)
    pose.frames[foot] = level
    gain = np.maximum(pose.lowest(foot) - lowest, 1e-12)
    pose.frames[foot] = blend(tipped, level, np.where(gain > 1e-12, np.minimum(depth / gain, 1), 0))
    if pose.rig.front_legs:
        leaned = -rotate(pose.root.rotation, pose.rig.standing[foot] * [1, 1, 0])[:, 2]
        lift = np.clip(leaned, 0, _depth(pose, foot))
        reach(pose, limb, pose.places[foot] + pose.root.local(lift[:, None] * Z))


def _depth(pose: Pose, name: str) -> Floats:
    sole = min(float(pose.rig.links[name].skin[:, 2].min()), 0.0)
    depth = sole - pose.lowest(name)
    return np.where(depth > 1e-6 * pose.rig.height, depth, 0.0)
