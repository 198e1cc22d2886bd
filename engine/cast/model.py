"""A character's design worked out into bones, skinned meshes and a face."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from ..arrays import Bools, Floats
from ..body.face import Face
from ..body.skeleton import Bone, BoneMap, Skeleton
from .bones import body_bones, chain_weights, parts_of
from .design import Character, Part
from .eyes import with_sockets
from .faces import draw_face
from .mesh import (
    Mesh,
    Piece,
    join_pieces,
    keep_triangles,
    mirrored,
    open_region,
    paint_region,
)
from .shapes import Blob, Tube
from .solids import Ball, union

_OUTLINE = 0.014
_OUTLINE_OF_HEAD = 0.045  # of its radius; any thinner, and the eyes' layers would cover it
_HINGES = ("arm.L", "forearm.L", "shin.L")
_SHELL_DEPTH = 0.05
_BURIED = 0.004  # deeper than a blob's flat triangles cut into its true shape


@dataclass(frozen=True, eq=False)
class Model:
    skeleton: Skeleton
    bone_map: BoneMap
    face: Face
    body: Piece  # gets an outline
    details: Piece  # the face, and whatever else is too fine for one
    outline: float  # its width


def build_model(character: Character) -> Model:
    bones = list(body_bones(character.joints))
    by_name = {bone.name: bone for bone in bones}
    face = draw_face(character)
    body, details = list(face.outlined), list(face.plain)
    for part in character.parts:
        piece = _skinned(part, character, by_name)
        (body if part.outline else details).extend([piece, mirrored(piece)][: 1 + part.mirror])
    bones += face.bones
    skin = join_pieces(body)
    return Model(
        Skeleton(tuple(_with_skin(bones, skin))),
        BoneMap(character.legs, parts_of(bones)),
        Face(face.controls),
        skin,
        join_pieces(details),
        max(_OUTLINE, _OUTLINE_OF_HEAD * character.eyes.radius),
    )


def _skinned(part: Part, character: Character, bones: Mapping[str, Bone]) -> Piece:
    chain = [bones[name] for name in part.bones]
    mesh = part.shape.mesh(part.paint)
    if part.opening:
        mesh = open_region(mesh, part.opening, 0.65 * _OUTLINE, _SHELL_DEPTH)
    mesh = _patched(_without_buried(mesh, part, character.parts), part)
    if part.shape is character.head:
        mesh = replace(mesh, points=with_sockets(mesh.points, character.eyes))
    if isinstance(part.shape, Blob):
        return Piece(mesh, chain_weights(mesh.points, chain, part.soft))
    skin = Piece(mesh, chain_weights(mesh.points, chain, part.soft, part.shape.along))
    knuckles = [_knuckle(part, part.shape, bone) for bone in chain[1:] if bone.name in _HINGES]
    return join_pieces([skin, *knuckles])


def _without_buried(mesh: Mesh, part: Part, parts: Sequence[Part]) -> Mesh:
    """Drops what no pose can show: triangles inside a blob that moves exactly as they do."""
    hidden = np.zeros(len(mesh.triangles), dtype=bool)
    for other in parts:
        together = other.bones == part.bones and other.soft == part.soft and other is not part
        if together and isinstance(other.shape, Blob):
            inside = _inside(other.shape, other, mesh.points)
            if part.mirror and not other.mirror:
                inside &= _inside(other.shape, other, mesh.points * (-1.0, 1.0, 1.0))
            hidden |= inside[mesh.triangles].all(axis=1)
    return keep_triangles(mesh, ~hidden)


def _inside(blob: Blob, part: Part, points: Floats) -> Bools:
    inside: Bools = blob.field(points) < -_BURIED
    return inside & (union(part.opening)(points) > _SHELL_DEPTH) if part.opening else inside


def _patched(mesh: Mesh, part: Part) -> Mesh:
    for patch in part.patches:
        mesh = paint_region(mesh, patch.region, patch.paint, patch.line)
    return mesh


def _knuckle(part: Part, tube: Tube, bone: Bone) -> Piece:
    """A ball inside a limb's joint. Blended skin thins as it bends, and this keeps it round."""
    nearest = tube.path[np.linalg.norm(tube.path[:, :3] - bone.head, axis=1).argmin()]
    size = 0.93 * nearest[3] * (1.0 - (1.0 - tube.flat) * np.abs(tube.thin))
    mesh = _patched(Blob((Ball(nearest[:3], size, np.eye(3)),), detail=0.75).mesh(part.paint), part)
    return Piece(mesh, {bone.name: np.ones(len(mesh.points))})


def _with_skin(bones: list[Bone], skin: Piece) -> Iterator[Bone]:
    names = list(skin.weights)
    owner = np.array(names)[np.stack([skin.weights[name] for name in names]).argmax(axis=0)]
    for bone in bones:
        yield replace(bone, skin=_outermost(skin.mesh.points[owner == bone.name]))


def _outermost(points: Floats) -> Floats:
    if not len(points):
        return points
    directions = np.array(list(product((-1.0, 0.0, 1.0), repeat=3)))
    outermost: Floats = points[np.unique((points @ directions.T).argmax(axis=0))]
    return outermost
