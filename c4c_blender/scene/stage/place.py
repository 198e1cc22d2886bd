"""Builds a place: a painted floor, with the sky and the scenery standing on it as flats."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar

import bpy
import numpy as np
from bpy.types import Collection, Material, Mesh, Node, Object, Scene

from ...engine.arrays import Floats
from ...engine.cast.colours import to_linear
from ...engine.staging.framing import AHEAD, UP
from ...engine.staging.painting import Area, Coat
from ...engine.staging.setting import Setting, footprint
from ..materials import colour_from, flat_material, nodes_of, see_through, tree_of
from .backdrop import picture_corners, picture_mesh
from .render_settings import make_transparent

# These are in the place's metres. The floor is lower than it looks, so a foot that dips under the
# actors' floor is still drawn whole.
_FLOOR = -0.12
_NEAREST_FLAT = 2.5
_BEHIND_ACTORS, _BEHIND_DOORS = 0.7, 2.2  # an actor waits behind a door before it opens
_LOWEST_FOOT = 0.25  # scenery that is painted any lower is sunk in the ground
_COAT_GAP = 0.0005
_BRIGHTEST = 3.0  # a white light multiplies the colour that it falls on by this
_PICTURE_DEPTH = 6.0
_PAINT = "Paint"
_Height = TypeVar("_Height", float, Floats)


def build_place(
    scene: Scene,
    setting: Setting,
    area: Area,
    collection_named: Callable[[str], Collection],
    doors: Sequence[float] = (),
) -> list[Object]:
    """The flats that cover the area. `doors` has the y of each that is not the place's own."""
    place, title = setting.place, setting.title
    if place.transparent:
        if not scene.render.film_transparent:
            make_transparent(scene)
        return []
    nearest = _nearest_flat(setting, doors)
    if place.picture:
        corners = _placed(picture_corners(area), max(nearest, _PICTURE_DEPTH))
        name, tint = f"Background {place.name}", setting.tinted((1.0, 1.0, 1.0))
        meshes = [picture_mesh(name, place.picture, corners, tint)]
    else:
        meshes = _painted_meshes(setting, area, nearest)
    flats = [bpy.data.objects.new(mesh.name, mesh) for mesh in meshes]
    for flat in flats:
        flat.location, flat.scale = setting.origin, (setting.unit,) * 3
        collection_named(title).objects.link(flat)
    return flats


def _nearest_flat(setting: Setting, doors: Sequence[float]) -> float:
    furniture = setting.place.furniture
    doors = [*doors, *(each.at[1] for each in furniture if each.model.is_door)]
    backs = (float(footprint(each)[:, 1].max()) + 0.1 for each in furniture)
    needs = (*backs, *(y + _BEHIND_DOORS for y in doors), setting.place.back + _BEHIND_ACTORS)
    return max(*needs, _NEAREST_FLAT) + setting.set_back


def _painted_meshes(setting: Setting, area: Area, nearest: float) -> list[Mesh]:
    sky, ground, scenery = setting.coats(area)
    horizon = max((float(coat.polygons[..., 1].max()) for coat in ground), default=0.0)
    feet = (float(coat.polygons[..., 1].min()) for coat in scenery if coat.is_solid)
    foot = _floor_depth(max(min(feet, default=horizon), _LOWEST_FOOT))
    thickness = _COAT_GAP * len(scenery)
    front = max(foot - thickness, nearest)
    # The floor slides away too, where it would hide the feet of scenery that stands so far back.
    slide = max(front + thickness - foot if scenery else 0.0, setting.set_back) / float(AHEAD[1])
    behind = max(_floor_depth(horizon) + slide + _COAT_GAP * len(ground), front + thickness) + 0.1
    layers = {
        "sky": (sky, behind, 0.0),
        "ground": (ground, None, slide),
        "scenery": (scenery, front, 0.0),
    }
    meshes = [
        _painted_mesh(f"{setting.title} {layer}", coats, depth, away)
        for layer, (coats, depth, away) in layers.items()
        if coats
    ]
    used = max(map(_slot, (*sky, *ground, *scenery)), default=0)
    for make in (_paint_material, _glaze_material, _light_material)[: used + 1]:
        material = make()
        for mesh in meshes:
            mesh.materials.append(material)
    return meshes


def _floor_depth(height: _Height) -> _Height:
    """How far back the floor is where it appears at this height in the picture."""
    return (height - _FLOOR * float(UP[2])) / float(UP[1])


def _placed(picture: Floats, depth: float | None) -> Floats:
    """Picture points on an upright flat this far back, or on the floor."""
    x, height = picture.T
    y = _floor_depth(height) if depth is None else np.full_like(x, depth)
    return np.stack([x, y, (height - y * UP[1]) / UP[2]], axis=-1)


def _painted_mesh(name: str, coats: Sequence[Coat], depth: float | None, away: float) -> Mesh:
    points, colours, sizes, slots = [], [], [], []
    for index, coat in enumerate(coats):
        # Sliding a coat along the line of sight orders it without moving it in the picture.
        under = ((len(coats) - 1 - index) * _COAT_GAP + away) * AHEAD
        points.append(_placed(coat.polygons.reshape(-1, 2), depth) + under)
        low, high = np.column_stack([list(map(to_linear, coat.fill)), coat.opacity])
        if coat.lights:
            low, high = (
                np.append(1 + it[3] * (_BRIGHTEST * it[:3] - 1), 1.0) for it in (low, high)
            )
        colours.append(low + coat.blend.reshape(-1, 1) * (high - low))
        sizes.append(np.full(len(coat.polygons), coat.polygons.shape[1]))
        slots.append(np.full(len(coat.polygons), _slot(coat), np.int32))
    corners, counts = np.concatenate(points), np.concatenate(sizes)
    mesh = bpy.data.meshes.new(name)
    mesh.vertices.add(len(corners))
    mesh.loops.add(len(corners))
    mesh.polygons.add(len(counts))
    mesh.vertices.foreach_set("co", corners.astype(np.float32).ravel())
    mesh.loops.foreach_set("vertex_index", np.arange(len(corners), dtype=np.int32))
    mesh.polygons.foreach_set("loop_start", (np.cumsum(counts) - counts).astype(np.int32))
    mesh.polygons.foreach_set("material_index", np.concatenate(slots))
    mesh.update(calc_edges=True)
    layer = mesh.color_attributes.new(_PAINT, "FLOAT_COLOR", "POINT")
    assert isinstance(layer, bpy.types.FloatColorAttribute)
    layer.data.foreach_set("color", np.concatenate(colours).astype(np.float32).ravel())
    mesh.color_attributes.active_color_index = mesh.color_attributes.render_color_index = 0
    return mesh


def _slot(coat: Coat) -> int:
    return 2 if coat.lights else 0 if coat.is_solid else 1


def _paint_material(name: str = "C4C paint") -> Material:
    material = flat_material(name, "#b9d9c4")
    source = tree_of(material).nodes.new("ShaderNodeVertexColor")
    colour_from(material, source)
    assert isinstance(source, bpy.types.ShaderNodeVertexColor)
    source.layer_name, source.location = _PAINT, (-350, 0)
    return material


def _glaze_material(name: str = "C4C glaze") -> Material:
    material = _paint_material(name)
    see_through(material, _paint_of(material).outputs[1])
    material.diffuse_color[3] = 0.0  # the solid view cannot fade it
    return material


def _light_material() -> Material:
    """A filter that lets through more than it is given, so what is behind keeps its contrast."""
    material = _glaze_material("C4C lamplight")
    links, (clear,) = tree_of(material).links, nodes_of(material, "BSDF_TRANSPARENT")
    links.new(_paint_of(material).outputs[0], clear.inputs[0])
    links.new(clear.outputs[0], nodes_of(material, "OUTPUT_MATERIAL")[0].inputs[0])
    return material


def _paint_of(material: Material) -> Node:
    return nodes_of(material, "VERTEX_COLOR")[0]
