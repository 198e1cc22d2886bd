"""Squash and stretch on a rig whose root cannot show it, such as one made by Rigify."""

from __future__ import annotations

import numpy as np

from ..playback.motion import Motion
from .chains import SIDES
from .kinematics import Pose
from .links import hosts
from .rotations import Z, rotate, vectors

_HEAD = 0.7  # the share of a squash that the head shows


def squash_by_parts(pose: Pose, motion: Motion) -> None:
    """The knees give, the spine's joints close up and the head is scaled."""
    rig, scale = pose.rig, vectors(motion["sx"], motion["sx"], motion["sy"])
    if rig.can_squash or rig.is_long or (scale == 1).all():
        return
    bones = {bone.name: bone for bone in rig.skeleton.bones}
    # A bone that carries the hips would take the whole body with it.
    above = {it for hips in rig.links["hips"].bones for it in hosts(hips, bones, rig.bone_map)}
    held = above | {name for name, bone in bones.items() if bone.connected}
    planted = np.minimum(*(np.clip(motion[f"plant:foot{side}"], 0, 1) for side in SIDES))
    sag = planted * np.maximum(1 - motion["sy"], 0) * rig.leg_length * bool(rig.hind_legs)
    shifts = {"hips": -sag[:, None] * Z}
    for name, link in rig.links.items():
        if link.parent:
            shifts[name] = shifts[link.parent]
        if link.parent and link.part in ("torso", "head") and held.isdisjoint(link.bones):
            offset = (rig.standing[name] - rig.standing[link.parent]) * (scale - 1)
            shifts[name] = shifts[name] + rotate(pose.frames[link.parent], offset)
    pose.places = {name: place + shifts[name] for name, place in pose.places.items()}
    # A bird's sloping spine keeps its length, so its chest is scaled too.
    chest = round(np.sin(2 * rig.slope), 1) * (rig.legs < 4)
    for name, share in (("torso", chest), (rig.named("head")[-1], _HEAD)):
        if share and above.isdisjoint(rig.links[name].bones):
            pose.scales[name] = np.asarray(1 + share * (scale - 1))
