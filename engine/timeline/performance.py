"""One character's whole part as a clip, by the same steps as any single move."""

from __future__ import annotations

import zlib
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from ..arrays import Floats
from ..body.animate import clip_of
from ..body.clip import Clip
from ..body.kinematics import Pose
from ..body.pose import PoseOptions, pose_body
from ..body.rig import Rig
from ..cartoon.planning.plan import INSTANT, Build, Plan, Role
from ..playback.mix import perform
from ..playback.motion import Motion
from . import expression
from .cues import cues_of
from .footwork import plant_feet

OPTIONS = PoseOptions(facing="keep")
_HEAD = ("head", "ear.L", "ear.R")


@dataclass(frozen=True, eq=False)
class Outline:
    """Boxes on the stage at each time, as (times, 2, 3): what a camera must know of a part."""

    times: Floats
    body: Floats
    head: Floats


@dataclass(frozen=True, eq=False)
class Performance:
    clip: Clip
    stances: Floats  # x, y and heading at each of the clip's times
    outline: Outline


def build_of(rig: Rig, scale: float) -> Build:
    """`scale` is metres on the stage for each of the rig's units."""
    standing = pose_body(perform([], 1, rig.legs, 0.0), rig, OPTIONS)
    skin = np.concatenate([standing.skin(name)[0] for name in rig.links])
    radius = float(np.hypot(skin[:, 0], skin[:, 1]).max())
    # A long tail or snout can be stood close to, and a slim body still needs room for its arms.
    radius = float(np.clip(radius, 0.2 * rig.height, (0.8 if rig.legs == 4 else 0.5) * rig.height))
    return Build(rig.legs, rig.height * scale, rig.leg_length * scale, radius * scale)


def perform_role(plan: Plan, key: str, rig: Rig, fps: Fraction) -> Performance:
    scale = plan.roles[key].build.height / rig.height
    motion, stances = _while_on_stage(*motion_of(plan, key, rig, fps), plan.roles[key])
    pose = pose_body(motion, rig, OPTIONS)
    return Performance(clip_of(pose, motion), stances, _outline(pose, motion.times, stances, scale))


def motion_of(plan: Plan, key: str, rig: Rig, fps: Fraction) -> tuple[Motion, Floats]:
    role = plan.roles[key]
    tempo = 0.88 + 0.24 * zlib.crc32(key.encode()) / 2**32
    motion = perform(cues_of(role, tempo), fps, rig.legs, plan.seconds)
    times, channels = motion.times, dict(motion.channels)
    stances = role.track.at(times)
    plant_feet(channels, times, stances, role, rig)
    expression.show_moods(channels, times, role)
    expression.speak(channels, times, role)
    expression.blink(channels, times, key)
    expression.watch(channels, times, key, plan.roles, stances)
    return replace(motion, channels=channels, loops=False), stances


def _while_on_stage(motion: Motion, stances: Floats, role: Role) -> tuple[Motion, Floats]:
    """Leaves out the keys that nobody sees, and makes each jump to a new mark a snap."""
    times, holds = motion.times, motion.holds.copy()
    kept = np.zeros(len(times), bool)
    kept[[0, -1]] = True
    for stay in role.stays:
        first, last = np.searchsorted(times, np.array([stay.start, stay.end]) - INSTANT)
        kept[first:last] = True
    holds[:-1] |= ~kept[1:]
    holds[np.searchsorted(times, [each for each in role.track.jumps if each > 0]) - 1] = True
    channels = {
        name: values[kept] if len(values) == len(times) else values
        for name, values in motion.channels.items()
    }
    return Motion(times[kept], holds[kept], channels), stances[kept]


def _outline(pose: Pose, times: Floats, stances: Floats, scale: float) -> Outline:
    facing = scale * np.exp(1j * np.radians(stances[:, 2:]))
    origin = stances[:, :1] + 1j * stances[:, 1:2]
    boxes = {}
    for name in pose.rig.links:
        skin = pose.skin(name)
        floor = origin + facing * (skin[..., 0] + 1j * skin[..., 1])
        axes = (floor.real, floor.imag, scale * skin[..., 2])
        low, high = (np.stack([end(axis, axis=1) for axis in axes], 1) for end in (np.min, np.max))
        boxes[name] = np.stack([low, high], axis=1)
    body = _union(list(boxes.values()))
    heads = [boxes[name] for name, link in pose.rig.links.items() if link.part in _HEAD]
    head = _union(heads) if pose.rig.legs else body
    return Outline(times, body, head)


def _union(boxes: list[Floats]) -> Floats:
    every = np.stack(boxes)
    return np.stack([every[:, :, 0].min(axis=0), every[:, :, 1].max(axis=0)], axis=1)
