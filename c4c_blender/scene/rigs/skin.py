"""The skin that each bone of an armature moves: its outermost rest points, and who shares it."""

from __future__ import annotations

import zlib
from collections import defaultdict
from collections.abc import Hashable, Mapping
from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import ArmatureModifier, FloatVectorAttribute, Mesh, MirrorModifier, Object

from ...engine.arrays import Floats, Ints
from ...engine.body.links import add_blends, outermost
from ...engine.body.rig import Rig
from ..bulk import read_all
from ..typed import bones_of, mesh_data

_LEAST_WEIGHT, _LEAST_BLEND = 0.05, 0.1
_SAMPLED_VERTICES = 256
_CACHED_MESHES = 256


class Skin(NamedTuple):
    points: Mapping[str, Floats]  # the outermost, for each bone that has skin
    neighbours: Mapping[str, frozenset[str]]  # the bones that move some of the same vertices
    blends: Mapping[str, Mapping[str, Floats]]  # as `Bone.blends`


# A mesh's session id -> what its skin was read from, and that skin.
_cache: dict[int, tuple[Hashable, Skin]] = {}


def read_skin(armature: Object) -> Skin:
    """In the armature's space at rest."""
    found: dict[str, list[Floats]] = defaultdict(list)
    neighbours: dict[str, frozenset[str]] = {}
    blends: dict[str, dict[str, Floats]] = defaultdict(dict)
    for mesh in meshes_of(armature, anywhere=True):
        matrix, parent_bone = _rest_place(mesh, armature)
        if is_deformed_by(mesh, armature):
            bones = bones_of(armature)
            names = tuple(
                group.name if group.name in bones and bones[group.name].use_deform else ""
                for group in mesh.vertex_groups
            )
            own = _mesh_skin(mesh_data(mesh), names)
            groups = _with_mirrored(mesh, own.points)
            for name, others in own.neighbours.items():
                neighbours[name] = others.union(neighbours.get(name, ()))
            for name, shared in own.blends.items():
                add_blends(blends[name], shared, matrix)
        elif parent_bone:
            groups = {parent_bone: outermost(positions(mesh_data(mesh)))}
        else:
            continue
        for name, points in groups.items():
            found[name].append(points @ matrix[:3, :3].T + matrix[:3, 3])
    joined = {
        name: pieces[0] if len(pieces) == 1 else outermost(np.concatenate(pieces))
        for name, pieces in found.items()
    }
    return Skin(joined, neighbours, blends)


def meshes_of(armature: Object, anywhere: bool = False) -> list[Object]:
    """The meshes that the armature deforms or carries, in its own scenes or `anywhere`."""
    scenes = () if anywhere else armature.users_scene
    objects = (each for scene in scenes for each in scene.objects) if scenes else bpy.data.objects
    meshes = (e for e in dict.fromkeys(objects) if e.type == "MESH" and len(mesh_data(e).vertices))
    return [each for each in meshes if _is_under(each, armature) or is_deformed_by(each, armature)]


def world_matrix(thing: Object) -> Floats:
    """`matrix_world`, also where the scene has not been evaluated since the object was moved."""
    if thing.constraints or (thing.parent and thing.parent_type not in ("OBJECT", "ARMATURE")):
        return np.array(thing.matrix_world)
    if thing.parent is None:
        return np.array(thing.matrix_basis)
    local = np.array(thing.matrix_parent_inverse @ thing.matrix_basis)
    return np.asarray(world_matrix(thing.parent) @ local)


def _is_under(thing: Object, armature: Object) -> bool:
    while thing.parent is not None and thing.parent != armature:
        thing = thing.parent
    return thing.parent is not None


def is_deformed_by(mesh: Object, armature: Object) -> bool:
    return (mesh.parent == armature and mesh.parent_type == "ARMATURE") or any(
        isinstance(each, ArmatureModifier) and each.object == armature for each in mesh.modifiers
    )


def _rest_place(thing: Object, armature: Object) -> tuple[Floats, str]:
    """An object's matrix in the armature's space at rest, and the bone that it hangs from."""
    if not _is_under(thing, armature):
        return np.linalg.pinv(world_matrix(armature)) @ world_matrix(thing), ""
    local = np.array(thing.matrix_parent_inverse @ thing.matrix_basis)
    if thing.parent and thing.parent != armature:
        above, bone_name = _rest_place(thing.parent, armature)
        return above @ local, bone_name
    bone = bones_of(armature).get(thing.parent_bone) if thing.parent_type == "BONE" else None
    if bone is None:
        return local, ""
    if bone.use_relative_parent:
        return local, bone.name
    tail = np.array(bone.matrix_local)
    tail[:3, 3] = bone.tail_local
    return tail @ local, bone.name


def positions(mesh: Mesh) -> Floats:
    stored = mesh.attributes.get("position")
    if isinstance(stored, FloatVectorAttribute) and len(stored.data) == len(mesh.vertices):
        return read_all(stored.data, "vector", 3)
    return read_all(mesh.vertices, "co", 3)  # a mesh in Edit mode shows no attributes


def _mesh_skin(mesh: Mesh, names: tuple[str, ...]) -> Skin:
    """That of each named vertex group. Weights are slow to read, so the result is kept."""
    points = positions(mesh)
    source = names, zlib.crc32(points.tobytes()), _weight_sample(mesh)
    kept = _cache.get(mesh.session_uid)
    if kept is None or kept[0] != source:
        if len(_cache) >= _CACHED_MESHES:
            _cache.clear()
        kept = _cache[mesh.session_uid] = source, _divided(points, names, *_weights(mesh, names))
    return kept[1]


def _weight_sample(mesh: Mesh) -> Hashable:
    vertices = mesh.vertices
    rows = range(0, len(vertices), len(vertices) // _SAMPLED_VERTICES + 1)
    return tuple((each.group, each.weight) for row in rows for each in vertices[row].groups)


def _weights(mesh: Mesh, names: tuple[str, ...]) -> tuple[Ints, Ints, Floats]:
    """The vertex, the group and the size of each weight that counts, the heaviest first."""
    table = [
        (vertex.index, each.group, each.weight)
        for vertex in mesh.vertices
        for each in vertex.groups
    ]
    entries = np.array(table, float).reshape(-1, 3)
    named = [number for number, name in enumerate(names) if name]
    entries = entries[np.isin(entries[:, 1], named) & (entries[:, 2] >= _LEAST_WEIGHT)]
    entries = entries[np.argsort(-entries[:, 2], kind="stable")]
    return entries[:, 0].astype(int), entries[:, 1].astype(int), entries[:, 2]


def _divided(
    points: Floats, names: tuple[str, ...], rows: Ints, groups: Ints, weights: Floats
) -> Skin:
    """A group has the vertices that it moves most, or failing those its most heavily weighted."""
    _, firsts, places = np.unique(rows, return_index=True, return_inverse=True)
    used, heaviest = np.unique(groups, return_index=True)
    leads = np.zeros(len(rows), bool)
    leads[firsts] = leads[heaviest] = True
    shared = defaultdict(set)
    for pair in np.unique(groups[firsts][places] * len(names) + groups).tolist():
        one, other = (names[group] for group in divmod(pair, len(names)))
        shared[one].add(other)
        shared[other].add(one)
    blends: dict[str, dict[str, Floats]] = defaultdict(dict)
    later = np.setdiff1d(np.arange(len(rows)), firsts)
    seconds = later[np.unique(rows[later], return_index=True)[1]]
    leaders = firsts[places[seconds]]
    shares = weights[seconds] / (weights[seconds] + weights[leaders])
    blended = np.column_stack([points[rows[seconds]], shares])
    pairs = groups[leaders] * len(names) + groups[seconds]
    for pair in np.unique(pairs[shares > _LEAST_BLEND]).tolist():
        one, other = (names[group] for group in divmod(pair, len(names)))
        blends[one][other] = outermost(blended[(pairs == pair) & (shares > _LEAST_BLEND)])
    return Skin(
        {names[group]: outermost(points[rows[leads & (groups == group)]]) for group in used},
        {name: frozenset(others - {name}) for name, others in shared.items()},
        blends,
    )


def _with_mirrored(mesh: Object, groups: Mapping[str, Floats]) -> Mapping[str, Floats]:
    """Add the half of the body that a Mirror modifier makes."""
    for modifier in mesh.modifiers:
        if isinstance(modifier, MirrorModifier) and modifier.mirror_object is None:
            signs = np.where(tuple(modifier.use_axis), -1.0, 1.0)
            both = dict(groups)
            for name, points in groups.items():
                flipped = bpy.utils.flip_name(name) if modifier.use_mirror_vertex_groups else name
                other = flipped if flipped in mesh.vertex_groups else name
                both[other] = np.concatenate([both.get(other, points[:0]), points * signs])
            groups = both
    return groups


def body_to_world(armature: Object, rig: Rig) -> Floats:
    return np.asarray(world_matrix(armature) @ rig.to_armature)
