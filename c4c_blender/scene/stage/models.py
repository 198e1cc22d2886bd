"""A model from the user's own file, as one mesh in the cast's look."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Depsgraph, Mesh, Object
from mathutils import Matrix

from ...engine.problems import InputError, refuse
from ...engine.staging.props.model import Point
from ..cast.toon import restyle_objects
from ..materials import is_outline
from ..measure import local_points
from ..rigs.files import borrowed_objects
from ..typed import mesh_data

_KEPT_SIZES = (0.03, 2.5)  # outside these, a file's units are taken not to be metres
_USUAL_SIZE = 0.35
_THINNEST = 0.002
MAX_FACES = 500_000
_UV_MAP = "UVMap"


def import_model(name: str, file: Path, size: float | None, ink: float) -> tuple[Object, Point]:
    """An object that is in no collection, and its measures. Nothing else of the file is kept."""
    try:
        with borrowed_objects(file) as (objects, kept):
            model = _joined(objects)
            measures = _stand(model, size)
            restyle_objects([model], max(measures), ink)
            kept.add(model)
    except InputError as error:
        raise error.within(str(file)) from None
    model.name = mesh_data(model).name = name  # only now, as the file may have used that name
    return model, measures


def _joined(objects: Sequence[Object]) -> Object:
    """What a render would show of them, with modifiers and poses applied."""
    scene = bpy.data.scenes.new("C4C model")
    handles = {bone.custom_shape for each in objects if each.pose for bone in each.pose.bones}
    for each in objects:
        if not (each.hide_render or each in handles or each.display_type in ("WIRE", "BOUNDS")):
            each.hide_viewport = False
            for modifier in each.modifiers:  # an old outline would become a solid shell
                modifier.show_viewport = modifier.show_render and not is_outline(modifier)
            scene.collection.objects.link(each)
    with bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0]):
        meshes = list(_meshes(bpy.context.evaluated_depsgraph_get()))
        if not meshes:
            fix = "check that it holds a mesh that is shown in renders, and export it again"
            raise refuse("empty-model", "this file has no surface to show", fix)
        pieces = [bpy.data.objects.new("Model", mesh) for mesh in meshes]
        for each in pieces:
            scene.collection.objects.link(each)
        if len(pieces) > 1:
            scene.view_layers[0].update()
            with bpy.context.temp_override(
                active_object=pieces[0], selected_editable_objects=pieces
            ):
                bpy.ops.object.join()
    return pieces[0]


def _meshes(depsgraph: Depsgraph) -> Iterator[Mesh]:
    faces = 0
    for instance in depsgraph.object_instances:
        shown = instance.object  # a curve or a text is listed again, as a mesh
        if shown is None or shown.type != "MESH" or not mesh_data(shown).polygons:
            continue
        if (faces := faces + len(mesh_data(shown).polygons)) > MAX_FACES:
            says = f"this model has more than the limit of {MAX_FACES:,} faces"
            raise refuse("too-large", says, "simplify it with a Decimate modifier")
        mesh = bpy.data.meshes.new_from_object(shown)
        mesh.transform(instance.matrix_world)
        if instance.matrix_world.is_negative:
            mesh.flip_normals()
        if not mesh.materials:
            mesh.materials.append(None)
        for layer in (it for it in mesh.uv_layers if it.active_render):
            layer.name = _UV_MAP  # maps are joined by name
        yield mesh


def _stand(model: Object, size: float | None) -> Point:
    points = local_points(model)
    low, high = points.min(axis=0), points.max(axis=0)
    if not 0 < (longest := float((high - low).max())) < math.inf:
        raise refuse(
            "empty-model", "this model has no size that can be measured", "export it again"
        )
    if size is None:
        size = longest if _KEPT_SIZES[0] <= longest <= _KEPT_SIZES[1] else _USUAL_SIZE
    foot = np.append((low + high)[:2] / 2, low[2])
    mesh_data(model).transform(
        Matrix.Scale(size / longest, 4) @ Matrix.Translation((-foot).tolist())
    )
    width, depth, height = np.maximum((high - low) * size / longest, _THINNEST).tolist()
    return width, depth, height
