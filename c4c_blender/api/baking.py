"""The one path from moves to keyframes."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

import bpy

from ..engine.body.animate import clip_of
from ..engine.body.clip import Clip
from ..engine.body.kinematics import Pose
from ..engine.body.pose import PoseOptions, pose_body
from ..engine.body.reduce import reduce_keys
from ..engine.body.rig import Rig
from ..engine.playback.mix import Cue, perform
from ..engine.playback.motion import Motion
from ..engine.problems import Problem, refuse
from ..scene.actions import assign, write_action
from ..scene.rigs.reading import read_rig
from ..scene.timing import current_scene, scene_rate

Keys = Literal["every", "fewest"]
LAST_FRAME = 1_048_574  # Blender's own limit, in both directions


@dataclass(frozen=True, eq=False)
class Baked:
    action: bpy.types.Action
    clip: Clip
    motion: Motion
    pose: Pose
    warnings: tuple[Problem, ...]

    @property
    def rig(self) -> Rig:
        return self.pose.rig


def bake(
    armature: bpy.types.Object,
    cues: Sequence[Cue],
    name: str = "",
    start_frame: float = 1,
    options: PoseOptions | None = None,
    keys: Keys = "every",
    fps: Fraction | None = None,
    action: bpy.types.Action | None = None,
    activate: bool = True,
    seconds: float | None = None,
    keep: tuple[float, float] | None = None,
    rig: Rig | None = None,
) -> Baked:
    """Key the cues into a new action, or into `action` in place of its curves.

    The cues play for `seconds`, or to the end of the last. With `keep`, only the times from its
    first to its last are keyed, and the rest is a lead-in. `rig` saves reading the armature again.
    Everything that can be refused is refused before the file is changed.
    """
    rate = fps or scene_rate(current_scene())
    rig, warnings = (rig, []) if rig else read_rig(armature)
    motion = perform(cues, rate, rig.legs, seconds)
    first, last = keep or (0.0, math.inf)
    if start_frame + (min(motion.times[-1], last) - first) * rate > LAST_FRAME:
        says = f"the move would end after frame {LAST_FRAME:,}, which is Blender's last"
        raise refuse("too-long", says, "start it earlier, or make it shorter")
    pose = pose_body(motion, rig, options or PoseOptions())
    clip = clip_of(pose, motion)
    if keep:
        clip = clip.between(first, last)
    if keys == "fewest":
        clip = reduce_keys(clip, rig)
    action = write_action(armature, clip, name or name_for(cues), rate, start_frame, action)
    if activate:
        assign(armature, action)
    return Baked(action, clip, motion, pose, tuple(warnings))


def name_for(cues: Sequence[Cue]) -> str:
    return "_".join(cue.move.slug for cue in cues)
