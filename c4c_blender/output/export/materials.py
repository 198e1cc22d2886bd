"""Materials for games, which cannot read the nodes of a cel material."""

from __future__ import annotations

import bpy
import numpy as np
from bpy.types import Material, Object

from ...scene.materials import set_value
from ...scene.typed import custom_properties, mesh_data
from .scratch import Scratch

_CAST_PAINT = "c4c_paint"
_RESTYLED_FROM = "c4c_original"


class GameMaterials:
    """Gives each cel material one matt stand-in of its colour. Others are exported as they are."""

    def __init__(self, scratch: Scratch) -> None:
        self._scratch = scratch
        self._made: dict[Material, Material] = {}

    def dress(self, mesh: Object, original: Object) -> None:
        """Keep only the slots that faces use, which leaves out the ink of the hull."""
        data = mesh_data(mesh)
        slots = [slot.material for slot in original.material_slots]
        slots += list(data.materials)[len(slots) :]  # a modifier can add more
        if not slots:
            return
        indices = np.empty(len(data.polygons), np.int32)
        data.polygons.foreach_get("material_index", indices)
        used, renumbered = np.unique(np.minimum(indices, len(slots) - 1), return_inverse=True)
        data.materials.clear()
        for index in used:
            data.materials.append(self._for_games(slots[index]))
        data.polygons.foreach_set("material_index", renumbered.astype(np.int32))

    def _for_games(self, material: Material | None) -> Material | None:
        if material is None or not _is_cel(material):
            return material
        if isinstance(original := custom_properties(material).get(_RESTYLED_FROM), Material):
            return original
        if material not in self._made:
            self._made[material] = self._matt(material)
        return self._made[material]

    def _matt(self, cel: Material) -> Material:
        matt = self._scratch.own(bpy.data.materials.new("Matt"), cel.name)
        if matt.node_tree is None:
            matt.use_nodes = True
        matt.diffuse_color = cel.diffuse_color
        shader = _nodes(matt, "BSDF_PRINCIPLED")[0]
        inputs = {socket.identifier: socket for socket in shader.inputs}
        set_value(inputs["Base Color"], cel.diffuse_color)
        set_value(inputs["Roughness"], 1.0)
        return matt


def _is_cel(material: Material) -> bool:
    if _nodes(material, "BSDF_PRINCIPLED") or not _nodes(material, "EMISSION"):
        return False
    return _CAST_PAINT in custom_properties(material) or bool(_nodes(material, "NEW_GEOMETRY"))


def _nodes(material: Material, kind: str) -> list[bpy.types.Node]:
    tree = material.node_tree
    return [node for node in tree.nodes if node.type == kind] if tree else []
