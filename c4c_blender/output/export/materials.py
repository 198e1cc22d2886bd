"""Materials for games, which cannot read the nodes of a cel material."""

from __future__ import annotations

from collections.abc import Callable

import bpy
import numpy as np
from bpy.types import Material, Object

from ...scene.bulk import read_all
from ...scene.materials import PAINT, RESTYLED_FROM, nodes_of, set_value
from ...scene.typed import custom_properties, mesh_data
from .scratch import Scratch


def dress(mesh: Object, stand_in: Callable[[Material], Material]) -> None:
    """Keeps only the slots that faces use, which leaves out the ink of the hull."""
    data = mesh_data(mesh)
    slots = list(data.materials)
    if not slots:
        return
    indices = read_all(data.polygons, "material_index", kind=np.int32)
    used, renumbered = np.unique(np.minimum(indices, len(slots) - 1), return_inverse=True)
    data.materials.clear()
    for material in (slots[index] for index in used):
        data.materials.append(material and stand_in(material))
    data.polygons.foreach_set("material_index", renumbered.astype(np.int32))


def game_material(scratch: Scratch, material: Material) -> Material:
    """A cel material gets a matt stand-in of its colour. Others are exported as they are."""
    if not is_cel(material):
        return material
    if isinstance(original := custom_properties(material).get(RESTYLED_FROM), Material):
        return original
    matt = scratch.own(bpy.data.materials.new("Matt"), material.name)
    if matt.node_tree is None:
        matt.use_nodes = True
    matt.diffuse_color = material.diffuse_color
    inputs = {socket.identifier: socket for socket in nodes_of(matt, "BSDF_PRINCIPLED")[0].inputs}
    set_value(inputs["Base Color"], material.diffuse_color)
    set_value(inputs["Roughness"], 1.0)
    return matt


def is_cel(material: Material) -> bool:
    if nodes_of(material, "BSDF_PRINCIPLED") or not nodes_of(material, "EMISSION"):
        return False
    return PAINT in custom_properties(material) or bool(nodes_of(material, "NEW_GEOMETRY"))
