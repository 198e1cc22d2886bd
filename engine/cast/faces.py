"""Everything that is drawn on a head, with the bones and the controls that move it."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..body.face import Control
from ..body.skeleton import Bone
from .colours import INK, to_hex
from .design import Character, Mark, Paint
from .eyes import eye_bones, eye_controls, eye_pieces
from .mesh import Piece, grid_triangles, join_pieces, make_mesh, mirrored
from .mouth import beak_controls, draw_mouth, on_surface
from .signs import MARK_LIFT, draw_signs, on_skin

FACE_PAINTS = {
    "ink": Paint(tint=to_hex(INK), flat=True),
    "eye white": Paint(tint="#ffffff", flat=True),
    "iris": Paint("eyes", flat=True),
    "mouth": Paint(tint="#6e1f3a", flat=True),
    "tongue": Paint(tint="#ff7d8f", flat=True),
    # These are fixed, and strong enough to show on the palest skin and the darkest.
    "water": Paint(tint="#7fd4ff", flat=True),
    "water edge": Paint(tint="#2b7fd9", flat=True),
    "tear": Paint(tint="#e4f7ff", flat=True),
    "flush": Paint(tint="#f9667f", flat=True),
    "flush lines": Paint(tint="#ad1f48", flat=True),
}
_FRECKLE = 0.05  # of the head's radius


@dataclass(frozen=True, eq=False)
class DrawnFace:
    bones: tuple[Bone, ...]
    controls: tuple[Control, ...]
    plain: tuple[Piece, ...]
    outlined: tuple[Piece, ...] = ()  # these join the body's mesh, and so get its ink
    marks: tuple[Piece, ...] = ()  # of speech; they are too few to make the body coarser for


def draw_face(character: Character) -> DrawnFace:
    eyes = character.eyes
    bones, plain = eye_bones(eyes), [_drawn_on_head(character)]
    controls = [*eye_controls(eyes), *beak_controls() * ("jaw" in character.joints)]
    marks: tuple[Piece, ...] = ()
    if character.mouth:
        mouth = draw_mouth(character.mouth, character.round_the_mouth, eyes.radius)
        bones += mouth.bones
        controls += mouth.controls
        plain.append(mouth.piece)
        marks = mouth.marks
    outlined: list[Piece] = []
    for sign in draw_signs(character):
        bones += sign.bones
        controls += sign.controls
        (outlined if sign.outlined else plain).append(sign.piece)
    rounded = tuple(map(_rounded, controls))
    return DrawnFace(tuple(bones), rounded, tuple(plain), tuple(outlined), marks)


def _rounded(control: Control) -> Control:
    """To a twentieth of a millimetre or so, which keeps the stored record short."""
    gaze = None if control.gaze is None else control.gaze.round(4)
    return replace(control.mapped(lambda table: table.round(4) + 0.0), gaze=gaze)


def _drawn_on_head(character: Character) -> Piece:
    """The eyes and the marks. They take the head's normals, so its shade runs on across them."""
    marks = [_mark(character, mark) for mark in character.marks]
    piece = join_pieces([*eye_pieces(character.eyes), *marks, *map(mirrored, marks)])
    mesh = replace(piece.mesh, normals=character.head.normals(piece.mesh.points))
    return Piece(mesh, piece.weights)


def _mark(character: Character, mark: Mark) -> Piece:
    eyes = character.eyes
    sides, inner = (28, [0.5]) if mark.size.max() > _FRECKLE * eyes.radius else (12, [])
    angles = np.linspace(0.0, 2 * np.pi, sides, endpoint=False)
    rings = np.array([1.0, *inner, 0.0])[:, None]
    x, z = (rings * np.cos(angles)).ravel(), (rings * np.sin(angles)).ravel()
    head = character.head.field
    points = on_surface(head, eyes.centre, mark.toward, x * mark.size[0], z * mark.size[1])
    points = on_skin(character, points - eyes.centre, MARK_LIFT)
    triangles = grid_triangles(len(rings), sides, closed=True)
    triangles = triangles[(triangles >= len(points) - sides).sum(axis=1) < 2]
    return Piece(make_mesh(points, triangles, mark.paint), {"head": np.ones(len(points))})
