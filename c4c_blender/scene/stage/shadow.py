"""A patch on the floor that follows a character, through constraints alone."""

from __future__ import annotations

from typing import Literal, TypeVar

import bpy
import numpy as np
from bpy.types import Material, Object, Scene

from ...engine.body.rig import Rig
from ...engine.language.formula import body_kind
from ...engine.staging.contours import oval
from ...engine.staging.framing import AHEAD
from ..materials import flat_material, see_through
from ..measure import transformed
from ..typed import bones_of, custom_properties
from .visibility import SHADOW

_TINT, _OPACITY = "#0a1030", 0.36
_SUNK = 0.03  # of the body's height: under any foot that dips into the floor
_SMALLEST = 0.5  # of its size, once the body is a whole height up
_Kind = TypeVar(
    "_Kind",
    bpy.types.CopyLocationConstraint,
    bpy.types.LockedTrackConstraint,
    bpy.types.TransformConstraint,
)
_KINDS: dict[type, Literal["COPY_LOCATION", "LOCKED_TRACK", "TRANSFORM"]] = {
    bpy.types.CopyLocationConstraint: "COPY_LOCATION",
    bpy.types.LockedTrackConstraint: "LOCKED_TRACK",
    bpy.types.TransformConstraint: "TRANSFORM",
}
_FOLLOWED = {
    0: ("hips", "head"),
    2: ("hips", "head", "shin.L", "shin.R"),
    4: ("leg.L", "leg.R", "arm.L", "arm.R"),
}


def add_shadow(
    scene: Scene, armature: Object, rig: Rig, floor: float = 0.0, number: int = 0
) -> Object:
    """The shadow of a character that stands on the world height `floor`.

    Each `number` lies in a plane of its own, as two in one would flicker.
    """
    parts = rig.bone_map.parts
    spine = rig.named("hips", "tail")
    # A long body's skeleton may start at its head, so its middle is found from its two ends.
    wanted = ("head", spine[-1]) if rig.is_long else _FOLLOWED[body_kind(rig.legs)]
    followed = [name for name in wanted if name in rig.links and rig.links[name].bones]
    bones = [rig.links[name].bones[0] for name in followed] or [""]
    scale = float(np.mean(np.abs(armature.matrix_world.to_scale()[:])))
    height, (across, along, ahead) = rig.height * scale, _footprint(rig, followed)
    mesh = bpy.data.meshes.new(f"{armature.name} shadow")
    rim = (oval(0, 0, 1, 1) * (across, along) + (0, ahead)) * scale
    mesh.from_pydata([(x, y, 0.0) for x, y in rim], [], [range(len(rim))])
    mesh.materials.append(_material())
    shadow = bpy.data.objects.new(mesh.name, mesh)
    sunk = height * (_SUNK + 0.0002 * (number % 16))
    custom_properties(shadow)[SHADOW] = True
    shadow.location.z = floor - sunk
    (armature.users_collection or [scene.collection])[0].objects.link(shadow)
    for count, bone in enumerate(bones, start=1):
        follow = _constraint(shadow, bpy.types.CopyLocationConstraint, armature, bone)
        follow.use_z, follow.influence = False, 1 / count  # a running mean
    if along != across and parts.get("head"):
        turn = _constraint(shadow, bpy.types.LockedTrackConstraint, armature, parts["head"][-1])
        turn.track_axis, turn.lock_axis = "TRACK_Y", "LOCK_Z"
    # Lowered along the line of sight, it still appears to be at the character's feet.
    slide = _constraint(shadow, bpy.types.TransformConstraint, armature, "")
    slide.to_min_y = slide.to_max_y = sunk * AHEAD[1] / -AHEAD[2]
    _shrink_with_height(shadow, armature, rig, bones[0], floor, height)
    return shadow


def _footprint(rig: Rig, followed: list[str]) -> tuple[float, float, float]:
    """The radius across and along the body, and how far its middle is ahead of those parts."""
    skin = np.concatenate([link.skin for link in rig.links.values()])
    low = skin[skin[:, 2] <= skin[:, 2].min() + 0.4 * rig.height]  # not outstretched arms
    across, along, _ = np.ptp(low, axis=0) / 2
    if rig.legs < 4 and along < rig.height:
        radius = float(np.clip(1.25 * across, 0.25 * rig.height, 0.42 * rig.height))
        return radius, radius, 0.0
    joints = [rig.links[part].joint[1] for part in followed] or [0.0]
    ahead = np.mean(joints) - (low[:, 1].min() + along)
    return max(1.3 * across, 0.3 * rig.height), max(1.15 * along, 0.45 * rig.height), ahead


def _shrink_with_height(
    shadow: Object, armature: Object, rig: Rig, bone: str, floor: float, height: float
) -> None:
    rest = np.array(bones_of(armature)[bone].head_local) if bone else np.zeros(3)
    rest = transformed(rest, rig.to_armature @ np.linalg.inv(rig.to_rest)) if bone else rest
    standing = max(float(transformed(rest, armature.matrix_world)[2]), floor)
    shrink = _constraint(shadow, bpy.types.TransformConstraint, armature, bone)
    shrink.map_to, shrink.mix_mode_scale = "SCALE", "MULTIPLY"
    shrink.map_to_x_from = shrink.map_to_y_from = "Z"
    shrink.from_min_z, shrink.from_max_z = standing, standing + height
    shrink.to_max_x_scale = shrink.to_max_y_scale = _SMALLEST


def _constraint(shadow: Object, kind: type[_Kind], armature: Object, bone: str) -> _Kind:
    constraint = shadow.constraints.new(_KINDS[kind])
    assert isinstance(constraint, kind)
    constraint.target, constraint.subtarget = armature, bone
    return constraint


def _material() -> Material:
    for found in bpy.data.materials:
        if SHADOW in custom_properties(found) and found.library is None:
            return found
    material = flat_material("C4C shadow", _TINT)
    see_through(material, _OPACITY)
    material.diffuse_color[3] = _OPACITY
    custom_properties(material)[SHADOW] = True
    return material
