"""A patch on the floor that follows a character, through constraints alone."""

from __future__ import annotations

from typing import Any

import bpy
import numpy as np

from ...engine.body.rig import Rig
from ...engine.staging.contours import oval
from ...engine.staging.framing import AHEAD
from ..materials import flat_material
from ..measure import transformed

_MARK = "c4c_shadow"
_TINT, _OPACITY = "#0a1030", 0.36
_SUNK = 0.03  # of the body's height: under any foot that dips into the floor
_SMALLEST = 0.5  # of its size, once the body is a whole height up
_FOLLOWED = {
    0: ("hips", "head"),
    2: ("hips", "head", "shin.L", "shin.R"),
    4: ("leg.L", "leg.R", "arm.L", "arm.R"),
}


def add_shadow(scene: Any, armature: Any, rig: Rig, floor: float = 0.0) -> bpy.types.Object:
    """The shadow of a character that stands on the world height `floor`."""
    parts = rig.bone_map.parts
    followed = [part for part in _FOLLOWED[rig.legs] if parts.get(part)]
    bones = [parts[part][0] for part in followed] or [""]
    scale = float(np.mean(np.abs(armature.matrix_world.to_scale())))
    height, (across, along, ahead) = rig.height * scale, _footprint(rig, followed)
    mesh: Any = bpy.data.meshes.new(f"{armature.name} shadow")
    rim = (oval(0, 0, 1, 1) * (across, along) + (0, ahead)) * scale
    mesh.from_pydata([(x, y, 0.0) for x, y in rim], [], [range(len(rim))])
    mesh.materials.append(_material())
    shadow: Any = bpy.data.objects.new(mesh.name, mesh)
    # No two lie in one plane, where they would flicker.
    sunk = height * (_SUNK + 0.0002 * (sum(_MARK in obj for obj in scene.objects) % 16))
    shadow[_MARK] = True
    shadow.location.z = floor - sunk
    (armature.users_collection or [scene.collection])[0].objects.link(shadow)
    for count, bone in enumerate(bones, start=1):
        follow = _constraint(shadow, "COPY_LOCATION", armature, bone)
        follow.use_z, follow.influence = False, 1 / count  # a running mean
    if along != across and parts.get("head"):
        turn = _constraint(shadow, "LOCKED_TRACK", armature, parts["head"][-1])
        turn.track_axis, turn.lock_axis = "TRACK_Y", "LOCK_Z"
    # Lowered along the line of sight, it still appears to be at the character's feet.
    slide = _constraint(shadow, "TRANSFORM", armature, "")
    slide.to_min_y = slide.to_max_y = sunk * AHEAD[1] / -AHEAD[2]
    _shrink_with_height(shadow, armature, rig, bones[0], floor, height)
    added: bpy.types.Object = shadow
    return added


def _footprint(rig: Rig, followed: list[str]) -> tuple[float, float, float]:
    """The radius across and along the body, and how far its middle is ahead of those parts."""
    skin = np.concatenate([link.skin for link in rig.links.values()])
    low = skin[skin[:, 2] <= skin[:, 2].min() + 0.4 * rig.height]  # not outstretched arms
    across, along, _ = np.ptp(low, axis=0) / 2
    if rig.legs != 4 and along < rig.height:
        radius = float(np.clip(1.25 * across, 0.25 * rig.height, 0.42 * rig.height))
        return radius, radius, 0.0
    joints = [rig.links[part].joint[1] for part in followed if part in rig.links] or [0.0]
    ahead = np.mean(joints) - (low[:, 1].min() + along)
    return max(1.3 * across, 0.3 * rig.height), max(1.15 * along, 0.45 * rig.height), ahead


def _shrink_with_height(
    shadow: Any, armature: Any, rig: Rig, bone: str, floor: float, height: float
) -> None:
    rest = np.array(armature.data.bones[bone].head_local) if bone else np.zeros(3)
    rest = rest + rig.rise * rig.to_armature[:3, 2] * bool(bone)
    standing = max(float(transformed(rest, armature.matrix_world)[2]), floor)
    shrink = _constraint(shadow, "TRANSFORM", armature, bone)
    shrink.map_to, shrink.mix_mode_scale = "SCALE", "MULTIPLY"
    shrink.map_to_x_from = shrink.map_to_y_from = "Z"
    shrink.from_min_z, shrink.from_max_z = standing, standing + height
    shrink.to_max_x_scale = shrink.to_max_y_scale = _SMALLEST


def _constraint(shadow: Any, kind: str, armature: Any, bone: str) -> Any:
    constraint = shadow.constraints.new(kind)
    constraint.target, constraint.subtarget = armature, bone
    return constraint


def _material() -> Any:
    found: Any
    for found in bpy.data.materials:
        if _MARK in found and found.library is None:
            return found
    material: Any = flat_material("C4C shadow", _TINT)
    tree = material.node_tree
    nodes = {node.type: node for node in tree.nodes}
    blend = tree.nodes.new("ShaderNodeMixShader")
    blend.inputs[0].default_value = _OPACITY
    tree.links.new(tree.nodes.new("ShaderNodeBsdfTransparent").outputs[0], blend.inputs[1])
    tree.links.new(nodes["EMISSION"].outputs[0], blend.inputs[2])
    tree.links.new(blend.outputs[0], nodes["OUTPUT_MATERIAL"].inputs[0])
    material.surface_render_method = "BLENDED"
    material.diffuse_color[3] = _OPACITY
    material[_MARK] = True
    return material
