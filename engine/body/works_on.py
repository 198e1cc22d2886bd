"""The "Works on" table: plays a move on a body and lists what moves."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..language.channels import VIEWS
from ..language.program import Move
from ..playback.mix import Cue, perform, seconds_of
from ..playback.motion import rest_of
from ..playback.views import starting_view
from .fingers.curling import pose_weights
from .kinematics import Pose
from .pose import PoseOptions, pose_body
from .rig import Rig
from .rotations import norm

GROUPS = (
    "whole body",
    "turns",
    "body",
    "head",
    "arms",
    "legs",
    "front legs",
    "back legs",
    "tail",
    "ears",
)
_WHOLE_BODY = ("forward", "left", "down", "pitch:root", "roll:root", "sx", "sy")
_GROUP_OF_PART = {
    **dict.fromkeys(("hips", "torso"), "body"),
    **dict.fromkeys(("arm", "forearm", "hand"), "arms"),
    **dict.fromkeys(("leg", "shin", "foot"), "legs"),
    "head": "head",
    "tail": "tail",
    "ear": "ears",
}
_RENAMED = {4: {"arms": "front legs", "legs": "back legs"}, 0: {"head": "body"}}
_UNSEEN = 1e-5
_MOST_SAMPLES = 20_000


def what_moves(move: Move, rig: Rig) -> list[str]:
    cue = Cue(move)
    fps = min(120, max(1, int(_MOST_SAMPLES / max(seconds_of(cue, rig.legs), 1))))
    motion = perform([cue], fps, rig.legs, at_ease=False)
    # Raw feet, so that what the floor adds is not counted as the move's doing.
    pose = pose_body(motion, rig, PoseOptions(facing="keep", feet="raw"))
    found, unmoved = set(), replace(motion, channels={})
    if any(_differs(motion[name], rest_of(name)) for name in _WHOLE_BODY):
        found.add("whole body")
    start = 90.0 * VIEWS.index(starting_view(rig.legs))
    if _differs(motion["facing"], start) or _differs(motion["twist:root"], 0.0):
        found.add("turns")
    for name, link in rig.links.items():
        if link.bones and (group := _GROUP_OF_PART.get(link.stem)) and _link_moves(pose, name):
            found.add(_RENAMED.get(rig.legs, {}).get(group, group))
    for hand in rig.hands:
        if hand.digits and _differs(pose_weights(motion, hand), pose_weights(unmoved, hand)):
            found.add("arms")
    return [group for group in GROUPS if group in found]


def _differs(values: Floats, rest: Floats | float) -> bool:
    return bool(np.abs(values - rest).max() > _UNSEEN)


def _link_moves(pose: Pose, name: str) -> bool:
    shift = norm(pose.places[name] - pose.rig.standing[name]) / pose.rig.height
    return _differs(shift, 0.0) or _differs(pose.frames[name][:, 1:], 0.0)
