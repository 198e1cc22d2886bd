"""Where a character's meshes and joints are, as Blender evaluates them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from ..engine.arrays import Floats


@contextmanager
def keeping_frame(scene: Any) -> Iterator[None]:
    """Returns the scene to its current frame afterwards."""
    frame, subframe = scene.frame_current, scene.frame_subframe
    try:
        yield
    finally:
        scene.frame_set(frame, subframe=subframe)


def evaluate_at(scene: Any, frame: float) -> Any:
    """The dependency graph of the scene at this frame."""
    scene.frame_set(int(frame // 1), subframe=frame % 1)
    return scene.view_layers[0].depsgraph


def rendered_objects(scene: Any) -> list[Any]:
    """The objects in collections that render, in the order of their names."""

    def walk(layer: Any) -> Iterator[Any]:
        if not (layer.exclude or layer.collection.hide_render):
            yield from layer.collection.objects
        if not layer.collection.hide_render:
            for child in layer.children:
                yield from walk(child)

    return sorted(set(walk(scene.view_layers[0].layer_collection)), key=lambda obj: obj.name_full)


def meshes_of(armature: Any) -> list[Any]:
    """The mesh objects that the armature deforms or carries."""
    carried = set(armature.children_recursive)
    return [
        obj
        for obj in armature.users_scene[0].objects
        if obj.type == "MESH"
        and (
            obj in carried
            or any(each.type == "ARMATURE" and each.object == armature for each in obj.modifiers)
        )
    ]


def local_points(evaluated: Any) -> Floats:
    """The vertices of an evaluated mesh object, in its own space."""
    positions = evaluated.data.attributes.get("position")
    points = np.empty(3 * len(evaluated.data.vertices), dtype=np.float32)
    if positions is not None:
        positions.data.foreach_get("vector", points)
    return points.reshape(-1, 3)


def transformed(points: Floats, matrix: Any) -> Floats:
    array = np.array(matrix)
    return np.asarray(points @ array[:3, :3].T + array[:3, 3])


def skin_points(armature: Any, depsgraph: Any) -> Floats:
    """Every vertex of the character that a render shows, in world space."""
    shown = [obj.evaluated_get(depsgraph) for obj in meshes_of(armature) if not obj.hide_render]
    clouds = [transformed(local_points(each), each.matrix_world) for each in shown]
    return np.concatenate([np.zeros((0, 3)), *clouds])
