"""Plays library moves on rigs, and measures what an animator would reject."""

from functools import cache

import numpy as np

from c4c_blender.engine.body.pose import PoseOptions, pose_body
from c4c_blender.engine.cast.characters import character_names, rig_of
from c4c_blender.engine.language.library import OUR_PREFIX, library
from c4c_blender.engine.language.tweaks import with_settings
from c4c_blender.engine.playback.mix import Cue, chain, perform
from c4c_blender.engine.playback.motion import REFERENCE_HEIGHT, REFERENCE_LEG

BODIES = character_names()
OURS = tuple(move for move in library() if move.id.startswith(OUR_PREFIX))
GAITS = ("walk", "run", "sneak")
MOST_SINKING, MOST_SLIDE, MOST_DRIFT = 0.025, 0.005, 0.002  # shares of the height

cast_rig = cache(rig_of)


def slug(move):
    return move.slug


def extremes(move):
    """The move with each setting in turn at each end of its range, or at each of its choices."""
    for setting in move.program.settings:
        values = [value for _, value in setting.choices] or [setting.low, setting.high]
        for value in values:
            # Away from 0.24, `leg` describes another body than the one that plays it.
            if value != setting.value and setting.name != "leg":
                yield f"{setting.name}={value:g}", with_settings(move, {setting.name: value})


def play(rig, *moves, fps=60, seconds=None, **options):
    motion = perform(chain([Cue(move, seconds=seconds) for move in moves]), fps, rig.legs)
    return motion, pose_body(motion, rig, PoseOptions(**options))


def to_world(rig):
    return rig.skeleton.to_world @ rig.to_armature


def pixel(rig):
    """The size of a pixel of a move that has the usual `h` and `leg`."""
    return rig.leg_length / (REFERENCE_HEIGHT * REFERENCE_LEG)


def feet(rig):
    return [limb[2] for limb in rig.hind_legs + rig.front_legs]


def skin(pose):
    """Every outermost point, as (times, points, 3), in heights."""
    points = np.concatenate([pose.skin(name) for name in pose.rig.links], axis=1)
    return points / pose.rig.height


def apart(points, others):
    return float(np.linalg.norm(points - others, axis=-1).max())


def sinking(points):
    return float(-points[..., 2].min())


def pop(points):
    """By how much any point's step exceeds twice the steps on both sides of it."""
    steps = np.linalg.norm(np.diff(points, axis=0), axis=-1)
    return float((steps[1:-1] - 2 * np.maximum(steps[:-2], steps[2:])).max())


def slide(track, grounded):
    """The furthest that a point moves along the floor within one stay on it."""
    stays = np.split(np.arange(len(track)), np.flatnonzero(np.diff(grounded)) + 1)
    spans = [np.ptp(track[stay, :2], axis=0) for stay in stays if grounded[stay[0]]]
    assert spans, "the foot never comes down"
    return float(np.linalg.norm(spans, axis=1).max())


def foot_slide(pose, foot):
    """How far an ankle slides, in heights, while any of its foot touches the floor."""
    rig = pose.rig
    sole = max(float(rig.links[foot].skin[:, 2].min()), 0.0)
    return slide(pose.joint(foot), pose.lowest(foot) < sole + 0.001 * rig.height) / rig.height
