"""A digest of all that decides a surveyed scene's pictures and stays the same on every frame.

A frame's file carries it, so a render can tell its own earlier frames from those of another shot.
"""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...scene import compat
from .pieces import key_of
from .shortcuts import Survey, materials_of, trees_of

_SIMPLE = {"BOOLEAN", "INT", "FLOAT", "STRING", "ENUM"}
_IRRELEVANT = {"filepath", "select", "threads", "threads_mode", "persistent_uid"}
_VISIBILITY = ("visible_camera", "is_holdout", "visible_shadow")
# A mesh attribute's type, and the name, width and type of its values.
_ATTRIBUTES = {
    "FLOAT": ("value", 1, np.float32),
    "INT": ("value", 1, np.int32),
    "BOOLEAN": ("value", 1, np.bool_),
    "INT16_2D": ("value", 2, np.int16),
    "FLOAT2": ("vector", 2, np.float32),
    "FLOAT_VECTOR": ("vector", 3, np.float32),
    "FLOAT_COLOR": ("color", 4, np.float32),
    "BYTE_COLOR": ("color", 4, np.float32),
}


def scene_stamp(scene: Any, found: Survey) -> str:
    return key_of(bpy.app.version_string.encode(), *_parts(scene, found))


def _parts(scene: Any, found: Survey) -> Iterator[bytes]:
    objects = [*found.movers, *found.still]
    settings = (scene.render, scene.view_settings, scene.display_settings, scene.eevee)
    owners = [each for each in (scene.world, *materials_of(objects)) if each is not None]
    yield from map(_settings, (*settings, getattr(scene, "cycles", None), *owners))
    for obj in objects:
        yield from _object(obj)
    yield from (part for obj in found.still for part in _placement(obj))
    lights = [obj.data for obj in objects if obj.type == "LIGHT"]
    for root in (*compat.compositors_of(scene), *(owner.node_tree for owner in (*owners, *lights))):
        for tree in trees_of(root):
            yield from _tree(tree)


def _object(obj: Any) -> Iterator[bytes]:
    slots = [slot.name for slot in obj.material_slots]
    yield repr((obj.name_full, slots, [getattr(obj, name) for name in _VISIBILITY])).encode()
    yield from map(_settings, (*obj.modifiers, None if obj.type == "MESH" else obj.data))
    for spline in getattr(obj.data, "splines", ()):
        yield from map(_settings, (spline, *spline.points, *spline.bezier_points))
    for attribute in obj.data.attributes if obj.type == "MESH" else ():
        if attribute.data_type in _ATTRIBUTES and not attribute.name.startswith(".select"):
            name, width, kind = _ATTRIBUTES[attribute.data_type]
            values = np.empty(len(attribute.data) * width, kind)
            attribute.data.foreach_get(name, values)
            yield values.tobytes()


def _placement(obj: Any) -> Iterator[bytes]:
    """Not `matrix_world`, which is stale until a frame that shows the object is evaluated."""
    while obj is not None:
        yield np.array([obj.matrix_basis, obj.matrix_parent_inverse]).tobytes()
        obj = obj.parent


def _tree(tree: Any) -> Iterator[bytes]:
    for node in tree.nodes:
        ramp = getattr(node, "color_ramp", None)
        yield from map(_settings, (node, ramp, *getattr(ramp, "elements", ())))
        sockets = (*node.inputs, *node.outputs)
        yield repr([_plain(getattr(socket, "default_value", None)) for socket in sockets]).encode()
        if image := getattr(node, "image", None):
            yield _image(image)
    for link in tree.links:
        yield f"{link.from_socket.path_from_id()} {link.to_socket.path_from_id()}".encode()


def _image(image: Any) -> bytes:
    if image.is_dirty or image.source == "GENERATED":
        pixels = np.empty(len(image.pixels), np.float32)
        image.pixels.foreach_get(pixels)
        return pixels.tobytes()
    if image.packed_file:
        return bytes(image.packed_file.data)
    file = Path(bpy.path.abspath(image.filepath, library=image.library))
    return file.read_bytes() if file.is_file() else b""


def _settings(owner: Any) -> bytes:
    """The plain values that can be edited, less those that every data-block has."""
    if owner is None:
        return b""
    common = set(bpy.types.ID.bl_rna.properties.keys()) | _IRRELEVANT
    names = [
        each.identifier
        for each in owner.bl_rna.properties
        if each.type in _SIMPLE and not each.is_readonly and each.identifier not in common
    ]
    values = [_plain(getattr(owner, name)) for name in names if not compat.is_retired(name)]
    return repr(values).encode(errors="replace")


def _plain(value: Any) -> Any:
    if isinstance(value, set):
        return sorted(value)
    if isinstance(value, str) or not hasattr(value, "__len__"):
        return value
    return [_plain(each) for each in value]
