"""The faces that Blender draws for an object of any kind, with those of its instances."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import NamedTuple, cast

import numpy as np
from bpy.types import Depsgraph, Material, Mesh, Object

from ..engine.arrays import Floats
from .bulk import read_all
from .rigs.skin import positions


class Surface(NamedTuple):
    """It lasts only until its graph is evaluated again."""

    mesh: Mesh
    to_world: Floats
    materials: list[Material | None]
    is_instance: bool


def surfaces_in(depsgraph: Depsgraph, things: Collection[Object]) -> dict[Object, list[Surface]]:
    """Those that the graph does not show are left out. A curve's faces are an instance of it."""
    found: dict[Object, list[Surface]] = {}
    for each in depsgraph.object_instances:
        drawn = cast(Object, each.object)
        owner = cast(Object, (each.parent if each.is_instance and each.parent else drawn).original)
        if owner not in things:
            continue
        surfaces = found.setdefault(owner, [])
        is_drawn = each.is_instance or not drawn.is_instancer or _shows_itself(drawn)
        if is_drawn and isinstance(drawn.data, Mesh) and len(drawn.data.polygons):
            materials = [slot.material and slot.material.original for slot in drawn.material_slots]
            surfaces.append(
                Surface(drawn.data, np.array(each.matrix_world), materials, each.is_instance)
            )
    return found


def world_points(surfaces: Iterable[Surface], loose: bool = True) -> Floats:
    """Every vertex in order, or without the `loose` ones, which are in no face."""
    clouds = [np.zeros((0, 3))]
    for mesh, to_world, _, _ in surfaces:
        points = positions(mesh)
        if not loose:
            used = np.zeros(len(points), bool)
            used[read_all(mesh.loops, "vertex_index", kind=np.int32)] = True
            points = points[used]
        clouds.append(points @ to_world[:3, :3].T + to_world[:3, 3])
    return np.concatenate(clouds)


def _shows_itself(instancer: Object) -> bool:
    has_switch = instancer.instance_type != "NONE" or len(instancer.particle_systems)
    return instancer.show_instancer_for_render or not has_switch
