"""Everything that is drawn on a head, with the bones and the controls that move it."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..body.face import Control
from ..body.skeleton import Bone
from .colours import INK, to_hex
from .design import Character, Mark, Paint
from .eyes import MARK_LIFT, eye_bones, eye_controls, eye_pieces
from .mesh import Piece, grid_triangles, join_pieces, make_mesh, mirrored
from .mouth import draw_mouth, jaw_control, on_surface
from .solids import gradient

FACE_PAINTS = {
    "ink": Paint(tint=to_hex(INK), flat=True),
    "eye white": Paint(tint="#ffffff", flat=True),
    "iris": Paint("eyes", flat=True),
    "mouth": Paint(tint="#6e1f3a", flat=True),
    "tongue": Paint(tint="#ff7d8f", flat=True),
}


@dataclass(frozen=True, eq=False)
class DrawnFace:
    bones: tuple[Bone, ...]
    controls: tuple[Control, ...]
    plain: tuple[Piece, ...]
    outlined: tuple[Piece, ...] = ()  # these join the body's mesh, and so get its ink


def draw_face(character: Character) -> DrawnFace:
    bones, pieces = eye_bones(character.eyes), [_drawn_on_head(character)]
    controls = [*eye_controls(character.eyes), *[jaw_control()] * ("jaw" in character.joints)]
    if character.mouth:
        mouth = draw_mouth(character.mouth, character.round_the_mouth)
        bones += mouth.bones
        controls += mouth.controls
        pieces.append(mouth.piece)
    return DrawnFace(tuple(bones), tuple(controls), tuple(pieces))


def _drawn_on_head(character: Character) -> Piece:
    """The eyes and the marks. They take the head's normals, so its shade runs on across them."""
    marks = [_mark(character, mark) for mark in character.marks]
    piece = join_pieces([*eye_pieces(character.eyes), *marks, *map(mirrored, marks)])
    mesh = replace(piece.mesh, normals=character.head.normals(piece.mesh.points))
    return Piece(mesh, piece.weights)


def _mark(character: Character, mark: Mark) -> Piece:
    angles = np.linspace(0.0, 2 * np.pi, 16, endpoint=False)
    rings = np.array([[1.0], [0.5], [0.01]])
    x, z = (rings * np.cos(angles)).ravel(), (rings * np.sin(angles)).ravel()
    head, eyes = character.head.field, character.eyes
    points = on_surface(head, eyes.centre, mark.toward, x * mark.size[0], z * mark.size[1])
    points = points + gradient(head, points) * MARK_LIFT * eyes.radius
    mesh = make_mesh(points, grid_triangles(3, len(angles), closed=True), mark.paint)
    return Piece(mesh, {"head": np.ones(len(points))})
