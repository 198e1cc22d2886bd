"""A character's surface at rest, as triangles that each know the bone that moves them most."""

from __future__ import annotations

from collections.abc import Mapping

import bpy
import numpy as np
from bpy.types import Object

from ...engine.arrays import Floats, Ints
from ...scene.bulk import read_all
from ...scene.measure import local_points, transformed
from ...scene.rigs.skin import is_deformed_by, meshes_of
from ...scene.typed import armature_data, bones_of, mesh_data
from ..render.tracing import changed


def rest_surface(armature: Object, numbers: Mapping[str, int]) -> tuple[Floats, Ints]:
    """Triangles (n, 3, 3) in the armature's space, and their bones' `numbers`, or -1."""
    corners, owners = [np.zeros((0, 3, 3))], [np.zeros(0, int)]
    deforming = {it.name: numbers[it.name] for it in bones_of(armature) if it.use_deform}
    with changed(armature_data(armature), pose_position="REST"):
        depsgraph = bpy.context.evaluated_depsgraph_get()
        to_armature = armature.evaluated_get(depsgraph).matrix_world.inverted_safe()
        meshes = meshes_of(armature)
        for obj in [each for each in meshes if not each.hide_render] or meshes:
            shown = obj.evaluated_get(depsgraph)
            points = transformed(local_points(shown), to_armature @ shown.matrix_world)
            triangles = read_all(mesh_data(shown).loop_triangles, "vertices", 3, kind=np.int32)
            if is_deformed_by(obj, armature):
                bones = _heaviest(shown, deforming)[triangles]
            else:
                bones = np.full(triangles.shape, numbers.get(_parent_bone(obj, armature), -1))
            sound = np.isfinite(points[triangles]).all(axis=(1, 2))
            corners.append(points[triangles[sound]])
            owners.append(np.where(bones[:, 1] == bones[:, 2], bones[:, 1], bones[:, 0])[sound])
    return np.concatenate(corners), np.concatenate(owners)


def _heaviest(mesh: Object, numbers: Mapping[str, int]) -> Ints:
    bones = {it.index: numbers[it.name] for it in mesh.vertex_groups if it.name in numbers}
    weights = (
        [(each.weight, bones[each.group]) for each in vertex.groups if each.group in bones]
        for vertex in mesh_data(mesh).vertices
    )
    return np.array([max(each, default=(0, -1))[1] for each in weights], int)


def _parent_bone(thing: Object, armature: Object) -> str:
    while thing.parent is not None and thing.parent != armature:
        thing = thing.parent
    return thing.parent_bone if thing.parent_type == "BONE" else ""
