"""A character's design worked out into bones, skinned meshes and a face."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, product

import numpy as np

from ..arrays import Bools, Floats
from ..body.face import Face
from ..body.skeleton import Bone, BoneMap, Skeleton
from .bones import body_bones, chain_weights, parts_of, skirt_weights
from .caps import Cap
from .design import Character, Part
from .drawings import draw
from .eyes import with_sockets
from .faces import draw_face
from .mesh import (
    LINE,
    Mesh,
    Piece,
    finer_along,
    join_meshes,
    join_pieces,
    keep_triangles,
    mirrored,
    open_region,
    paint_region,
)
from .shapes import Blob
from .solids import Ball, union
from .sweeps import Sweep, Tube

MOST_TRIANGLES = 24_500  # what a game can afford
_COARSEST = 0.5
_OUTLINE = 0.013  # until a camera sets it
_HINGES = ("forearm.L", "shin.L")
_SHELL_DEPTH = 0.05
_BURIED = 0.004  # deeper than a blob's flat triangles cut into its true shape
_UNDER_A_HAT = 0.03


@dataclass(frozen=True, eq=False)
class Model:
    skeleton: Skeleton
    bone_map: BoneMap
    face: Face
    body: Piece  # gets an outline
    details: Piece  # the face, and whatever else is too fine for one
    outline: float  # its width
    height: float  # with no hat


def build_model(character: Character) -> Model:
    bones = list(body_bones(character.joints))
    by_name = {bone.name: bone for bone in bones}
    face = draw_face(character)
    room = MOST_TRIANGLES - _count([*face.outlined, *face.plain])
    built = {
        part: (_solid(part, character, by_name), _drawn(part, character, by_name))
        for part in character.parts
    }
    # With much to wear, the trunk and the limbs give way first, as a close-up is of the head.
    limbs = [it for it in built if isinstance(it.shape, Sweep) and it.bones[0] != "head"]
    others = [it for it in built if it not in limbs and it.shape is not character.head]
    for coarser, aim in ((limbs, 0.97), (others, 0.8)):  # hair is too slow to mesh thrice
        share = 1.0
        while (over := _count([*chain(*chain(*built.values()))]) - room) > 0 and share > _COARSEST:
            theirs = _count([piece for part in coarser for piece in built[part][0]]) or 1
            share = max(aim * share * max(1 - over / theirs, 0.0) ** 0.55, _COARSEST)
            for part in coarser:
                built[part] = _solid(part, character, by_name, share), built[part][1]
    body, details = list(face.outlined), [*face.plain, *face.marks]
    for part, (solid, drawn) in built.items():
        (body if part.outline else details).extend(solid)
        details += drawn
    tops = (
        solid[0].mesh.points[:, 2] for it, (solid, _) in built.items() if it not in character.hat
    )
    height = float(np.concatenate(list(tops)).max(initial=0.0))
    bones += face.bones
    skin = join_pieces(body)
    return Model(
        Skeleton(tuple(with_skin(bones, skin))),
        BoneMap(character.legs, parts_of(bones)),
        Face(face.controls),
        skin,
        join_pieces(details),
        _OUTLINE,
        max(height, character.head.centre[2] + character.head.size[2]),
    )


def _count(pieces: Sequence[Piece]) -> int:
    return sum(len(piece.mesh.triangles) for piece in pieces)


def _solid(
    part: Part, character: Character, bones: Mapping[str, Bone], detail: float = 1.0
) -> list[Piece]:
    return _on_its_sides(part, _skinned(part, character, bones, detail))


def _drawn(part: Part, character: Character, bones: Mapping[str, Bone]) -> list[Piece]:
    hairline = [part.shape.hairline()] if isinstance(part.shape, Cap) and part.outline else []
    lines = [*draw(part.drawings, part.shape.surface), *hairline]
    if not lines:
        return []
    return _on_its_sides(part, _weighted(join_meshes(lines), part, character, bones))


def _on_its_sides(part: Part, left: Piece) -> list[Piece]:
    return [left, mirrored(left)] if part.mirror else [left]


def _skinned(part: Part, character: Character, bones: Mapping[str, Bone], detail: float) -> Piece:
    shape, carriers = part.shape, [bones[name] for name in part.bones]
    if detail != 1.0:
        shape = replace(shape, detail=detail * shape.detail)
    if isinstance(shape, Sweep):
        bends = carriers if part.skirt else carriers[1:]
        mesh = shape.mesh(part.paint, [bone.head for bone in bends], part.soft)
    else:
        mesh = shape.mesh(part.paint)
    if part.opening:
        mesh = open_region(finer_along(mesh, part.opening), part.opening, 1.6 * LINE, _SHELL_DEPTH)
    mesh = _patched(_without_buried(mesh, part, character.parts), part)
    if shape is character.head:
        mesh = replace(mesh, points=with_sockets(mesh.points, character.eyes))
    skin = _weighted(mesh, part, character, bones)
    if not isinstance(shape, Tube):
        return skin
    return join_pieces(
        [skin, *(_knuckle(part, shape, it) for it in carriers[1:] if it.name in _HINGES)]
    )


def _weighted(mesh: Mesh, part: Part, character: Character, bones: Mapping[str, Bone]) -> Piece:
    along = part.shape.along if isinstance(part.shape, Tube) else None
    weights = chain_weights(mesh.points, [bones[name] for name in part.bones], part.soft, along)
    if part.skirt:
        hips, frame = np.zeros((1, 3)), character.frames["skirt"]
        weights = skirt_weights(mesh.points, weights, frame.place(hips)[0], frame.units(hips)[0])
    return Piece(mesh, weights)


def _without_buried(mesh: Mesh, part: Part, parts: Sequence[Part]) -> Mesh:
    """Drops what no pose can show: triangles inside a blob that moves exactly as they do."""
    hidden = np.zeros(len(mesh.triangles), dtype=bool)
    if isinstance(part.shape, Cap) and part.shape.hat:
        hidden = (part.shape.hat(mesh.points) < -_UNDER_A_HAT)[mesh.triangles].all(axis=1)
    for other in parts:
        if isinstance(other.shape, Cap) and part.shape is other.shape.head:
            hidden |= other.shape.hides(mesh.points)[mesh.triangles].all(axis=1)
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
        mesh = paint_region(finer_along(mesh, patch.region), patch.region, patch.paint, patch.line)
    return mesh


def _knuckle(part: Part, tube: Tube, bone: Bone) -> Piece:
    """A ball inside a limb's joint. Blended skin thins as it bends, and this keeps it round."""
    row = np.linalg.norm(tube.path[:, :3] - bone.head, axis=1).argmin()
    at, band = tube.path[row], tube.band_at(tube.levels[row], part.paint)
    size = 0.96 * at[3] * band.grow * (1.0 - (1.0 - tube.flat) * np.abs(tube.thin))
    mesh = _patched(
        Blob((Ball(at[:3], size, np.eye(3)),), detail=0.8 * tube.detail).mesh(band.paint), part
    )
    return Piece(mesh, {bone.name: np.ones(len(mesh.points))})


def with_skin(bones: list[Bone], skin: Piece) -> Iterator[Bone]:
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
