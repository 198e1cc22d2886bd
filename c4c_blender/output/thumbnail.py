"""A small picture of the person in a move's boldest pose. It adds nothing to the open file."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ..engine.arrays import Floats
from ..engine.body.animate import clip_of
from ..engine.body.clip import Clip
from ..engine.body.kinematics import Pose
from ..engine.body.pose import PoseOptions, pose_body
from ..engine.body.rotations import Z, about, to_matrices
from ..engine.body.skeleton import Skeleton
from ..engine.cast.characters import load_character, model_of, rig_of
from ..engine.cast.colours import shade_of
from ..engine.cast.mesh import Piece
from ..engine.cast.palettes import colours_for
from ..engine.cast.solids import unit
from ..engine.language.program import Move
from ..engine.playback.mix import Cue, perform, seconds_of
from .match.raster import nearest_triangles

SIDE = 128
_BODY = "person"
_FPS, _LONGEST = 24, 8.0  # the pose is taken from these first seconds
_FINE = 3  # samples across a pixel
_FILLS = 0.92
_TURN_TO_CAMERA = np.radians([-35.0])
_INK, _INK_WIDTH = (0.13, 0.1, 0.16), 0.016
_LIGHT, _LIT = np.array([-0.45, -0.65, 0.6]), 0.1


class _Triangles(NamedTuple):
    corners: Floats  # (n, 3, 3), for a camera that looks along +Y
    colours: Floats


def thumbnail_of(move: Move) -> Floats:
    """sRGB from 0 to 1, multiplied by its alpha, as (SIDE, SIDE, 4) from the bottom row up."""
    model, cue = model_of(_BODY), Cue(move)
    motion = perform([cue], _FPS, 2, min(seconds_of(cue), _LONGEST))
    pose = pose_body(motion, rig_of(_BODY), PoseOptions())
    row = _furthest_from_standing(pose)
    view = np.eye(4)
    if abs(np.sin(np.radians(np.broadcast_to(motion["facing"], pose.count)[row]))) > 0.5:
        view[:3, :3] = to_matrices(about(Z, _TURN_TO_CAMERA))[0]
    carries = _carries(model.skeleton, clip_of(pose, motion), row, view)
    body, details = (_skinned(piece, carries) for piece in (model.body, model.details))
    drawn = _painted(model.body, *body), _painted(model.details, *details), _ink(model.body, *body)
    return _picture(_Triangles(*map(np.concatenate, zip(*drawn, strict=True))))


def _furthest_from_standing(pose: Pose) -> int:
    shifts = [pose.joint(name) - place for name, place in pose.rig.standing.items()]
    return int(np.linalg.norm(shifts, axis=2).sum(axis=0).argmax())


def _carries(skeleton: Skeleton, clip: Clip, row: int, view: Floats) -> dict[str, Floats]:
    """Each bone's matrix from the rest pose to that row of the clip."""
    keyed = {(it.name, it.prop): it.values[min(row, len(it.values) - 1)] for it in clip.curves}
    carries: dict[str, Floats] = {}
    for bone in skeleton.bones:
        own = np.eye(4)
        if (turn := keyed.get((bone.name, "rotation_quaternion"))) is not None:
            own[:3, :3] = to_matrices(turn[None])[0]
        own[:3, :3] *= keyed.get((bone.name, "scale"), 1.0)
        own[:3, 3] = keyed.get((bone.name, "location"), 0.0)
        above = carries[bone.parent] if bone.parent else view
        carries[bone.name] = above @ bone.rest @ own @ np.linalg.inv(bone.rest)
    return carries


def _skinned(piece: Piece, carries: Mapping[str, Floats]) -> tuple[Floats, Floats]:
    """Its points and their normals."""
    weights = np.column_stack(list(piece.weights.values()))
    weights /= np.maximum(weights.sum(axis=1, keepdims=True), 1e-9)
    mixed = np.tensordot(weights, [carries[bone] for bone in piece.weights], axes=1)
    points, normals = (
        np.einsum("nij,nj->ni", mixed[:, :3, :3], each)
        for each in (piece.mesh.points, piece.mesh.normals)
    )
    return points + mixed[:, :3, 3], unit(normals)


def _painted(piece: Piece, points: Floats, normals: Floats) -> _Triangles:
    slots, triangles = colours_for(_BODY), piece.mesh.triangles
    shaded = normals[triangles].mean(axis=1) @ _LIGHT < _LIT
    colours = np.zeros((len(triangles), 3))
    for name, paint in load_character(_BODY).paints.items():
        own, colour = piece.mesh.paints == name, paint.colour(slots)
        colours[own] = colour
        colours[own & shaded] = colour if paint.flat else shade_of(colour)
    return _Triangles(points[triangles], colours)


def _ink(piece: Piece, points: Floats, normals: Floats) -> _Triangles:
    """The far side of a slightly larger body."""
    corners = (points + _INK_WIDTH * normals)[piece.mesh.triangles]
    away = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, 1] > 0
    return _Triangles(corners[away], np.tile(_INK, (away.sum(), 1)))


def _picture(drawn: _Triangles) -> Floats:
    side = SIDE * _FINE
    low, high = drawn.corners.min(axis=(0, 1)), drawn.corners.max(axis=(0, 1))
    size = np.maximum(high - low, 1e-6)
    centred = drawn.corners - (low + high) / 2
    flat = side * (0.5 + _FILLS * centred[..., ::2] / size[::2].max())
    nearest = nearest_triangles(flat, 0.5 - centred[..., 1] / size[1], side)
    paints = np.column_stack([drawn.colours, np.ones(len(drawn.colours))])
    fine = np.where(nearest[..., None] < 0, 0.0, paints[nearest])
    return np.asarray(fine.reshape(SIDE, _FINE, SIDE, _FINE, 4).mean(axis=(1, 3)))
