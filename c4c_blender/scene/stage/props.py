"""Props and furniture as objects, in the cast's look."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import cast

import bpy
import numpy as np
from bpy.types import Collection, Material, NodeSocketColor, Object, SolidifyModifier

from ...engine.arrays import Floats
from ...engine.cast.colours import INK, Colour, parse_colour, to_hex, to_linear
from ...engine.staging.framing import AHEAD
from ...engine.staging.props.meshing import Paint, surface_of
from ...engine.staging.props.model import ORIGIN, Door, Part, Point, Prop
from ..materials import add_outline, cel_material, nodes_of
from ..typed import custom_properties
from .labels import add_labels
from .models import import_model

BEYOND_DOOR = 1.8  # how far behind a doorway its panel is, along the camera's line of sight
_COLOUR = "c4c_prop_colour"  # on a material that props share
_INK_GROUP = "Ink"
_NO_INK = 0.06  # of the outline's width: with none at all, the hull would fight with the surface
_THING_INK, _FURNITURE_INK = 0.008, 0.0105
_PANEL_OVERLAP = 0.03  # hidden by the frame

Tint = Callable[[Colour], Colour]
_Painter = Callable[[Paint], Material]


def add_prop(
    name: str,
    prop: Prop,
    collection: Collection,
    colour: str = "",
    label: str = "",
    tint: Tint | None = None,
) -> list[Object]:
    """The prop, and then its children: a door's leaf and panel, or the two sides of a label."""
    main = parse_colour(colour or prop.colour)
    shared = {custom_properties(it)[_COLOUR]: it for it in bpy.data.materials if _is_shared(it)}

    def material(paint: Paint) -> Material:
        code = to_hex(tint(paint.mixed(main)) if tint else paint.mixed(main))
        if code not in shared:
            shared[code] = cel_material(f"Prop {code}", code)
            custom_properties(shared[code])[_COLOUR] = code
        return shared[code]

    body, children = _solid(name, prop, prop.parts, ORIGIN, material), []
    if door := prop.door:
        children.append(_solid(f"{name} leaf", prop, door.leaf, door.hinge, material))
        if door.beyond:
            children.append(_panel(f"{name} beyond", door, material(Paint(door.beyond))))
    if label.strip():
        letters = to_hex(INK) if np.dot(main, (0.3, 0.6, 0.1)) > 0.45 else "white"
        children += add_labels(name, label, prop.size, material(Paint(letters)))
    for child in children:
        child.parent = body
    for each in (body, *children):
        collection.objects.link(each)
    return [body, *children]


def add_model(
    name: str, file: str | Path, collection: Collection, size: float | None = None
) -> tuple[list[Object], Point]:
    """The user's own model as one object, and its measures. `size` is its longest side."""
    model, measures = import_model(name, Path(file), size, _THING_INK)
    collection.objects.link(model)
    return [model], measures


def _is_shared(material: Material) -> bool:
    """One that the user has repainted is theirs, and is given to no new prop."""
    if material.library or not (code := custom_properties(material).get(_COLOUR)):
        return False
    tones = [cast(NodeSocketColor, it.inputs[0]) for it in nodes_of(material, "EMISSION")]
    lit = to_linear(parse_colour(code))
    return any(math.dist(tone.default_value[:3], lit) < 1e-4 for tone in tones)


def _solid(
    name: str, prop: Prop, parts: Sequence[Part], origin: Point, material: _Painter
) -> Object:
    surface = surface_of(parts, not prop.carry)
    points: Floats = (surface.points + prop.shift) * prop.scale - origin
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(points.tolist(), [], surface.faces, shade_flat=False)
    slots = {paint: index for index, paint in enumerate(dict.fromkeys(surface.paints))}
    for paint in slots:
        mesh.materials.append(material(paint))
    mesh.polygons.foreach_set("material_index", [slots[paint] for paint in surface.paints])
    mesh.normals_split_custom_set_from_vertices(surface.normals.tolist())
    obj = bpy.data.objects.new(name, mesh)
    obj.location = origin
    group = obj.vertex_groups.new(name=_INK_GROUP)
    for share in np.unique(surface.ink):
        group.add(np.flatnonzero(surface.ink == share).tolist(), share, "REPLACE")
    hull = cast(SolidifyModifier, add_outline(obj, _THING_INK if prop.carry else _FURNITURE_INK))
    hull.vertex_group, hull.thickness_vertex_group = group.name, _NO_INK
    return obj


def _panel(name: str, door: Door, material: Material) -> Object:
    """Far enough back for an actor to wait in front of it, and just filling the doorway."""
    left, right, top = -_PANEL_OVERLAP, door.width + _PANEL_OVERLAP, door.height + _PANEL_OVERLAP
    corners = [(left, 0, 0), (right, 0, 0), (right, 0, top), (left, 0, top)]
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(corners, [], [range(4)])
    mesh.materials.append(material)
    obj = bpy.data.objects.new(name, mesh)
    obj.location = door.hinge + BEYOND_DOOR * AHEAD
    return obj
