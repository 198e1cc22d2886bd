"""Where a character's meshes and joints are, as Blender evaluates them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from bpy.types import Depsgraph, LayerCollection, Object, Scene
from mathutils import Matrix

from ..engine.arrays import Floats
from .materials import is_outline
from .rigs.skin import meshes_of, positions
from .typed import mesh_data


@contextmanager
def keeping_frame(scene: Scene) -> Iterator[None]:
    """Returns the scene to its current frame afterwards."""
    frame, subframe = scene.frame_current, scene.frame_subframe
    try:
        yield
    finally:
        scene.frame_set(frame, subframe=subframe)


@contextmanager
def without_ink(armature: Object) -> Iterator[None]:
    """An outline's width follows the camera, so what a camera is aimed at must not depend on it."""
    modifiers = (each for mesh in meshes_of(armature) for each in mesh.modifiers)
    outlines = [each for each in modifiers if is_outline(each) and each.show_viewport]
    for each in outlines:
        each.show_viewport = False
    try:
        yield
    finally:
        for each in outlines:
            each.show_viewport = True


def evaluate_at(scene: Scene, frame: float) -> Depsgraph:
    """The dependency graph of the scene at this frame."""
    camera = scene.camera
    scene.frame_set(int(frame // 1), subframe=frame % 1)
    if scene.camera != camera:  # a marker changes it only after the drivers that read it have run
        scene.frame_set(int(frame // 1), subframe=frame % 1)
    depsgraph = scene.view_layers[0].depsgraph
    assert depsgraph is not None  # going to a frame makes it
    return depsgraph


def rendered_objects(scene: Scene) -> list[Object]:
    """The objects in collections that render, in the order of their names."""

    def walk(layer: LayerCollection) -> Iterator[Object]:
        if not (layer.exclude or layer.collection.hide_render):
            yield from layer.collection.objects
        if not layer.collection.hide_render:
            for child in layer.children:
                yield from walk(child)

    _ = scene.view_layers[0].active_layer_collection  # or Blender 5 lists a new collection as None
    return sorted(set(walk(scene.view_layers[0].layer_collection)), key=lambda obj: obj.name_full)


def local_points(evaluated: Object) -> Floats:
    """The vertices of an evaluated mesh object, in its own space."""
    return positions(mesh_data(evaluated))


def transformed(points: Floats, matrix: Matrix | Floats) -> Floats:
    array = np.array(matrix)
    return np.asarray(points @ array[:3, :3].T + array[:3, 3])


def skin_points(armature: Object, depsgraph: Depsgraph) -> Floats:
    """Every vertex of the character that a render shows, in world space."""
    shown = [obj.evaluated_get(depsgraph) for obj in meshes_of(armature) if not obj.hide_render]
    clouds = [transformed(local_points(each), each.matrix_world) for each in shown]
    return np.concatenate([np.zeros((0, 3)), *clouds])
