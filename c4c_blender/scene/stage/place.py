"""Builds a place: a painted floor, with the sky and the scenery standing on it as flats."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar

import bpy
import numpy as np
from bpy.types import Collection, Mesh, Object, Scene

from ...engine.arrays import Floats
from ...engine.cast.colours import to_linear
from ...engine.staging.framing import AHEAD, UP, Framing, to_picture
from ...engine.staging.painting import Area, Coat, paint
from ...engine.staging.places import Place
from ..materials import colour_from, flat_material, tree_of
from .render_settings import make_transparent

# These are in the place's metres. The floor is lower than it looks, so a foot that dips under the
# actors' floor is still drawn whole.
_FLOOR = -0.12
_NEAREST_FLAT = 2.5
_COAT_GAP = 0.002
_LEAST_AREA = (-12.0, -4.0, 12.0, 8.0)  # room for an animator to reframe
_PAINT = "Paint"
_Height = TypeVar("_Height", float, Floats)


def build_place(
    scene: Scene,
    place: Place,
    area: Area,
    origin: tuple[float, float, float],
    unit: float,
    collection_named: Callable[[str], Collection],
) -> list[Object]:
    """Actors stand at `origin`, and `unit` is the world size of one of the place's metres."""
    if place.transparent:
        if not scene.render.film_transparent:
            make_transparent(scene)
        return []
    sky, ground, scenery = (paint(each, area) for each in (place.sky, place.ground, place.scenery))
    horizon = max((float(coat.polygons[..., 1].max()) for coat in ground), default=0.0)
    foot = min((float(coat.polygons[..., 1].min()) for coat in scenery), default=0.0)
    behind = max(_floor_depth(horizon), _floor_depth(foot), _NEAREST_FLAT)
    layers = {
        "sky": (sky, behind + _COAT_GAP * (len(ground) + len(scenery)) + 0.1),
        "ground": (ground, None),
        "scenery": (scenery, max(_floor_depth(foot) - _COAT_GAP * len(scenery), _NEAREST_FLAT)),
    }
    title = place.name.capitalize()
    material, flats = _paint_material(), []
    for layer, (coats, depth) in layers.items():
        if coats:
            mesh = _painted_mesh(f"{title} {layer}", coats, depth)
            mesh.materials.append(material)
            flat = bpy.data.objects.new(mesh.name, mesh)
            flat.location, flat.scale = origin, (unit, unit, unit)
            collection_named(title).objects.link(flat)
            flats.append(flat)
    return flats


def area_seen(framings: Sequence[Framing], origin: Sequence[float], unit: float) -> Area:
    x, y = to_picture(origin)
    edges = np.array([(f.left - x, f.bottom - y, f.right - x, f.top - y) for f in framings])
    edges = np.vstack([1.2 * edges.reshape(-1, 4) / unit, _LEAST_AREA])
    (left, bottom), (right, top) = np.floor(edges[:, :2].min(0)), np.ceil(edges[:, 2:].max(0))
    return float(left), float(bottom), float(right), float(top)


def _floor_depth(height: _Height) -> _Height:
    """How far back the floor is where it appears at this height in the picture."""
    return (height - _FLOOR * float(UP[2])) / float(UP[1])


def _placed(picture: Floats, depth: float | None) -> Floats:
    """Picture points on an upright flat this far back, or on the floor."""
    x, height = picture.T
    y = _floor_depth(height) if depth is None else np.full_like(x, depth)
    return np.stack([x, y, (height - y * UP[1]) / UP[2]], axis=-1)


def _painted_mesh(name: str, coats: Sequence[Coat], depth: float | None) -> Mesh:
    points, colours, sizes = [], [], []
    for index, coat in enumerate(coats):
        # Sliding a coat along the line of sight orders it without moving it in the picture.
        under = (len(coats) - 1 - index) * _COAT_GAP * AHEAD
        points.append(_placed(coat.polygons.reshape(-1, 2), depth) + under)
        low, high = (np.array([*to_linear(colour), 1.0]) for colour in coat.fill)
        colours.append(low + coat.blend.reshape(-1, 1) * (high - low))
        sizes.append(np.full(len(coat.polygons), coat.polygons.shape[1]))
    corners, counts = np.concatenate(points), np.concatenate(sizes)
    mesh = bpy.data.meshes.new(name)
    mesh.vertices.add(len(corners))
    mesh.loops.add(len(corners))
    mesh.polygons.add(len(counts))
    mesh.vertices.foreach_set("co", corners.astype(np.float32).ravel())
    mesh.loops.foreach_set("vertex_index", np.arange(len(corners), dtype=np.int32))
    mesh.polygons.foreach_set("loop_start", (np.cumsum(counts) - counts).astype(np.int32))
    mesh.update(calc_edges=True)
    layer = mesh.color_attributes.new(_PAINT, "FLOAT_COLOR", "POINT")
    assert isinstance(layer, bpy.types.FloatColorAttribute)
    layer.data.foreach_set("color", np.concatenate(colours).astype(np.float32).ravel())
    mesh.color_attributes.active_color_index = mesh.color_attributes.render_color_index = 0
    return mesh


def _paint_material() -> bpy.types.Material:
    material = flat_material("C4C paint", "#b9d9c4")
    source = tree_of(material).nodes.new("ShaderNodeVertexColor")
    colour_from(material, source)
    assert isinstance(source, bpy.types.ShaderNodeVertexColor)
    source.layer_name, source.location = _PAINT, (-350, 0)
    return material
