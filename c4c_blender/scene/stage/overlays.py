"""What is laid over the picture besides words: an insert's card, a fade's veil, a held picture."""

from __future__ import annotations

from fractions import Fraction
from typing import cast

import bpy
import numpy as np
from bpy.types import Image, Material, Mesh, Object

from ...engine.arrays import Floats
from ...engine.cast.colours import INK
from ...engine.files.pictures import PictureFile
from ..materials import colour_from, flat_material, nodes_of, see_through, tree_of
from .backdrop import picture_mesh
from .keys import Channels, Key
from .screen import sheet

_POP_SECONDS, _POP_FROM = 0.25, 0.75
_BORDER, _INK = 0.016, 0.005  # of the picture's shorter side
_ENDLESS = 40.0  # picture heights
_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / 2
_STEP = 0.004  # toward the camera


def popping(start: float, fps: Fraction) -> Channels:
    """Keys with which something grows into place."""
    first = 1 + start * float(fps)
    keys: list[Key] = [
        (first - 1, 1.0, "hold"),  # so that it is whole if it is ever shown sooner
        (first, _POP_FROM, "overshoot"),
        (first + _POP_SECONDS * float(fps), 1.0, "hold"),
    ]
    return {("delta_scale", axis): keys for axis in (0, 1)}


def new_card(picture: PictureFile, room: tuple[float, float], aspect: float) -> list[Object]:
    """As large as fits, about its origin. The picture is a child of its white, inked border."""
    border, ink = (each * min(aspect, 1.0) for each in (_BORDER, _INK))
    shape = np.array(picture.size)
    size = shape * ((np.array(room) - 2 * (border + ink)) / shape).min()
    corners = np.column_stack([_SQUARE * size, np.full(4, 2 * _STEP)])
    name = f"Picture {picture.path.stem}"
    mesh = picture_mesh(name, picture, corners, (1.0, 1.0, 1.0))
    for corner in mesh.uv_layers[0].uv:  # a background reaches past its picture's edge
        corner.vector = [float(each > 0.5) for each in corner.vector[:]]
    backing = bpy.data.meshes.new(f"{name} card")
    rims = _rounded(size, border + ink, 0.0), _rounded(size, border, _STEP)
    faces = np.arange(2 * len(rims[0])).reshape(2, -1)
    backing.from_pydata(np.concatenate(rims).tolist(), [], faces.tolist())
    for material in (flat_material("Card ink", INK), flat_material("Card", "#ffffff")):
        backing.materials.append(material)
    backing.polygons[1].material_index = 1
    card, shown = (bpy.data.objects.new(each.name, each) for each in (backing, mesh))
    shown.parent = card
    return [card, shown]


def new_veil(colour: str) -> Object:
    """The alpha of the object's colour is how much it hides."""
    mesh = sheet("Fade", -_ENDLESS / 2, -_ENDLESS / 2, _ENDLESS, _ENDLESS)
    return _fading(mesh, flat_material("Fade", colour))


def new_held_picture() -> Object:
    material = flat_material("Dissolve", "#808080")
    node = cast(bpy.types.ShaderNodeTexImage, tree_of(material).nodes.new("ShaderNodeTexImage"))
    node.extension, node.location = "EXTEND", (-450, -200)
    colour_from(material, node)
    return _fading(sheet("Dissolve", -0.5, -0.5, 1.0, 1.0), material)


def hold(held: Object, image: Image, size: tuple[float, float]) -> None:
    held.delta_scale = (*size, 1.0)
    materials = (slot.material for slot in held.material_slots if slot.material)
    for node in (each for material in materials for each in nodes_of(material, "TEX_IMAGE")):
        texture = cast(bpy.types.ShaderNodeTexImage, node)
        old, texture.image = texture.image, image
        if old and not old.users:
            bpy.data.images.remove(old)


def _fading(mesh: Mesh, material: Material) -> Object:
    about = tree_of(material).nodes.new("ShaderNodeObjectInfo")
    about.location = (-450, 200)
    see_through(material, about.outputs[2])
    mesh.materials.append(material)
    return bpy.data.objects.new(mesh.name, mesh)


def _rounded(size: Floats, radius: float, z: float) -> Floats:
    angles = np.radians(np.linspace(180, 270, 7) + 90 * np.arange(4)[:, None])
    points = (_SQUARE * size)[:, None] + radius * np.stack([np.cos(angles), np.sin(angles)], -1)
    return np.column_stack([points.reshape(-1, 2), np.full(angles.size, z)])
