"""The empty that moves a prop: keys of its own, within whichever bone has hold of it.

The prop is its child, so the user can shift, paint or reshape that and it is still carried.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import bpy
import numpy as np
from bpy.types import ChildOfConstraint, Collection, Object, Scene

from ...engine.arrays import Floats, Ints
from ...engine.body import rotations
from ...engine.body.clip import Clip, Curve
from ..actions import assign, write_action
from ..fingerprints import is_hand_edited, remember_keys
from ..timing import scene_rate
from .upkeep import is_made, key_on, note_made

_KIND = "mover "
_STILL = 1e-6
Holder = tuple[Object, str]  # an armature and a bone


@dataclass(frozen=True, eq=False)
class Leg:
    """Frames in a row, with the prop's world matrix and that of the bone which holds it."""

    frames: Ints
    matrices: Floats
    sizes: Floats
    holder: Holder | None = None
    bones: Floats | None = None


def movers_in(scene: Scene) -> dict[str, Object]:
    found = (obj for obj in scene.objects if is_made(obj) and key_on(obj).startswith(_KIND))
    return {key_on(obj).removeprefix(_KIND): obj for obj in found}


def new_mover(key: str, name: str, collection: Collection) -> Object:
    mover = bpy.data.objects.new(f"Mover of {name}", None)
    mover.empty_display_size, mover.rotation_mode = 0.05, "QUATERNION"
    note_made(mover, _KIND + key, "", "")
    collection.objects.link(mover)
    return mover


def key_mover(scene: Scene, mover: Object, legs: Sequence[Leg]) -> bool:
    """False if its keys were edited by hand, which then stay."""
    action = mover.animation_data.action if mover.animation_data else None
    if action and is_hand_edited(action):
        return False
    holders = list(dict.fromkeys(leg.holder for leg in legs if leg.holder))
    mover.constraints.clear()
    names = [_hold_by(mover, *holder).name for holder in holders]
    frames = np.concatenate([leg.frames for leg in legs])
    rows = np.concatenate([_rows(leg, holders) for leg in legs])
    ends = np.isin(frames, [leg.frames[-1] for leg in legs])
    changes = np.abs(np.diff(rows, axis=0)).max(axis=1, initial=0) > _STILL
    kept = np.append(True, changes) | np.append(changes, True)
    rows = rows[kept]
    curves = [
        Curve("object", "", "location", rows[:, :3]),
        Curve("object", "", "rotation_quaternion", rotations.continuous(rows[:, 3:7])),
        Curve("object", "", "scale", rows[:, 7:10]),
    ]
    for index, name in enumerate(map(bpy.utils.escape_identifier, names), start=10):
        curves.append(Curve("object", "", f'constraints["{name}"].influence', rows[:, [index]]))
    fps = scene_rate(scene)
    clip = Clip((frames[kept] - frames[0]) / float(fps), ends[kept], tuple(curves))
    action = write_action(mover, clip, mover.name, fps, int(frames[0]), action)
    remember_keys(action, clip)
    assign(mover, action)
    return True


def _hold_by(mover: Object, armature: Object, bone: str) -> ChildOfConstraint:
    hold = mover.constraints.new("CHILD_OF")
    assert isinstance(hold, ChildOfConstraint)
    hold.name, hold.target, hold.subtarget = f"{armature.name} {bone}", armature, bone
    hold.set_inverse_pending = False
    return hold


def _rows(leg: Leg, holders: Sequence[Holder]) -> Floats:
    """Location, rotation, scale, and each holder's influence."""
    own = leg.matrices if leg.bones is None else np.linalg.pinv(leg.bones) @ leg.matrices
    scales = np.linalg.norm(own[:, :3, :3], axis=1) * np.sign(np.linalg.det(own))[:, None]
    axes = own[:, :3, :3] / np.where(scales, scales, 1.0)[:, None]
    if np.ptp(axes, axis=0).max() < _STILL:
        turns = np.tile(rotations.from_matrix(axes[0]), (len(axes), 1))
    else:
        turns = rotations.continuous(np.concatenate([*map(rotations.from_matrix, axes)]))
    held = np.tile([float(each == leg.holder) for each in holders], (len(own), 1))
    return np.column_stack([own[:, :3, 3], turns, scales * leg.sizes[:, None], held])
