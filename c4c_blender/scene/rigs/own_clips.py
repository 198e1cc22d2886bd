"""The actions that came with a rig, read from their curves without playing them."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import islice

import bpy
import numpy as np
from bpy.types import Action, Object, PoseBone
from mathutils import Euler, Quaternion

from ...engine.arrays import Floats
from ...engine.body.matching.names import kind_of_clip
from ...engine.body.rotations import to_matrices, unit
from ...engine.body.skeleton import Bone, OwnClip, Skeleton
from ..compat import fcurves
from ..typed import bones_of, custom_properties, pose_bones_of
from .drivers import bone_properties
from .record import OWN_POSE, store_text, stored_text
from .rest import AT_REST, actions_of, keyed_by, transforms

_MOST_CLIPS = 6
_MOMENTS = 12
_FITTING = 0.9  # of the bones that an action keys
_LATER = {"": 2, "other": 99}

_Values = Mapping[tuple[str, str], Floats]  # by bone and property


def own_actions(armature: Object) -> list[Action]:
    """The few that say most about how it stands and travels, and none that we baked."""
    found = {action for action in actions_of(armature) if _is_theirs(action)}
    active = armature.animation_data.action if armature.animation_data else None
    if found <= {
        active
    }:  # an FBX or a .blend keeps the rest beside it, and a bake unseats this one
        loose = {action for action in bpy.data.actions if _is_theirs(action)} - found
        for other in bpy.data.objects if loose else ():
            loose -= actions_of(other)
        found |= loose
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
    pose = _own_pose(armature, pose_bones_of(armature))
    clips = [_played(it.name, _sampled(it, pose), skeleton) for it in actions]
    return clips or [_played("", _sampled(None, pose), skeleton)] * bool(pose)


def pose_key(armature: Object) -> Hashable:
    """Changes when the user turns or moves the whole body by a bone that is not animated."""
    tops = [bone for bone in pose_bones_of(armature) if bone.parent is None]
    active = armature.animation_data.action if armature.animation_data else None
    keyed = keyed_by(active) if active and _is_theirs(active) else frozenset()
    pose = _own_pose(armature, tops).items()
    return tuple((key, *value.round(4).tolist()) for key, value in pose if key not in keyed)


def remember_pose(armature: Object) -> None:
    """Call before a bake. Their clips may rely on a pose that they do not key, and ours do."""
    if armature.library is None and not stored_text(armature, OWN_POSE):
        pose = _own_pose(armature, pose_bones_of(armature)).items()
        store_text(armature, json.dumps([[*key, it.tolist()] for key, it in pose]), OWN_POSE)


def _own_pose(armature: Object, bones: Iterable[PoseBone]) -> _Values:
    """What is not at rest in the pose that the rig had before our first clip."""
    props = {(it.name, prop): it for it in bones for prop in transforms(it.rotation_mode)}
    if text := stored_text(armature, OWN_POSE):
        try:
            rows = (row for row in json.loads(text) if tuple(row[:2]) in props)
            return {(a, b): np.array(it, float).reshape(len(AT_REST[b])) for a, b, it in rows}
        except (ValueError, TypeError, KeyError):  # edited by hand
            return {}
    if not all(map(_is_theirs, actions_of(armature))):
        return {}
    values = {key: getattr(bone, key[1])[:] for key, bone in props.items()}
    return {key: np.array(value) for key, value in values.items() if value != AT_REST[key[1]]}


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


def _is_theirs(action: Action) -> bool:
    return "c4c_recipe" not in custom_properties(action)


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
