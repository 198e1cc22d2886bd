"""A working copy of a character, in a scene of its own, on which clips are played."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...engine.arrays import Floats
from ...scene import compat
from ...scene.actions import shape_actions
from ...scene.rigs.drivers import BONE_PATH
from ...scene.rigs.skin import meshes_of, world_matrix
from ...scene.timing import current_scene
from .scratch import Scratch, animated_parts, point_at_copies


class WorkingCopy:
    """It has the rig's constraints and drivers, and none of its actions."""

    def __init__(self, armature: Any, scratch: Scratch) -> None:
        self.scene = scratch.scene(current_scene())
        self.original = armature
        homes = set(armature.users_scene)
        meshes = [
            each
            for each in meshes_of(armature)
            if not each.hide_render and (not homes or homes.intersection(each.users_scene))
        ]
        things = dict.fromkeys((armature, *armature.children_recursive, *meshes))
        copies = _linked_copies(list(things), scratch)
        for thing in things:
            self.scene.collection.objects.link(copies[thing])
        self.armature = copies[armature]
        self.meshes: dict[Any, Any] = {each: copies[each] for each in meshes}
        self.skinned = {each for each in meshes if _unbind(copies[each], self.armature)}
        self._keys = {
            each: copy.data.shape_keys
            for each, copy in self.meshes.items()
            if copy.data.shape_keys and copy.data.shape_keys.use_relative
        }
        self._stand_still(scratch)

    def shape_keys(self, mesh: Any) -> list[Any]:
        """The copy's shape keys, less the basis."""
        return list(self._keys[mesh].key_blocks)[1:] if mesh in self._keys else []

    def forget_poses(self, actions: Sequence[Any]) -> None:
        """Put to rest all that these actions key, so that none shows what another left behind."""
        for action in actions:
            for curve in compat.fcurves(action):
                on_bone = BONE_PATH.fullmatch(curve.data_path)
                name = bpy.utils.unescape_identifier(on_bone[1]) if on_bone else ""
                if name in self.armature.pose.bones and on_bone:
                    bone = self.armature.pose.bones[name]
                    if on_bone[2].startswith(("location", "rotation_", "scale")):
                        prop = bone.bl_rna.properties.get(on_bone[2])
                        if getattr(prop, "is_array", False):
                            setattr(bone, on_bone[2], prop.default_array)
            for mesh, shapes in shape_actions(action):
                keyed = {curve.data_path for curve in compat.fcurves(shapes)}
                for key in self.shape_keys(mesh):
                    if key.path_from_id("value") in keyed:
                        key.value = 0.0

    def play(self, action: Any) -> None:
        compat.set_action(self.armature.animation_data_create(), action)
        shapes = dict(shape_actions(action))
        for mesh, keys in self._keys.items():
            compat.set_action(keys.animation_data_create(), shapes.get(mesh))
            keys.update_tag()
        self.armature.update_tag()

    def rest(self) -> None:
        """End the playing: bones at rest, and shape keys at 0 with nothing driving them."""
        self.armature.data.pose_position = "REST"
        for mesh, keys in self._keys.items():
            keys.animation_data_clear()
            self.meshes[mesh].show_only_shape_key = False
            for key in self.shape_keys(mesh):
                key.slider_min = min(key.slider_min, 0.0)
                key.slider_max = max(key.slider_max, 1.0)
                key.value = 0.0

    def go_to(self, frame: float) -> None:
        self.scene.frame_set(int(frame // 1), subframe=frame % 1)

    def depsgraph(self) -> Any:
        # Not through the context or `ViewLayer.update`: those make the graph write what it
        # evaluates back, also onto any original that an action or a constraint refers to.
        depsgraph = self.scene.view_layers[0].depsgraph
        depsgraph.update()
        return depsgraph

    def shape_values(self, mesh: Any, depsgraph: Any) -> Floats:
        blocks = self._keys[mesh].evaluated_get(depsgraph).key_blocks
        values = np.empty(len(blocks), np.float32)
        blocks.foreach_get("value", values)
        return values[1:]

    def _stand_still(self, scratch: Scratch) -> None:
        """Stay where the original's parent has it now, whatever that parent goes on to do."""
        self.armature.data.pose_position = "POSE"
        if self.armature.parent is not None:
            offset = world_matrix(self.original) @ np.linalg.pinv(self.original.matrix_basis)
            self.armature.parent = scratch.own(bpy.data.objects.new("Anchor", None))
            self.armature.matrix_parent_inverse = Matrix(offset.tolist())


def _linked_copies(things: Sequence[Any], scratch: Scratch) -> dict[Any, Any]:
    copies = {}
    for thing in things:
        if thing.mode == "EDIT":
            thing.update_from_editmode()
        copy = copies[thing] = scratch.copy(thing)
        copy.hide_viewport = False
        if thing.data is not None:
            copy.data = copies[thing.data] = scratch.copy(thing.data)
            if getattr(thing.data, "shape_keys", None):
                copies[thing.data.shape_keys] = copy.data.shape_keys
        for data in animated_parts(copy):
            data.use_tweak_mode = False
            for track in list(data.nla_tracks):
                data.nla_tracks.remove(track)
            data.action = None
            data.action_influence, data.action_blend_type = 1.0, "REPLACE"
    for thing in things:
        point_at_copies(copies[thing], copies)
    return copies


def _unbind(mesh: Any, armature: Any) -> bool:
    """Switch off the skinning and the ink hull, a solid shell in a game. Was it skinned?"""
    skinned = mesh.parent == armature and mesh.parent_type == "ARMATURE"
    for modifier in mesh.modifiers:
        if modifier.type == "ARMATURE":
            skinned = skinned or modifier.object == armature
            modifier.show_viewport = False
        elif modifier.type == "SOLIDIFY" and modifier.use_flip_normals:
            modifier.show_viewport = False
    return bool(skinned)
