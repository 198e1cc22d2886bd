"""What can show a face on an armature: our own controls, or its shape keys and its jaw."""

from __future__ import annotations

from dataclasses import replace

from bpy.types import Object

from ...engine.body.face import Face, ShapeKey
from ...engine.body.jaw import find_jaw
from ...engine.body.matching.lip_keys import needs_a_jaw, with_speech
from ...engine.body.matching.shape_keys import match_shape_keys, spellings_of
from ...engine.body.rig import Rig
from ...engine.problems import Problem, warning
from ...engine.suggest import quote
from ..cast.record import face_of
from ..typed import shape_keys_of
from .drivers import bone_properties, drivers_of
from .gltf_mending import uses_of_shapes
from .skin import meshes_of


def read_face(armature: Object, notes: list[Problem]) -> Face | None:
    own = face_of(armature)
    if own is not None:
        return own
    shapes: list[ShapeKey] = []
    spellings: dict[tuple[str, str], set[str]] = {}
    for mesh in meshes_of(armature, anywhere=True):
        keys = shape_keys_of(mesh)
        if keys is not None and keys.use_relative:
            drivers = keys.animation_data.drivers if keys.animation_data else ()
            driven = {each.data_path for each in drivers}
            free = [it.name for it in keys.key_blocks[1:] if it.path_from_id("value") not in driven]
            uses = uses_of_shapes(mesh)
            found = list(match_shape_keys(mesh.name, free, uses))
            if found and keys.library is not None:
                says = f"the shape keys of {quote(mesh.name)} are linked, so its face stays still"
                fix = "choose Object > Relations > Make Local > Selected Objects and Data"
                notes.append(warning("linked-shapes", says, fix))
            elif keys.library is None:
                shapes += found
                spellings |= {(mesh.name, k): ways for k, ways in spellings_of(free, uses).items()}
    face = with_speech(shapes, spellings)
    return face if face.shapes else None


def with_jaw(armature: Object, rig: Rig) -> Rig:
    face = rig.face or Face()
    driven = {bone for bone, _ in bone_properties(drivers_of(armature))}
    jaw = find_jaw(rig, driven) if needs_a_jaw(face) else None
    return rig.on(rig.skeleton, rig.bone_map, replace(face, jaw=jaw)) if jaw else rig
