"""The actions that came with a rig, read from their curves without playing them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from itertools import islice

import bpy
import numpy as np
from bpy.types import Action, Object
from mathutils import Euler, Quaternion

from ...engine.arrays import Floats
from ...engine.body.matching.names import kind_of_clip
from ...engine.body.rotations import to_matrices, unit
from ...engine.body.skeleton import Bone, OwnClip, Skeleton
from ..compat import fcurves
from ..typed import bones_of, pose_bones_of
from .drivers import bone_properties
from .own_state import is_theirs, state_of
from .rest import AT_REST, actions_of, keyed_by, transforms

_MOST_CLIPS = 6
_MOMENTS = 12
_FITTING = 0.9  # of the bones that an action keys
_LATER = {"": 2, "other": 99}

_Values = Mapping[tuple[str, str], Floats]  # by bone and property


def every_own_action(armature: Object) -> list[Action]:
    """Those that key its bones and that we did not bake, in the order of their names."""
    names = set(bones_of(armature).keys())
    return sorted((it for it in _candidates(armature) if _fits(it, names)), key=lambda it: it.name)


def _candidates(armature: Object) -> set[Action]:
    """An FBX or a .blend keeps its actions loose, and a bake unseats the one that was active."""
    found = set(filter(is_theirs, actions_of(armature)))
    loose = set(filter(is_theirs, bpy.data.actions)) - found
    for other in bpy.data.objects if loose else ():
        loose -= actions_of(other)
    return found | loose


def own_actions(armature: Object) -> list[Action]:
    """The few that say most about how it stands and travels."""
    found = _candidates(armature)
    seen: Counter[str] = Counter()
    ranks = {}
    for action in sorted(found, key=lambda each: (len(each.name), each.name)):
        kind = kind_of_clip(action.name)
        ranks[action] = _LATER.get(kind, 0) + seen[kind]  # one of each kind comes first
        seen[kind] += 1
    names = set(bones_of(armature).keys())
    fitting = (action for action in sorted(ranks, key=ranks.__getitem__) if _fits(action, names))
    return list(islice(fitting, _MOST_CLIPS))


def read_clips(armature: Object, actions: Sequence[Action], skeleton: Skeleton) -> list[OwnClip]:
    """With no actions, the pose that it is in stands for one. Constraints are left out."""
    pose = {key: np.array(it) for key, it in state_of(armature).pose.items()}
    clips = [_played(it.name, _sampled(it, pose), skeleton) for it in actions]
    return clips or [_played("", _sampled(None, pose), skeleton)] * bool(pose)


def pose_key(armature: Object) -> Hashable:
    """Changes when the user turns or moves the whole body by a bone that is not animated."""
    tops = {bone.name for bone in pose_bones_of(armature) if bone.parent is None}
    values = (it for it in state_of(armature).values if it.of == "pose" and it.bone in tops)
    return tuple((it.bone, *np.round(it.numbers, 4).tolist()) for it in values if not it.keyed)


def _sampled(action: Action | None, pose: _Values) -> _Values:
    values = {key: np.tile(value, (_MOMENTS, 1)) for key, value in pose.items()}
    if action is None:
        return values
    frames = np.linspace(action.frame_range[0], action.frame_range[1], _MOMENTS).tolist()
    for curve in fcurves(action):
        for name, prop in () if curve.mute else bone_properties([curve.data_path]):
            if curve.array_index < len(AT_REST.get(prop, ())):
                if (name, prop) not in values:
                    values[name, prop] = np.tile(AT_REST[prop], (_MOMENTS, 1))
                values[name, prop][:, curve.array_index] = [curve.evaluate(at) for at in frames]
    return values


def _played(name: str, values: _Values, skeleton: Skeleton) -> OwnClip:
    still = np.tile(np.eye(4), (_MOMENTS, 1, 1))
    moves: dict[str, Floats] = {}
    for bone in skeleton.bones:
        above = still if bone.parent is None else moves[bone.parent]
        if not bone.inherits_rotation:
            above, carried = still.copy(), above
            above[:, :3, 3] = (carried @ bone.rest[:, 3])[:, :3] - bone.head
        keys = (values.get((bone.name, prop)) for prop in transforms(bone.rotation_mode))
        own = still if bone.mechanism else _basis(bone, *keys)
        moves[bone.name] = above @ bone.rest @ own @ np.linalg.pinv(bone.rest)
    return OwnClip(name, moves)


def _fits(action: Action, names: set[str]) -> bool:
    keyed = {bone for bone, _ in keyed_by(action)}
    return len(keyed & names) > _FITTING * len(keyed)


def _basis(bone: Bone, place: Floats | None, turn: Floats | None, scale: Floats | None) -> Floats:
    basis = np.tile(np.eye(4), (_MOMENTS, 1, 1))
    if turn is not None:
        if bone.rotation_mode == "AXIS_ANGLE":
            turn = np.array([Quaternion(row[1:], row[0]) for row in turn.tolist()])
        elif bone.rotation_mode != "QUATERNION":
            turn = np.array(
                [Euler(row, bone.rotation_mode).to_quaternion() for row in turn.tolist()]
            )
        basis[:, :3, :3] = to_matrices(unit(turn))
    if scale is not None:
        basis[:, :3, :3] *= scale[:, None]
    if place is not None and not bone.connected:
        basis[:, :3, 3] = place if bone.local_location else place @ bone.rest[:3, :3]
    return basis
