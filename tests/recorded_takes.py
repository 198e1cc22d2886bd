"""Recordings of our own: library moves, as the motion of a body's bones."""

from functools import cache

import numpy as np
from playing import named

from c4c_blender.engine.body.capturing.reading import Performance, recorded_move
from c4c_blender.engine.body.pose import PoseOptions, pose_body
from c4c_blender.engine.body.rotations import to_matrices
from c4c_blender.engine.cast.characters import rig_of
from c4c_blender.engine.language.tweaks import with_settings
from c4c_blender.engine.playback.mix import Cue, perform

RATE = 60


def performed(cues, body="man"):
    rig = rig_of(body)
    motion = perform(cues, RATE, rig.legs)
    pose = pose_body(motion, rig, PoseOptions("keep", root_motion=True, squash=False))
    frames = np.arange(int(motion.times[-1] * RATE + 1e-6) + 1)
    rows, moves = np.searchsorted(motion.times, frames / RATE - 1e-6), {}
    for name, link in rig.links.items():
        carry = np.tile(np.eye(4), (pose.count, 1, 1))
        carry[:, :3, :3] = to_matrices(pose.root.rotation) @ to_matrices(pose.turn(name))
        carry[:, :3, 3] = pose.joint(name) - carry[:, :3, :3] @ link.joint
        moves |= dict.fromkeys(link.bones, carry[rows])
    for bone in rig.skeleton.bones:  # fingers and the face go with what carries them
        moves.setdefault(bone.name, moves.get(bone.parent, moves[rig.links["hips"].bones[0]]))
    return recorded_move(Performance(rig, frames[-1] / RATE, moves), "Take")


def captured(move, body="man", seconds=None, **settings):
    recorded = performed([Cue(move, seconds=seconds)], body)
    return with_settings(recorded, {"loop": "no", **settings})


@cache
def take(slug, body="man", seconds=None, **settings):
    return captured(named(slug), body, seconds, **settings)
