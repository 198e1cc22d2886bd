"""Cues keyed straight into one action, with no timeline: what a timeline's strips must match."""

from dataclasses import dataclass

import bpy

from c4c_blender.engine.body.animate import clip_of
from c4c_blender.engine.body.pose import PoseOptions, pose_body
from c4c_blender.engine.body.reduce import reduce_keys
from c4c_blender.engine.playback.mix import perform
from c4c_blender.scene.actions import assign, write_action
from c4c_blender.scene.rigs.own_state import remember_state
from c4c_blender.scene.rigs.reading import read_rig
from c4c_blender.scene.timing import scene_rate


@dataclass
class Baked:
    action: object
    clip: object
    motion: object
    pose: object
    rig: object
    warnings: tuple


def bake(
    armature, cues, start_frame=1, options=None, keys="every", fps=None, action=None, seconds=None
):
    rate = fps or scene_rate(bpy.context.scene)
    remember_state(armature)
    rig, warnings = read_rig(armature)
    motion = perform(cues, rate, rig.legs, seconds)
    pose = pose_body(motion, rig, options or PoseOptions())
    clip = clip_of(pose, motion)
    clip = reduce_keys(clip, rig) if keys == "fewest" else clip
    name = "_".join(cue.move.slug for cue in cues)
    action = write_action(armature, clip, name, rate, start_frame, action)
    action["c4c_recipe"] = ""  # or it would pass for one of the rig's own
    assign(armature, action)
    return Baked(action, clip, motion, pose, rig, tuple(warnings))
