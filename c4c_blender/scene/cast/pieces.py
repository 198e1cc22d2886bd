"""The two meshes of one of our cast: which objects they are, and whether they were edited."""

from __future__ import annotations

import zlib

import numpy as np
from bpy.types import Object

from ..bulk import read_all
from ..materials import PAINT, is_outline
from ..typed import custom_properties, mesh_data, shape_keys_of

BODY, FACE = "body", "face"
FACE_BONES = "face."  # how their names start
_PIECE, _BUILT = "c4c_piece", "c4c_built"  # on the object, and on its mesh


def mark_piece(obj: Object, name: str) -> None:
    obj[_PIECE] = name
    mesh_data(obj)[_BUILT] = _fingerprint(obj)


def unmark_piece(obj: Object) -> None:
    custom_properties(obj).pop(_PIECE, None)


def pieces_of(armature: Object) -> dict[str, Object]:
    """A duplicate of one comes later by name, and is the user's."""
    meshes = sorted((it for it in armature.children if it.type == "MESH"), key=lambda it: it.name)
    marked = [(custom_properties(each).get(_PIECE), each) for each in meshes]
    if not any(name for name, _ in marked):
        marked = [(_older_piece(each), each) for each in meshes]
    return {str(name): each for name, each in reversed(marked) if name}


def is_as_built(obj: Object) -> bool | None:
    """None where an earlier release built it, and kept no fingerprint."""
    built = custom_properties(mesh_data(obj)).get(_BUILT)
    return None if built is None else bool(built == _fingerprint(obj))


def _older_piece(obj: Object) -> str | None:
    if not any(each and PAINT in custom_properties(each) for each in mesh_data(obj).materials):
        return None
    groups = [group.name for group in obj.vertex_groups]
    if any(map(is_outline, obj.modifiers)) or "hips" in groups:
        return BODY if "head" in groups else None
    return FACE if any(name.startswith(FACE_BONES) for name in groups) else None


def _fingerprint(obj: Object) -> str:
    mesh = mesh_data(obj)
    weights = [(it.group + 1) * it.weight for vertex in mesh.vertices for it in vertex.groups]
    arrays = (
        read_all(mesh.vertices, "co", 3),
        read_all(mesh.polygons, "material_index", kind=np.int32),
        np.array(weights, np.float32),
    )
    materials = [slot.material for slot in obj.material_slots]
    painted = [len(it.node_tree.nodes) if it and it.node_tree else 0 for it in materials]
    layers = len(obj.vertex_groups), len(mesh.uv_layers), len(mesh.color_attributes)
    shape = zlib.crc32(b"".join(each.tobytes() for each in arrays))
    ours = sum(bool(it) and PAINT in custom_properties(it) for it in materials if it)
    return f"{shape} {sum(painted)} {ours} {layers} {shape_keys_of(obj) is not None}"
