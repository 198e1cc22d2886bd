"""One mesh from all that an object draws."""

from __future__ import annotations

from collections.abc import Sequence

import bmesh
import bpy
import numpy as np
from bpy.types import Material, Mesh

from ...engine.arrays import Floats
from ...scene.bulk import read_all
from ...scene.surfaces import Surface, world_points
from .scratch import Scratch


def joined(surfaces: Sequence[Surface], to_mesh: Floats, scratch: Scratch) -> Mesh:
    """Its vertices are the surfaces' in order, in the space that `to_mesh` leads to."""
    materials = list(dict.fromkeys(it for each in surfaces for it in each.materials or [None]))
    patterns: dict[object, Mesh] = {}
    whole = bmesh.new()
    try:
        for surface in surfaces:
            placed = surface._replace(to_world=to_mesh @ surface.to_world)
            key = surface.mesh, *surface.materials, np.linalg.det(placed.to_world) < 0
            if key not in patterns:
                patterns[key] = _pattern(placed, materials, scratch)
            points = world_points([placed]).astype(np.float32)
            patterns[key].vertices.foreach_set("co", points.ravel())
            whole.from_mesh(patterns[key], use_shape_key=False)
        mesh = bpy.data.meshes.new("Joined")
        whole.to_mesh(mesh)
    finally:
        whole.free()
    for material in materials:
        mesh.materials.append(material)
    return mesh


def _pattern(surface: Surface, materials: list[Material | None], scratch: Scratch) -> Mesh:
    """A copy that fits the whole: its materials' numbers, its UV map's name, and faces outward."""
    mesh = scratch.own(surface.mesh.copy())
    numbers = np.array([materials.index(each) for each in surface.materials or [None]], np.int32)
    own = read_all(mesh.polygons, "material_index", kind=np.int32)
    mesh.polygons.foreach_set("material_index", numbers[np.minimum(own, len(numbers) - 1)])
    if len(mesh.uv_layers) == 1:
        mesh.uv_layers[0].name = "UVMap"
    if np.linalg.det(surface.to_world) < 0:
        mesh.flip_normals()
    return mesh
