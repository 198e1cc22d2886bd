"""Keys that put back to rest whatever the user or another action left posed."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator

import numpy as np
from bpy.types import Action, Object, PoseBone

from ...engine.arrays import Floats
from ...engine.body.clip import Curve
from ...engine.body.rig import Rig
from ...engine.problems import refuse
from ...engine.suggest import quote
from ..compat import curve_lists, fcurves
from ..typed import pose_bones_of
from .drivers import bone_properties

AT_REST = {
    "location": (0.0, 0.0, 0.0),
    "scale": (1.0, 1.0, 1.0),
    "rotation_quaternion": (1.0, 0.0, 0.0, 0.0),
    "rotation_euler": (0.0, 0.0, 0.0),
    "rotation_axis_angle": (0.0, 0.0, 1.0, 0.0),
}
_ROTATIONS = {"QUATERNION": "rotation_quaternion", "AXIS_ANGLE": "rotation_axis_angle"}
_CACHED_ACTIONS = 1024
_SUNK = 0.2  # of the height

# An action's session id -> its size, first and last path, and the bone properties that it keys.
_cache: dict[int, tuple[list[tuple[int, str, str]], frozenset[tuple[str, str]]]] = {}


def transforms(rotation_mode: str) -> tuple[str, str, str]:
    return "location", _ROTATIONS.get(rotation_mode, "rotation_euler"), "scale"


def resting_curves(armature: Object, needed: Collection[str]) -> Iterator[Curve]:
    """Rest keys for all that the armature's actions key, and for the `needed` bones if posed.

    Any other bone that was posed by hand, such as a finger round a sword, keeps that pose.
    """
    keyed = frozenset().union(*set(map(keyed_by, actions_of(armature))))
    for bone in pose_bones_of(armature):
        name = bone.name
        for prop in transforms(bone.rotation_mode):
            rest = AT_REST[prop]
            if (name, prop) in keyed or (name in needed and tuple(getattr(bone, prop)) != rest):
                yield Curve("bone", name, prop, np.array([rest]))


def on_its_floor(armature: Object, rig: Rig) -> Rig:
    """Lifts a rig whose rest pose is sunk below its origin, if its own pose or actions do so."""
    up = rig.to_armature[:3, 2]
    depth = -float(rig.to_armature[:3, 3] @ up)
    tops = rig.bone_map.parts.get("root") or rig.bone_map.parts.get("hips")
    if depth < _SUNK * rig.height or not tops:
        return rig
    bone = pose_bones_of(armature)[tops[0]]
    rises = (
        up @ np.array(bone.bone.matrix_local)[:3, :3] @ at for at in _locations(armature, bone)
    )
    stands = any(abs(rise - depth) < _SUNK / 2 * rig.height for rise in rises)
    return rig.raised(depth) if stands else rig


def _locations(armature: Object, bone: PoseBone) -> Iterator[Floats]:
    """The bone's location now, and at the start of each of the armature's actions."""
    yield np.array(bone.location)
    path = bone.path_from_id("location")
    for action in actions_of(armature):
        start = np.zeros(3)
        for curve in fcurves(action):
            if curve.data_path == path:
                start[curve.array_index] = curve.evaluate(action.frame_range[0])
        yield start


def refuse_driven(armature: Object, keyed: Collection[str], driven_paths: Iterable[str]) -> None:
    """A driver wins over keys, and cannot be keyed off."""
    for name, prop in bone_properties(driven_paths):
        if name in keyed and prop in transforms(pose_bones_of(armature)[name].rotation_mode)[:2]:
            says = f"a driver on the {prop} of bone {quote(name)} would override the keys"
            raise refuse("rig-driver", says, "mute the driver, or map the part to another bone")


def actions_of(armature: Object) -> set[Action]:
    data = armature.animation_data
    if data is None:
        return set()
    strips = (strip.action for track in data.nla_tracks for strip in track.strips)
    return {action for action in (data.action, *strips) if action is not None}


def keyed_by(action: Action) -> frozenset[tuple[str, str]]:
    lists = filter(len, curve_lists(action))
    summary = [(len(curves), curves[0].data_path, curves[-1].data_path) for curves in lists]
    kept = _cache.get(action.session_uid)
    if kept is None or kept[0] != summary:
        if len(_cache) >= _CACHED_ACTIONS:
            _cache.clear()
        found = frozenset(bone_properties(curve.data_path for curve in fcurves(action)))
        kept = _cache[action.session_uid] = summary, found
    return kept[1]
